//! How many pods a workload wants at once, which for a DaemonSet depends on the nodes.

use serde_json::Value;

use crate::json::Json;
use crate::k8s::{Object, Workload, kind};
use crate::rules::pod::scheduling::{self, NODES, Obstacle};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub fn read() -> Read {
    Read::Catalog(&NODES)
}

pub fn of(workload: &Workload<'_>, world: World<'_>) -> Result<u32, Unknown> {
    if !workload.makes_pods() {
        return Ok(0);
    }
    if !workload.object.is(kind::DAEMON_SET) {
        return Ok(workload.replicas());
    }
    let nodes = world.look_up(&NODES, None, usize::MAX).complete()?;
    Ok(nodes.iter().filter(|node| has_daemon(workload.pod(), node)).count().try_into().unwrap_or(u32::MAX))
}

/// Whether it is a DaemonSet that none of the cluster's nodes is meant for. Charts ship those for each platform.
pub fn is_for_other_nodes(workload: &Workload<'_>, world: World<'_>) -> bool {
    if !workload.object.is(kind::DAEMON_SET) {
        return false;
    }
    let nodes = world.look_up(&NODES, None, usize::MAX).complete().unwrap_or_default();
    !nodes.is_empty() && !nodes.iter().any(|node| is_meant_for(workload.pod(), node))
}

/// A DaemonSet's pods tolerate a cordon.
fn is_meant_for(pod: &Value, node: &Object) -> bool {
    matches!(scheduling::obstacle(pod, node), None | Some(Obstacle::Cordon))
}

/// A node that is not ready gets none for now.
fn has_daemon(pod: &Value, node: &Object) -> bool {
    let bars = |taint: &Value| {
        let key = taint["key"].text();
        let is_tolerated = key == scheduling::CORDON || key.ends_with("-pressure") || scheduling::tolerates(pod, taint);
        taint["effect"] != "PreferNoSchedule" && !is_tolerated
    };
    is_meant_for(pod, node) && !node.at("spec.taints").items().iter().any(bars)
}
