//! Chooses the few nodes whose pods decide whether an install has room.

use super::MAX_NODES_READ;
use super::demand::Demand;
use super::pods::Lifetime;
use crate::model::nodes::NodeIndex;

/// How many nodes are read where more bear on a DaemonSet or a spread constraint than can be read.
const SAMPLE: usize = 4;

/// Whether running pods could be shown to leave the workload no room. With more nodes than can be read, they cannot.
pub fn can_be_crowded_out(demand: &Demand<'_>) -> bool {
    match demand.pods.lifetime {
        Lifetime::OnDemand => false,
        Lifetime::Daemon => demand.count > 0,
        Lifetime::Brief | Lifetime::Lasting => demand.candidates.len() <= MAX_NODES_READ,
    }
}

/// The nodes to read for a workload, the most telling first. `width` is how many of its candidates to try.
pub fn deciding_nodes(demand: &Demand<'_>, width: usize, node_index: &NodeIndex) -> Vec<usize> {
    let pods = demand.pods;
    let mut nodes = demand.candidates.iter().collect::<Vec<_>>();
    if nodes.len() > MAX_NODES_READ {
        let memory = node_index.allocatable("memory");
        let smallest_first = |node: &usize| (memory.on(*node), *node);
        if !memory.is_even() {
            nodes.select_nth_unstable_by_key(SAMPLE, smallest_first);
        }
        nodes.truncate(SAMPLE);
        nodes.sort_by_key(smallest_first);
        return nodes;
    }
    let terms = pods.affinity.iter().chain(&pods.footprint.anti_affinity);
    let mut neighbours = Vec::new();
    let mut looks_beyond_node = false;
    for term in terms {
        let domains = node_index.domains(&term.topology_key);
        let parts = domains.parts_of(&demand.candidates);
        let members: Vec<usize> = parts.ones().flat_map(|part| &domains.parts[part]).copied().collect();
        looks_beyond_node |= members.len() > parts.count_ones(..);
        if members.len() <= MAX_NODES_READ {
            neighbours.extend(members);
        }
    }
    for spread in &pods.spreads {
        let counted = spread.counted_nodes(pods, node_index);
        // Of many nodes that count towards the skew, one that can take no pod may be enough to decide.
        let barred = counted.iter().filter(|node| !demand.candidates.contains(*node));
        neighbours.extend(barred.take(if counted.len() <= MAX_NODES_READ { usize::MAX } else { SAMPLE }));
    }
    let needs_all = looks_beyond_node
        || pods.lifetime == Lifetime::Daemon
        || !pods.affinity.is_empty()
        || !pods.spreads.is_empty()
        || pods.mounts.iter().any(|mount| mount.is_exclusive);
    if needs_all {
        nodes.extend(neighbours);
    } else {
        nodes.truncate(width);
    }
    nodes
}
