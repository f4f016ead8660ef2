//! Where the pods that a required pod affinity asks for are, or may come to be.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::demand::Demand;
use super::fleet::Partition;
use super::footprint::Footprint;
use super::room::Room;

/// One term of a workload's pod affinity.
pub struct Attraction<'a> {
    pub topology_key: &'a str,
    pub domains: Rc<Partition>,
    /// The domains in which a matching pod runs, or that have a node whose pods are not known.
    pub settled: BTreeSet<usize>,
    /// The domains to which a matching pod of another workload of the install can go.
    promised: BTreeSet<usize>,
    /// The positions of those workloads.
    pub partners: Vec<usize>,
    /// Whether the first pod may go anywhere, as it may if it matches its own terms and no other pod does.
    pub can_start_alone: bool,
}

impl<'a> Attraction<'a> {
    /// None are given if the pods that the terms ask for could be anywhere.
    pub fn of(demand: &Demand<'a>, room: &Room<'_>) -> Vec<Self> {
        let scene = room.scene;
        let terms = &demand.pods.affinity;
        if terms.is_empty() || scene.has_unseen_pods || !room.has_read_any() {
            return Vec::new();
        }
        let others = scene.demands.iter().filter(|other| other.pods.position != demand.pods.position);
        let partners: Vec<_> = others.filter(|other| attracts(demand, &other.pods.footprint, room)).collect();
        // A partner that fits nowhere is the cause, and has a finding of its own.
        if partners.iter().any(|partner| partner.candidates.is_empty() && partner.count > 0) {
            return Vec::new();
        }
        let partners: Vec<_> = partners.into_iter().filter(|partner| !waits_only_for(partner, demand, room)).collect();
        let hosts: Vec<_> = room.occupants.iter().filter(|host| attracts(demand, &host.footprint, room)).collect();
        let is_sure_match = |pod: &Footprint| terms.iter().all(|term| term.surely_selects(pod, scene.inquiry));
        let is_sure_host = |node: usize| demand.candidates.binary_search(&node).is_ok();
        let has_sure_host = hosts.iter().any(|host| {
            host.stays
                && host.is_running
                && is_sure_match(&host.footprint)
                && host.nodes.iter().any(|node| is_sure_host(*node))
        });
        let unread = (0..scene.fleet.nodes.len()).filter(|node| !room.is_read(*node));
        let settled = hosts.iter().flat_map(|host| host.nodes.iter().copied()).chain(unread);
        let attraction = |topology_key: &'a str| {
            let domains = scene.fleet.domains(topology_key);
            Self {
                topology_key,
                settled: domains.parts_of(settled.clone()),
                promised: domains.parts_of(partners.iter().flat_map(|partner| partner.candidates.iter().copied())),
                partners: partners.iter().map(|partner| partner.pods.position).collect(),
                can_start_alone: attracts(demand, &demand.pods.footprint, room) && !has_sure_host,
                domains,
            }
        };
        terms.iter().map(|term| attraction(&term.topology_key)).collect()
    }

    /// Whether a matching pod of another workload may be in the domain.
    pub fn may_have_host(&self, domain: usize) -> bool {
        self.settled.contains(&domain) || self.promised.contains(&domain)
    }

    pub fn admits(&self, node: usize) -> bool {
        self.can_start_alone || self.domains.part_of[node].is_some_and(|domain| self.may_have_host(domain))
    }
}

/// The scheduler counts only a pod that matches all terms.
fn attracts(demand: &Demand<'_>, pod: &Footprint, room: &Room<'_>) -> bool {
    demand.pods.affinity.iter().all(|term| term.may_select(pod, room.scene.inquiry))
}

/// Whether no pod of `partner` can be placed before one of `demand` is.
fn waits_only_for(partner: &Demand<'_>, demand: &Demand<'_>, room: &Room<'_>) -> bool {
    let scene = room.scene;
    let is_known = |key: &str| {
        let domains = scene.fleet.domains(key);
        let parts = domains.parts_of(partner.candidates.iter().copied());
        parts.iter().flat_map(|part| &domains.parts[*part]).all(|node| room.is_read(*node))
    };
    let mut others = scene.demands.iter().filter(|other| other.pods.position != demand.pods.position);
    partner.pods.affinity.iter().any(|term| is_known(&term.topology_key))
        && !others.any(|other| attracts(partner, &other.pods.footprint, room))
        && !room.occupants.iter().any(|occupant| attracts(partner, &occupant.footprint, room))
}
