//! Proofs by counting that workloads which each have room cannot all have it at once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::MAX_NODES_READ;
use super::demand::Demand;
use super::room::Room;
use super::shortfall::{Constraint, Shortfall};
use super::slots::Slots;
use crate::formats::wording::{count, quote};
use crate::k8s::quantity;
use crate::model::nodes::NodeSet;

/// How many different sets of nodes, and how many sizes of pod in each, are tried.
const MAX_POOLS: usize = 128;
const MAX_SIZES: usize = 16;

/// Some nodes, and the workloads that can go nowhere else.
struct Pool<'a> {
    nodes: NodeSet,
    demands: Vec<&'a Demand<'a>>,
}

pub fn shortfalls(all: &[Slots<'_>], room: &Room<'_>) -> Vec<Shortfall> {
    let mut found: Vec<Shortfall> = Vec::new();
    for mut pool in pools(all) {
        let blamed: BTreeSet<usize> = found.iter().flat_map(|shortfall| &shortfall.positions).copied().collect();
        pool.demands.retain(|demand| !blamed.contains(&demand.pods.position));
        if pool.demands.len() > 1 {
            found.extend(pool.resources(room).or_else(|| pool.ports()).or_else(|| pool.anti_affinity(room)));
        }
    }
    found
}

/// The nodes of each workload and those of all, the smallest set first.
fn pools<'a>(all: &[Slots<'a>]) -> Vec<Pool<'a>> {
    let mut exact: Vec<Pool<'a>> = Vec::new();
    let mut unlisted = Vec::new();
    let mut used = NodeSet::default();
    for slots in all {
        let demand = slots.demand;
        let is_small = demand.candidates.len() <= MAX_NODES_READ;
        let nodes = if is_small { slots.open.clone() } else { demand.candidates.clone() };
        if let Some(pool) = exact.iter_mut().find(|pool| pool.nodes == nodes) {
            pool.demands.push(demand);
            continue;
        }
        used.add(&nodes);
        if exact.len() < MAX_POOLS {
            exact.push(Pool { nodes, demands: vec![demand] });
        } else {
            unlisted.push(demand);
        }
    }
    let with_subsets = |nodes: &NodeSet| {
        let is_within = |pool: &&Pool<'a>| pool.nodes.is_within(nodes);
        let demands = exact.iter().filter(is_within).flat_map(|pool| &pool.demands).copied().collect();
        Pool { nodes: nodes.clone(), demands }
    };
    let mut pools: Vec<Pool<'a>> = exact.iter().map(|pool| with_subsets(&pool.nodes)).collect();
    pools.sort_by_key(|pool| pool.nodes.len());
    if exact.len() > 1 {
        let mut whole = with_subsets(&used);
        whole.demands.extend(unlisted);
        pools.push(whole);
    }
    pools
}

impl<'a> Pool<'a> {
    fn resources(&self, room: &Room<'_>) -> Option<Shortfall> {
        let requested = self.demands.iter().flat_map(|demand| demand.pods.footprint.requests.keys());
        let resources: BTreeSet<&String> = requested.collect();
        resources.into_iter().find_map(|resource| {
            let mut users = self.those(|demand| demand.pods.footprint.request(resource) > 0);
            users.sort_by_key(|demand| Reverse(demand.pods.footprint.request(resource)));
            let allocatable = room.free(resource);
            let free: Vec<i128> = self.nodes.iter().map(|node| allocatable.on(node)).collect();
            self.sum(&users, resource, &free).or_else(|| self.large_pods(&users, resource, &free))
        })
    }

    fn sum(&self, users: &[&Demand<'_>], resource: &str, free: &[i128]) -> Option<Shortfall> {
        let needs =
            users.iter().map(|demand| demand.pods.footprint.request(resource).saturating_mul(demand.count.into()));
        let needed = needs.fold(0, i128::saturating_add);
        let free = free.iter().copied().fold(0, i128::saturating_add);
        if needed <= free {
            return None;
        }
        let [needed, free] = [needed, free].map(|amount| quantity::display(resource, amount));
        let what = if resource == "pods" { "pods".to_owned() } else { format!("of {resource}") };
        let problem = format!("need {needed} {what} together, but there is room for only {free} on {}.", self.place());
        blame(users, Constraint::Resources, problem)
    }

    /// Pods of at least some size each take a piece of that size out of one node. `users` has the largest first.
    fn large_pods(&self, users: &[&Demand<'_>], resource: &str, free: &[i128]) -> Option<Shortfall> {
        let size_of = |demand: &Demand<'_>| demand.pods.footprint.request(resource);
        let mut sizes: Vec<i128> = users.iter().map(|demand| size_of(demand)).collect();
        sizes.dedup();
        sizes.into_iter().take(MAX_SIZES).find_map(|size| {
            let large = &users[..users.partition_point(|demand| size_of(demand) >= size)];
            let pods = pod_count(large);
            let mut pieces = 0_i128;
            for free in free {
                pieces = pieces.saturating_add(free / size);
                if pieces >= pods.into() {
                    return None;
                }
            }
            let size = quantity::display(resource, size);
            let problem = format!(
                "have {pods} pods that each request {size} of {resource} or more, but there is room for only {pieces} on {}.",
                self.place()
            );
            blame(large, Constraint::Resources, problem)
        })
    }

    fn ports(&self) -> Option<Shortfall> {
        let with_ports = self.those(|demand| !demand.pods.footprint.ports.is_empty());
        let ports: BTreeSet<_> = with_ports.iter().flat_map(|demand| &demand.pods.footprint.ports).collect();
        ports.into_iter().find_map(|port| {
            let takes_it = |demand: &&Demand<'_>| demand.pods.footprint.ports.iter().any(|own| own.covers(port));
            let users: Vec<_> = with_ports.iter().copied().filter(takes_it).collect();
            let pods = Some(pod_count(&users)).filter(|pods| *pods > self.nodes.len() as u64)?;
            let nodes = count(self.nodes.len(), "node");
            blame(
                &users,
                Constraint::HostPort,
                format!("have {pods} pods that need {port}, but only {nodes} can take one."),
            )
        })
    }

    /// Workloads that have the same term, and all match it, keep one another out.
    fn anti_affinity(&self, room: &Room<'_>) -> Option<Shortfall> {
        let mut terms = Vec::new();
        let mut bearers = HashMap::<_, Vec<&Demand<'_>>>::new();
        for demand in &self.demands {
            let pod = &demand.pods.footprint;
            for term in pod.anti_affinity.iter().filter(|term| term.surely_selects(pod, room.scene.inquiry)) {
                let same = bearers.entry(term).or_default();
                if same.last().is_none_or(|last| last.pods.position != demand.pods.position) {
                    same.push(demand);
                }
                if same.len() == 2 {
                    terms.push(term);
                }
            }
        }
        terms.into_iter().find_map(|term| {
            let domains = room.scene.node_index.domains(&term.topology_key);
            let places =
                self.nodes.is_within(&domains.covered).then(|| domains.parts_of(&self.nodes).count_ones(..))?;
            let pods = Some(pod_count(&bearers[term])).filter(|pods| *pods > places as u64)?;
            let key = quote(&term.topology_key);
            let problem = format!(
                "have {pods} pods whose anti-affinity allows one per {key}, but their nodes have only {places}."
            );
            blame(&bearers[term], Constraint::AntiAffinity, problem)
        })
    }

    fn those(&self, is_wanted: impl Fn(&Demand<'_>) -> bool) -> Vec<&'a Demand<'a>> {
        self.demands.iter().copied().filter(|demand| is_wanted(demand)).collect()
    }

    fn place(&self) -> String {
        format!("the {} that they can use", count(self.nodes.len(), "node"))
    }
}

fn pod_count(demands: &[&Demand<'_>]) -> u64 {
    demands.iter().map(|demand| demand.count).sum()
}

pub fn blame(demands: &[&Demand<'_>], cause: Constraint, problem: String) -> Option<Shortfall> {
    let (first, others) = demands.split_first()?;
    Some(Shortfall::among(first, others, cause, problem))
}
