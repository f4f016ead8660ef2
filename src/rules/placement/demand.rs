//! A workload's pods, with the nodes that could hold one of them if nothing else ran.

use std::iter::once;

use super::autoscalers::is_virtual;
use super::fleet::{Fleet, NodeSet, narrowed};
use super::pods::{Lifetime, Pods};
use crate::rules::pod::scheduling::{self, too_little};
use crate::wording::quote;

pub struct Demand<'a> {
    pub pods: &'a Pods,
    /// How many pods need a place.
    pub count: u64,
    pub candidates: NodeSet,
    /// For a DaemonSet, the nodes that get a pod whether it fits or not.
    pub due_on: Option<NodeSet>,
}

impl<'a> Demand<'a> {
    /// `None` if the pods can go to a virtual node, which has no real bounds.
    pub fn of(pods: &'a Pods, fleet: &Fleet, virtual_nodes: &[usize]) -> Option<Self> {
        let mut candidates = fleet.selected_by(&pods.steering);
        let mut due_on = None;
        if pods.lifetime == Lifetime::Daemon {
            let is_due = |node: usize| pods.is_due_on(&fleet.nodes[node]) && !is_virtual(&fleet.nodes[node]);
            let nodes = narrowed(fleet.selected_by(&pods.template_steering), is_due);
            candidates = narrowed(candidates, |node| nodes.binary_search(&node).is_ok());
            due_on = Some(nodes);
        } else if virtual_nodes.iter().any(|node| candidates.binary_search(node).is_ok()) {
            return None;
        }
        candidates = fleet.large_enough(candidates, &pods.footprint.requests);
        for key in pods.topology_keys() {
            let domains = fleet.domains(key);
            candidates = narrowed(candidates, |node| domains.part_of[node].is_some());
        }
        for mount in &pods.mounts {
            candidates = narrowed(candidates, |node| mount.volumes_reached(once(&*fleet.nodes[node])) > 0);
        }
        let count = due_on.as_ref().map_or(pods.replicas, |nodes| nodes.len() as u64);
        Some(Self { pods, count, candidates, due_on })
    }

    /// Why the other nodes are not candidates, with the number of nodes for each reason.
    pub fn exclusions(&self, fleet: &Fleet) -> Vec<(String, usize)> {
        let is_on_all_nodes = |key: &str| fleet.domains(key).part_of.iter().all(Option::is_some);
        let follows_classes = self.pods.mounts.is_empty() && self.pods.topology_keys().all(is_on_all_nodes);
        let classes = if follows_classes { fleet.classes(&self.pods.steering) } else { fleet.singles.clone() };
        classes.parts.iter().filter_map(|alike| Some((self.exclusion(alike[0], fleet)?, alike.len()))).collect()
    }

    /// Why a node is not a candidate.
    pub fn exclusion(&self, node: usize, fleet: &Fleet) -> Option<String> {
        let pods = self.pods;
        let object = &*fleet.nodes[node];
        if let Some(obstacle) = scheduling::obstacle(&pods.steering, object) {
            return Some(obstacle.to_string());
        }
        let mut requests = pods.footprint.requests.iter();
        if let Some((resource, amount)) = requests.find(|(resource, amount)| fleet.offer(node, resource) < **amount) {
            return Some(too_little(resource, *amount));
        }
        if let Some(key) = pods.topology_keys().find(|key| object.labels().get(key).is_none()) {
            return Some(format!("no label for its topologyKey {}", quote(key)));
        }
        let mount = pods.mounts.iter().find(|mount| mount.volumes_reached(once(object)) == 0)?;
        Some(format!("a volume node affinity conflict for claim {}", quote(&mount.claim)))
    }

    pub fn title(&self) -> &str {
        &self.pods.footprint.title
    }
}
