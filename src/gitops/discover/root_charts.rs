//! An app of apps that is itself a chart. Someone installs it by hand, so nothing in the repository names it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::formats::json::tree;
use crate::gitops::build::chart::{CHART_FILE, Chart, ChartSource, ValueOrigins};
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::deployer::{self, Plan};
use crate::gitops::{Inventory, Run};
use crate::input::{Home, fragment};
use crate::install::{ChartRelease, Values};

/// Each such chart, once for each environment's `values-NAME.yaml`, or else once by itself.
pub fn find(inventory: &Inventory, run: &Run<'_>) -> Vec<(PathBuf, Option<PathBuf>)> {
    let makes_deployers = |path: &&PathBuf| {
        let is_deployer =
            |line: &str| ["kind: Application", "kind: ApplicationSet", "kind: Kustomization"].contains(&line.trim());
        let file = run.cache.file(path).filter(|file| fragment::is_helm_template(file) && deployer::may_be_in(file));
        file.is_some_and(|file| file.text.lines().any(is_deployer))
    };
    let chart_of =
        |path: &PathBuf| Some(path.ancestors().find(|it| inventory.all.contains(&it.join(CHART_FILE)))?.to_owned());
    let charts: BTreeSet<PathBuf> = inventory.all.iter().filter(makes_deployers).filter_map(chart_of).collect();
    let mut found = Vec::new();
    for chart in charts {
        let is_environment = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            path.parent() == Some(&chart)
                && (name.starts_with("values-") || name.starts_with("values."))
                && name != "values.schema"
        };
        let environments: Vec<_> = run.files_in(&chart).into_iter().filter(is_environment).map(Some).collect();
        let environments = if environments.is_empty() { vec![None] } else { environments };
        found.extend(environments.into_iter().map(|values| (chart.clone(), values)));
    }
    found
}

pub fn plan(chart: &Path, files: &[PathBuf], run: &Run<'_>) -> Plan {
    let (mut origins, mut values) = (ValueOrigins::default(), serde_json::Value::Null);
    files.iter().filter_map(|file| origins.read(file, run)).for_each(|own| tree::overlay(&mut values, own));
    let release = ChartRelease::new(Values::written(values), run.options.namespace, None);
    let release = ChartRelease { name: "release-name".to_owned(), ..release };
    let recipe = Recipe::of_chart(Chart::new(ChartSource::Local(chart.to_owned()), release, origins, true), run);
    let title = format!("the chart {}", run.cache.name(chart));
    let job = Job::new(title, &Home::Whole(chart.join(CHART_FILE)).into(), recipe);
    Plan { jobs: vec![Job { is_guess: true, ..job }], ..Plan::default() }
}
