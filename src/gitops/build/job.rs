//! One thing to build, and what comes of it.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::chart::{Chart, ChartSource};
use super::kustomize::Overlay;
use crate::collect::items::{Item, ItemContent};
use crate::formats::json::{Json, Path, tree};
use crate::formats::wording::quote;
use crate::gitops::batch::Batch;
use crate::gitops::flux::variables::Variables;
use crate::gitops::{Run, chart_values};
use crate::input::{FieldSource, Origin, fragment};
use crate::install::Member;
use crate::k8s::Object;

/// The memory that an object takes besides its text, and that each of its overrides takes.
const ITEM_COST: usize = 600;

pub struct Job {
    /// What reports call it.
    pub title: String,
    /// The object or the kustomization that asks for it.
    pub asker: Origin,
    /// The namespace of objects that name none. Empty for that of the command line.
    pub namespace: String,
    pub variables: Option<Variables>,
    /// The labels and annotations that Flux puts on every object after the build.
    pub common_metadata: Value,
    pub recipe: Recipe,
}

pub enum Recipe {
    /// Files that are applied as they stand.
    Files(Vec<PathBuf>),
    Kustomize(Overlay),
    Helm(Chart),
    /// A chart that may not be fetched. Only its values are known.
    Unfetched(Chart),
    /// The reason completes "it was not built, because ...". The files may be changed in any way.
    Impossible {
        reason: String,
        files: Vec<PathBuf>,
    },
}

#[derive(Default)]
pub struct Built {
    pub items: Vec<Item>,
    /// The files that the recipe has used, whether it succeeded or not, and the folders of kustomizations.
    pub reached: Vec<PathBuf>,
    /// The files that are accounted for by the objects that came out.
    pub accounted: Vec<PathBuf>,
    /// The manifests that are applied as they stand, though they read like templates, each with the line that does.
    pub templates: Vec<(PathBuf, usize)>,
    /// It completes "it was not built, because ...".
    pub failure: Option<String>,
}

impl Recipe {
    pub fn of_chart(chart: Chart, run: &Run<'_>) -> Self {
        let held = run.tools.limits.hold(tree::cost(&chart.release.values.shown));
        if let Some(reason) = chart.origins.refusal.clone().or(held.err()) {
            return Self::Impossible { reason, files: chart.files(run) };
        }
        match &chart.source {
            ChartSource::Remote(remote) if remote.permit(run).is_err() => Self::Unfetched(chart),
            _ => Self::Helm(chart),
        }
    }

    /// For a path that the repository itself is said to have, and has not.
    pub fn missing(path: &str) -> Self {
        Self::Impossible { reason: format!("its path {} is not in the repository", quote(path)), files: Vec::new() }
    }
}

impl Job {
    pub fn new(title: impl ToString, asker: &Origin, recipe: Recipe) -> Self {
        let (title, asker) = (title.to_string(), asker.clone());
        Self { title, asker, namespace: String::new(), variables: None, common_metadata: Value::Null, recipe }
    }

    /// Tells apart the ways in which deployers change their files. `None` if it changes at most their namespace.
    pub fn changes(&self) -> Option<String> {
        let mut settings = match &self.recipe {
            Recipe::Kustomize(overlay) => overlay.settings.clone(),
            _ => Map::new(),
        };
        settings.remove("namespace");
        let is_plain = settings.is_empty() && self.variables.is_none() && !self.common_metadata.is_truthy();
        (!is_plain).then(|| format!("{} {} {}", self.title, Value::Object(settings), self.common_metadata))
    }

    /// `batch` is the one that its objects are for.
    pub async fn build(&self, batch: &Batch, run: &Run<'_>) -> Built {
        let mut built = Built::default();
        let mut items = Ok(Vec::new());
        let mut visit = |value, origin| {
            if let Ok(so_far) = &mut items {
                match self.item(value, origin, batch, run) {
                    Ok(item) => so_far.push(item),
                    Err(reason) => items = Err(reason),
                }
            }
        };
        let (reached, outcome) = match &self.recipe {
            Recipe::Files(paths) => {
                (paths.clone(), run.tools.limits.check().map(|()| read_files(paths, &mut built, run, &mut visit)))
            }
            Recipe::Kustomize(overlay) => overlay.build(&self.asker, run, &mut visit).await,
            Recipe::Helm(chart) => (chart.files(run), chart.render(&self.asker, batch, run, &mut visit).await),
            Recipe::Unfetched(_) => (Vec::new(), Ok(())),
            Recipe::Impossible { reason, files } => (files.clone(), Err(reason.clone())),
        };
        if !matches!(self.recipe, Recipe::Files(_)) {
            built.accounted.clone_from(&reached);
        }
        match outcome.and(items) {
            Ok(items) => built.items = items,
            Err(reason) => built.failure = Some(reason),
        }
        if let Recipe::Helm(chart) | Recipe::Unfetched(chart) = &self.recipe {
            built.items.extend(chart_values::declared(chart, &self.asker, run).filter(|_| built.failure.is_none()));
        }
        Built { reached, ..built }
    }

    fn item(&self, mut value: Value, mut origin: Origin, batch: &Batch, run: &Run<'_>) -> Result<Item, String> {
        if let Some(variables) = &self.variables {
            variables.fill(&mut value, &run.tools.limits)?;
        }
        for field in ["labels", "annotations"] {
            for (key, text) in self.common_metadata[field].entries() {
                tree::overlay(&mut value, json!({"metadata": {field: {key: text}}}));
                let source = FieldSource::new(&self.asker, Path::from("spec.commonMetadata").key(field).key(key));
                origin.overrides.push((Path::from("metadata").key(field).key(key), source));
            }
        }
        let namespace = if self.namespace.is_empty() { run.options.namespace } else { &self.namespace };
        let mut item = Item::object(&Object::new(value, namespace), batch.tool(), origin);
        if let ItemContent::Object(Member { timing, .. }) = &mut item.content
            && batch.skips_hooks
            && timing.is_hook()
        {
            timing.steps.clear();
        }
        let text = item.member().and_then(Member::text).map_or(0, |text| text.len());
        run.tools.limits.hold(text + (1 + item.origin.overrides.len()) * ITEM_COST).map(|()| item)
    }
}

/// A file with an error or without objects is left to the pass over all that no build accounts for.
fn read_files(paths: &[PathBuf], built: &mut Built, run: &Run<'_>, visit: &mut impl FnMut(Value, Origin)) {
    for path in paths {
        let Some(file) = run.cache.file(path) else { continue };
        let mut objects = Vec::new();
        let (_, outcome) = file.read_objects(|value, bytes| objects.push((value, bytes)));
        if let Err(error) = &outcome
            && fragment::looks_like_manifest(&file)
            && fragment::looks_templated(&file, error.line)
        {
            built.templates.push((path.clone(), error.line));
        }
        let fits = objects.iter().all(|(value, bytes)| run.options.admits(value, bytes.len()));
        if outcome.is_ok() && fits && !objects.is_empty() {
            built.accounted.push(path.clone());
            for (value, bytes) in objects {
                visit(value, Origin::written(&file, vec![bytes]));
            }
        }
    }
}
