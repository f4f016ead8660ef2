//! Hands rules the values of a chart: one that is not rendered, or one for which the operator has declarations.

use std::rc::Rc;
use std::sync::Arc;

use super::Run;
use super::build::chart::{CHART_FILE, Chart, ChartSource, ValueOrigins};
use super::build::kustomize::asker_itself;
use crate::collect::items::Item;
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::input::kustomization::Kustomization;
use crate::input::{FieldSource, Home, Origin};
use crate::install::{ChartRelease, Content, Values};
use crate::rules::values_title;

const UNBUILT: &str = "These are the chart's values as they stand: its kustomization was not built, and may patch it.";
const WITHOUT_DEFAULTS: &str = "Its chart's default values were not read.";

/// `title` is what rules call the values. `version` is where the chart's is written, if not on the command line.
///
/// `None` if neither the values nor the chart are written anywhere.
pub fn item(
    title: &'static str,
    release: ChartRelease,
    origins: &ValueOrigins,
    version: Option<FieldSource>,
    run: &Run<'_>,
) -> Option<Item> {
    let mut overrides = origins.sources.clone();
    let home = overrides.pop().map(|(_, source)| source).or(version.clone())?;
    overrides.extend(version.map(|source| (release.version_field.clone(), source)));
    let file = home.origin.file_name(run.cache);
    let origin = Origin { overrides, ..Home::Within(home).into() };
    Some(Item::document(title, &file, Content::Values(Arc::new(release)), origin))
}

/// `None` unless a declaration of the operator's may match the chart.
pub fn declared(chart: &Chart, asker: &Origin, run: &Run<'_>) -> Option<Item> {
    let (declarations, is_rehearsal) = (run.options.declarations, run.options.is_rehearsal);
    if declarations.is_empty() && !is_rehearsal {
        return None;
    }
    let mut origins = ValueOrigins::default();
    let (name, version, defaults) = match &chart.source {
        ChartSource::Remote(remote) => (remote.name.clone(), remote.version.clone(), None),
        ChartSource::Local(folder) => {
            let metadata = run.cache.values(&folder.join(CHART_FILE))?;
            let defaults = (!chart.replaces_defaults).then(|| origins.read(&folder.join("values.yaml"), run));
            let (name, version) = (metadata["name"].text().to_owned(), metadata["version"].printed().into_owned());
            (name, version, Some(defaults.flatten().unwrap_or_default()))
        }
    };
    let namespace = &chart.release.namespace;
    let is_sent = is_rehearsal && defaults.is_some();
    if !is_sent && !declarations.iter().any(|declaration| declaration.matches_chart(&name, &version, namespace)) {
        return None;
    }
    let doubt = defaults.is_none().then_some(WITHOUT_DEFAULTS.into());
    let mut values = Values::written(defaults.unwrap_or_default());
    values.merge(chart.release.values.likely());
    let secret_words = chart.release.secret_words.clone();
    let release = ChartRelease { chart: name, secret_words, ..ChartRelease::new(values, namespace, None) };
    let origin = Origin { overrides: [&origins.sources[..], &chart.origins.sources].concat(), ..asker_itself(asker) };
    let content = Content::Chart(Arc::new(release), version);
    Some(Item { doubt, ..Item::document("chart values", &asker.file_name(run.cache), content, origin) })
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
    let source = FieldSource::whole(layer.path.clone()).join(Path::from("helmCharts").index(index));
    let merge = entry["valuesMerge"].text();
    // `None` stands for the inline values.
    let mut order: Vec<_> = entry["valuesFile"].as_str().filter(|_| merge != "replace").map(Some).into_iter().collect();
    order.insert(if merge == "merge" { 0 } else { order.len() }, None);
    order.extend(entry["additionalValuesFiles"].items().iter().map(|name| Some(name.text())));
    let mut origins = ValueOrigins::default();
    let mut values = Values::new(Path::default());
    for file in order {
        match file {
            Some(name) => values.merge(origins.read(&layer.folder.join(name), run)?),
            None if entry["valuesInline"].is_object() => {
                values.merge(entry["valuesInline"].clone());
                origins.add(source.join("valuesInline"));
            }
            None => {}
        }
    }
    let namespace = layer.value["namespace"].text_or(entry["namespace"].text_or(run.options.namespace));
    let release = ChartRelease::new(values, namespace, Version::parse(entry["version"].text()));
    Some(Item { doubt: Some(UNBUILT.into()), ..item(title, release, &origins, Some(source.join("version")), run)? })
}
