//! Hands rules the values of a chart for which the operator has declared preconditions.

use super::Run;
use super::build::chart::{CHART_FILE, Chart, ChartSource, Values};
use super::build::kustomize::asker_itself;
use crate::collect::items::Item;
use crate::formats::json::tree::overlay;
use crate::formats::json::{Json, Path};
use crate::input::{FieldSource, Origin};
use crate::install::Content;

const WITHOUT_DEFAULTS: &str = "Its chart's default values were not read.";

/// `None` unless a declaration matches the chart.
pub fn item(chart: &Chart, asker: &Origin, run: &Run<'_>) -> Option<Item> {
    let declarations = Some(run.options.declarations).filter(|all| !all.is_empty())?;
    let mut all = Values::default();
    let (name, version, doubt) = match &chart.source {
        ChartSource::Remote(remote) => (remote.name.clone(), remote.version.clone(), Some(WITHOUT_DEFAULTS)),
        ChartSource::Local(folder) => {
            let metadata = run.cache.values(&folder.join(CHART_FILE))?;
            all.add_file(&folder.join("values.yaml"), run);
            (metadata["name"].text().to_owned(), metadata["version"].printed().into_owned(), None)
        }
    };
    let namespace = chart.namespace.clone();
    declarations.iter().find(|declaration| declaration.matches_chart(&name, &version, &namespace))?;
    if chart.values.merged.is_object() {
        overlay(&mut all.merged, chart.values.merged.clone());
    }
    let whole = all
        .field_sources
        .iter()
        .chain(&chart.values.field_sources)
        .map(|field_source| (Path::default(), field_source.clone()));
    let overrides: Vec<(Path, FieldSource)> = whole.chain(chart.values.single_keys.iter().cloned()).collect();
    let content = Content::Chart { name, version, values: all.merged, namespace };
    let origin = Origin { overrides, ..asker_itself(asker) };
    let mut item = Item::document("chart values", &asker.file_name(run.cache), content, origin);
    item.provenance.doubt = doubt;
    Some(item)
}
