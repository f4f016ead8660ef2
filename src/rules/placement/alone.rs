//! Proofs that one workload cannot have all its pods placed, whatever the rest of the install does.

use std::collections::BTreeSet;

use super::shortfall::{Constraint, Shortfall};
use super::slots::{Opening, Slots, by_domain, one_in_each, total};
use crate::k8s::quantity;
use crate::rules::pod::scheduling::tally;
use crate::wording::{count, list, quote};

/// How many openings beyond one for each pod are tried before all nodes are looked at.
const SPARE_OPENINGS: usize = 16;

pub fn shortfall(slots: &Slots<'_>) -> Option<Shortfall> {
    let demand = slots.demand;
    if demand.count == 0 {
        return None;
    }
    if let Some(problem) = exclusive_claim(slots) {
        return Some(Shortfall::of(demand, Constraint::ExclusiveClaim, problem));
    }
    if demand.due_on.is_none() && !demand.pods.spreads.iter().any(|spread| spread.may_limit(slots.room)) {
        let enough = usize::try_from(demand.count).unwrap_or(usize::MAX).saturating_add(SPARE_OPENINGS);
        limit(slots, &slots.openings().take(enough).collect::<Vec<_>>())?;
    }
    let openings: Vec<Opening> = slots.openings().collect();
    if let Some(nodes) = demand.due_on.as_ref().filter(|nodes| openings.len() < nodes.len()) {
        let reasons = tally(nodes.iter().filter_map(|node| Some((slots.refusal(*node)?, 1))));
        let failed = nodes.len() - openings.len();
        let problem = format!("cannot run on {failed} of its {}: {reasons}.", count(nodes.len(), "node"));
        return Some(Shortfall::of(demand, Constraint::DaemonNode, problem));
    }
    let (cause, reason) = limit(slots, &openings)?;
    let mut refusals = demand.exclusions(slots.room.scene.fleet);
    refusals.extend(demand.candidates.iter().filter_map(|node| Some((slots.refusal(*node)?, 1))));
    if openings.is_empty() {
        return Some(Shortfall::of(demand, Constraint::NoNode, format!("fits no node: {}.", tally(refusals))));
    }
    let noun = if demand.due_on.is_some() { "pod" } else { "replica" };
    let mut problem = format!("has {}, but {reason}.", count(demand.count as usize, noun));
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
fn limit(slots: &Slots<'_>, openings: &[Opening]) -> Option<(Constraint, String)> {
    let demand = slots.demand;
    let pods = demand.pods;
    let nodes = count(openings.len(), "node");
    for (key, domains) in &slots.apart {
        let most = one_in_each(domains, openings);
        if most < demand.count {
            let places = count(most as usize, if *key == "kubernetes.io/hostname" { "node" } else { "domain" });
            let reason = format!("only {places} can take one, and its pod anti-affinity allows one per {}", quote(key));
            return Some((Constraint::AntiAffinity, reason));
        }
    }
    if let Some(port) = pods.footprint.ports.first().filter(|_| total(openings) < demand.count) {
        return Some((Constraint::HostPort, format!("only {nodes} can take one, and each needs {port}")));
    }
    for mount in pods.mounts.iter().filter(|mount| mount.is_per_pod) {
        let fleet = slots.room.scene.fleet;
        let reached = mount.volumes_reached(openings.iter().map(|opening| &*fleet.nodes[opening.node]));
        if reached < demand.count {
            let volumes = count(reached as usize, "volume");
            return Some((
                Constraint::Volumes,
                format!("its {nodes} can reach only {volumes} for {}", quote(&mount.claim)),
            ));
        }
    }
    if total(openings) < demand.count {
        return Some((Constraint::Resources, lack_of_room(slots, openings)));
    }
    affinity_limit(slots, openings).or_else(|| spread_limit(slots, openings))
}

fn lack_of_room(slots: &Slots<'_>, openings: &[Opening]) -> String {
    let scarce: BTreeSet<&str> = openings.iter().map(|opening| slots.scarcest(opening.node).0).collect();
    let needs = scarce.into_iter().map(|resource| match resource {
        "pods" => "one of a node's allocatable pods".to_owned(),
        _ => format!("{} of {resource}", quantity::display(resource, slots.demand.pods.footprint.request(resource))),
    });
    let is_shared = openings.iter().any(|opening| slots.room.is_occupied(opening.node));
    let beside = if is_shared { " beside other pods" } else { "" };
    let nodes = count(openings.len(), "node");
    format!("there is room for only {} on {nodes}{beside}, as each needs {}", total(openings), list(needs))
}

/// Pods that attract one another all follow the first into its domain.
fn affinity_limit(slots: &Slots<'_>, openings: &[Opening]) -> Option<(Constraint, String)> {
    slots.attractions.iter().filter(|term| term.can_start_alone).find_map(|term| {
        let mut hosted = 0_u64;
        let mut largest_other = 0;
        for (domain, openings) in by_domain(&term.domains, openings) {
            if term.may_have_host(domain) {
                hosted = hosted.saturating_add(slots.capacity(&openings));
            } else {
                largest_other = largest_other.max(slots.capacity(&openings));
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

fn spread_limit(slots: &Slots<'_>, openings: &[Opening]) -> Option<(Constraint, String)> {
    slots.demand.pods.spreads.iter().find_map(|spread| {
        let (most, domains) = spread.limit(slots, openings).filter(|(most, _)| *most < slots.demand.count)?;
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
