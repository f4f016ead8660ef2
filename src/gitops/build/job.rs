//! One thing to build, and what comes of it.

use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::chart::{Chart, ChartSource};
use super::kustomize::Overlay;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::gitops::Run;
use crate::gitops::flux::variables::Variables;
use crate::input::{Origin, fragment};
use crate::install::Owner;

/// A remote cluster, as an Application or a kubeConfig names it. `None` is the cluster that the asker is in.
pub type Destination = Option<Rc<str>>;

pub struct Job {
    /// What reports call it.
    pub title: String,
    pub owner: Option<Rc<Owner>>,
    /// The object or the kustomization that asks for it.
    pub asker: Origin,
    pub destination: Destination,
    /// The namespace of objects that name none. Empty for that of the command line.
    pub namespace: String,
    /// The namespaces that count as present without being in a file.
    pub implied_namespaces: Vec<String>,
    pub variables: Option<Variables>,
    /// The labels and annotations that Flux puts on every object after the build.
    pub common_metadata: Value,
    /// Why the result may differ from what will be applied, as a sentence.
    pub doubt: Option<&'static str>,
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

/// What a recipe has used, whether it succeeded or not.
#[derive(Default)]
pub struct Footprint {
    /// Files, and the folders of kustomizations.
    pub reached: Vec<PathBuf>,
    /// The files that are accounted for by the objects that came out.
    pub built: Vec<PathBuf>,
    /// The manifests that are applied as they stand, though they read like templates, each with the line that does.
    pub unrendered: Vec<(PathBuf, usize)>,
}

impl Recipe {
    pub fn of_chart(chart: Chart, run: &Run<'_>) -> Self {
        if let Some(reason) = chart.values.refusal.clone() {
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
    pub fn new(owner: Owner, asker: &Origin, destination: &Destination, recipe: Recipe) -> Self {
        Self { owner: Some(Rc::new(owner.clone())), ..Self::titled(owner.to_string(), asker, destination, recipe) }
    }

    pub fn titled(title: String, asker: &Origin, destination: &Destination, recipe: Recipe) -> Self {
        Self {
            title,
            owner: None,
            asker: asker.clone(),
            destination: destination.clone(),
            namespace: String::new(),
            implied_namespaces: Vec::new(),
            variables: None,
            common_metadata: Value::Null,
            doubt: None,
            recipe,
        }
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

    /// Hands each object to `visit`. The error completes "it was not built, because ...".
    pub async fn build(&self, run: &Run<'_>, visit: &mut impl FnMut(Value, Origin)) -> (Footprint, Result<(), String>) {
        let (reached, outcome) = match &self.recipe {
            Recipe::Files(paths) => match run.tools.limits.check() {
                Ok(()) => return (read_files(paths, run, visit), Ok(())),
                Err(reason) => (paths.clone(), Err(reason)),
            },
            Recipe::Kustomize(overlay) => overlay.build(&self.asker, run, visit).await,
            Recipe::Helm(chart) => (chart.files(run), chart.render(&self.asker, run, visit).await),
            Recipe::Unfetched(_) => (Vec::new(), Ok(())),
            Recipe::Impossible { reason, files } => (files.clone(), Err(reason.clone())),
        };
        let built = if outcome.is_ok() { reached.clone() } else { Vec::new() };
        (Footprint { reached, built, unrendered: Vec::new() }, outcome)
    }
}

/// A file with an error or without objects is left to the pass over all that no build accounts for.
fn read_files(paths: &[PathBuf], run: &Run<'_>, visit: &mut impl FnMut(Value, Origin)) -> Footprint {
    let mut footprint = Footprint { reached: paths.to_vec(), ..Footprint::default() };
    for path in paths {
        let Some(file) = run.cache.file(path) else { continue };
        let mut objects = Vec::new();
        let (_, outcome) = file.read_objects(|value, bytes| objects.push((value, bytes)));
        if let Err(error) = &outcome
            && fragment::looks_like_manifest(&file)
            && fragment::looks_templated(&file, error.line)
        {
            footprint.unrendered.push((path.clone(), error.line));
        }
        let fits = objects.iter().all(|(value, bytes)| run.options.admits(value, bytes.len()));
        if outcome.is_ok() && fits && !objects.is_empty() {
            footprint.built.push(path.clone());
            for (value, bytes) in objects {
                visit(value, Origin::written(&file, vec![bytes]));
            }
        }
    }
    footprint
}
