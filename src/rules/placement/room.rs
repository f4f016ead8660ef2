//! What is known to occupy the nodes. A node whose pods have not been read counts as empty.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::demand::Demand;
use super::fleet::{Fleet, NodeSet};
use super::footprint::Footprint;
use super::inquiry::Inquiry;
use super::residents::Resident;

/// The residents of the nodes that have been read.
pub type Residents = BTreeMap<usize, Vec<Resident>>;

/// What all workloads of an install are judged in.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub fleet: &'a Fleet,
    pub inquiry: &'a Inquiry<'a>,
    pub demands: &'a [Demand<'a>],
    /// Whether the install may bring pods that are not among the demands.
    pub has_unseen_pods: bool,
}

pub struct Room<'a> {
    pub scene: Scene<'a>,
    pub occupants: Vec<Occupant>,
    residents: &'a Residents,
    used: HashMap<usize, BTreeMap<&'a str, i128>>,
    /// Whether the nodes that have not been read count as full, to find out if those that have are enough.
    is_trial: bool,
}

/// One pod on each of some nodes.
pub struct Occupant {
    pub footprint: Rc<Footprint>,
    pub nodes: NodeSet,
    pub stays: bool,
    /// False for a DaemonSet of the install, whose pods may be placed after any other.
    pub is_running: bool,
}

impl<'a> Room<'a> {
    pub fn new(scene: Scene<'a>, residents: &'a Residents, is_trial: bool) -> Self {
        let mut room = Self { scene, occupants: Vec::new(), residents, used: HashMap::new(), is_trial };
        for (node, residents) in residents {
            let nodes = NodeSet::from([*node]);
            for resident in residents {
                let Resident { footprint, stays } = resident;
                if *stays {
                    room.take(footprint, *node);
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
        for node in demand.candidates.iter() {
            self.take(footprint, *node);
        }
        let nodes = demand.candidates.clone();
        self.occupants.push(Occupant { footprint: footprint.clone(), nodes, stays: true, is_running: false });
    }

    fn take(&mut self, footprint: &'a Footprint, node: usize) {
        let used = self.used.entry(node).or_default();
        for (resource, amount) in &footprint.requests {
            *used.entry(resource).or_default() += amount;
        }
    }

    pub fn is_read(&self, node: usize) -> bool {
        self.residents.contains_key(&node)
    }

    pub fn has_read_any(&self) -> bool {
        !self.residents.is_empty()
    }

    pub fn is_off_limits(&self, node: usize) -> bool {
        self.is_trial && !self.is_read(node)
    }

    pub fn is_occupied(&self, node: usize) -> bool {
        self.used.contains_key(&node)
    }

    pub fn free(&self, node: usize, resource: &str) -> i128 {
        let used = self.used.get(&node).and_then(|used| used.get(resource)).unwrap_or(&0);
        (self.scene.fleet.offer(node, resource) - used).max(0)
    }

    pub fn staying(&self) -> impl Iterator<Item = &Occupant> {
        self.occupants.iter().filter(|occupant| occupant.stays)
    }
}
