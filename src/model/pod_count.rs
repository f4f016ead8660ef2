//! How many pods a workload wants at once, which for a DaemonSet depends on the nodes.

use super::nodes::{NODES, NodeIndex};
use super::pod::scheduling::daemon_node_constraints;
use crate::k8s::{Workload, kind};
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
    let nodes = NodeIndex::of(world)?.due_for(&daemon_node_constraints(workload.pod()));
    Ok(nodes.len().try_into().unwrap_or(u32::MAX))
}

/// Whether it is a DaemonSet that none of the cluster's nodes is meant for. Charts ship those for each platform.
pub fn is_for_other_nodes(workload: &Workload<'_>, world: World<'_>) -> bool {
    if !workload.object.is(kind::DAEMON_SET) {
        return false;
    }
    NodeIndex::of(world).is_ok_and(|node_index| {
        !node_index.is_empty() && node_index.selected_by(&daemon_node_constraints(workload.pod())).is_empty()
    })
}
