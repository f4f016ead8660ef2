//! Renders a chart with `helm template`.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::chart_faults::{Rendering, SCHEMA_ERROR};
use super::dependencies::{self, Dependency, Prepared};
use super::errors as build_error;
use super::failure::Failure;
use super::kustomize::asker_itself;
use super::post_render;
use super::remote_chart::RemoteChart;
use super::staged_chart;
use super::tools::{BuildDir, Call};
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
    /// Whether the deployer holds the values to the chart's schema.
    pub validates: bool,
    /// The `kustomize` settings of each post-renderer.
    pub post_renderers: Vec<Value>,
}

#[derive(Debug)]
pub enum ChartSource {
    Local(PathBuf),
    Remote(RemoteChart),
}

/// Where the values of a release are written.
#[derive(Clone, Default)]
pub struct ValueOrigins {
    /// Each with the key that it holds. Each beats those before it.
    pub sources: Vec<(FieldPath, FieldSource)>,
    pub files: Vec<PathBuf>,
    /// Why some of them cannot be read.
    pub refusal: Option<Failure>,
}

impl ValueOrigins {
    pub fn add(&mut self, source: FieldSource) {
        self.sources.push((FieldPath::default(), source));
    }

    /// `None` if the file is missing, is refused or is not valid YAML.
    pub fn read(&mut self, path: &Path, run: &Run<'_>) -> Option<Value> {
        let read = || -> Result<_, Failure> {
            run.tools.limits.check()?;
            let Some(path) = run.cache.confine(path)? else { return Ok(None) };
            let Some(values) = run.cache.values(&path) else { return broken_values(&path, run).map_or(Ok(None), Err) };
            run.tools.limits.hold(tree::cost(&values))?;
            Ok(Some((values, path)))
        };
        let (values, path) = read().map_err(|failure| self.refusal = Some(failure)).ok()??;
        self.add(FieldSource::whole(path.clone()));
        self.files.push(path);
        Some(values)
    }

    /// The same sources, as an [`Origin`] has them for values that are at `within`.
    pub fn overrides(&self, within: &FieldPath) -> impl Iterator<Item = (FieldPath, FieldSource)> {
        self.sources.iter().map(|(key, source)| (within.join(key.clone()), source.clone()))
    }
}

fn broken_values(path: &Path, run: &Run<'_>) -> Option<Failure> {
    let file = run.cache.file(path)?;
    let error = input::documents(&file.text, drop).err()?;
    let name = run.cache.name(path);
    let reason = format!("the value file {name} cannot be read at {error}");
    Some(
        Failure::proven(reason, Some(Home::Whole(path.to_owned()).into()), "Correct the YAML.")
            .on_line(name, error.line),
    )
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
        Self { source, release, origins, flags, replaces_defaults: false, validates: true, post_renderers: Vec::new() }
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
    ) -> Result<(), Failure> {
        let Self { source, release, origins, flags, replaces_defaults, validates, post_renderers } = self;
        let mut arguments = run.tools.capabilities(batch.destination.is_some()).await?;
        let own_arguments = arguments.len();
        let namespace = if release.namespace.is_empty() { run.options.namespace } else { &release.namespace };
        arguments.push(format!("--namespace={namespace}"));
        arguments.extend(flags.iter().cloned());
        let integers = release.values.integers.iter().filter(|(key, _)| !key.contains([',', '=']));
        arguments.extend(integers.map(|(key, integer)| format!("--set={key}={integer}")));
        let values = release.values.likely();
        let settings = (own_arguments, &arguments[own_arguments..], replaces_defaults, validates);
        let key = format!("{source:?} {} {settings:?} {values}", release.name);
        dependencies::fetch(source, run).await?;
        // A failure points at the values of whoever asked first, so each file that asks has its own.
        let key = format!("{key} {}", asker.file_name(run.cache));
        let run_helm = async |build_dir: &BuildDir<'_>| {
            self.run_helm(&arguments, &values, asker, build_dir, run).await.map(Into::into)
        };
        let text = run.tools.once(key, run_helm).await?.text;
        let folder = if let ChartSource::Local(folder) = source { Some(folder) } else { None };
        let defaults = folder.map(|folder| (FieldPath::default(), FieldSource::whole(folder.join("values.yaml"))));
        let field_sources: Rc<[_]> = defaults.into_iter().chain(origins.sources.iter().cloned()).collect();
        let dependencies = folder.map(|folder| dependencies::missing(folder, run)).unwrap_or_default();
        let given = Rc::new((values, origins.sources.iter().cloned().collect()));
        let mut objects = Vec::new();
        let read = input::documents(&text, |document| {
            let in_chart = input::source_comment(&text, document.bytes.start).and_then(|path| path.split_once('/'));
            let home = folder
                .zip(in_chart)
                .and_then(|(folder, (_, path))| template_at(folder, path, &dependencies, &field_sources));
            if Object::is_object(&document.value) {
                let origin = Origin {
                    values: Some(Rc::clone(&given)),
                    ..home.map_or_else(|| asker_itself(asker), Origin::from)
                };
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

    async fn run_helm(
        &self,
        flags: &[String],
        values: &Value,
        asker: &Origin,
        build_dir: &BuildDir<'_>,
        run: &Run<'_>,
    ) -> Result<Rc<str>, Failure> {
        let text = values.to_string();
        build_dir.write("values.json", &text)?;
        let Prepared { files, digest, can_be_validated, is_whole } =
            dependencies::prepare(&self.source, self.replaces_defaults, build_dir, run).await?;
        let mut arguments = ["template", "--values=values.json"].map(str::to_owned).to_vec();
        arguments.extend(flags.iter().cloned().chain([
            "--".to_owned(),
            self.release.name.clone(),
            "./chart".to_owned(),
        ]));
        let rendering = Rendering { chart: self, values, files: &files, asker, is_whole };
        let is_of_schema = Cell::new(false);
        let explain = &|errors: &str| {
            is_of_schema.set(errors.contains(SCHEMA_ERROR));
            Failure { reason: build_error::of_helm(errors, values, &files, run), proof: rendering.proof(errors, run) }
        };
        let call = async |arguments: &[String]| {
            build_dir
                .run(Call { commands: &HELM, arguments, fetches: false, input: Some(digest.and(&text)), explain })
                .await
        };
        if self.validates && can_be_validated && is_whole {
            match call(&arguments).await {
                Err(Failure { proof: None, .. }) if is_of_schema.get() => {}
                outcome => return outcome,
            }
        }
        arguments.insert(1, "--skip-schema-validation".to_owned());
        call(&arguments).await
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
