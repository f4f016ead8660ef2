//! The files that are named, standard input and `-f`. They go to one cluster, whatever folders they are in.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::batch::Batch;
use super::build::chart::{CHART_FILE, Chart, ChartSource, ValueOrigins};
use super::build::dependencies;
use super::build::job::{Job, Recipe};
use super::deployer::{Plan, REMOTE_CHART};
use super::expansion::{Expander, Expansion};
use super::{Input, Inventory, Repository, Run, chart_values};
use crate::collect::files::{self, Skipped};
use crate::formats::json::Path as FieldPath;
use crate::input::{self, File, Home, Problem};
use crate::install::{ChartRelease, Values};

/// The path that stands for standard input.
pub const STREAM: &str = "-";

impl Repository {
    pub(super) async fn expand_command_line(
        &mut self,
        input: &Input<'_>,
        named: &[PathBuf],
        inventory: &Inventory,
        run: &Run<'_>,
    ) -> Expansion {
        let charts = input.paths.iter().filter(|path| path.join(CHART_FILE).is_file());
        let chart = charts.filter_map(|path| run.cache.resolve(path)).next();
        let here = chart.as_deref().or_else(|| named.first()?.parent()).unwrap_or(Path::new("/"));
        let mut expander = Expander::new(here, run);
        let is_built = |path: &PathBuf| inventory.roots.iter().any(|root| root.resources.contains(path));
        for path in named.iter().filter(|path| !inventory.accessories.contains(*path) && !is_built(path)) {
            expander.add_file(path, run.cache.file(path).map(|file| run.read(path, &file)).unwrap_or_default());
        }

        let mut plan = None;
        match (read_values(input.values, run), chart) {
            (Err(problem), _) => self.problems.push(problem),
            (Ok((.., files)), _) if files.is_empty() => {}
            (Ok((release, origins, _)), Some(folder)) => {
                plan = Some(plan_chart(folder, release, origins, &mut expander, run));
            }
            (Ok((release, origins, files)), None) => {
                let title = run.options.rules.recognise_values(&release.values.shown);
                match title.and_then(|title| chart_values::item(title, release, &origins, None, run)) {
                    Some(item) => expander.add_values(item, origins.files),
                    None => self.skipped.extend(files.iter().map(|file| files::unknown_values(file))),
                }
            }
        }
        let mut expansion = expander.finish(plan).await;
        // A stream is the output of a build, so what it names is not built again.
        if let Some(file) = &self.standard_input {
            let items = run.read(Path::new(STREAM), file);
            expansion.batches.push(Batch { loose_file: Some(STREAM.into()), items, ..Batch::default() });
            self.editable.insert(file.name.clone());
        }
        expansion
    }
}

fn read_values(paths: &[PathBuf], run: &Run<'_>) -> Result<(ChartRelease, ValueOrigins, Vec<Rc<File>>), Problem> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            return Err(Problem::new(path.display(), "-f takes a values file, and this is a folder"));
        }
        // Each is read by itself, since a file that is given twice counts twice.
        for file in input::read(std::slice::from_ref(path)) {
            files.push(Rc::new(file?));
        }
    }
    let (merged, sources) = files::merged_values(&files)?;
    let origins = ValueOrigins {
        sources: sources.into_iter().map(|source| (FieldPath::default(), source)).collect(),
        files: files.iter().filter_map(|file| file.path.as_ref()?.canonicalize().ok()).collect(),
        refusal: None,
    };
    Ok((ChartRelease::new(Values::written(merged), run.options.namespace, run.options.chart_version), origins, files))
}

/// Names each dependency that cannot be rendered, and has rules judge its values if they know its chart.
fn plan_chart(
    folder: PathBuf,
    release: ChartRelease,
    origins: ValueOrigins,
    expander: &mut Expander<'_>,
    run: &Run<'_>,
) -> Plan {
    let mut plan = Plan::default();
    let chart_file = folder.join(CHART_FILE);
    for (dependency, reason) in dependencies::unfetchable(&folder, run) {
        let mut extent = "left out";
        if let Some((title, own, origins)) = dependency.release(&folder, &release, &origins, run)
            && let Some(item) = chart_values::item(title, own, &origins, Some(dependency.version_source(&folder)), run)
        {
            expander.add_values(item, origins.files);
            extent = "judged by its values alone";
        }
        let reason = format!("The dependency {} was {extent}, because {reason}.", dependency.alias);
        plan.skipped.push(Skipped::new(&run.cache.name(&chart_file), REMOTE_CHART, reason));
        plan.batch.doubt(dependencies::WITHOUT_DEPENDENCIES);
        plan.batch.unrendered.push(release.namespace.clone());
    }
    let title = format!("the chart {}", run.cache.name(&folder));
    let release = ChartRelease { name: "release-name".to_owned(), ..release };
    let chart = Chart::new(ChartSource::Local(folder), release, origins, true);
    plan.jobs.push(Job::new(title, &Home::Whole(chart_file).into(), Recipe::Helm(chart)));
    plan
}
