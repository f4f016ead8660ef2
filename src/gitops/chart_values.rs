//! Hands rules the values of a chart that is not rendered.

use std::rc::Rc;

use super::Run;
use super::build::chart::Values;
use crate::collect::items::Item;
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::input::kustomization::Kustomization;
use crate::input::{FieldSource, Home, Origin};
use crate::install::Content;
use crate::rules::values_title;

const UNBUILT: &str = "These are the chart's values as they stand: its kustomization was not built, and may patch it.";

/// The release of a chart that rules know by its values.
pub struct Release<'a> {
    /// What rules call its values.
    pub title: &'static str,
    pub values: &'a Values,
    pub namespace: &'a str,
    pub version: Option<Version>,
    /// Where the chart and its version are named, if not on the command line.
    pub source: Option<FieldSource>,
}

impl Release<'_> {
    /// `None` if neither the values nor the chart are written anywhere.
    pub fn into_item(self, run: &Run<'_>) -> Option<Item> {
        let mut field_sources = self.values.field_sources.clone();
        let home = field_sources.pop().or(self.source.clone())?;
        // A finding about the version has the empty path, and the last override for that very path wins.
        let overrides =
            field_sources.into_iter().chain(self.source).map(|field_source| (Path::default(), field_source)).collect();
        let values = self.values.merged.as_object().cloned().unwrap_or_default().into();
        let content = Content::Values { values, namespace: self.namespace.to_owned(), chart_version: self.version };
        let file = home.origin.file_name(run.cache);
        Some(Item::document(self.title, &file, content, Origin { overrides, ..Home::Within(home).into() }))
    }
}

/// The `helmCharts` that rules know among `layers`, of which the outermost comes first. They only warn.
pub fn in_kustomizations(layers: &[Rc<Kustomization>], run: &Run<'_>) -> Vec<Item> {
    // Another image could give a controller another version than its chart's.
    if layers.iter().any(|layer| layer.value["images"].is_truthy()) {
        return Vec::new();
    }
    let mut items = Vec::new();
    for layer in layers {
        for index in 0..layer.value["helmCharts"].items().len() {
            items.extend(in_entry(layer, index, run));
        }
    }
    items
}

fn in_entry(layer: &Kustomization, index: usize, run: &Run<'_>) -> Option<Item> {
    let entry = &layer.value["helmCharts"][index];
    let title = values_title(entry["name"].text())?;
    let field_source = FieldSource::whole(layer.path.clone()).join(Path::from("helmCharts").index(index));
    let add_file = |values: &mut Values, name: &str| values.add_file(&layer.folder.join(name), run);
    let mut values = Values::default();
    let merge = entry["valuesMerge"].text();
    if merge == "merge" {
        values.add(entry["valuesInline"].clone(), field_source.join("valuesInline"), run);
    }
    if let Some(name) = entry["valuesFile"].as_str().filter(|_| merge != "replace") {
        add_file(&mut values, name)?;
    }
    if merge != "merge" {
        values.add(entry["valuesInline"].clone(), field_source.join("valuesInline"), run);
    }
    for name in entry["additionalValuesFiles"].items() {
        add_file(&mut values, name.text())?;
    }
    let namespace = layer.value["namespace"].text_or(entry["namespace"].text_or(run.options.namespace));
    let version = Version::parse(entry["version"].text());
    let mut item = Release { title, values: &values, namespace, version, source: Some(field_source.join("version")) }
        .into_item(run)?;
    item.provenance.doubt = Some(UNBUILT);
    Some(item)
}
