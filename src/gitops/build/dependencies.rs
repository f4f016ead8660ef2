//! The dependencies that a local chart lacks: their values, and a copy of the chart that has them.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::chart::{CHART_FILE, ChartSource, HELM, RemoteChart, ValueOrigins, sources_under};
use super::scratch::create_folder;
use super::tools::{BuildDir, Call};
use super::{errors as build_error, staged_chart};
use crate::formats::Version;
use crate::formats::json::tree;
use crate::formats::json::{Json, Path as FieldPath};
use crate::gitops::Run;
use crate::input::FieldSource;
use crate::install::{ChartRelease, Values};
use crate::rules::values_title;

pub const WITHOUT_DEPENDENCIES: &str = "Its chart was rendered without a dependency that is not in the repository.";

/// A dependency of a local chart that `helm dependency build` has yet to bring.
pub struct Dependency {
    /// Its position in Chart.yaml.
    pub index: usize,
    /// The key of its values.
    pub alias: String,
    pub condition: String,
    pub source: ChartSource,
}

impl Dependency {
    /// Its release, if rules know its chart by its values. `None` also if those switch it off, or are not all known.
    pub fn release(
        &self,
        folder: &Path,
        parent: &ChartRelease,
        given: &ValueOrigins,
        run: &Run<'_>,
    ) -> Option<(&'static str, ChartRelease, ValueOrigins)> {
        let ChartSource::Remote(remote) = &self.source else { return None };
        let title = values_title(&remote.name).filter(|_| parent.values.is_whole())?;
        let mut origins = ValueOrigins::default();
        let mut all = Values::new(parent.values.within.clone());
        all.merge(origins.read(&folder.join("values.yaml"), run).unwrap_or_default());
        all.merge(parent.values.shown.clone());
        let mut switches = self.condition.split(',').filter_map(|key| all.shown.at(key.trim()).as_bool());
        if switches.next() == Some(false) {
            return None;
        }
        let values = all.of_subchart(&self.alias);
        run.tools.limits.hold(tree::cost(&values.shown)).ok()?;
        origins.sources = sources_under(&self.alias, &[&origins.sources[..], &given.sources].concat());
        let release = ChartRelease {
            chart: remote.name.clone(),
            version: Version::parse(&remote.version),
            version_field: parent.field.join(self.version_field()),
            values,
            ..parent.clone()
        };
        Some((title, release, origins))
    }

    pub fn version_source(&self, folder: &Path) -> FieldSource {
        FieldSource::whole(folder.join(CHART_FILE)).join(self.version_field())
    }

    fn version_field(&self) -> FieldPath {
        FieldPath::from("dependencies").index(self.index).key("version")
    }
}

/// A chart with a dependency outside the repository has none, since it is not built.
pub fn missing(folder: &Path, run: &Run<'_>) -> Vec<Dependency> {
    confined(folder, run).unwrap_or_default()
}

fn confined(folder: &Path, run: &Run<'_>) -> Result<Vec<Dependency>, String> {
    let chart = run.cache.values(&folder.join(CHART_FILE)).unwrap_or_default();
    let vendored = folder.join("charts").read_dir().into_iter().flatten().flatten();
    let vendored: Vec<String> = vendored.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let mut all = Vec::new();
    for (index, entry) in chart["dependencies"].items().iter().enumerate() {
        let name = entry["name"].text();
        let is_archive = |rest: &str| rest.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit());
        let is_it = |file: &String| file == name || file.strip_prefix(&format!("{name}-")).is_some_and(is_archive);
        let repository = entry["repository"].text();
        if repository.is_empty() || vendored.iter().any(is_it) {
            continue;
        }
        let path = repository.strip_prefix("file://").map(|path| folder.join(path));
        let source = match path.map(|path| run.cache.confine(&path)) {
            Some(Ok(Some(folder))) => ChartSource::Local(folder),
            Some(Err(reason)) => return Err(reason),
            Some(Ok(None)) | None => ChartSource::Remote(RemoteChart {
                repository: repository.to_owned(),
                name: name.to_owned(),
                version: entry["version"].printed().into_owned(),
            }),
        };
        let alias = entry["alias"].text_or(name).to_owned();
        all.push(Dependency { index, alias, condition: entry["condition"].text().to_owned(), source });
    }
    Ok(all)
}

/// The dependencies that no build can bring, each with the reason.
pub fn unfetchable(folder: &Path, run: &Run<'_>) -> Vec<(Dependency, String)> {
    let with_reason = |dependency: Dependency| match &dependency.source {
        ChartSource::Remote(remote) => remote.permit(run).err().map(|reason| (dependency, reason)),
        ChartSource::Local(_) => None,
    };
    missing(folder, run).into_iter().filter_map(with_reason).collect()
}

/// The chart's folder for helm, and the repository's files in it. One that is to differ is mirrored with links.
pub async fn staged(
    folder: &Path,
    replaces_defaults: bool,
    build_dir: &BuildDir<'_>,
    run: &Run<'_>,
) -> Result<(PathBuf, Vec<PathBuf>), String> {
    let missing = confined(folder, run)?;
    let own = staged_chart::of(folder, run)?;
    let mut files = own.files.clone();
    if missing.is_empty() && !replaces_defaults {
        return Ok((own.folder.clone(), files));
    }
    let scratch = &run.tools.scratch;
    let mirror = build_dir.folder().join("chart");
    let left_out = ["charts", CHART_FILE, "Chart.lock", if replaces_defaults { "values.yaml" } else { "" }];
    scratch.write(|_| mirror_folder(&own.folder, &mirror, &left_out))?;
    scratch.write(|_| mirror_folder(&own.folder.join("charts"), &mirror.join("charts"), &[]))?;
    let mut chart = run.cache.values(&folder.join(CHART_FILE)).unwrap_or_default();
    for dependency in missing.iter().rev() {
        match &dependency.source {
            ChartSource::Local(path) => {
                let subchart = staged_chart::of(path, run)?;
                let name = format!("charts/forecheck-dependency-{}", dependency.index);
                scratch.write(|_| symlink(&subchart.folder, mirror.join(name)))?;
                files.extend(subchart.files.iter().cloned());
            }
            ChartSource::Remote(remote) if remote.permit(run).is_ok() => {
                let mut arguments = vec!["pull".to_owned(), "--destination=chart/charts".to_owned()];
                let name = remote.add_flags(&mut arguments);
                arguments.extend(["--".to_owned(), name]);
                let explain = &|errors: &str| build_error::of_helm(errors, &Value::Null, &[], run);
                build_dir.run(Call { commands: &HELM, arguments: &arguments, fetches: true, explain }).await?;
            }
            ChartSource::Remote(_) => {
                drop(chart["dependencies"].as_array_mut().map(|all| all.remove(dependency.index)))
            }
        }
    }
    build_dir.write("chart/Chart.yaml", &chart.to_string())?;
    Ok((mirror, files))
}

fn mirror_folder(folder: &Path, mirror: &Path, left_out: &[&str]) -> std::io::Result<()> {
    create_folder(mirror)?;
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if !left_out.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)) {
            symlink(entry.path(), mirror.join(entry.file_name()))?;
        }
    }
    Ok(())
}
