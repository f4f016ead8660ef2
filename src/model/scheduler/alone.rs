//! Proofs that one workload cannot have all its pods placed, whatever the rest of the install does.

use std::collections::BTreeSet;

use super::shortfall::{Constraint, Shortfall};
use super::slots::Slots;
use crate::formats::wording::{count, list, quote};
use crate::k8s::quantity;
use crate::model::pod::scheduling::tally;

pub fn shortfall(slots: &Slots<'_>) -> Option<Shortfall> {
    let demand = slots.demand;
    if demand.count == 0 {
        return None;
    }
    if let Some(problem) = exclusive_claim(slots) {
        return Some(Shortfall::of(demand, Constraint::ExclusiveClaim, problem));
    }
    let node_index = slots.room.scene.node_index;
    let refusals = |nodes| [demand.exclusions(node_index, nodes), slots.refusals()].concat();
    if let Some(nodes) = demand.due_on.as_ref().filter(|nodes| slots.open.len() < nodes.len()) {
        let reasons = tally(refusals(nodes));
        let failed = nodes.len() - slots.open.len();
        let problem = format!("cannot run on {failed} of its {}: {reasons}.", count(nodes.len(), "node"));
        return Some(Shortfall::of(demand, Constraint::DaemonNode, problem));
    }
    let (cause, reason) = limit(slots)?;
    let refusals = refusals(&node_index.all);
    if slots.open.is_empty() {
        return Some(Shortfall::of(demand, Constraint::NoNode, format!("fits no node: {}.", tally(refusals))));
    }
    let noun = if demand.due_on.is_some() { "pod" } else { "replica" };
    let unplaced = if demand.pods.has_placed_pods { " without a node" } else { "" };
    let mut problem = format!("has {}{unplaced}, but {reason}.", count(demand.count as usize, noun));
    if !refusals.is_empty() {
        problem += &format!(" The other nodes have {}.", tally(refusals));
    }
    Some(Shortfall::of(demand, cause, problem))
}

/// Pods of the install that share such a claim with each other are left to `release-volume-unbound`.
fn exclusive_claim(slots: &Slots<'_>) -> Option<String> {
    let demand = slots.demand;
    demand.pods.mounts.iter().filter(|mount| mount.is_exclusive).find_map(|mount| {
        let claim = quote(&mount.claim);
        let mut others = slots.room.staying().map(|occupant| &occupant.footprint);
        let holder =
            others.find(|pod| pod.namespace == demand.pods.key.namespace && pod.claims.contains(&mount.claim))?;
        Some(format!("needs the ReadWriteOncePod claim {claim}, which {} uses.", holder.title))
    })
}

/// What lets fewer pods into the openings than the workload needs, in words that follow "but".
fn limit(slots: &Slots<'_>) -> Option<(Constraint, String)> {
    let demand = slots.demand;
    let pods = demand.pods;
    let nodes = count(slots.open.len(), "node");
    for (key, domains) in &slots.apart {
        let most = slots.one_in_each(domains);
        if most < demand.count {
            let places = count(most as usize, if *key == "kubernetes.io/hostname" { "node" } else { "domain" });
            let reason = format!("only {places} can take one, and its pod anti-affinity allows one per {}", quote(key));
            return Some((Constraint::AntiAffinity, reason));
        }
    }
    let total = slots.total();
    if let Some(port) = pods.footprint.ports.first().filter(|_| total < demand.count) {
        return Some((Constraint::HostPort, format!("only {nodes} can take one, and each needs {port}")));
    }
    for reach in demand.reaches.iter().filter(|reach| reach.mount.is_per_pod) {
        let reached = reach.volumes(|nodes| nodes.overlaps(&slots.open));
        if reached < demand.count {
            let volumes = count(reached as usize, "volume");
            return Some((
                Constraint::Volumes,
                format!("its {nodes} can reach only {volumes} for {}", quote(&reach.mount.claim)),
            ));
        }
    }
    if total < demand.count {
        return Some((Constraint::Resources, lack_of_room(slots, total)));
    }
    affinity_limit(slots).or_else(|| spread_limit(slots))
}

fn lack_of_room(slots: &Slots<'_>, total: u64) -> String {
    let mut scarce = BTreeSet::new();
    let mut last = "";
    for (resource, _) in slots.open.iter().map(|node| slots.scarcest(node)) {
        if std::mem::replace(&mut last, resource) != resource {
            scarce.insert(resource);
        }
    }
    let needs = scarce.into_iter().map(|resource| match resource {
        "pods" => "one of a node's allocatable pods".to_owned(),
        _ => format!("{} of {resource}", quantity::display(resource, slots.demand.pods.footprint.request(resource))),
    });
    let is_shared = slots.open.overlaps(&slots.room.occupied);
    let beside = if is_shared { " beside other pods" } else { "" };
    let nodes = count(slots.open.len(), "node");
    format!("there is room for only {total} on {nodes}{beside}, as each needs {}", list(needs))
}

/// Pods that attract one another all follow the first into its domain.
fn affinity_limit(slots: &Slots<'_>) -> Option<(Constraint, String)> {
    slots.attractions.iter().filter(|term| term.can_start_alone).find_map(|term| {
        let mut hosted = 0_u64;
        let mut largest_other = 0;
        for domain in &term.domains.parts {
            let capacity = slots.capacity(domain, slots.demand.count);
            if term.hosted.contains(domain[0]) {
                hosted = hosted.saturating_add(capacity);
            } else {
                largest_other = largest_other.max(capacity);
            }
            if hosted.saturating_add(largest_other) >= slots.demand.count {
                return None;
            }
        }
        let most = hosted.saturating_add(largest_other);
        let reason = format!(
            "its pod affinity keeps them in one domain of {}, which has room for {most}",
            quote(term.topology_key)
        );
        (most < slots.demand.count).then_some((Constraint::Affinity, reason))
    })
}

fn spread_limit(slots: &Slots<'_>) -> Option<(Constraint, String)> {
    slots.demand.pods.spreads.iter().find_map(|spread| {
        let (most, domains) = spread.limit(slots).filter(|(most, _)| *most < slots.demand.count)?;
        let mut terms = format!("maxSkew {}", spread.max_skew);
        if (domains as u64) < spread.min_domains {
            terms += &format!(" and minDomains {}", spread.min_domains);
        }
        let over = format!("{} of {}", count(domains, "domain"), quote(&spread.term.topology_key));
        Some((
            Constraint::Spread,
            format!("its topology spread constraint with {terms} over {over} allows only {most}"),
        ))
    })
}
