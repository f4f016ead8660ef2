//! The other installs of a repository's cluster. Their objects are companions.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Install, Member, Owner, Part, Step, Timing};
use crate::finding::Basis;
use crate::k8s::Kind;

#[derive(Clone, Default)]
pub struct Neighbours {
    /// The number by which a companion says that it is this install's own object.
    pub own: Option<usize>,
    /// The installs that start only once this one is ready, by their numbers. The others come in no known order.
    pub later: HashMap<usize, Arc<Owner>>,
    /// For each namespace that gets a chart which was not rendered, the name of one such install.
    pub unrendered: Arc<BTreeMap<String, String>>,
    /// Whether what its Applications and HelmReleases install is among the companions, or else is listed above.
    pub are_followed: bool,
}

/// The install that a companion belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Neighbour {
    pub number: usize,
    /// Whether the object may be applied otherwise than it reads, or not at all.
    pub is_in_doubt: bool,
}

impl Install {
    /// `member` is the one at `position`. To any other install, it is there from the start.
    pub fn companion(&self, position: usize, mut member: Member) -> Member {
        let is_in_doubt = self.doubt(Part::Member(position), Basis::Proof).is_some();
        member.timing = Timing::at(vec![Step::Before]);
        member.neighbour = self.neighbours.own.map(|number| Neighbour { number, is_in_doubt });
        member
    }

    /// All installs of a cluster share one set of companions, which so repeats the objects of each.
    pub fn repeats(&self, companion: &Member) -> bool {
        companion.neighbour.is_some_and(|neighbour| Some(neighbour.number) == self.neighbours.own)
    }

    /// The install that brings `companion`, if that waits for this one.
    pub fn later_owner(&self, companion: &Member) -> Option<&Owner> {
        self.neighbours.later.get(&companion.neighbour?.number).map(|owner| &**owner)
    }

    /// Each member and companion of that identity.
    pub fn copies<'a>(&'a self, kind: &'a Kind, namespace: &str, name: &str) -> Vec<&'a Member> {
        let all = self.object_sets().flat_map(|objects| objects.named(kind, namespace, name));
        all.filter(|copy| !self.repeats(copy)).collect()
    }
}
