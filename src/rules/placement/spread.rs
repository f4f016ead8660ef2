//! Topology spread constraints that say `DoNotSchedule`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::fleet::{Fleet, NodeSet, narrowed};
use super::footprint::Footprint;
use super::pods::Pods;
use super::room::Room;
use super::slots::{Opening, Slots};
use super::terms::Term;
use crate::json::Json;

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
    openings: Vec<Opening>,
    /// The pods that are sure to be there.
    least: u64,
    /// The most that there can be, not counting the workload's new pods.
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
    pub fn counted_nodes(&self, pods: &Pods, fleet: &Fleet) -> NodeSet {
        let mut steering = if self.honours_affinity { pods.steering.clone() } else { json!({}) };
        steering["tolerations"] =
            if self.honours_taints { pods.steering["tolerations"].clone() } else { json!([{"operator": "Exists"}]) };
        let mut nodes = fleet.selected_by(&steering);
        for spread in &pods.spreads {
            let domains = fleet.domains(&spread.term.topology_key);
            nodes = narrowed(nodes, |node| domains.part_of[node].is_some());
        }
        nodes
    }

    /// While no pods are known, any domain may have any number, so only `minDomains` can set a limit.
    pub fn may_limit(&self, room: &Room<'_>) -> bool {
        self.min_domains > 1 || room.has_read_any()
    }

    /// The most pods that the constraint lets the workload place, with the number of domains that count.
    ///
    /// No domain can get more than `maxSkew` pods beyond the most that the poorest domain can ever have.
    pub fn limit(&self, slots: &Slots<'_>, openings: &[Opening]) -> Option<(u64, usize)> {
        let Slots { demand, room, .. } = slots;
        let scene = room.scene;
        if !self.may_limit(room) {
            return None;
        }
        // The scheduler counts no pod for an empty selector.
        if self.term.has_empty_selector() || !self.term.surely_selects(&demand.pods.footprint, scene.inquiry) {
            return None;
        }
        let domains = scene.fleet.domains(&self.term.topology_key);
        let counted = self.counted_nodes(demand.pods, scene.fleet);
        let domain_of = |node: &usize| counted.binary_search(node).ok().and(domains.part_of[*node]);
        let mut tallies = BTreeMap::<usize, Tally>::new();
        for node in counted.iter() {
            let tally = tallies.entry(domains.part_of[*node]?).or_default();
            if !room.is_read(*node) {
                tally.most = u64::MAX;
            }
        }
        for opening in openings {
            tallies.entry(domains.part_of[opening.node]?).or_default().openings.push(*opening);
        }
        for occupant in room.occupants.iter().filter(|pod| self.term.may_select(&pod.footprint, scene.inquiry)) {
            for domain in occupant.nodes.iter().filter(|node| room.is_read(**node)).filter_map(domain_of) {
                let tally = tallies.entry(domain).or_default();
                tally.most = tally.most.saturating_add(1);
                tally.least += u64::from(occupant.stays && occupant.is_running);
            }
        }
        let others = scene.demands.iter().filter(|other| other.pods.position != demand.pods.position);
        for other in others.filter(|other| self.term.may_select(&other.pods.footprint, scene.inquiry)) {
            for domain in domains.parts_of(other.candidates.iter().copied()) {
                tallies.entry(domain).and_modify(|tally| tally.most = tally.most.saturating_add(other.count));
            }
        }

        let capacities: Vec<_> = tallies.values().map(|tally| (tally, slots.capacity(&tally.openings))).collect();
        let poorest = capacities.iter().map(|(tally, capacity)| tally.most.saturating_add(*capacity)).min()?;
        let floor = if (tallies.len() as u64) < self.min_domains { 0 } else { poorest };
        let ceiling = floor.saturating_add(self.max_skew);
        let placed = capacities.iter().map(|(tally, capacity)| ceiling.saturating_sub(tally.least).min(*capacity));
        Some((placed.fold(0, u64::saturating_add), tallies.len()))
    }
}
