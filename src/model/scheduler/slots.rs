//! How many pods of one workload each node has room for, if no other workload of the install came.

use fixedbitset::FixedBitSet;

use super::affinity::Attraction;
use super::demand::Demand;
use super::room::Room;
use crate::formats::wording::quote;
use crate::k8s::quantity;
use crate::model::nodes::{Allocatable, NodeFilter, NodeSet, Partition};

pub struct Slots<'a> {
    pub demand: &'a Demand<'a>,
    pub room: &'a Room<'a>,
    pub attractions: Vec<Attraction<'a>>,
    /// The topology keys in whose domains the workload's pods keep one another out.
    pub apart: Vec<(&'a str, &'a Partition)>,
    /// The nodes with room for at least one pod.
    pub open: NodeSet,
    /// Each resource with the pod's request and what the nodes have left.
    needs: Vec<(&'a str, i128, &'a Allocatable)>,
    /// What [`Self::scarcest`] says, if that is the same for all nodes.
    scarcest_anywhere: Option<(&'a str, u64)>,
}

/// A node with room for at least one pod.
#[derive(Clone, Copy)]
pub struct Opening {
    pub node: usize,
    pub pods: u64,
}

/// The nodes that other pods close to a workload in one way.
#[derive(Default)]
struct Closure {
    nodes: NodeSet,
    /// The first pod to be in the way stands for all, so that a message does not list one for each node.
    reason: Option<String>,
}

impl<'a> Slots<'a> {
    pub fn new(demand: &'a Demand<'a>, room: &'a Room<'a>) -> Self {
        let node_index = room.scene.node_index;
        let pod = &demand.pods.footprint;
        let own_terms = pod.anti_affinity.iter().filter(|term| term.surely_selects(pod, room.scene.inquiry));
        let needs = pod.requests.iter().map(|(resource, amount)| (resource.as_str(), *amount, room.free(resource)));
        let mut slots = Self {
            demand,
            room,
            attractions: Attraction::of(demand, room),
            apart: own_terms.map(|term| (term.topology_key.as_str(), node_index.domains(&term.topology_key))).collect(),
            open: NodeSet::default(),
            needs: needs.collect(),
            scarcest_anywhere: None,
        };
        if slots.needs.iter().all(|(_, _, free)| free.is_even()) {
            slots.scarcest_anywhere = demand.candidates.iter().next().map(|node| slots.scarcest(node));
        }
        let mut node_filter = NodeFilter::new(node_index);
        node_filter.left.keep(&demand.candidates);
        if room.is_trial && demand.due_on.is_none() {
            node_filter.left.keep(&room.read);
        }
        slots.sift(&mut node_filter);
        Self { open: node_filter.left, ..slots }
    }

    /// Why those of the candidates that can take no pod at all cannot, with the number of nodes for each reason.
    pub fn refusals(&self) -> Vec<(String, usize)> {
        let mut node_filter = NodeFilter::explaining(self.room.scene.node_index, &self.demand.candidates);
        self.sift(&mut node_filter);
        node_filter.into_reasons()
    }

    fn sift(&self, node_filter: &mut NodeFilter<'_>) {
        for Closure { nodes, reason } in closures(self.demand, self.room) {
            node_filter.bar(&nodes, || reason.unwrap_or_default());
        }
        for term in self.attractions.iter().filter(|term| !term.can_start_alone) {
            let reason = || format!("no pod that its pod affinity asks for in the same {}", quote(term.topology_key));
            node_filter.admit(&term.hosted, reason);
        }
        for &(resource, amount, free) in &self.needs {
            node_filter.bar(&free.short_of(amount, &node_filter.left), || match resource {
                "pods" => "too many pods already".to_owned(),
                _ => {
                    let request = quantity::display(resource, amount);
                    format!("too little {resource} left by other pods for its request of {request}")
                }
            });
        }
    }

    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        self.open.iter().map(|node| Opening { node, pods: self.on(node) })
    }

    /// How many pods an open node holds.
    fn on(&self, node: usize) -> u64 {
        if self.demand.due_on.is_some() || !self.demand.pods.footprint.ports.is_empty() {
            return 1;
        }
        let per_pod = self.demand.reaches.iter().filter(|reach| reach.mount.is_per_pod);
        let volumes = per_pod.map(|reach| reach.volumes(|nodes| nodes.contains(node)));
        volumes.fold(self.demand.count.min(self.scarcest(node).1), u64::min)
    }

    /// The resource that runs out first on the node, and how many pods it lasts for.
    pub fn scarcest(&self, node: usize) -> (&'a str, u64) {
        self.scarcest_anywhere.unwrap_or_else(|| {
            let lasts = |&(resource, amount, free): &(&'a str, i128, &Allocatable)| {
                (resource, u64::try_from(free.on(node) / amount).unwrap_or(u64::MAX))
            };
            self.needs.iter().map(lasts).min_by_key(|(_, pods)| *pods).unwrap_or(("pods", u64::MAX))
        })
    }

    /// How many pods the open nodes hold together, up to the number that the workload needs.
    pub fn total(&self) -> u64 {
        let needed = self.demand.count;
        if self.open.len() as u64 >= needed {
            return needed;
        }
        sum_up_to(needed, self.openings().map(|opening| opening.pods))
    }

    /// Like [`Self::total`], with one pod in each domain. A node that is in no domain keeps no pod out.
    pub fn one_in_each(&self, domains: &Partition) -> u64 {
        let inside = domains.parts_of(&self.open).count_ones(..) as u64;
        let outside = self.open.clone().without(&domains.covered);
        sum_up_to(self.demand.count, outside.iter().map(|node| self.on(node)).chain([inside]))
    }

    /// The most pods that `nodes` hold together, given that the pods may keep one another out. Counting stops at `enough`.
    pub fn capacity(&self, nodes: &[usize], enough: u64) -> u64 {
        let open = || nodes.iter().copied().filter(|node| self.open.contains(*node));
        let total = sum_up_to(enough, open().map(|node| self.on(node)));
        self.apart.iter().fold(total, |most, (_, domains)| {
            let mut taken = FixedBitSet::with_capacity(domains.parts.len());
            let pods = |node| domains.part_of(node).map_or_else(|| self.on(node), |domain| (!taken.put(domain)).into());
            sum_up_to(most, open().map(pods))
        })
    }
}

/// The sum, or `enough` as soon as that is reached.
pub fn sum_up_to(enough: u64, mut amounts: impl Iterator<Item = u64>) -> u64 {
    amounts
        .try_fold(0_u64, |sum, amount| Some(sum.saturating_add(amount)).filter(|sum| *sum < enough))
        .unwrap_or(enough)
}

/// The nodes that host ports close, and those that anti-affinity closes. The first pod to close a node decides how.
fn closures(demand: &Demand<'_>, room: &Room<'_>) -> [Closure; 2] {
    let pod = &demand.pods.footprint;
    let is_scheduled = !demand.pods.names_its_node();
    let [mut by_port, mut by_affinity] = [Closure::default(), Closure::default()];
    for occupant in room.staying() {
        let other = &occupant.footprint;
        if let Some(port) = pod.shared_port(other) {
            by_port.reason.get_or_insert_with(|| format!("its {port} in use, for example by {}", pod.title_of(other)));
            by_port.nodes.add(&NodeSet::clone(&occupant.nodes).without(&by_affinity.nodes));
        }
        for key in pod.keys_apart_from(other, room.scene.inquiry).into_iter().filter(|_| is_scheduled) {
            let around = room.scene.node_index.domains(key).around(&occupant.nodes);
            if !around.is_empty() {
                let reason = || format!("a pod anti-affinity conflict, for example with {}", pod.title_of(other));
                by_affinity.reason.get_or_insert_with(reason);
                by_affinity.nodes.add(&around);
            }
        }
    }
    [by_port, by_affinity]
}
