//! Workloads whose pods have their nodes already. A cordon or a new taint does not move them.

use crate::formats::json::Json;
use crate::k8s::{Object, Workload, is_stored_as, kind};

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

/// Whether writing `new` over the live workload makes no pod.
pub fn keeps_its_pods(new: &Object, live: &Object) -> bool {
    let (Some(new), Some(old)) = (Workload::of(new), Workload::of(live)) else { return false };
    let has_same_tolerations = new.pod()["tolerations"].items().len() == old.pod()["tolerations"].items().len();
    let waits_for_deletes = new.object["spec"]["updateStrategy"]["type"] == "OnDelete";
    is_running(live)
        && new.replicas() <= old.replicas()
        && (live.is(kind::POD)
            || waits_for_deletes
            || (has_same_tolerations && is_stored_as(new.template, old.template)))
}
