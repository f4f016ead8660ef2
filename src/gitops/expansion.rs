//! Follows Flux and Argo CD from one entry point until nothing new is applied.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::argocd::{application, application_set};
use super::build::job::{Destination, Footprint, Job, Recipe};
use super::deployer::{self, Deployer, Plan, Surroundings};
use super::discover::checkout::{Checkout, FOREIGN};
use super::flux::known::Known;
use super::flux::{helm_release, kustomization as flux};
use super::{Gap, Run, declared_chart, unbuilt};
use crate::collect::files::Skipped;
use crate::collect::items::{Item, ItemContent};
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::HELM_RELEASE;
use crate::formats::json::{Json, Path as FieldPath, tree};
use crate::input::{FieldSource, Home, Origin};
use crate::install::{Member, Timing};
use crate::k8s::Object;

/// The memory that an object takes besides its text, and that each of its overrides takes.
const ITEM_COST: usize = 600;
const MAX_JOBS: usize = 20_000;
const MAX_WAVES: usize = 50;
/// A chart can make Applications that install the chart again under new names, without end.
const MAX_RECURSION: usize = 4;

/// The objects that go out together.
pub struct Batch {
    pub destination: Destination,
    pub items: Vec<Item>,
    /// What is there without being in any file, such as a namespace that Argo CD creates.
    pub companions: Vec<Item>,
    /// The file that it was read from, if nothing asked for it.
    pub loose_file: Option<PathBuf>,
    /// False if it stands for a build that failed.
    pub is_built: bool,
    /// Whether it stands for a chart that was not fetched.
    pub is_unfetched: bool,
}

/// The files that one deployer applies.
pub struct Use {
    pub files: Vec<PathBuf>,
    /// As `Job::changes` has it.
    pub changes: Option<String>,
    /// Whether it is known what comes of them.
    pub is_known: bool,
}

#[derive(Default)]
pub struct Expansion {
    pub batches: Vec<Batch>,
    /// What its deployers have reached. The entry point's own build is not in it.
    pub reached: HashSet<PathBuf>,
    /// What the entry point's own build has reached.
    pub own: Vec<PathBuf>,
    pub built: Vec<PathBuf>,
    /// What has gone into a build that failed.
    pub unbuilt: Vec<PathBuf>,
    pub uses: Vec<Use>,
    /// The folders that something which was not followed may apply with changes.
    pub changed_folders: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
    pub skipped: Vec<Skipped>,
    pub has_deployers: bool,
    /// Whether it is one of several that define the same deployer in one folder.
    pub is_rival: bool,
    pub has_flux: bool,
}

/// A deployer that has yet to be followed, and the position of its item.
struct Pending {
    deployer: Deployer,
    batch: usize,
    item: usize,
    lineage: Lineage,
}

/// The files of the deployers that have led to something, the outermost first.
type Lineage = Rc<[String]>;

pub struct Expander<'a> {
    run: &'a Run<'a>,
    checkout: Checkout<'a>,
    known: Known,
    pending: Vec<Pending>,
    followed: HashSet<(Destination, Option<Arc<str>>)>,
    jobs: usize,
    expansion: Expansion,
}

impl Batch {
    pub fn of(destination: &Destination, items: Vec<Item>) -> Self {
        Self {
            destination: destination.clone(),
            items,
            companions: Vec::new(),
            loose_file: None,
            is_built: true,
            is_unfetched: false,
        }
    }
}

impl<'a> Expander<'a> {
    pub fn new(folder: &Path, run: &'a Run<'a>) -> Self {
        Self {
            run,
            checkout: Checkout::around(folder, run.given_folder_of(folder), &run.cache.root),
            known: Known::default(),
            pending: Vec::new(),
            followed: HashSet::new(),
            jobs: 0,
            expansion: Expansion::default(),
        }
    }

    pub fn add_file(&mut self, path: &Path, items: Vec<Item>) {
        self.add_batch(Batch { loose_file: Some(path.to_owned()), ..Batch::of(&None, items) }, &Lineage::default());
    }

    pub fn add_values(&mut self, item: Item, files: Vec<PathBuf>) {
        self.expansion.reached.extend(files.iter().cloned());
        self.expansion.built.extend(files);
        self.add_batch(Batch::of(&None, vec![item]), &Lineage::default());
    }

    pub async fn finish(mut self, own: Option<Job>) -> Expansion {
        self.run_jobs(own.into_iter().map(|job| (job, Lineage::default())).collect()).await;
        self.expansion.own = self.expansion.reached.drain().collect();
        let is_flux = |pending: &Pending| {
            let object = &pending.deployer.object;
            is_flux_kustomization(object) || (is_flux_instance(object) && object.at("spec.sync.path").is_string())
        };
        self.expansion.has_deployers = !self.pending.is_empty();
        self.expansion.has_flux = self.pending.iter().any(is_flux);
        for wave in 0.. {
            let Some(turn) = self.pending.iter().map(|pending| self.turn(&pending.deployer)).min() else { break };
            let pending = std::mem::take(&mut self.pending).into_iter();
            let (due, later): (Vec<_>, _) = pending.partition(|pending| self.turn(&pending.deployer) == turn);
            self.pending = later;
            if wave == MAX_WAVES || self.jobs > MAX_JOBS {
                let reason =
                    format!("what is applied goes on past the limit of {MAX_WAVES} levels or {MAX_JOBS} builds");
                for pending in due.into_iter().chain(std::mem::take(&mut self.pending)) {
                    self.give_up(&pending.deployer, reason.clone());
                }
                break;
            }
            let jobs = due.into_iter().flat_map(|pending| self.follow(pending)).collect();
            self.run_jobs(jobs).await;
        }
        self.expansion
    }

    /// What needs objects that other builds may bring goes last.
    fn turn(&self, deployer: &Deployer) -> u8 {
        if deployer.object.is(HELM_RELEASE) {
            return 2;
        }
        u8::from(is_flux_kustomization(&deployer.object) && flux::is_waiting(deployer, &self.known))
    }

    fn give_up(&mut self, deployer: &Deployer, reason: String) {
        let is_application = deployer.object.is(APPLICATION);
        let destination = if is_application { application::destination(deployer) } else { deployer.flux_destination() };
        self.expansion.batches.push(Batch { is_built: false, ..Batch::of(&destination, Vec::new()) });
        self.expansion.gaps.push(Gap { reason, origin: deployer.origin.clone() });
    }

    fn follow(&mut self, Pending { deployer, batch, item, lineage }: Pending) -> Vec<(Job, Lineage)> {
        let file = deployer.origin.file_name(self.run.cache);
        if lineage.iter().filter(|earlier| **earlier == file).count() >= MAX_RECURSION {
            let reason = format!("what {file} applies leads back to it more than the limit of {MAX_RECURSION} times");
            self.give_up(&deployer, reason);
            return Vec::new();
        }
        let lineage: Lineage = lineage.iter().cloned().chain([file]).collect();
        let around = Surroundings { run: self.run, checkout: &self.checkout, known: &self.known };
        let item = &mut self.expansion.batches[batch].items[item];
        let plan = if deployer.object.is(HELM_RELEASE) {
            item.provenance.origin.overrides.extend(helm_release::overrides(&deployer, &self.known));
            let plan = helm_release::plan(&deployer, around);
            let namespace = helm_release::created_namespace(&deployer).map(|name| namespace_named(&name));
            self.add_companions(namespace, &deployer.flux_destination(), &deployer.origin);
            plan
        } else if deployer.object.is(APPLICATION) {
            let (plan, inlined) = application::plan(&deployer, around);
            item.content = ItemContent::Object(Member::of(&inlined.object, Timing::in_files(&inlined.object)));
            item.provenance.origin = inlined.origin.clone();
            let destination = application::destination(&inlined);
            let namespace = application::created_namespace(&inlined).map(|name| namespace_named(&name));
            let moved = (destination != inlined.home).then(|| application::moved_to_destination(&inlined.object));
            self.add_companions(namespace.into_iter().chain(moved), &destination, &inlined.origin);
            plan
        } else if is_flux_kustomization(&deployer.object) {
            let plan = flux::plan(&deployer, around);
            self.add_companions(flux::bootstrapped_source(&deployer), &deployer.home, &deployer.origin);
            plan
        } else if is_flux_instance(&deployer.object) {
            flux::plan_instance(&deployer, around)
        } else {
            self.generate(&deployer, &lineage)
        };
        self.expansion.skipped.extend(plan.skipped);
        self.expansion.reached.extend(plan.absorbed.iter().cloned());
        self.expansion.built.extend(plan.absorbed);
        self.expansion.changed_folders.extend(plan.changed_folders);
        plan.jobs.into_iter().map(|job| (job, lineage.clone())).collect()
    }

    fn add_companions(
        &mut self,
        objects: impl IntoIterator<Item = Object>,
        destination: &Destination,
        origin: &Origin,
    ) {
        let companions = objects.into_iter().map(|object| Item::object(&object, origin.clone())).collect();
        self.expansion.batches.push(Batch { companions, ..Batch::of(destination, Vec::new()) });
    }

    fn generate(&mut self, set: &Deployer, lineage: &Lineage) -> Plan {
        let origin = Origin::from(Home::Within(FieldSource::new(&set.origin, "spec.template")));
        let mut items = Vec::new();
        let add = |value| items.push(Item::object(&Object::new(value, ""), origin.clone()));
        let outcome = application_set::applications(&set.object, &self.checkout, &self.run.tools.limits, add);
        self.add_batch(Batch::of(&set.home, items), lineage);
        let Err(reason) = outcome else { return Plan::default() };
        let skipped = set.skip("ApplicationSet", &format!("was not followed, because {reason}"), self.run);
        Plan { changed_folders: application_set::changed_folders(&set.object, &self.checkout), ..skipped.into() }
    }

    async fn run_jobs(&mut self, jobs: Vec<(Job, Lineage)>) {
        self.jobs += jobs.iter().filter(|(job, _)| !matches!(job.recipe, Recipe::Unfetched(_))).count();
        let run = self.run;
        let results = join_all(jobs.iter().map(|(job, _)| build(job, run))).await;
        for ((job, lineage), (mut batch, footprint, outcome)) in jobs.into_iter().zip(results) {
            self.expansion.built.extend(footprint.built.into_iter().filter(|_| outcome.is_ok()));
            if job.owner.is_some() {
                let is_known = outcome.is_ok() && job.doubt != Some(FOREIGN);
                self.expansion.uses.push(Use { files: footprint.reached.clone(), changes: job.changes(), is_known });
            }
            for (path, line) in footprint.unrendered {
                let reason = format!(
                    "{} applies {} as it stands, but line {line} is not valid YAML. Quote a value that starts with {{{{",
                    job.title,
                    run.cache.name(&path)
                );
                self.expansion.gaps.push(Gap { reason, origin: Home::Whole(path).into() });
            }
            if let Err(cause) = outcome {
                let reason = format!("{} was not built, because {cause}", job.title);
                let implied = std::mem::take(&mut batch.companions);
                batch = unbuilt::batch(&job, run);
                batch.companions.extend(implied);
                self.expansion.gaps.push(Gap { reason, origin: job.asker });
                self.expansion.unbuilt.extend(footprint.reached.iter().cloned());
            }
            self.expansion.reached.extend(footprint.reached);
            self.add_batch(batch, &lineage);
        }
    }

    fn add_batch(&mut self, batch: Batch, lineage: &Lineage) {
        for (position, item) in batch.items.iter().enumerate() {
            self.known.add(item, &batch.destination);
            let Some(member) = item.member().filter(|member| is_deployer(member)) else { continue };
            if self.followed.insert((batch.destination.clone(), member.text().cloned())) {
                let origin = item.provenance.origin.clone();
                let deployer = Deployer { object: member.read(), origin, home: batch.destination.clone() };
                self.pending.push(Pending {
                    deployer,
                    batch: self.expansion.batches.len(),
                    item: position,
                    lineage: lineage.clone(),
                });
            }
        }
        self.expansion.batches.push(batch);
    }
}

async fn build(job: &Job, run: &Run<'_>) -> (Batch, Footprint, Result<(), String>) {
    let namespace = if job.namespace.is_empty() { run.options.namespace } else { &job.namespace };
    let is_unfetched = matches!(job.recipe, Recipe::Unfetched(_));
    let mut batch = Batch { is_unfetched, ..Batch::of(&job.destination, Vec::new()) };
    let limits = &run.tools.limits;
    let mut add = |mut value: Value, mut origin| {
        if let Some(variables) = &job.variables {
            variables.fill(&mut value, limits)?;
        }
        add_common_metadata(job, &mut value, &mut origin);
        let overrides = origin.overrides.len();
        let mut item = Item::object(&Object::new(value, namespace), origin);
        item.provenance.owner = job.owner.as_ref().map(Rc::clone);
        item.provenance.doubt = job.doubt;
        limits.hold(item.member().and_then(Member::text).map_or(0, |text| text.len()) + (1 + overrides) * ITEM_COST)?;
        batch.items.push(item);
        Ok(())
    };
    let mut added = Ok(());
    let mut visit = |value, origin| {
        if added.is_ok() {
            added = add(value, origin);
        }
    };
    let (footprint, outcome) = job.build(run, &mut visit).await;
    let outcome = outcome.and(added);
    if outcome.is_err() {
        batch.items = Vec::new();
    }
    if let Recipe::Helm(chart) | Recipe::Unfetched(chart) = &job.recipe
        && let Some(mut item) = declared_chart::item(chart, &job.asker, run)
    {
        item.provenance.owner = job.owner.clone();
        item.provenance.doubt = item.provenance.doubt.or(job.doubt);
        batch.items.push(item);
    }
    for namespace in &job.implied_namespaces {
        batch.companions.push(Item::object(&namespace_named(namespace), job.asker.clone()));
    }
    (batch, footprint, outcome)
}

fn add_common_metadata(job: &Job, object: &mut Value, origin: &mut Origin) {
    for field in ["labels", "annotations"] {
        for (key, value) in job.common_metadata[field].entries() {
            tree::overlay(object, json!({"metadata": {field: {key: value}}}));
            let field_source = FieldSource::new(&job.asker, FieldPath::from("spec.commonMetadata").key(field).key(key));
            origin.overrides.push((FieldPath::from("metadata").key(field).key(key), field_source));
        }
    }
}

fn namespace_named(name: &str) -> Object {
    Object::new(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}), "")
}

fn is_flux_kustomization(object: &Object) -> bool {
    deployer::is_flux_kustomization(object.group(), object.kind())
}

fn is_flux_instance(object: &Object) -> bool {
    deployer::is_flux_instance(object.group(), object.kind())
}

fn is_deployer(member: &Member) -> bool {
    let key = &member.key;
    let is_set = key.kind == "ApplicationSet" && key.group == APPLICATION.group();
    let is_flux =
        deployer::is_flux_kustomization(&key.group, &key.kind) || deployer::is_flux_instance(&key.group, &key.kind);
    key.is(HELM_RELEASE) || key.is(APPLICATION) || is_set || is_flux
}
