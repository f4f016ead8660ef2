//! Whether a ResourceQuota would refuse a pod.

use serde_json::{Value, json};

use super::Consumers;
use super::consumers::missing;
use crate::finding::Finding;
use crate::install::{Phase, Step, Tool};
use crate::json::Json;
use crate::k8s::{Object, kind, quantity};
use crate::rules::Context;
use crate::rules::pod::containers;
use crate::rules::pod::resources::{self, LIMIT_RANGES};
use crate::unknown::Unknown;
use crate::wording::quote;
use crate::world::{Catalog, Read, World};

static QUOTAS: Catalog =
    Catalog { name: "ResourceQuotas", kind: kind::RESOURCE_QUOTA, selector: "", is_watched: true, entry };

fn entry(quota: &Object) -> Option<(String, Object)> {
    let kept = json!({
        "metadata": {"name": quota.name(), "namespace": quota.namespace()},
        "spec": quota["spec"],
        "status": {"used": quota["status"]["used"]},
    });
    Some((quota.namespace().to_owned(), Object::new(kept, "")))
}

pub fn lone_pod_reads() -> [Read; 2] {
    [Read::Catalog(&QUOTAS), Read::Catalog(&LIMIT_RANGES)]
}

pub(super) fn pod_reads() -> [Read; 2] {
    lone_pod_reads()
}

/// Reports the workloads whose pods a quota would refuse.
pub(super) fn check_pods(consumers: &Consumers, context: &mut Context<'_>) {
    let outcome = consumers.each(context, |consumer, context| {
        let namespace = &consumer.namespace;
        if !consumer.is_workload || context.world.look_up_at(&QUOTAS, namespace, &consumer.step)?.is_empty() {
            return Ok(());
        }
        // Files do not say whether their objects are in the cluster already.
        let is_new = context.install.phase == Phase::Create && context.install.owner.tool != Tool::Files;
        consumer.with_workload(context.install, |workload| {
            let replicas = workload.replicas();
            if let Some(problem) =
                refusal(workload.pod(), replicas, namespace, &consumer.step, context.world, || is_new)?
            {
                let remedy = "Change its resources, or the quota.";
                let finding = Finding::new(workload.template_path.key("spec"), format!("its pod {problem}."), remedy);
                context.report(missing(finding.shared((namespace, problem), 0), context.install));
            }
            Ok(())
        })
    });
    context.known(outcome);
}

/// Why a quota refuses one pod. What is in use counts only against a new pod, which replaces none of it.
pub fn lone_pod_refusal(
    spec: &Value,
    namespace: &str,
    world: World<'_>,
    is_new: impl Fn() -> bool,
) -> Result<Option<String>, Unknown> {
    refusal(spec, 1, namespace, &Step::Main, world, is_new)
}

fn refusal(
    spec: &Value,
    pods: u32,
    namespace: &str,
    step: &Step,
    world: World<'_>,
    is_new: impl Fn() -> bool,
) -> Result<Option<String>, Unknown> {
    let quotas = world.look_up_at(&QUOTAS, namespace, step)?;
    let spec = resources::as_stored(spec, &resources::limit_ranges(world, namespace, step)?);
    let requests = resources::requests(&spec);
    let limits = resources::limits(&spec);
    let is_scoped = |quota: &Object| quota["spec"]["scopes"].is_truthy() || quota["spec"]["scopeSelector"].is_truthy();
    for quota in quotas.iter().filter(|quota| !is_scoped(quota)) {
        let name = quote(quota.name());
        for (key, hard) in resources::amounts(&quota["spec"]["hard"]) {
            let (field, resource, amounts) = match key.strip_prefix("limits.") {
                Some(resource) => ("limits", resource, &limits),
                None => ("requests", key.trim_start_matches("requests."), &requests),
            };
            let used = quantity::millis(&quota["status"]["used"][key]).filter(|_| is_new()).unwrap_or(0);
            let left = (hard - used).max(0);
            let need = if key == "pods" { Some(1_000) } else { amounts.get(resource).copied() };
            if let Some(need) = need.map(|need| need * i128::from(pods)).filter(|need| *need > left) {
                let [need, left] = [need, left].map(|amount| quantity::display(resource, amount));
                let replicas = if pods > 1 { format!(" for {pods} replicas") } else { String::new() };
                return Ok(Some(format!("needs {need} of {key}{replicas}, and ResourceQuota {name} leaves {left}")));
            }
            let unset = containers(&spec).find(|container| container.value["resources"][field][resource].is_null());
            if let Some(container) =
                unset.filter(|_| matches!(resource, "cpu" | "memory") && spec["resources"].is_null())
            {
                let container = quote(container.name());
                return Ok(Some(format!(
                    "sets no {field}.{resource} in container {container}, which ResourceQuota {name} demands"
                )));
            }
        }
    }
    Ok(None)
}
