//! The charges of a workload's pods: how many there will be, how many there are, and how the ones replace the others.

use serde_json::Value;

use super::charge::{Batch, Charge, Renewal, Span};
use super::ledger::{self, Precision};
use super::pod::admitted;
use super::replaced;
use super::usage::Usage;
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::install::{Install, Phase, Timing};
use crate::k8s::{Object, Workload, kind};
use crate::model::{pod_count, rollout};
use crate::unknown::Unknown;
use crate::world::World;

/// Stands for a number of pods that cannot be told, so that all which a quota has counted is given back.
const UNTOLD: u32 = u32::MAX;

/// The pods that a member wants, and those that its stored version has.
pub struct Turnover<'a> {
    pub position: Option<usize>,
    pub timing: Timing,
    pub new: Option<Workload<'a>>,
    pub old: Option<Workload<'a>>,
}

/// The positions of the workloads for whose pods a quota of `namespace` has no room, each with its finding.
pub fn pod_refusals(namespace: &str, install: &Install, world: World<'_>) -> Result<Vec<(usize, Finding)>, Unknown> {
    ledger::refused(namespace, world, |precision| charges(namespace, precision, install, world))
}

/// A workload that is scaled to zero is charged too, since it gives back its pods.
fn charges(namespace: &str, precision: Precision, install: &Install, world: World<'_>) -> Result<Vec<Charge>, Unknown> {
    let mut results = Vec::new();
    for (position, member) in install.members.applied() {
        if member.key.namespace != namespace || !world.workloads.include(&member.key) {
            continue;
        }
        let object = member.read();
        if !object.is_controlled() {
            results.push(replaced::stored(&object, precision, install, world).and_then(|stored| {
                Turnover::of_member(position, &object, stored.as_deref(), install, world).pod_charges(install, world)
            }));
        }
    }
    for stored in replaced::removed(namespace, precision, install, world, |it| world.workloads.of(it).is_some())? {
        results.push(Turnover::of_removed(&stored, world).pod_charges(install, world));
    }
    Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

impl<'a> Turnover<'a> {
    pub fn of_member(
        position: usize,
        object: &'a Object,
        stored: Option<&'a Object>,
        install: &Install,
        world: World<'_>,
    ) -> Self {
        let timing = install.members[position].timing.clone();
        Self {
            position: Some(position),
            timing,
            new: world.workloads.of(object),
            old: stored.and_then(|stored| world.workloads.of(stored)),
        }
    }

    pub fn of_removed(stored: &'a Object, world: World<'_>) -> Self {
        Self { position: None, timing: Timing::main(), new: None, old: world.workloads.of(stored) }
    }

    /// A charge of this member that is for nothing yet.
    pub fn blank(&self, noun: &str) -> Charge {
        Charge { position: self.position, timing: self.timing.clone(), noun: noun.to_owned(), ..Charge::default() }
    }

    /// The charge for something of which each pod has one: `wanted` for a new pod, and `held` for an old one.
    pub fn charge(
        &self,
        noun: &str,
        wanted: Usage,
        held: Usage,
        install: &Install,
        world: World<'_>,
    ) -> Result<Charge, Unknown> {
        let mut charge = Charge {
            path: self.new.as_ref().map(|new| new.template_path.key("spec")).unwrap_or_default(),
            wanted: Batch { usage: wanted, count: 0 },
            held: Batch { usage: held, count: self.old.as_ref().map_or(Ok(0), |old| running(old, world))? },
            is_retried: true,
            ..self.blank(noun)
        };
        let Some(new) = self.new.as_ref().filter(|new| new.object.at("spec.paused") != true) else {
            if self.new.is_some() {
                charge.wanted = charge.held.clone();
            }
            return Ok(charge);
        };
        charge.span = span(new);
        charge.wanted.count = pod_count::of(new, world)?;
        if charge.span != Span::Lasting {
            charge.wanted.count = charge.wanted.count.min(1);
        }
        if let Some(old) = &self.old {
            self.replace(&mut charge, new, old, install);
        }
        Ok(charge)
    }

    fn replace(&self, charge: &mut Charge, new: &Workload<'_>, old: &Workload<'_>, install: &Install) {
        let object = new.object;
        if self.timing.is_hook() {
            charge.renewal = Renewal::Replace;
            return;
        }
        // An autoscaler sets the replicas that a chart leaves out.
        if object.at("spec.replicas").is_null() && old.object.at("spec.replicas").is_u64() {
            charge.wanted.count = old.replicas();
        }
        let is_kept = object.is(kind::POD) || object.is(kind::JOB);
        if is_kept && (charge.held.count > 0 || (!old.makes_pods() && old.object.at("spec.suspend") != true)) {
            charge.wanted = charge.held.clone();
            return;
        }
        let rolls = !matches!(object.kind(), "ReplicaSet" | "ReplicationController")
            && object.at("spec.updateStrategy.type") != "OnDelete";
        let is_changed = charge.wanted.usage != charge.held.usage || rollout::changes_template(new, old, install);
        if is_changed && rolls {
            let surges = (1..UNTOLD).contains(&charge.held.count)
                && object.is(kind::DEPLOYMENT)
                && rollout::has_to_surge(object, old.object, charge.wanted.count, install);
            charge.renewal = if surges { Renewal::Surge } else { Renewal::Replace };
        } else if is_changed && charge.wanted.count <= charge.held.count {
            charge.wanted.usage = charge.held.usage.clone();
        } else if charge.held.count == UNTOLD && install.phase == Phase::Running && is_refused_pods(object) {
            // The rollout is stuck, and its next pod has to fit beside all that are there.
            charge.wanted.count = 1;
            charge.held.count = 0;
        }
    }

    /// The charges for the pods themselves.
    fn pod_charges(&self, install: &Install, world: World<'_>) -> Result<Vec<Charge>, Unknown> {
        let usage = |workload: &Option<Workload<'_>>, world: World<'_>| match workload {
            Some(workload) => admitted(workload.pod(), workload.object.namespace(), &self.timing.steps[0], world)
                .map(|(_, usage)| usage),
            None => Ok(Usage::default()),
        };
        // Both get today's defaults, so that a new LimitRange does not make an unchanged workload look changed.
        let mut charge = self.charge("pod", usage(&self.new, world)?, usage(&self.old, world)?, install, world)?;
        if charge.renewal != Renewal::None {
            charge.held.usage = usage(&self.old, world.stored())?;
        }
        let Some(job) = self.new.as_ref().map(|new| new.object).filter(|object| object.is(kind::JOB)) else {
            return Ok(vec![charge]);
        };
        // A finished pod still counts as an object for as long as its Job is kept.
        let mut finished = charge.clone();
        finished.wanted.usage = charge.wanted.usage.take_stored_pod();
        finished.held.usage = charge.held.usage.take_stored_pod();
        let completions = job.at("spec.completions").as_u64().map_or(1, |count| count.try_into().unwrap_or(u32::MAX));
        if self.old.is_some() && charge.renewal == Renewal::Replace {
            finished.held.count = completions;
        }
        if charge.wanted.count > 0 && (self.old.is_none() || charge.renewal == Renewal::Replace) {
            finished.wanted.count = completions;
        }
        if !self.timing.is_hook() && job.at("spec.ttlSecondsAfterFinished").is_null() {
            finished.span = Span::Lasting;
        }
        Ok(vec![charge, finished])
    }
}

fn span(workload: &Workload<'_>) -> Span {
    let on_demand = workload.extractor.on_demand.as_ref();
    match workload.object.kind() {
        "Job" => Span::Brief,
        "CronJob" => Span::Recurring,
        "Pod" if !workload.restarts() => Span::Brief,
        _ if on_demand.is_some_and(|fields| !workload.object.at(fields.min_replicas).is_truthy()) => Span::Queued,
        _ => Span::Lasting,
    }
}

/// How many pods a stored workload has. Until its controller has reported, that is taken to be all that it wants.
fn running(old: &Workload<'_>, world: World<'_>) -> Result<u32, Unknown> {
    let on_demand = old.extractor.on_demand.as_ref();
    if let Some(current) = on_demand.and_then(|fields| old.object.at(fields.current_replicas).as_u64()) {
        return Ok(current.try_into().unwrap_or(UNTOLD));
    }
    let status = &old.object["status"];
    let number = |field: &str| status[field].as_u64().map_or(0, |count| count.try_into().unwrap_or(UNTOLD));
    // In the middle of a rollout, some pods come from a template that is no longer known.
    let all_of = |all: &str, updated: &str| if number(updated) < number(all) { UNTOLD } else { number(all) };
    Ok(match old.object.kind() {
        "Job" if status.is_truthy() => number("active"),
        "CronJob" => status["active"].items().len().try_into().unwrap_or(UNTOLD),
        _ if status["observedGeneration"].is_null() => pod_count::of(old, world)?,
        "Deployment" | "StatefulSet" => all_of("replicas", "updatedReplicas"),
        "DaemonSet" => all_of("currentNumberScheduled", "updatedNumberScheduled"),
        "ReplicaSet" | "ReplicationController" => number("replicas"),
        _ => pod_count::of(old, world)?,
    })
}

fn is_refused_pods(object: &Object) -> bool {
    let is_failure = |condition: &Value| condition["type"] == "ReplicaFailure" && condition["status"] == "True";
    object.at("status.conditions").items().iter().any(is_failure)
}
