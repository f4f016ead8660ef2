//! Topology spread constraints that say `DoNotSchedule`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::footprint::Footprint;
use super::pods::Pods;
use super::room::Room;
use super::slots::{Slots, sum_up_to};
use super::terms::Term;
use crate::formats::json::Json;
use crate::model::nodes::{NodeIndex, NodeSet};

pub struct Spread {
    pub term: Term,
    pub max_skew: u64,
    pub min_domains: u64,
    honours_affinity: bool,
    honours_taints: bool,
}

/// What one domain has and can get of the pods that a constraint counts.
#[derive(Default)]
struct Tally {
    /// The pods that are sure to be there.
    least: u64,
    /// The most that there can be on the nodes that have been read, not counting the install's new pods.
    most: u64,
}

impl Spread {
    pub fn required(spec: &Value, pod: &Footprint) -> Vec<Self> {
        let constraints = spec["topologySpreadConstraints"].items().iter();
        let required = constraints.filter(|constraint| constraint["whenUnsatisfiable"] == "DoNotSchedule");
        let spread = |constraint: &Value| Self {
            term: Term::of(constraint, &pod.namespace, &pod.labels),
            max_skew: constraint["maxSkew"].as_u64().unwrap_or(1).max(1),
            min_domains: constraint["minDomains"].as_u64().unwrap_or(1),
            honours_affinity: constraint["nodeAffinityPolicy"] != "Ignore",
            honours_taints: constraint["nodeTaintsPolicy"] == "Honor",
        };
        required.map(spread).filter(|spread| !spread.term.topology_key.is_empty()).collect()
    }

    /// The nodes whose domains count towards the skew. By default that includes tainted and cordoned ones.
    pub fn counted_nodes(&self, pods: &Pods, node_index: &NodeIndex) -> NodeSet {
        let mut node_constraints = if self.honours_affinity { pods.node_constraints.clone() } else { json!({}) };
        node_constraints["tolerations"] = if self.honours_taints {
            pods.node_constraints["tolerations"].clone()
        } else {
            json!([{"operator": "Exists"}])
        };
        let mut nodes = node_index.selected_by(&node_constraints);
        for spread in &pods.spreads {
            nodes.keep(&node_index.domains(&spread.term.topology_key).covered);
        }
        nodes
    }

    /// While no pods are known, any domain may have any number, so only `minDomains` can set a limit.
    fn may_limit(&self, room: &Room<'_>) -> bool {
        self.min_domains > 1 || room.has_read_any()
    }

    /// The most pods that the constraint lets the workload place, up to those that it needs, with the number of
    /// domains that count.
    ///
    /// No domain can get more than `maxSkew` pods beyond the most that the poorest domain can ever have.
    pub fn limit(&self, slots: &Slots<'_>) -> Option<(u64, usize)> {
        let Slots { demand, room, .. } = slots;
        let scene = room.scene;
        if !self.may_limit(room) {
            return None;
        }
        // The scheduler counts no pod for an empty selector.
        if self.term.has_empty_selector() || !self.term.surely_selects(&demand.pods.footprint, scene.inquiry) {
            return None;
        }
        let domains = scene.node_index.domains(&self.term.topology_key);
        let counted = self.counted_nodes(demand.pods, scene.node_index);
        let counted_domains = domains.parts_of(&counted);
        let mut tallies = BTreeMap::<usize, Tally>::new();
        for occupant in room.occupants.iter().filter(|pod| self.term.may_select(&pod.footprint, scene.inquiry)) {
            let mut nodes = room.read.clone();
            nodes.keep(&counted);
            nodes.keep(&occupant.nodes);
            for domain in nodes.iter().filter_map(|node| domains.part_of(node)) {
                let tally = tallies.entry(domain).or_default();
                tally.most += 1;
                tally.least += u64::from(occupant.stays && occupant.is_running);
            }
        }
        let placed_above = |floor: u64| {
            let placed = counted_domains.ones().map(|domain| {
                let least = tallies.get(&domain).map_or(0, |tally| tally.least);
                let allowed = floor.saturating_add(self.max_skew).saturating_sub(least);
                slots.capacity(&domains.parts[domain], allowed.min(demand.count))
            });
            (sum_up_to(demand.count, placed), counted_domains.count_ones(..))
        };
        if counted.is_empty() {
            return None;
        }
        if (counted_domains.count_ones(..) as u64) < self.min_domains {
            return Some(placed_above(0));
        }

        // A domain with a node that has not been read may have any number of pods, so it is never the poorest.
        let mut known = Vec::new();
        for domain in domains.parts_of(&room.read).ones().filter(|domain| counted_domains.contains(*domain)) {
            let nodes = &domains.parts[domain];
            if nodes.iter().all(|node| room.read.contains(*node) || !counted.contains(*node)) {
                let running = tallies.get(&domain).map_or(0, |tally| tally.most);
                known.push((nodes, running.saturating_add(slots.capacity(nodes, u64::MAX))));
            }
        }
        let poorest = |known: &[(_, u64)]| known.iter().map(|(_, most)| *most).min().unwrap_or(u64::MAX);
        // The other workloads can only raise the floor, so they matter only if there is too little room without them.
        let without_others = placed_above(poorest(&known));
        if without_others.0 >= demand.count || known.is_empty() {
            return Some(without_others);
        }
        let others = scene.demands.iter().filter(|other| other.pods.position != demand.pods.position);
        for other in others.filter(|other| self.term.may_select(&other.pods.footprint, scene.inquiry)) {
            for (nodes, most) in &mut known {
                if nodes.iter().any(|node| other.candidates.contains(*node)) {
                    *most = most.saturating_add(other.count);
                }
            }
        }
        Some(placed_above(poorest(&known)))
    }
}
