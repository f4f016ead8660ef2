//! A workload's pods, with the nodes that could hold one of them if nothing else ran.

use super::pods::{Lifetime, Pods};
use super::volumes::Reach;
use crate::formats::wording::quote;
use crate::model::nodes::{NodeFilter, NodeIndex, NodeSet};

pub struct Demand<'a> {
    pub pods: &'a Pods,
    /// How many pods need a place.
    pub count: u64,
    pub candidates: NodeSet,
    /// For a DaemonSet, the nodes that get a pod whether it fits or not.
    pub due_on: Option<NodeSet>,
    /// For each of the pods' mounts, where its volumes can be used.
    pub reaches: Vec<Reach<'a>>,
}

impl<'a> Demand<'a> {
    /// `None` if the pods can go to a virtual node, which has no real bounds.
    pub fn of(pods: &'a Pods, node_index: &NodeIndex) -> Option<Self> {
        let mut node_filter = NodeFilter::new(node_index);
        node_filter.constrain(&pods.node_constraints);
        let mut due_on = None;
        if pods.lifetime == Lifetime::Daemon {
            let nodes = node_index.due_for(&pods.template_constraints).without(&node_index.virtual_nodes);
            node_filter.left.keep(&nodes);
            due_on = Some(nodes);
        } else if node_filter.left.overlaps(&node_index.virtual_nodes) {
            return None;
        }
        let count = due_on.as_ref().map_or(pods.replicas, |nodes| nodes.len() as u64);
        let reaches = pods.mounts.iter().map(|mount| mount.reach(node_index)).collect();
        let demand = Self { pods, count, candidates: NodeSet::default(), due_on, reaches };
        demand.sift(&mut node_filter);
        Some(Self { candidates: node_filter.left, ..demand })
    }

    /// Why those of `nodes` that are not candidates are not, with the number of nodes for each reason.
    pub fn exclusions(&self, node_index: &NodeIndex, nodes: &NodeSet) -> Vec<(String, usize)> {
        let mut node_filter = NodeFilter::explaining(node_index, nodes);
        node_filter.constrain(&self.pods.node_constraints);
        self.sift(&mut node_filter);
        node_filter.into_reasons()
    }

    fn sift(&self, node_filter: &mut NodeFilter<'_>) {
        let node_index = node_filter.node_index;
        for (resource, amount) in &self.pods.footprint.requests {
            node_filter.request(resource, *amount);
        }
        for key in self.pods.topology_keys() {
            node_filter
                .admit(&node_index.domains(key).covered, || format!("no label for its topologyKey {}", quote(key)));
        }
        for reach in &self.reaches {
            let reason = || format!("a volume node affinity conflict for claim {}", quote(&reach.mount.claim));
            node_filter.admit(&reach.nodes(), reason);
        }
    }

    pub fn title(&self) -> &str {
        &self.pods.footprint.title
    }
}
