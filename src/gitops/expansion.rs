//! Follows Flux and Argo CD from one entry point until nothing new is applied.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use futures_util::future::join_all;

use super::argocd::{application, application_set};
use super::batch::{Batch, Destination};
use super::build::job::{Built, Job, Recipe};
use super::deployer::{self, APPLICATION_SET, Deployer, FLUX_INSTANCE, Plan, Surroundings};
use super::discover::checkout::Checkout;
use super::flux::known::Known;
use super::flux::{helm_release, kustomization};
use super::{Gap, Run, unbuilt};
use crate::collect::files::Skipped;
use crate::collect::items::{Item, ItemContent};
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{HELM_RELEASE, KUSTOMIZATION};
use crate::formats::json::Json;
use crate::input::{FieldSource, Home, Origin};
use crate::install::{Timing, Tool};
use crate::k8s::Object;

const MAX_JOBS: usize = 20_000;
const MAX_LEVELS: usize = 50;
/// A chart can make Applications that install the chart again under new names, without end.
const MAX_RECURSION: usize = 4;
const EXPORTED: &str = "Its deployer was exported from a cluster, and nothing in the repository applies that file.";
const ALTERED: &str = "It was built without a plugin, a patch or a remote part that may change this object.";

/// The files that one deployer applies.
pub struct Use {
    pub files: Vec<PathBuf>,
    pub tool: Tool,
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
    /// The files that a deployer passes over, or applies as they are at another revision.
    pub left_out: Vec<PathBuf>,
    pub uses: Vec<Use>,
    /// The folders that something which was not followed may apply with changes.
    pub changed_folders: Vec<PathBuf>,
    /// The folders below which it may apply anything.
    pub generated_folders: Vec<PathBuf>,
    /// Whether something that was not followed may send objects to any cluster.
    pub may_reach_any_cluster: bool,
    pub gaps: Vec<Gap>,
    pub skipped: Vec<Skipped>,
    /// Whether the entry point itself has a deployer other than a HelmRelease.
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
        self.add_batch(Batch { loose_file: Some(path.to_owned()), items, ..Batch::default() }, &Lineage::default());
    }

    pub fn add_values(&mut self, item: Item, files: Vec<PathBuf>) {
        self.expansion.reached.extend(files.iter().cloned());
        self.expansion.built.extend(files);
        self.add_batch(Batch::of_items(&None, vec![item]), &Lineage::default());
    }

    pub async fn finish(mut self, own: Option<Plan>) -> Expansion {
        self.carry_out(own.into_iter().map(|plan| (plan, Lineage::default())).collect()).await;
        self.expansion.own = self.expansion.reached.drain().collect();
        let objects = || self.pending.iter().map(|pending| &pending.deployer.object);
        self.expansion.has_deployers = objects().any(|object| !object.is(HELM_RELEASE));
        self.expansion.has_flux =
            objects().any(|it| it.is(KUSTOMIZATION) || (it.is(FLUX_INSTANCE) && it.at("spec.sync.path").is_string()));
        for level in 0.. {
            let Some(turn) = self.pending.iter().map(|pending| self.turn(&pending.deployer)).min() else { break };
            let pending = std::mem::take(&mut self.pending).into_iter();
            let (due, later): (Vec<_>, _) = pending.partition(|pending| self.turn(&pending.deployer) == turn);
            self.pending = later;
            if level == MAX_LEVELS || self.jobs > MAX_JOBS {
                let reason = format!(
                    "forecheck stopped at the limit of {MAX_LEVELS} levels or {MAX_JOBS} builds, as it would for an \
                     Application that creates itself"
                );
                for pending in due.into_iter().chain(std::mem::take(&mut self.pending)) {
                    self.give_up(&pending.deployer, reason.clone());
                }
                break;
            }
            let plans = due.into_iter().filter_map(|pending| self.follow(pending)).collect();
            self.carry_out(plans).await;
        }
        self.expansion
    }

    /// What needs objects that other builds may bring goes last.
    fn turn(&self, deployer: &Deployer) -> u8 {
        if deployer.object.is(HELM_RELEASE) {
            return 2;
        }
        u8::from(deployer.object.is(KUSTOMIZATION) && kustomization::is_waiting(deployer, &self.known))
    }

    fn give_up(&mut self, deployer: &Deployer, reason: String) {
        self.expansion.may_reach_any_cluster = true;
        self.expansion.gaps.push(Gap { reason, origin: deployer.origin.clone() });
    }

    fn follow(&mut self, Pending { deployer, batch, item, lineage }: Pending) -> Option<(Plan, Lineage)> {
        let file = deployer.origin.file_name(self.run.cache);
        if lineage.iter().filter(|earlier| **earlier == file).count() >= MAX_RECURSION {
            let reason = format!("what {file} applies leads back to it more than the limit of {MAX_RECURSION} times");
            self.give_up(&deployer, reason);
            return None;
        }
        let lineage: Lineage = lineage.iter().cloned().chain([file]).collect();
        if let Some(source) = kustomization::bootstrapped_source(&deployer) {
            let source = Item::object(&source, Tool::Flux, deployer.origin.clone());
            if let Some(member) = source.member().filter(|_| deployer.object.is(FLUX_INSTANCE)) {
                self.known.add(member, &deployer.origin, &deployer.home);
            }
            self.expansion.batches[batch].companions.push(source);
        }
        let around = Surroundings { run: self.run, checkout: &self.checkout, known: &self.known };
        let item = &mut self.expansion.batches[batch].items[item];
        let plan = match &deployer.object {
            object if object.is(HELM_RELEASE) => helm_release::plan(&deployer, item, around),
            object if object.is(APPLICATION) => application::plan(&deployer, item, around),
            object if object.is(KUSTOMIZATION) => kustomization::plan(&deployer, around),
            object if object.is(APPLICATION_SET) => {
                self.generate(&deployer, &lineage);
                return None;
            }
            _ => kustomization::plan_instance(&deployer, around),
        };
        Some((plan, lineage))
    }

    fn generate(&mut self, set: &Deployer, lineage: &Lineage) {
        let origin = Origin::from(Home::Within(FieldSource::new(&set.origin, "spec.template")));
        let mut batch = Batch { doubt: set.doubt.clone(), ..Batch::of_items(&set.home, Vec::new()) };
        let add = |value| batch.items.push(Item::object(&Object::new(value, ""), Tool::Files, origin.clone()));
        let outcome = application_set::applications(&set.object, &self.checkout, &self.run.tools.limits, add);
        self.add_batch(batch, lineage);
        if let Err(reason) = outcome {
            let problem = format!("was not followed, because {reason}");
            self.expansion.skipped.push(set.skip("ApplicationSet", &problem, self.run));
            self.expansion.changed_folders.extend(application_set::changed_folders(&set.object, &self.checkout));
            self.expansion.generated_folders.extend(application_set::generated_folders(&set.object, &self.checkout));
            self.expansion.may_reach_any_cluster = true;
        }
    }

    async fn carry_out(&mut self, plans: Vec<(Plan, Lineage)>) {
        let jobs = plans.iter().flat_map(|(plan, _)| &plan.jobs);
        self.jobs += jobs.filter(|job| !matches!(job.recipe, Recipe::Unfetched(_))).count();
        let run = self.run;
        let builds = plans.iter().map(|(plan, _)| join_all(plan.jobs.iter().map(|job| job.build(&plan.batch, run))));
        let results = join_all(builds).await;
        for ((Plan { mut batch, jobs, skipped, absorbed, left_out }, lineage), builds) in plans.into_iter().zip(results)
        {
            self.expansion.skipped.extend(skipped);
            self.expansion.left_out.extend(left_out);
            self.expansion.reached.extend(absorbed.iter().cloned());
            self.expansion.built.extend(absorbed);
            for (job, built) in jobs.into_iter().zip(builds) {
                self.add_build(job, built, &mut batch);
            }
            self.add_batch(batch, &lineage);
        }
    }

    fn add_build(&mut self, job: Job, built: Built, batch: &mut Batch) {
        let Built { items, reached, accounted, faults, omissions, is_altered, failure } = built;
        let expansion = &mut self.expansion;
        if is_altered {
            batch.doubt(ALTERED);
        }
        if batch.owner.is_some() {
            let is_known = failure.is_none() && omissions.is_empty() && batch.doubt.is_none();
            expansion.uses.push(Use { files: reached.clone(), tool: batch.tool(), changes: job.changes(), is_known });
        }
        batch.items.extend(faults);
        // Of an Application's sources, the last one that has an object wins.
        let keys: HashSet<_> = items.iter().filter_map(Item::member).map(|member| member.key.clone()).collect();
        batch.items.retain(|item| item.member().is_none_or(|member| !keys.contains(&member.key)));
        for mut item in items {
            match &mut item.content {
                // Flux is mostly told to skip an object because the cluster has it already.
                ItemContent::Object(member) if batch.tool() == Tool::Flux && !member.timing.is_applied() => {
                    member.timing = Timing::main();
                    batch.companions.push(Item { doubt: Some("".into()), ..item });
                }
                _ => batch.items.push(item),
            }
        }
        if failure.is_some() || !omissions.is_empty() {
            unbuilt::stand_in(&job, batch, self.run);
            expansion.unbuilt.extend(reached.iter().cloned());
        }
        let mut add_gap = |extent: &str, cause: &str| {
            let reason = format!("{} was {extent}, because {cause}", job.title);
            expansion.gaps.push(Gap { reason, origin: job.asker.clone() });
        };
        match (&failure, failure.as_ref().and_then(|failure| failure.as_item(&job.asker))) {
            (_, Some(fault)) => batch.items.push(fault),
            (Some(failure), None) => add_gap("not built", &failure.reason),
            (None, None) => {
                omissions.first().inspect(|cause| add_gap("built only in part", cause));
                expansion.built.extend(accounted);
            }
        }
        let working_copies: Vec<_> =
            reached.iter().filter_map(|path| Some(self.run.cache.root.working_copy(path)?.0)).collect();
        expansion.left_out.extend(working_copies.iter().cloned());
        expansion.reached.extend(reached.into_iter().chain(working_copies));
    }

    fn add_batch(&mut self, batch: Batch, lineage: &Lineage) {
        for (position, item) in batch.items.iter().enumerate() {
            let Some(member) = item.member().filter(|member| member.timing.is_applied()) else { continue };
            self.known.add(member, &item.origin, &batch.destination);
            let identity = || (batch.destination.clone(), member.text().cloned());
            if deployer::is_deployer(&member.key) && self.followed.insert(identity()) {
                let object = member.read();
                let is_exported = batch.loose_file.is_some() && object.at("metadata.uid").is_truthy();
                let deployer = Deployer {
                    object,
                    origin: item.origin.clone(),
                    home: batch.destination.clone(),
                    parent: batch.deployer.clone(),
                    doubt: batch.doubt.clone().or(is_exported.then_some(EXPORTED.into())),
                };
                let (batch, lineage) = (self.expansion.batches.len(), lineage.clone());
                self.pending.push(Pending { deployer, batch, item: position, lineage });
            }
        }
        self.expansion.batches.push(batch);
    }
}
