//! How many pods of one workload each node has room for, if no other workload of the install came.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::once;
use std::rc::Rc;

use super::affinity::Attraction;
use super::demand::Demand;
use super::fleet::Partition;
use super::room::Room;
use crate::k8s::quantity;
use crate::wording::quote;

pub struct Slots<'a> {
    pub demand: &'a Demand<'a>,
    pub room: &'a Room<'a>,
    pub attractions: Vec<Attraction<'a>>,
    /// The topology keys in whose domains the workload's pods keep one another out.
    pub apart: Vec<(&'a str, Rc<Partition>)>,
    /// The nodes that other pods close to the workload, each with the reason.
    closed: HashMap<usize, Rc<str>>,
}

/// A node with room for at least one pod.
#[derive(Clone, Copy)]
pub struct Opening {
    pub node: usize,
    pub pods: u64,
}

impl<'a> Slots<'a> {
    pub fn new(demand: &'a Demand<'a>, room: &'a Room<'a>) -> Self {
        let pod = &demand.pods.footprint;
        let own_terms = pod.anti_affinity.iter().filter(|term| term.surely_selects(pod, room.scene.inquiry));
        let apart = own_terms.map(|term| (term.topology_key.as_str(), room.scene.fleet.domains(&term.topology_key)));
        Self {
            demand,
            room,
            attractions: Attraction::of(demand, room),
            apart: apart.collect(),
            closed: closed(demand, room),
        }
    }

    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        let openings = self.demand.candidates.iter().map(|&node| Opening { node, pods: self.on(node) });
        openings.filter(|opening| opening.pods > 0)
    }

    fn on(&self, node: usize) -> u64 {
        let is_daemon = self.demand.due_on.is_some();
        let is_closed = self.closed.contains_key(&node) || !self.attractions.iter().all(|term| term.admits(node));
        if is_closed || (!is_daemon && self.room.is_off_limits(node)) {
            return 0;
        }
        let pods = self.demand.pods;
        let most = if is_daemon || !pods.footprint.ports.is_empty() { 1 } else { self.demand.count };
        let object = &*self.room.scene.fleet.nodes[node];
        let volumes =
            pods.mounts.iter().filter(|mount| mount.is_per_pod).map(|mount| mount.volumes_reached(once(object)));
        volumes.fold(most.min(self.scarcest(node).1), u64::min)
    }

    /// The resource that runs out first on the node, and how many pods it lasts for.
    pub fn scarcest(&self, node: usize) -> (&'a str, u64) {
        let lasts = |(resource, amount): (&'a String, &i128)| {
            (resource.as_str(), u64::try_from(self.room.free(node, resource) / amount).unwrap_or(u64::MAX))
        };
        let requests = self.demand.pods.footprint.requests.iter();
        requests.map(lasts).min_by_key(|(_, pods)| *pods).unwrap_or(("pods", u64::MAX))
    }

    /// The most pods that the openings hold together, given that the pods may keep one another out.
    pub fn capacity(&self, openings: &[Opening]) -> u64 {
        self.apart.iter().map(|(_, domains)| one_in_each(domains, openings)).fold(total(openings), u64::min)
    }

    /// Why the node can take no pod at all.
    pub fn refusal(&self, node: usize) -> Option<String> {
        if self.demand.candidates.binary_search(&node).is_err() {
            return self.demand.exclusion(node, self.room.scene.fleet);
        }
        if let Some(reason) = self.closed.get(&node) {
            return Some(reason.to_string());
        }
        if let Some(term) = self.attractions.iter().find(|term| !term.admits(node)) {
            return Some(format!("no pod that its pod affinity asks for in the same {}", quote(term.topology_key)));
        }
        match self.scarcest(node) {
            ("pods", 0) => Some("too many pods already".to_owned()),
            (resource, 0) => {
                let request = quantity::display(resource, self.demand.pods.footprint.request(resource));
                Some(format!("too little {resource} left by other pods for its request of {request}"))
            }
            _ => None,
        }
    }
}

pub fn total(openings: &[Opening]) -> u64 {
    openings.iter().map(|opening| opening.pods).fold(0, u64::saturating_add)
}

/// How many pods the openings hold with one in each domain. A node that is in no domain keeps no pod out.
pub fn one_in_each(domains: &Partition, openings: &[Opening]) -> u64 {
    let outside = openings.iter().filter(|opening| domains.part_of[opening.node].is_none());
    let inside = domains.parts_of(openings.iter().map(|opening| opening.node)).len() as u64;
    outside.map(|opening| opening.pods).fold(inside, u64::saturating_add)
}

pub fn by_domain(domains: &Partition, openings: &[Opening]) -> BTreeMap<usize, Vec<Opening>> {
    let mut grouped = BTreeMap::<usize, Vec<Opening>>::new();
    for opening in openings {
        if let Some(domain) = domains.part_of[opening.node] {
            grouped.entry(domain).or_default().push(*opening);
        }
    }
    grouped
}

fn closed(demand: &Demand<'_>, room: &Room<'_>) -> HashMap<usize, Rc<str>> {
    let pod = &demand.pods.footprint;
    let is_scheduled = !demand.pods.names_its_node();
    let mut closed = HashMap::new();
    let mut close = |nodes: &[usize], reason: &Rc<str>| {
        for node in nodes {
            closed.entry(*node).or_insert_with(|| reason.clone());
        }
    };
    let mut closed_domains = HashSet::new();
    // The first pod to be in the way stands for all, so that a message does not list one for each node.
    let mut port_reason = None;
    let mut affinity_reason = None;
    for occupant in room.staying() {
        let other = &occupant.footprint;
        if let Some(port) = pod.shared_port(other) {
            let reason = || format!("its {port} in use, for example by {}", pod.title_of(other)).into();
            close(&occupant.nodes, port_reason.get_or_insert_with(reason));
        }
        for key in pod.keys_apart_from(other, room.scene.inquiry).into_iter().filter(|_| is_scheduled) {
            let domains = room.scene.fleet.domains(key);
            let reason = || format!("a pod anti-affinity conflict, for example with {}", pod.title_of(other)).into();
            for domain in domains.parts_of(occupant.nodes.iter().copied()) {
                if closed_domains.insert((key, domain)) {
                    close(&domains.parts[domain], affinity_reason.get_or_insert_with(reason));
                }
            }
        }
    }
    closed
}
