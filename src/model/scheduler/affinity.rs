//! Where the pods that a required pod affinity asks for are, or may come to be.

use super::demand::Demand;
use super::footprint::Footprint;
use super::room::Room;
use crate::model::nodes::{NodeSet, Partition};

/// One term of a workload's pod affinity.
pub struct Attraction<'a> {
    pub topology_key: &'a str,
    pub domains: &'a Partition,
    /// The nodes of the domains in which a matching pod runs, or that have a node whose pods are not known.
    pub settled: NodeSet,
    /// The same, with the domains to which a matching pod of another workload of the install can go.
    pub hosted: NodeSet,
    /// The positions of those workloads.
    pub partners: Vec<usize>,
    /// Whether the first pod may go anywhere, as it may if it matches its own terms and no other pod does.
    pub can_start_alone: bool,
}

impl<'a> Attraction<'a> {
    /// None are given if the pods that the terms ask for could be anywhere.
    pub fn of(demand: &Demand<'a>, room: &Room<'a>) -> Vec<Self> {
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
        let has_sure_host = hosts.iter().any(|host| {
            host.stays && host.is_running && is_sure_match(&host.footprint) && host.nodes.overlaps(&demand.candidates)
        });
        let mut settled = scene.node_index.all.clone().without(&room.read);
        hosts.iter().for_each(|host| settled.add(&host.nodes));
        let mut hosted = settled.clone();
        partners.iter().for_each(|partner| hosted.add(&partner.candidates));
        let attraction = |topology_key: &'a str| {
            let domains = scene.node_index.domains(topology_key);
            Self {
                topology_key,
                settled: domains.around(&settled),
                hosted: domains.around(&hosted),
                partners: partners.iter().map(|partner| partner.pods.position).collect(),
                can_start_alone: attracts(demand, &demand.pods.footprint, room) && !has_sure_host,
                domains,
            }
        };
        terms.iter().map(|term| attraction(&term.topology_key)).collect()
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
        let domains = scene.node_index.domains(key);
        // The first test is the cheap one, and nearly always decides.
        !partner.candidates.clone().without(&room.read).overlaps(&domains.covered)
            && domains.around(&partner.candidates).is_within(&room.read)
    };
    let mut others = scene.demands.iter().filter(|other| other.pods.position != demand.pods.position);
    partner.pods.affinity.iter().any(|term| is_known(&term.topology_key))
        && !others.any(|other| attracts(partner, &other.pods.footprint, room))
        && !room.occupants.iter().any(|occupant| attracts(partner, &occupant.footprint, room))
}
