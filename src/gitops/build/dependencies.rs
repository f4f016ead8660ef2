//! The dependencies that a local chart lacks: their values, and a copy of the chart that has them.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::chart::{CHART_FILE, ChartSource, ValueOrigins, sources_under};
use super::digest::Digest;
use super::failure::Failure;
use super::remote_chart::RemoteChart;
use super::scratch::create_folder;
use super::staged_chart;
use super::tools::BuildDir;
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

/// A chart as helm gets it, at `chart` in the folder of one build.
pub struct Prepared {
    /// The repository's files in it, and the archives.
    pub files: Vec<PathBuf>,
    pub digest: Digest,
    pub can_be_validated: bool,
    /// Whether it has all its dependencies.
    pub is_whole: bool,
}

/// Fetches all that [`prepare`] needs. That takes turns of its own, so it has to come first.
pub async fn fetch(source: &ChartSource, run: &Run<'_>) -> Result<(), Failure> {
    let dependencies = if let ChartSource::Local(folder) = source { missing(folder, run) } else { Vec::new() };
    for source in dependencies.iter().map(|dependency| &dependency.source).chain([source]) {
        if let ChartSource::Remote(remote) = source
            && remote.permit(run).is_ok()
        {
            remote.archive(run).await?;
        }
    }
    Ok(())
}

/// A local chart is mirrored with links, so that it can get its dependencies.
pub async fn prepare(
    source: &ChartSource,
    replaces_defaults: bool,
    build_dir: &BuildDir<'_>,
    run: &Run<'_>,
) -> Result<Prepared, Failure> {
    let digest = Digest::of([u8::from(replaces_defaults)]);
    let mut prepared = Prepared { files: Vec::new(), digest, can_be_validated: true, is_whole: true };
    let (scratch, mirror) = (&run.tools.scratch, build_dir.folder().join("chart"));
    let own = prepared.add(source, run).await?;
    let missing = if let ChartSource::Local(folder) = source { confined(folder, run)? } else { Vec::new() };
    let folder = match source {
        ChartSource::Local(folder) if !missing.is_empty() || replaces_defaults => folder,
        _ => return Ok(scratch.write(|_| symlink(own, mirror)).map(|()| prepared)?),
    };
    let left_out = ["charts", CHART_FILE, "Chart.lock", if replaces_defaults { "values.yaml" } else { "" }];
    scratch.write(|_| mirror_folder(&own, &mirror, &left_out))?;
    scratch.write(|_| mirror_folder(&own.join("charts"), &mirror.join("charts"), &[]))?;
    let mut chart = run.cache.values(&folder.join(CHART_FILE)).unwrap_or_default();
    for Dependency { index, source, .. } in missing.iter().rev() {
        if matches!(source, ChartSource::Remote(remote) if remote.permit(run).is_err()) {
            chart["dependencies"].as_array_mut().map(|all| all.remove(*index));
            prepared.is_whole = false;
        } else {
            let path = prepared.add(source, run).await?;
            let ending = if path.is_file() { ".tgz" } else { "" };
            scratch.write(|_| symlink(&path, mirror.join(format!("charts/forecheck-dependency-{index}{ending}"))))?;
        }
    }
    build_dir.write("chart/Chart.yaml", &chart.to_string())?;
    Ok(Prepared { digest: prepared.digest.and(chart.to_string()), ..prepared })
}

impl Prepared {
    /// Returns the folder on the stage, or the archive.
    async fn add(&mut self, source: &ChartSource, run: &Run<'_>) -> Result<PathBuf, Failure> {
        let (path, digest, can_be_validated) = match source {
            ChartSource::Local(folder) => {
                let staged = staged_chart::of(folder, run)?;
                self.files.extend(staged.files.iter().cloned());
                (staged.folder.clone(), staged.digest, staged.can_be_validated)
            }
            ChartSource::Remote(remote) => {
                let archive = remote.archive(run).await?;
                self.files.push(archive.path.clone());
                (archive.path.clone(), archive.digest, archive.can_be_validated)
            }
        };
        self.digest = self.digest.and(digest);
        self.can_be_validated &= can_be_validated;
        Ok(path)
    }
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
