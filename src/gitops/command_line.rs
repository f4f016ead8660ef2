//! The files that are named, standard input and `-f`. They go to one cluster, whatever folders they are in.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::build::chart::{CHART_FILE, Chart, ChartSource, Values};
use super::build::dependencies;
use super::build::job::{Job, Recipe};
use super::chart_values::Release;
use super::deployer::REMOTE_CHART;
use super::expansion::{Batch, Expander, Expansion};
use super::{Input, Inventory, Repository, Run};
use crate::collect::files::{self, Skipped};
use crate::formats::Version;
use crate::formats::json::Path as FieldPath;
use crate::input::{self, FieldSource, File, Home, Problem};
use crate::rules::values_title;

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

        let mut job = None;
        match (read_values(input.values), chart) {
            (Err(problem), _) => self.problems.push(problem),
            (Ok(None), _) => {}
            (Ok(Some((values, _))), Some(folder)) => {
                self.add_dependencies(&folder, &values, &mut expander, run);
                job = Some(chart_job(folder, values, run));
            }
            (Ok(Some((values, files))), None) => {
                let (namespace, version) = (run.options.namespace, run.options.chart_version);
                let release = |title| Release { title, values: &values, namespace, version, source: None };
                match run.options.rules.recognise_values(&values.merged).and_then(|title| release(title).into_item(run))
                {
                    Some(item) => expander.add_values(item, values.files),
                    None => self.skipped.extend(files.iter().map(|file| files::unknown_values(file))),
                }
            }
        }
        let mut expansion = expander.finish(job).await;
        // A stream is the output of a build, so what it names is not built again.
        if let Some(file) = &self.standard_input {
            let path = PathBuf::from("-");
            expansion.batches.push(Batch { loose_file: Some(path.clone()), ..Batch::of(&None, run.read(&path, file)) });
            self.editable.insert(file.name.clone());
        }
        expansion
    }

    /// Names each dependency that cannot be rendered, and has rules judge its values if they know its chart.
    fn add_dependencies(&mut self, folder: &Path, given: &Values, expander: &mut Expander<'_>, run: &Run<'_>) {
        let file = run.cache.name(&folder.join(CHART_FILE));
        for (dependency, reason) in dependencies::unfetchable(folder, run) {
            let (ChartSource::Remote(remote), Some(values)) =
                (&dependency.source, dependency.values(folder, given, run))
            else {
                continue;
            };
            let entry = FieldSource::whole(folder.join(CHART_FILE))
                .join(FieldPath::from("dependencies").index(dependency.index));
            let (namespace, version) = (run.options.namespace, Version::parse(&remote.version));
            let release =
                |title| Release { title, values: &values, namespace, version, source: Some(entry.join("version")) };
            let item = values_title(&remote.name).and_then(|title| release(title).into_item(run));
            let extent = if item.is_some() { "judged by its values alone" } else { "left out" };
            let reason = format!("The dependency {} was {extent}, because {reason}.", dependency.alias);
            self.skipped.push(Skipped::new(&file, REMOTE_CHART, reason));
            if let Some(item) = item {
                expander.add_values(item, values.files);
            }
        }
    }
}

type ValuesFiles = (Values, Vec<Rc<File>>);

fn read_values(paths: &[PathBuf]) -> Result<Option<ValuesFiles>, Problem> {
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
    let (merged, field_sources) = files::merged_values(&files)?;
    let paths = files.iter().filter_map(|file| file.path.as_ref()?.canonicalize().ok()).collect();
    Ok((!files.is_empty()).then_some((Values { merged, field_sources, files: paths, ..Values::default() }, files)))
}

fn chart_job(folder: PathBuf, values: Values, run: &Run<'_>) -> Job {
    let title = format!("the chart {}", run.cache.name(&folder));
    let asker = Home::Whole(folder.join(CHART_FILE)).into();
    let doubt = (!dependencies::unfetchable(&folder, run).is_empty()).then_some(dependencies::WITHOUT_DEPENDENCIES);
    let chart = Chart {
        source: ChartSource::Local(folder),
        release: "release-name".to_owned(),
        namespace: run.options.namespace.to_owned(),
        values,
        flags: vec!["--include-crds".to_owned()],
    };
    Job { doubt, ..Job::titled(title, &asker, &None, Recipe::Helm(chart)) }
}
