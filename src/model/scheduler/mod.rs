//! Whether the default scheduler could place all pods of an install.
//!
//! A shortfall is a proof that no order of placement works. Whatever is not known is taken to be in the pods' favour.

mod affinity;
mod alone;
pub mod autoscalers;
mod demand;
mod footprint;
mod inquiry;
mod pods;
mod proofs;
mod reading;
mod residents;
mod room;
mod search;
mod settled;
mod shortfall;
mod slots;
mod spread;
mod terms;
mod together;
mod volumes;

use std::collections::{BTreeSet, HashSet};

use self::demand::Demand;
use self::inquiry::Inquiry;
use self::pods::{Lifetime, Pods};
use self::proofs::judge;
use self::residents::RunningPods;
use self::room::{Residents, Room, Scene};
pub use self::shortfall::Shortfall;
use super::nodes::{NODES, NodeIndex};
use super::pod::scheduling::Capacity;
use super::storage::{CLASSES, VOLUMES};
use crate::install::{Install, Listing, Phase, Step};
use crate::k8s::{Object, ObjectKey, Workload, kind};
use crate::world::{Read, World};

/// The most nodes whose pods one review reads. Any other node is taken to be empty.
const MAX_NODES_READ: usize = 50;
/// How many of each workload's nodes are read, round by round, until they prove to have room. The last round
/// is for workloads that fall short only once the others have all their nodes.
const WIDTHS: [usize; 5] = [1, 4, 16, MAX_NODES_READ, MAX_NODES_READ];

pub fn reads() -> Vec<Read> {
    let mut reads = vec![Read::Catalog(&residents::PODS), Read::Catalog(&CLASSES), Read::Catalog(&VOLUMES)];
    reads.extend(Capacity::reads());
    reads.extend(autoscalers::reads());
    reads.extend([kind::POD, kind::PRIORITY_CLASS].map(Read::list));
    reads.extend([kind::CLAIM, kind::NAMESPACE, kind::RUNTIME_CLASS, kind::VOLUME].map(Read::get));
    reads.extend(Workload::kinds().map(Read::get));
    reads
}

/// The workloads of one install, to be placed together.
pub struct Placement<'a> {
    install: &'a Install,
    inquiry: Inquiry<'a>,
    workloads: Vec<Pods>,
    /// The workloads whose running pods stay where they are, though the install writes them.
    kept: HashSet<ObjectKey>,
    has_left_out_pods: bool,
}

impl<'a> Placement<'a> {
    /// `None` in a cluster without nodes, which tells nothing about those that it will have.
    pub fn new(install: &'a Install, world: World<'a>) -> Option<Self> {
        let any_node = world.look_up(&NODES, None, 1);
        let placement = Self {
            install,
            inquiry: Inquiry::new(world),
            workloads: Vec::new(),
            kept: HashSet::new(),
            has_left_out_pods: false,
        };
        (!any_node.found.is_empty() || any_node.gap.is_some()).then_some(placement)
    }

    pub fn add(&mut self, position: usize, workload: &Workload<'_>, step: &Step) {
        if self.install.phase == Phase::Running && settled::is_running(workload.object) {
            return;
        }
        let pods = Pods::of(position, workload, step, &self.inquiry);
        self.has_left_out_pods |= pods.is_none();
        self.workloads.extend(pods);
    }

    pub fn shortfalls(mut self) -> Listing<Shortfall> {
        // Files can hold one object twice, and only one of them will run.
        let mut seen = HashSet::new();
        for pods in self.workloads.iter_mut().filter(|pods| pods.lifetime == Lifetime::Lasting) {
            if !seen.insert(pods.key.clone()) {
                pods.lifetime = Lifetime::Brief;
            }
        }
        if self.workloads.iter().any(|pods| pods.is_device_plugin) {
            self.workloads.iter_mut().for_each(Pods::waive_extended_resources);
        }
        let mut found = self.incurable();
        // The live workloads and their pods are read only for those that seem to lack room.
        let mut asked = HashSet::new();
        loop {
            let blamed = found.iter().flatten().flat_map(|shortfall| &shortfall.positions);
            let blamed: Vec<usize> = blamed.copied().filter(|position| asked.insert(*position)).collect();
            if blamed.into_iter().filter(|position| self.keep_placed_pods(*position)).count() == 0 {
                return Listing { found: found.unwrap_or_default(), gap: self.inquiry.gap() };
            }
            found = self.incurable();
        }
    }

    /// Why the first new pod of a rolling update finds no node beside the old pods, if it would find one without them.
    ///
    /// The pods of `unchanged` stay too, and those of the install's other workloads may go at any time.
    pub fn beside_old_pods(mut self, unchanged: &HashSet<ObjectKey>) -> Listing<Shortfall> {
        self.has_left_out_pods = true;
        self.workloads.iter_mut().for_each(|pods| pods.replicas = 1);
        self.kept = unchanged.iter().chain(self.workloads.iter().map(|pods| &pods.key)).cloned().collect();
        let mut found = self.incurable().unwrap_or_default();
        self.kept.clone_from(unchanged);
        if !found.is_empty() && self.incurable().is_none_or(|without| !without.is_empty()) {
            found.clear();
        }
        Listing { found, gap: self.inquiry.gap() }
    }

    /// Pods on demand are held against empty nodes, so room on those that are known settles it.
    fn is_on_demand_with_room(&self, node_index: &NodeIndex) -> bool {
        let [pods] = &self.workloads[..] else { return false };
        pods.lifetime == Lifetime::OnDemand && !node_index.is_empty() && self.on(node_index).is_empty()
    }

    fn incurable(&self) -> Option<Vec<Shortfall>> {
        if self.workloads.is_empty() {
            return None;
        }
        let world = self.inquiry.world;
        let (node_index, gap) = NodeIndex::as_far_as_known(world);
        if let Some(unknown) = gap {
            return if self.is_on_demand_with_room(&node_index) { None } else { self.inquiry.known(Err(unknown)) };
        }
        if node_index.is_empty() || node_index.is_made_to_measure {
            return None;
        }
        let mut found = self.on(&node_index);
        if found.iter().any(|shortfall| shortfall.is_cured_by_nodes)
            && self.inquiry.known(autoscalers::may_add_nodes(&node_index, world)) != Some(false)
        {
            found.retain(|shortfall| !shortfall.is_cured_by_nodes);
        }
        found.retain(|shortfall| !shortfall.positions.iter().any(|position| self.may_get_tolerations(*position)));
        Some(found)
    }

    /// The PodTolerationRestriction plugin gives pods the tolerations that their namespace lists.
    fn may_get_tolerations(&self, position: usize) -> bool {
        let namespace = self.inquiry.world.get(kind::NAMESPACE, "", &self.install.members[position].key.namespace);
        let namespace = self.inquiry.known(namespace).flatten();
        namespace.is_some_and(|namespace| {
            !namespace.annotation("scheduler.alpha.kubernetes.io/defaultTolerations").is_empty()
        })
    }

    /// Takes the pods that have a node, and that the install leaves there, off a workload's demand. Returns whether any do.
    fn keep_placed_pods(&mut self, position: usize) -> bool {
        let (member, world) = (&self.install.members[position], self.inquiry.world);
        let Some(kind) = Workload::kinds().find(|kind| member.key.is(kind)) else { return false };
        if member.timing.is_hook() {
            return false;
        }
        let new = member.read();
        let placed = |live: &Object| settled::placed_pods(&new, live, self.install, world);
        let placed = match world.stored().get(kind, &member.key.namespace, &member.key.name) {
            // The webhook may read most kinds of workload only where it judges them alone.
            Err(unknown) if unknown.is_refusal() => 0,
            live => self.inquiry.known(live.and_then(|it| it.map_or(Ok(0), |live| placed(&live)))).unwrap_or(u64::MAX),
        };
        if placed > 0 {
            self.kept.insert(member.key.clone());
            for pods in self.workloads.iter_mut().filter(|pods| pods.position == position) {
                (pods.replicas, pods.has_placed_pods) = (pods.replicas.saturating_sub(placed), true);
            }
            self.workloads.retain(|pods| pods.replicas > 0);
            self.has_left_out_pods = true;
        }
        placed > 0
    }

    /// The shortfalls on empty nodes, and then those of the other workloads beside the running pods.
    fn on(&self, node_index: &NodeIndex) -> Vec<Shortfall> {
        let demands: Vec<_> = self.workloads.iter().filter_map(|pods| Demand::of(pods, node_index)).collect();
        let has_affinity = self.workloads.iter().any(|pods| !pods.affinity.is_empty());
        let has_unseen_pods = demands.len() < self.workloads.len() || (has_affinity && self.may_bring_other_pods());
        let scene = Scene { node_index, inquiry: &self.inquiry, demands: &demands, has_unseen_pods };

        let mut judged: Vec<&Demand<'_>> = demands.iter().collect();
        judged.sort_by_key(|demand| demand.pods.lifetime);
        let mut found = judge(&judged, Room::new(scene, &Residents::new(), false));
        let blamed: HashSet<usize> = found.iter().flat_map(|shortfall| &shortfall.positions).copied().collect();
        judged.retain(|demand| !blamed.contains(&demand.pods.position) && reading::can_be_crowded_out(demand));
        if !judged.is_empty() {
            found.extend(self.beside_running_pods(&judged, scene));
        }
        found
    }

    /// An operator may make pods for a custom resource, and the pods of companions are not simulated.
    fn may_bring_other_pods(&self) -> bool {
        let install = self.install;
        let is_workload =
            |kind| install.companions.iter().flat_map(|it| it.of_kind(kind, "")).any(|it| !install.repeats(it));
        let mut members = self.install.members.members().iter();
        self.has_left_out_pods
            || Workload::kinds().any(is_workload)
            || members.any(|member| kind::is_custom_group(&member.key.group))
    }

    fn beside_running_pods(&self, judged: &[&Demand<'_>], scene: Scene<'_>) -> Vec<Shortfall> {
        let running_pods = RunningPods::new(self.install, &self.workloads, &self.kept, &self.inquiry);
        if self.inquiry.gap().is_some() {
            return Vec::new();
        }
        let mut residents = Residents::new();
        let mut asked = BTreeSet::new();
        let mut short_of_room = judged.to_vec();
        for width in WIDTHS {
            let asked_before = asked.len();
            for demand in &short_of_room {
                if asked.len() >= MAX_NODES_READ {
                    break;
                }
                for node in reading::deciding_nodes(demand, width, scene.node_index) {
                    if asked.len() < MAX_NODES_READ && asked.insert(node) {
                        residents
                            .extend(running_pods.residents_of(scene.node_index.name(node)).map(|pods| (node, pods)));
                    }
                }
            }
            if self.inquiry.gap().is_some() {
                return Vec::new();
            }
            if width > WIDTHS[0] && asked.len() == asked_before {
                continue;
            }
            let on_trial = judge(judged, Room::new(scene, &residents, true));
            if on_trial.is_empty() {
                return Vec::new();
            }
            let blamed: HashSet<usize> = on_trial.iter().flat_map(|shortfall| &shortfall.positions).copied().collect();
            short_of_room = judged.iter().copied().filter(|demand| blamed.contains(&demand.pods.position)).collect();
        }
        judge(judged, Room::new(scene, &residents, false))
    }
}
