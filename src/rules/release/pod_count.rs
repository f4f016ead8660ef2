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

/// A DaemonSet's pods tolerate a cordon. A node that is not ready gets none for now.
fn has_daemon(pod: &Value, node: &Object) -> bool {
    let bars = |taint: &Value| {
        let key = taint["key"].text();
        let is_tolerated = key == scheduling::CORDON || key.ends_with("-pressure") || scheduling::tolerates(pod, taint);
        taint["effect"] != "PreferNoSchedule" && !is_tolerated
    };
    matches!(scheduling::obstacle(pod, node), None | Some(Obstacle::Cordon))
        && !node.at("spec.taints").items().iter().any(bars)
}
