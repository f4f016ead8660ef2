//! Renders a chart with `helm template`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::dependencies::{self, Dependency};
use super::errors as build_error;
use super::kustomize::asker_itself;
use super::post_render;
use super::staged_chart;
use super::tools::{BuildDir, Call, Output};
use crate::formats::json::Path as FieldPath;
use crate::formats::json::tree;
use crate::gitops::Run;
use crate::gitops::batch::Batch;
use crate::input::{self, FieldSource, Home, Origin, ValueSources};
use crate::install::ChartRelease;
use crate::k8s::Object;

pub const CHART_FILE: &str = "Chart.yaml";
pub const HELM: [&[&str]; 1] = [&["helm"]];

pub struct Chart {
    pub source: ChartSource,
    pub release: ChartRelease,
    pub origins: ValueOrigins,
    /// Further flags of `helm template`.
    pub flags: Vec<String>,
    /// Whether the chart's own values.yaml is left out.
    pub replaces_defaults: bool,
    /// The `kustomize` settings of each post-renderer.
    pub post_renderers: Vec<Value>,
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

/// Where the values of a release are written.
#[derive(Clone, Default)]
pub struct ValueOrigins {
    /// Each with the key that it holds. Each beats those before it.
    pub sources: Vec<(FieldPath, FieldSource)>,
    pub files: Vec<PathBuf>,
    /// Why some of them may not be read. It completes "it was not built, because ...".
    pub refusal: Option<String>,
}

impl ValueOrigins {
    pub fn add(&mut self, source: FieldSource) {
        self.sources.push((FieldPath::default(), source));
    }

    /// `None` if the file is missing, is refused or is not valid YAML.
    pub fn read(&mut self, path: &Path, run: &Run<'_>) -> Option<Value> {
        let read = || -> Result<_, String> {
            run.tools.limits.check()?;
            let found = run.cache.confine(path)?.and_then(|path| Some((run.cache.values(&path)?, path)));
            run.tools.limits.hold(found.as_ref().map_or(0, |(values, _)| tree::cost(values))).map(|()| found)
        };
        let (values, path) = read().map_err(|reason| self.refusal = Some(reason)).ok()??;
        self.add(FieldSource::whole(path.clone()));
        self.files.push(path);
        Some(values)
    }

    /// The same sources, as an [`Origin`] has them for values that are at `within`.
    pub fn overrides(&self, within: &FieldPath) -> impl Iterator<Item = (FieldPath, FieldSource)> {
        self.sources.iter().map(|(key, source)| (within.join(key.clone()), source.clone()))
    }
}

/// The sources of the values that a subchart reads under `alias`.
pub fn sources_under(alias: &str, sources: &[(FieldPath, FieldSource)]) -> Vec<(FieldPath, FieldSource)> {
    let key = FieldPath::default().key(alias);
    let narrowed = |(field, source): &(FieldPath, FieldSource)| match field.segments() {
        [] => Some((field.clone(), source.join(key.clone()))),
        _ => Some((field.after(&key)?, source.clone())),
    };
    sources.iter().filter_map(narrowed).collect()
}

impl Chart {
    pub fn new(source: ChartSource, release: ChartRelease, origins: ValueOrigins, has_crds: bool) -> Self {
        let flags = has_crds.then(|| "--include-crds".to_owned()).into_iter().collect();
        Self { source, release, origins, flags, replaces_defaults: false, post_renderers: Vec::new() }
    }

    /// All files that the rendered objects stand for.
    pub fn files(&self, run: &Run<'_>) -> Vec<PathBuf> {
        let mut files = self.origins.files.clone();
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

    /// False only if no template of the chart or of its dependencies has one of `words`.
    pub fn may_mention(&self, words: &[&str], run: &Run<'_>) -> bool {
        let may_have = |path: &PathBuf| {
            let has_word =
                || run.cache.file(path).is_some_and(|file| words.iter().any(|word| file.text.contains(word)));
            path.extension().is_some_and(|it| it == "tgz")
                || (path.iter().any(|part| part == "templates") && has_word())
        };
        let is_in = |source: &ChartSource| match source {
            ChartSource::Local(folder) => {
                staged_chart::of(folder, run).is_ok_and(|chart| chart.files.iter().any(may_have))
            }
            ChartSource::Remote(_) => true,
        };
        let ChartSource::Local(folder) = &self.source else { return true };
        is_in(&self.source) || dependencies::missing(folder, run).iter().any(|dependency| is_in(&dependency.source))
    }

    pub async fn render(
        &self,
        asker: &Origin,
        batch: &Batch,
        run: &Run<'_>,
        visit: &mut impl FnMut(Value, Origin),
    ) -> Result<(), String> {
        let Self { source, release, origins, flags, replaces_defaults, post_renderers } = self;
        let mut arguments = if batch.destination.is_none() { run.tools.capabilities().await? } else { Vec::new() };
        let own_arguments = arguments.len();
        let namespace = if release.namespace.is_empty() { run.options.namespace } else { &release.namespace };
        arguments.push(format!("--namespace={namespace}"));
        arguments.extend(flags.iter().cloned());
        let integers = release.values.integers.iter().filter(|(key, _)| !key.contains([',', '=']));
        arguments.extend(integers.map(|(key, integer)| format!("--set={key}={integer}")));
        let values = release.values.likely();
        let settings = (own_arguments, &arguments[own_arguments..], replaces_defaults);
        let key = format!("{source:?} {} {settings:?} {values}", release.name);
        let run_helm = async |build_dir: &BuildDir<'_>| self.run_helm(&arguments, &values, build_dir, run).await;
        let text = run.tools.once(key, run_helm).await?;
        let folder = if let ChartSource::Local(folder) = source { Some(folder) } else { None };
        let defaults = folder.map(|folder| (FieldPath::default(), FieldSource::whole(folder.join("values.yaml"))));
        let field_sources: Rc<[_]> = defaults.into_iter().chain(origins.sources.iter().cloned()).collect();
        let dependencies = folder.map(|folder| dependencies::missing(folder, run)).unwrap_or_default();
        let mut objects = Vec::new();
        let read = input::documents(&text, |document| {
            let in_chart = input::source_comment(&text, document.bytes.start).and_then(|path| path.split_once('/'));
            let home = folder
                .zip(in_chart)
                .and_then(|(folder, (_, path))| template_at(folder, path, &dependencies, &field_sources));
            if Object::is_object(&document.value) {
                let origin = home.map_or_else(|| asker_itself(asker), Origin::from);
                if post_renderers.is_empty() {
                    visit(document.value, origin);
                } else if run.tools.limits.hold(tree::cost(&document.value)).is_ok() {
                    objects.push((document.value, origin));
                }
            }
        });
        read.map_err(|error| format!("helm's output cannot be read at {error}"))?;
        for settings in post_renderers {
            run.tools.limits.check()?;
            objects = post_render::apply(settings, objects, asker, run).await?;
        }
        objects.into_iter().for_each(|(object, origin)| visit(object, origin));
        Ok(())
    }

    async fn run_helm(&self, flags: &[String], values: &Value, build_dir: &BuildDir<'_>, run: &Run<'_>) -> Output {
        build_dir.write("values.json", &values.to_string())?;
        // A schema may refer to any URL, which helm would fetch.
        let mut arguments =
            ["template", "--skip-schema-validation", "--values=values.json"].map(str::to_owned).to_vec();
        arguments.extend(flags.iter().cloned());
        let (chart, files) = match &self.source {
            ChartSource::Local(folder) => dependencies::staged(folder, self.replaces_defaults, build_dir, run).await?,
            ChartSource::Remote(remote) => (remote.add_flags(&mut arguments).into(), Vec::new()),
        };
        arguments.extend(["--".to_owned(), self.release.name.clone(), chart.to_string_lossy().into_owned()]);
        let call = Call {
            commands: &HELM,
            arguments: &arguments,
            fetches: matches!(self.source, ChartSource::Remote(_)),
            explain: &|errors| build_error::of_helm(errors, values, &files, run),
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
    let given = sources_under(alias, field_sources);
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
