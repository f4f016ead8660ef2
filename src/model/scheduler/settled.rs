//! Workloads whose pods have their nodes already. A cordon or a new taint does not move them.

use std::sync::Arc;

use crate::formats::json::Json;
use crate::install::Install;
use crate::k8s::{Object, Workload, kind};
use crate::model::rollout;
use crate::unknown::Unknown;
use crate::world::World;

/// Whether a live workload has all the pods that it wants up to date and ready, or is a pod that has its node.
pub fn is_running(live: &Object) -> bool {
    let number = |field: &str| live["status"][field].as_u64();
    let (wanted, ready, updated) = match live.kind() {
        "Pod" => return live["spec"]["nodeName"].is_truthy(),
        "Job" => return number("ready").is_some_and(|ready| ready > 0),
        "DaemonSet" => (number("desiredNumberScheduled"), number("numberReady"), number("updatedNumberScheduled")),
        _ => (Some(live["spec"]["replicas"].as_u64().unwrap_or(1)), number("readyReplicas"), number("updatedReplicas")),
    };
    wanted.is_some() && ready >= wanted && updated.or(ready) >= wanted
}

/// How many of the live workload's pods have a node and keep it once `new` is written. `u64::MAX` stands for all.
pub fn placed_pods(new: &Object, live: &Object, install: &Install, world: World<'_>) -> Result<u64, Unknown> {
    let (Some(new), Some(old)) = (Workload::of(new), Workload::of(live)) else { return Ok(0) };
    let has_same_tolerations = new.pod()["tolerations"].items().len() == old.pod()["tolerations"].items().len();
    let waits_for_deletes = new.object["spec"]["updateStrategy"]["type"] == "OnDelete";
    let is_alike = has_same_tolerations && !rollout::changes_template(&new, &old, install);
    if !(live.is(kind::POD) || waits_for_deletes || is_alike) {
        return Ok(0);
    }
    if is_running(live) && rollout::replicas(&new, &old) <= old.replicas() {
        return Ok(u64::MAX);
    }
    // In the middle of a rollout, the pods that have a node may be those that are yet to be replaced.
    let count = |field: &str| live["status"][field].as_u64().unwrap_or(0);
    let is_rolling = count("updatedReplicas") < count("replicas") && !waits_for_deletes;
    let labels = live.at("spec.selector.matchLabels");
    if count("replicas") == 0 || is_rolling || !labels.is_truthy() {
        return Ok(0);
    }
    let selector = labels.entries().map(|(key, value)| (key.clone(), value.text().to_owned())).collect();
    let pods = world.stored().list(kind::POD, live.namespace(), &selector).complete()?;
    let is_placed = |pod: &&Arc<Object>| {
        pod.at("spec.nodeName").is_truthy() && !pod.is_terminating() && pod.at("status.phase") != "Failed"
    };
    Ok(pods.iter().filter(is_placed).count() as u64)
}
