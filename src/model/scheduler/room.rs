//! What is known to occupy the nodes. A node whose pods have not been read counts as empty.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::demand::Demand;
use super::footprint::Footprint;
use super::inquiry::Inquiry;
use super::residents::Resident;
use crate::model::nodes::{Allocatable, NodeIndex, NodeSet};

/// The residents of the nodes that have been read.
pub type Residents = BTreeMap<usize, Vec<Resident>>;

/// What all workloads of an install are judged in.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub node_index: &'a NodeIndex,
    pub inquiry: &'a Inquiry<'a>,
    pub demands: &'a [Demand<'a>],
    /// Whether the install may bring pods that are not among the demands.
    pub has_unseen_pods: bool,
}

pub struct Room<'a> {
    pub scene: Scene<'a>,
    pub occupants: Vec<Occupant>,
    /// The nodes whose pods are known.
    pub read: NodeSet,
    /// The nodes that have a pod which stays.
    pub occupied: NodeSet,
    /// What is left of each resource that any such pod takes.
    free: HashMap<&'a str, Allocatable>,
    /// Whether the nodes that have not been read count as full, to find out if those that have are enough.
    pub is_trial: bool,
}

/// One pod on each of some nodes.
pub struct Occupant {
    pub footprint: Rc<Footprint>,
    pub nodes: Rc<NodeSet>,
    pub stays: bool,
    /// False for a DaemonSet of the install, whose pods may be placed after any other.
    pub is_running: bool,
}

impl<'a> Room<'a> {
    pub fn new(scene: Scene<'a>, residents: &'a Residents, is_trial: bool) -> Self {
        let read = scene.node_index.set_of(residents.keys().copied());
        let mut room =
            Self { scene, occupants: Vec::new(), read, occupied: NodeSet::default(), free: HashMap::new(), is_trial };
        for (node, residents) in residents {
            let nodes = Rc::new(scene.node_index.set_of([*node]));
            for resident in residents {
                let Resident { footprint, stays } = resident;
                if *stays {
                    room.take(footprint, &nodes);
                }
                let occupant =
                    Occupant { footprint: footprint.clone(), nodes: nodes.clone(), stays: *stays, is_running: true };
                room.occupants.push(occupant);
            }
        }
        room
    }

    /// Puts a DaemonSet's pods on their nodes, since they have no choice.
    pub fn add_daemons(&mut self, demand: &Demand<'a>) {
        let footprint = &demand.pods.footprint;
        let nodes = Rc::new(demand.candidates.clone());
        self.take(footprint, &nodes);
        self.occupants.push(Occupant { footprint: footprint.clone(), nodes, stays: true, is_running: false });
    }

    fn take(&mut self, footprint: &'a Footprint, nodes: &NodeSet) {
        self.occupied.add(nodes);
        for (resource, amount) in &footprint.requests {
            self.free
                .entry(resource)
                .or_insert_with(|| self.scene.node_index.allocatable(resource).clone())
                .take(*amount, nodes);
        }
    }

    pub fn has_read_any(&self) -> bool {
        !self.read.is_empty()
    }

    pub fn free(&self, resource: &str) -> &Allocatable {
        self.free.get(resource).unwrap_or_else(|| self.scene.node_index.allocatable(resource))
    }

    pub fn staying(&self) -> impl Iterator<Item = &Occupant> {
        self.occupants.iter().filter(|occupant| occupant.stays)
    }
}
