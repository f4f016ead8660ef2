//! Tries every placement of a small install, for what counting cannot prove. A search that runs long proves nothing.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::MAX_NODES_READ;
use super::room::Room;
use super::shortfall::{Constraint, Shortfall};
use super::slots::{Opening, Slots};
use super::together::blame;
use crate::formats::wording::{count, list};
use crate::model::nodes::Partition;

const MAX_PODS: u64 = 32;
const MAX_STEPS: u32 = 20_000;

struct Search<'a> {
    workloads: &'a [&'a Slots<'a>],
    room: &'a Room<'a>,
    openings: Vec<Vec<Opening>>,
    /// For each pair of workloads, what keeps their pods apart.
    conflicts: Vec<Vec<Conflict<'a>>>,
    /// The workload of each pod, with those of one workload in a row.
    pods: Vec<usize>,
    /// The node of each pod that has been placed so far.
    placed: Vec<usize>,
    taken: HashMap<(usize, &'a str), i128>,
    steps_left: u32,
}

struct Conflict<'a> {
    shares_port: bool,
    apart: Vec<&'a Partition>,
}

pub fn shortfall<'a>(all: &[&'a Slots<'a>], room: &'a Room<'a>) -> Option<Shortfall> {
    let mut workloads = all.to_vec();
    workloads.retain(|slots| slots.demand.candidates.len() <= MAX_NODES_READ);
    if workloads.iter().map(|slots| slots.demand.count).sum::<u64>() > MAX_PODS {
        return None;
    }
    // The workloads with the least choice go first, so that a dead end shows early.
    workloads.sort_by_cached_key(|slots| {
        (
            slots.openings().map(|opening| opening.pods).sum::<u64>() / slots.demand.count.max(1),
            Reverse(slots.demand.count),
        )
    });
    if !is_impossible(&workloads, room) {
        return None;
    }
    // Only the workloads that have a part in it are named.
    for index in (0..workloads.len()).rev() {
        let left_out = workloads.remove(index);
        if !is_impossible(&workloads, room) {
            workloads.insert(index, left_out);
        }
    }
    let demands: Vec<_> = workloads.iter().map(|slots| slots.demand).collect();
    let pods = count(demands.iter().map(|demand| demand.count as usize).sum(), "pod");
    let problem = format!(
        "have {pods} that cannot all be placed, since no arrangement satisfies the {}.",
        list(constraints(&workloads))
    );
    blame(&demands, Constraint::Combination, problem)
}

fn constraints(workloads: &[&Slots<'_>]) -> Vec<String> {
    let mut named = Vec::new();
    for pods in workloads.iter().map(|slots| slots.demand.pods) {
        let requested = pods.footprint.requests.keys().filter(|resource| *resource != "pods");
        named.extend(requested.map(|resource| format!("{resource} requests")));
        named.extend(pods.footprint.ports.iter().map(ToString::to_string));
        if !pods.footprint.anti_affinity.is_empty() {
            named.push("pod anti-affinity".to_owned());
        }
        if !pods.affinity.is_empty() {
            named.push("pod affinity".to_owned());
        }
    }
    named.sort();
    named.dedup();
    if named.is_empty() {
        named.push("nodes' limits on pods".to_owned());
    }
    named
}

fn is_impossible<'a>(workloads: &'a [&'a Slots<'a>], room: &'a Room<'a>) -> bool {
    let conflict = |one: &Slots<'_>, other: &Slots<'_>| {
        let pair = [one, other].map(|slots| slots.demand.pods);
        let mut keys = pair[0].footprint.keys_apart_from(&pair[1].footprint, room.scene.inquiry);
        // A pod that names its node can come last, and nothing holds it to the others' terms.
        keys.retain(|_| !pair.iter().any(|pods| pods.names_its_node()));
        Conflict {
            shares_port: pair[0].footprint.shared_port(&pair[1].footprint).is_some(),
            apart: keys.into_iter().map(|key| room.scene.node_index.domains(key)).collect(),
        }
    };
    let pods = workloads.iter().enumerate().flat_map(|(index, slots)| (0..slots.demand.count).map(move |_| index));
    let mut search = Search {
        workloads,
        room,
        openings: workloads.iter().map(|slots| slots.openings().collect()).collect(),
        conflicts: workloads.iter().map(|one| workloads.iter().map(|other| conflict(one, other)).collect()).collect(),
        pods: pods.collect(),
        placed: Vec::new(),
        taken: HashMap::new(),
        steps_left: MAX_STEPS,
    };
    !search.may_finish()
}

impl<'a> Search<'a> {
    fn may_finish(&mut self) -> bool {
        let next = self.placed.len();
        let Some(&workload) = self.pods.get(next) else { return self.meets_affinity() };
        // The pods of one workload are alike, so only one order of them is tried.
        let first_node = if next > 0 && self.pods[next - 1] == workload { self.placed[next - 1] } else { 0 };
        for index in 0..self.openings[workload].len() {
            let opening = self.openings[workload][index];
            if opening.node < first_node {
                continue;
            }
            let Some(steps_left) = self.steps_left.checked_sub(1) else { return true };
            self.steps_left = steps_left;
            if !self.fits(workload, opening) {
                continue;
            }
            self.book(workload, opening.node, 1);
            self.placed.push(opening.node);
            if self.may_finish() {
                return true;
            }
            self.placed.pop();
            self.book(workload, opening.node, -1);
        }
        false
    }

    /// Each pod that has been placed, as its workload and its node.
    fn placements(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pods.iter().copied().zip(self.placed.iter().copied())
    }

    fn fits(&self, workload: usize, Opening { node, pods }: Opening) -> bool {
        let has_conflict = self.placements().any(|(other, other_node)| {
            let conflict = &self.conflicts[workload][other];
            (conflict.shares_port && node == other_node)
                || conflict.apart.iter().any(|domains| domains.joins(node, other_node))
        });
        let alike = self.placements().filter(|placement| *placement == (workload, node)).count() as u64;
        let mut requests = self.workloads[workload].demand.pods.footprint.requests.iter();
        !has_conflict
            && alike < pods
            && requests.all(|(resource, amount)| {
                self.taken.get(&(node, resource.as_str())).unwrap_or(&0) + amount <= self.room.free(resource).on(node)
            })
    }

    fn book(&mut self, workload: usize, node: usize, pods: i128) {
        let slots: &'a Slots<'a> = self.workloads[workload];
        for (resource, amount) in &slots.demand.pods.footprint.requests {
            *self.taken.entry((node, resource)).or_default() += pods * amount;
        }
    }

    /// A term is passed over if a workload that could meet it is not in the search.
    fn meets_affinity(&self) -> bool {
        let position = |workload: usize| self.workloads[workload].demand.pods.position;
        let is_searched = |partner: &usize| (0..self.workloads.len()).any(|workload| position(workload) == *partner);
        self.placements().all(|(workload, node)| {
            self.workloads[workload].attractions.iter().all(|term| {
                let mut partners = self.placements().filter(|(other, _)| term.partners.contains(&position(*other)));
                term.can_start_alone
                    || !term.partners.iter().all(is_searched)
                    || term.settled.contains(node)
                    || partners.any(|(_, other_node)| term.domains.joins(node, other_node))
            })
        })
    }
}
