//! Quotas on pods, which are a part of `release-unschedulable`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::charge::Charge;
use super::ledger::{self, Precision};
use super::pod_charges::{Turnover, admitted};
use super::usage::{self, Usage};
use super::{QUOTAS, bounded_keys, quotas_at, replaced};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::{Phase, Step};
use crate::k8s::{Object, Workload, kind, quantity};
use crate::model::pod::containers;
use crate::model::pod::resources::{self, LIMIT_RANGES};
use crate::model::pod_count;
use crate::rules::arc::RUNNER_SET;
use crate::rules::release::Consumers;
use crate::rules::release::consumers::{Consumer, missing, workload_of};
use crate::rules::{Context, Outcome};
use crate::unknown::Unknown;
use crate::world::{Read, World};

/// What [`lone_pod_refusal`] looks up.
pub fn lone_pod_reads() -> [Read; 4] {
    [
        Read::Catalog(&QUOTAS),
        Read::Catalog(&LIMIT_RANGES),
        Read::get(kind::RUNTIME_CLASS),
        Read::list(kind::PRIORITY_CLASS),
    ]
}

pub fn pod_reads() -> impl Iterator<Item = Read> {
    lone_pod_reads().into_iter().chain(replaced::reads()).chain([pod_count::read()])
}

/// Reports the workloads whose pods a quota would refuse.
pub fn check_pods(consumers: &Consumers, context: &mut Context<'_>) {
    let workloads = || consumers.iter().filter(|consumer| consumer.is_workload);
    let namespaces: BTreeSet<&str> = workloads().map(|consumer| consumer.namespace.as_str()).collect();
    for namespace in namespaces {
        let keys = context.known(bounded_keys(context.world, namespace)).unwrap_or_default();
        if keys.iter().all(|key| usage::is_object_key(key)) {
            continue;
        }
        for consumer in workloads().filter(|consumer| consumer.namespace == namespace) {
            context.about_member(consumer.position, |context| {
                consumer.with_workload(context.install, |workload| check_demands(consumer, workload, context))
            });
        }
        let outcome = ledger::report(namespace, context, |precision, context| charges(namespace, precision, context));
        context.known(outcome);
    }
}

/// A workload that is scaled to zero is charged too, since it gives back its pods.
fn charges(namespace: &str, precision: Precision, context: &Context<'_>) -> Result<Vec<Charge>, Unknown> {
    let mut results = Vec::new();
    for (position, member) in context.install.members.applied() {
        let is_workload = || Workload::kinds().chain([RUNNER_SET]).any(|kind| member.key.is(kind));
        if member.key.namespace != namespace || !is_workload() {
            continue;
        }
        let object = member.read();
        if !object.is_controlled() {
            let stored = replaced::stored(&object, precision, context);
            results.push(stored.and_then(|stored| {
                Turnover::of_member(position, &object, stored.as_deref(), context).pod_charges(context)
            }));
        }
    }
    for stored in replaced::removed(namespace, precision, context, |object| workload_of(object).is_some())? {
        results.push(Turnover::of_removed(&stored).pod_charges(context));
    }
    Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

fn check_demands(consumer: &Consumer, workload: &Workload<'_>, context: &mut Context<'_>) -> Outcome {
    if context.install.phase == Phase::Running && workload.object.is(kind::POD) {
        return Ok(());
    }
    let namespace = &consumer.namespace;
    let (spec, usage) = admitted(workload.pod(), namespace, &consumer.step, context.world)?;
    let quotas = quotas_at(context.world, namespace, &consumer.step)?;
    if let Some(problem) = quotas.iter().find_map(|quota| unmet_demand(&spec, &usage, quota))
        && pod_count::of(workload, context.world)? > 0
    {
        let remedy = "Set it, or give the namespace a LimitRange with a default.";
        let finding = Finding::new(workload.template_path.key("spec"), format!("its pod {problem}."), remedy);
        context.report(missing(finding.shared((namespace, problem), 0), context.install));
    }
    Ok(())
}

/// A quota on CPU or memory refuses a container that does not set it, unless the pod has resources of its own.
fn unmet_demand(spec: &Value, usage: &Usage, quota: &Object) -> Option<String> {
    if !usage.is_covered_by(quota)
        || spec.at("resources.requests").is_truthy()
        || spec.at("resources.limits").is_truthy()
    {
        return None;
    }
    quota.at("spec.hard").entries().find_map(|(key, _)| {
        let (field, resource) = key.split_once('.').unwrap_or(("requests", key));
        if !matches!(field, "requests" | "limits") || !matches!(resource, "cpu" | "memory") {
            return None;
        }
        let unset = containers(spec).find(|container| container.value["resources"][field].get(resource).is_none())?;
        let [container, quota] = [unset.name(), quota.name()].map(quote);
        Some(format!("sets no {field}.{resource} in container {container}, which ResourceQuota {quota} demands"))
    })
}

/// Why a quota refuses one pod. What is in use counts only against a new pod, which replaces none of it.
pub fn lone_pod_refusal(
    spec: &Value,
    namespace: &str,
    world: World<'_>,
    is_new: impl Fn() -> bool,
) -> Result<Option<String>, Unknown> {
    let quotas = quotas_at(world, namespace, &Step::Main)?;
    let (spec, usage) = admitted(spec, namespace, &Step::Main, world)?;
    for quota in &quotas {
        for (key, hard) in resources::amounts(quota.at("spec.hard")) {
            let used = quantity::millis(&quota.at("status.used")[key]).filter(|_| is_new()).unwrap_or(0);
            let left = (hard - used).max(0);
            let need = usage.amount(quota, key);
            if need > left {
                let [need, left] = [need, left].map(|amount| quantity::display(key, amount));
                return Ok(Some(format!(
                    "needs {need} of {key}, and ResourceQuota {} leaves {left}",
                    quote(quota.name())
                )));
            }
        }
    }
    Ok(quotas.iter().find_map(|quota| unmet_demand(&spec, &usage, quota)))
}
