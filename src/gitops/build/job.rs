//! One thing to build, and what comes of it.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::chart::{Chart, ChartSource};
use super::failure::Failure;
use super::kustomize::Overlay;
use super::refusals::Written;
use crate::collect::items::{Item, ItemContent};
use crate::finding::{Finding, SourceLine};
use crate::formats::json::{Json, Path, tree};
use crate::gitops::batch::Batch;
use crate::gitops::flux::variables::Variables;
use crate::gitops::{Run, chart_values};
use crate::input::{FieldSource, Home, Origin, fragment};
use crate::install::{Member, Tool};
use crate::k8s::schema::built_in;
use crate::k8s::{Object, kind};

/// The memory that an object takes besides its text, and that each of its overrides takes.
const ITEM_COST: usize = 600;
const BY_CAPABILITIES: &str =
    "Its chart may choose the API by what the cluster serves, which `helm template` cannot tell it.";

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
    /// Whether the recipe is only forecheck's guess, so that its failure proves nothing.
    pub is_guess: bool,
    /// Why the deployer makes more of it than the recipe does. It completes "it was built only in part, because ...".
    pub omission: Option<String>,
}

pub enum Recipe {
    /// Files that are applied as they stand.
    Files(Vec<PathBuf>),
    Kustomize(Overlay),
    Helm(Chart),
    /// A chart that may not be fetched. Only its values are known.
    Unfetched(Chart),
    /// The files may be changed in any way.
    Impossible {
        failure: Failure,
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
    /// What the deployer would fail on, though the objects could be built.
    pub faults: Vec<Item>,
    /// As [`super::tools::Output`] has them.
    pub omissions: Vec<String>,
    pub is_altered: bool,
    pub failure: Option<Failure>,
}

impl Recipe {
    pub fn of_chart(chart: Chart, run: &Run<'_>) -> Self {
        let held = run.tools.limits.hold(tree::cost(&chart.release.values.shown));
        if let Some(failure) = chart.origins.refusal.clone().or(held.err().map(Failure::from)) {
            return Self::Impossible { failure, files: chart.files(run) };
        }
        match &chart.source {
            ChartSource::Remote(remote) if remote.permit(run).is_err() => Self::Unfetched(chart),
            _ => Self::Helm(chart),
        }
    }
}

impl Job {
    pub fn new(title: impl ToString, asker: &Origin, recipe: Recipe) -> Self {
        let (title, asker) = (title.to_string(), asker.clone());
        let (namespace, common_metadata) = (String::new(), Value::Null);
        Self { title, asker, namespace, variables: None, common_metadata, recipe, is_guess: false, omission: None }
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
        let mut faults = Vec::new();
        let mut visit = |value, origin| {
            if let Ok(so_far) = &mut items {
                match self.item(value, origin, batch, run, &mut faults) {
                    Ok(item) => so_far.push(item),
                    Err(reason) => items = Err(reason),
                }
            }
        };
        let (reached, outcome) = match &self.recipe {
            Recipe::Files(paths) => {
                let in_time = run.tools.limits.check().map_err(Failure::from);
                (paths.clone(), in_time.map(|()| read_files(paths, &mut built, run, &mut visit)))
            }
            Recipe::Kustomize(overlay) => {
                let (reached, output) = overlay.build(&self.asker, run, &mut visit).await;
                (reached, output.map(|it| (built.omissions, built.is_altered) = (it.omissions, it.is_altered)))
            }
            Recipe::Helm(chart) => (chart.files(run), chart.render(&self.asker, batch, run, &mut visit).await),
            Recipe::Unfetched(_) => (Vec::new(), Ok(())),
            Recipe::Impossible { failure, files } => (files.clone(), Err(failure.clone())),
        };
        if !matches!(self.recipe, Recipe::Files(_)) {
            built.accounted.clone_from(&reached);
        }
        match outcome.and(items.map_err(Failure::from)) {
            Ok(items) => built.items = items,
            Err(failure) if self.is_guess => {
                built.failure = Some(self.omission.clone().unwrap_or(failure.reason).into())
            }
            Err(failure) => built.failure = Some(failure),
        }
        built.omissions.extend(self.omission.clone());
        built.is_altered |= self.omission.is_some();
        built.faults.append(&mut faults);
        if batch.tool() == Tool::Flux && matches!(self.recipe, Recipe::Files(_)) {
            built.faults.extend(repeated(&built.items));
        }
        if let Recipe::Helm(chart) | Recipe::Unfetched(chart) = &self.recipe {
            built.items.extend(chart_values::declared(chart, &self.asker, run).filter(|_| built.failure.is_none()));
        }
        Built { reached, ..built }
    }

    fn item(
        &self,
        mut value: Value,
        mut origin: Origin,
        batch: &Batch,
        run: &Run<'_>,
        faults: &mut Vec<Item>,
    ) -> Result<Item, String> {
        if let Some(variables) = &self.variables {
            let undefined = variables.undefined(&value, run).into_iter();
            faults.extend(undefined.map(|finding| Item::build_fault(finding, origin.clone())));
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
        let written = Written::of(&value);
        let mut item = Item::object(&Object::new(value, namespace), batch.tool(), origin);
        if let ItemContent::Object(Member { timing, .. }) = &mut item.content
            && batch.skips_hooks
            && timing.is_hook()
        {
            timing.steps.clear();
        }
        if let Some(member) = item.member() {
            let refusal = written.refusal(member, batch, matches!(self.recipe, Recipe::Files(_)));
            faults.extend(refusal.map(|finding| Item::build_fault(finding, item.origin.clone())));
            let minor = run.tools.kube_version().map(|version| version.1.min(*built_in::MINORS.end()));
            if let Recipe::Helm(chart) = &self.recipe
                && !kind::is_custom_group(&member.key.group)
                && built_in::kind(&member.api_version, &member.key.kind, minor).is_none()
                && chart.may_mention(&["Capabilities"], run)
            {
                item.doubt = Some(BY_CAPABILITIES.into());
            }
        }
        let text = item.member().and_then(Member::text).map_or(0, |text| text.len());
        run.tools.limits.hold(text + (1 + item.origin.overrides.len()) * ITEM_COST).map(|()| item)
    }
}

/// Flux gives a folder's files to kustomize, which takes no object twice.
fn repeated(items: &[Item]) -> Vec<Item> {
    let mut seen = HashSet::new();
    let fault = |item: &Item| {
        let Member { key, api_version, .. } = item.member()?;
        let message = format!("the folder has {key} twice, so Flux fails with \"already registered id\".");
        let finding = Finding::new("metadata.name", message, "Rename or remove one of the two.");
        (!seen.insert((key.clone(), api_version.clone()))).then(|| Item::build_fault(finding, item.origin.clone()))
    };
    items.iter().filter_map(fault).collect()
}

/// A file with an error or without objects is left to the pass over all that no build accounts for.
fn read_files(paths: &[PathBuf], built: &mut Built, run: &Run<'_>, visit: &mut impl FnMut(Value, Origin)) {
    for path in paths {
        let Some(file) = run.cache.file(path) else { continue };
        let mut objects = Vec::new();
        let (_, outcome) = file.read_objects(|value, bytes| objects.push((value, bytes)));
        if let Err(error) = &outcome
            && fragment::looks_like_manifest(&file)
            && (fragment::looks_templated(&file, error.line) || !run.is_in_input(path))
        {
            let name = run.cache.name(path);
            let message = format!(
                "this file is applied as it stands, and cannot be read at {}.",
                error.to_string().trim_end_matches('?')
            );
            let finding = Finding::new("", message, "Correct the YAML, and quote a value that starts with {{.");
            let finding = finding.on_line(Some(SourceLine { file: name, number: error.line }));
            built.faults.push(Item::build_fault(finding, Home::Whole(path.clone()).into()));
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
