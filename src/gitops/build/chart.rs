//! Renders a chart with `helm template`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::dependencies::{self, Dependency};
use super::errors as build_error;
use super::kustomize::asker_itself;
use super::tools::{BuildDir, Call, Output};
use crate::formats::json::Path as FieldPath;
use crate::formats::json::tree::{self, overlay};
use crate::gitops::Run;
use crate::input::{self, FieldSource, Home, Origin, ValueSources};
use crate::k8s::Object;

pub const CHART_FILE: &str = "Chart.yaml";
pub const HELM: [&[&str]; 1] = [&["helm"]];

pub struct Chart {
    pub source: ChartSource,
    pub release: String,
    pub namespace: String,
    pub values: Values,
    /// Further flags of `helm template`.
    pub flags: Vec<String>,
}

#[derive(Debug)]
pub enum ChartSource {
    Local(PathBuf),
    Remote(RemoteChart),
}

#[derive(Debug)]
pub struct RemoteChart {
    /// An `oci://` URL, or that of a chart repository.
    pub repository: String,
    pub name: String,
    pub version: String,
}

/// Values that are merged from several places.
#[derive(Clone, Default)]
pub struct Values {
    pub merged: Value,
    /// Each beats those before it.
    pub field_sources: Vec<FieldSource>,
    /// The keys that are set one by one, over all of those.
    pub single_keys: Vec<(FieldPath, FieldSource)>,
    pub files: Vec<PathBuf>,
    /// Why some of them may not be read. It completes "it was not built, because ...".
    pub refusal: Option<String>,
}

impl Values {
    pub fn add(&mut self, values: Value, field_source: FieldSource, run: &Run<'_>) {
        if let Err(reason) = run.tools.limits.hold(tree::cost(&values)) {
            self.refusal = Some(reason);
        } else if values.is_object() {
            overlay(&mut self.merged, values);
            self.field_sources.push(field_source);
        }
    }

    /// `None` if the file is missing, is refused or is not valid YAML.
    pub fn add_file(&mut self, path: &Path, run: &Run<'_>) -> Option<()> {
        let found = run.tools.limits.check().and_then(|()| run.cache.confine(path));
        let path = found.map_err(|reason| self.refusal = Some(reason)).ok()??;
        self.add(run.cache.values(&path)?, FieldSource::whole(path.clone()), run);
        self.files.push(path);
        Some(())
    }
}

impl Chart {
    /// All files that the rendered objects stand for.
    pub fn files(&self, run: &Run<'_>) -> Vec<PathBuf> {
        let mut files = self.values.files.clone();
        if let ChartSource::Local(folder) = &self.source {
            files.extend(run.files_in(folder));
            for dependency in dependencies::missing(folder, run) {
                if let ChartSource::Local(folder) = &dependency.source {
                    files.extend(run.files_in(folder));
                }
            }
        }
        files
    }

    pub async fn render(
        &self,
        asker: &Origin,
        run: &Run<'_>,
        visit: &mut impl FnMut(Value, Origin),
    ) -> Result<(), String> {
        let Self { source, release, namespace, values, flags } = self;
        let key = format!("{source:?} {release} {namespace} {flags:?} {}", values.merged);
        let text = run.tools.once(key, async |build_dir| self.run_helm(build_dir, run).await).await?;
        let folder = if let ChartSource::Local(folder) = source { Some(folder) } else { None };
        let defaults = folder.map(|folder| FieldSource::whole(folder.join("values.yaml")));
        let whole = defaults.into_iter().chain(values.field_sources.iter().cloned());
        let whole = whole.map(|field_source| (FieldPath::default(), field_source));
        let field_sources: Rc<[_]> = whole.chain(values.single_keys.iter().cloned()).collect();
        let dependencies = folder.map(|folder| dependencies::missing(folder, run)).unwrap_or_default();
        let read = input::documents(&text, |document| {
            let in_chart = input::source_comment(&text, document.bytes.start).and_then(|path| path.split_once('/'));
            let home = folder
                .zip(in_chart)
                .and_then(|(folder, (_, path))| template_at(folder, path, &dependencies, &field_sources));
            if Object::is_object(&document.value) {
                visit(document.value, home.map_or_else(|| asker_itself(asker), Origin::from));
            }
        });
        read.map_err(|error| format!("helm's output cannot be read at {error}"))
    }

    async fn run_helm(&self, build_dir: &BuildDir<'_>, run: &Run<'_>) -> Output {
        let values = if self.values.merged.is_object() { self.values.merged.to_string() } else { "{}".to_owned() };
        build_dir.write("values.json", &values)?;
        // A schema may refer to any URL, which helm would fetch.
        let mut arguments =
            ["template", "--skip-schema-validation", "--values=values.json"].map(str::to_owned).to_vec();
        arguments.push(format!("--namespace={}", self.namespace));
        arguments.extend(self.flags.iter().cloned());
        let (chart, files) = match &self.source {
            ChartSource::Local(folder) => dependencies::staged(folder, build_dir, run).await?,
            ChartSource::Remote(remote) => (remote.add_flags(&mut arguments).into(), Vec::new()),
        };
        arguments.extend(["--".to_owned(), self.release.clone(), chart.to_string_lossy().into_owned()]);
        let call = Call {
            commands: &HELM,
            arguments: &arguments,
            fetches: matches!(self.source, ChartSource::Remote(_)),
            explain: &|errors| build_error::of_helm(errors, &self.values.merged, &files, run),
        };
        build_dir.run(call).await
    }
}

/// The template at `path` of the chart in `folder`. That of a subchart reads the values under the subchart's name.
fn template_at(folder: &Path, path: &str, dependencies: &[Dependency], field_sources: &ValueSources) -> Option<Home> {
    let Some((alias, inside)) = path.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) else {
        return Some(Home::Template { path: folder.join(path).canonicalize().ok()?, values: field_sources.clone() });
    };
    let subchart = match dependencies.iter().find(|dependency| dependency.alias == alias) {
        Some(Dependency { source: ChartSource::Local(folder), .. }) => folder.clone(),
        _ => folder.join("charts").join(alias),
    };
    let key = FieldPath::default().key(alias);
    let given = field_sources.iter().filter_map(|(field, field_source)| match field.segments() {
        [] => Some((field.clone(), field_source.join(key.clone()))),
        _ => Some((field.after(&key)?, field_source.clone())),
    });
    let defaults = (FieldPath::default(), FieldSource::whole(subchart.join("values.yaml")));
    template_at(&subchart, inside, &[], &std::iter::once(defaults).chain(given).collect())
}

impl RemoteChart {
    /// Returns the name by which helm finds the chart.
    pub fn add_flags(&self, arguments: &mut Vec<String>) -> String {
        if !self.version.is_empty() {
            arguments.push(format!("--version={}", self.version));
        }
        if self.repository.starts_with("oci://") {
            return format!("{}/{}", self.repository.trim_end_matches('/'), self.name);
        }
        arguments.push(format!("--repo={}", self.repository));
        self.name.clone()
    }

    /// `url` is that of the chart itself, whose name is its last part.
    pub fn in_registry(url: &str, version: &str) -> Self {
        let (repository, name) = url.trim_end_matches('/').rsplit_once('/').unwrap_or_default();
        Self { repository: repository.to_owned(), name: name.to_owned(), version: version.to_owned() }
    }

    /// Fails unless helm may fetch it.
    pub fn permit(&self, run: &Run<'_>) -> Result<(), String> {
        // helm would take a name such as a URL or a path for the chart itself.
        if self.name.contains(':') || self.name.starts_with(['.', '/']) || self.name.contains("/..") {
            return Err("its chart's name is not a valid one".to_owned());
        }
        run.tools.permit(&self.repository)
    }
}
