//! The unit of judgement: the objects that go out together, to one cluster.
//!
//! Admission, files and the live cluster each collect installs. Everything after that is the same code.

mod apply;
mod chart;
mod document;
mod doubts;
mod harm;
mod neighbours;
mod object_set;
mod owner;
pub mod release;
mod secret_words;
pub mod storage;
mod summaries;
mod timing;
mod values;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

pub use apply::{ApplyMethod, ApplyOptions, IgnoredFields, Update, has_sync_option};
pub use chart::{ChartRelease, LOCAL};
pub use document::{Content, Document};
pub use doubts::{Doubt, Doubts, SAID_ELSEWHERE, UNRENDERED};
pub use harm::Harm;
pub use neighbours::{Neighbour, Neighbours};
pub use object_set::{Listing, Member, ObjectSet};
pub use owner::{HELM_NAME, HELM_NAMESPACE, HelmReleaseRef, Owner, Tool};
pub use release::Release;
pub use secret_words::SecretWords;
pub use summaries::Summaries;
pub use timing::{Step, Timing};
pub use values::{Values, map_keys};

use crate::k8s::{Kind, Object, ObjectKey};
use crate::unknown::Unknown;

#[derive(Clone)]
pub struct Install {
    pub owner: Owner,
    pub phase: Phase,
    pub extent: Extent,
    /// The objects that are judged.
    pub members: Arc<ObjectSet>,
    /// Objects that count as present but are not judged. An earlier set hides the namesakes in a later one.
    pub companions: Vec<Arc<ObjectSet>>,
    /// Input that is not a Kubernetes object, such as a chart's values file.
    pub documents: Vec<Document>,
    /// Helm's record of the install: its chart, its values and all that it rendered.
    pub release: Option<Arc<Release>>,
    pub previous: Previous,
    /// What a denial would set off.
    pub harm: Option<Harm>,
    /// Whether it is read from files, and has yet to be handed to its deployer.
    pub is_in_files: bool,
    /// The Application, Flux Kustomization or HelmRelease in those files that asks for it.
    pub deployer: Option<ObjectKey>,
    pub options: ApplyOptions,
    pub neighbours: Neighbours,
    pub doubts: Doubts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Create,
    Upgrade,
    /// Helm is rolling back, or that cannot be ruled out.
    Rollback,
    /// The objects are in the cluster already.
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// One write of a series, so that what is missing may be next in line.
    Partial,
}

/// What the install replaces.
#[derive(Clone)]
pub struct Previous {
    pub objects: OldObjects,
    /// The Helm revision before this one. If it is unknown, no finding can be shown to be new.
    pub release: Result<Option<Arc<Release>>, Unknown>,
    /// The objects that only that revision has, which Helm deletes.
    pub removed: HashSet<ObjectKey>,
    /// What the input gave the same cluster at the revision of `--base`.
    pub base: Option<Arc<Base>>,
    /// The objects of that revision whose deletion this install answers for, each with the deployer that prunes it.
    pub pruned: Vec<(Owner, Arc<Object>)>,
}

pub struct Base {
    pub objects: ObjectSet,
    /// Those that the input no longer has.
    pub gone: HashSet<ObjectKey>,
}

/// Where to find the object that a member replaces.
#[derive(Clone)]
pub enum OldObjects {
    None,
    /// The admission review brought it.
    Given(Arc<Object>),
    InCluster,
}

/// The part of an install that a rule is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The chart and its values.
    Chart,
    Document(usize),
    /// All members together.
    Whole,
    Member(usize),
}

/// What a finding is about, as reports name it. Unlike a [`Part`], it is the same in each version of an install.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Object(ObjectKey),
    Install(Owner),
    Document { title: &'static str, namespace: String },
}

impl Install {
    /// A whole install that replaces nothing.
    pub fn new(owner: Owner, phase: Phase, members: Arc<ObjectSet>) -> Self {
        Self {
            owner,
            phase,
            extent: Extent::Whole,
            members,
            companions: Vec::new(),
            documents: Vec::new(),
            release: None,
            previous: Previous::of_objects(OldObjects::None),
            harm: None,
            is_in_files: false,
            deployer: None,
            options: ApplyOptions::default(),
            neighbours: Neighbours::default(),
            doubts: Doubts::default(),
        }
    }

    /// One object that is written alone, over `old` if it is an update.
    pub fn alone(object: Arc<Object>, old: Option<Arc<Object>>) -> Self {
        let phase = if old.is_some() { Phase::Upgrade } else { Phase::Create };
        let previous = Previous::of_objects(old.map_or(OldObjects::None, OldObjects::Given));
        let whole = Self::new(Owner::of(&object), phase, Arc::new(ObjectSet::of_one(object)));
        Self { extent: Extent::Partial, previous, ..whole }
    }

    pub fn of_release(release: Arc<Release>) -> Self {
        let install = Self::new(release.owner.clone(), release.phase, release.objects.clone());
        let options = ApplyOptions { method: release.apply_method, ..ApplyOptions::default() };
        Self { release: Some(release), options, ..install }
    }

    /// The same install with `object` in its namesake's place, and nothing else to judge.
    pub fn narrowed_to(&self, object: Arc<Object>) -> Self {
        let mut members = ObjectSet::default();
        let as_hook = Some(Timing::under_helm(&object, self.phase)).filter(Timing::is_applied);
        members.add_tree(object, as_hook.unwrap_or_else(Timing::main));
        Self {
            extent: Extent::Partial,
            companions: self.object_sets().cloned().collect(),
            release: self.release.clone(),
            ..Self::new(self.owner.clone(), self.phase, Arc::new(members))
        }
    }

    /// The install as far as it has come at an early hook. The members keep their positions.
    pub fn until(&self, step: &Step) -> Self {
        let so_far = |member: &Member| {
            let mut member = member.clone();
            member.timing.steps.retain(|own| own <= step);
            member
        };
        let members = Arc::new(self.members.members().iter().map(so_far).collect());
        let previous = Previous { removed: HashSet::new(), ..self.previous.clone() };
        Self { members, previous, release: None, ..self.clone() }
    }

    /// Records the revision that this one replaces, what Helm will delete of it, and what a denial would set off.
    pub fn replace_revision(&mut self, previous: Result<Option<Arc<Release>>, Unknown>) {
        if let (Some(release), Ok(Some(previous))) = (&self.release, &previous) {
            self.previous.removed = release.removes_from(previous);
        }
        let known = previous.as_ref().map(Option::as_deref);
        self.harm = self.release.as_ref().and_then(|release| Harm::of_release(release, known));
        self.previous.release = previous;
    }

    /// Says that it deletes an object, such as `Secret "x"`, of its previous version.
    pub fn removal(&self, object: &str) -> String {
        if self.is_in_files {
            format!("{} prunes {object}, which the input no longer has", self.owner)
        } else {
            let write = if self.phase == Phase::Rollback { "rollback" } else { "upgrade" };
            format!("this {write} deletes {object}, which the chart no longer renders")
        }
    }

    /// Whether the base revision had the object, and the input no longer does.
    pub fn is_gone(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        self.previous.base.as_ref().is_some_and(|base| base.gone.contains(&ObjectKey::new(kind, namespace, name)))
    }

    /// Whether a live object asks the deployer to leave it in place once the install no longer has it.
    pub fn keeps(&self, live: &Object) -> bool {
        let is_disabled = |name: &str| apply::lists(live, &format!("kustomize.toolkit.fluxcd.io/{name}"), "disabled");
        match self.owner.tool {
            Tool::Helm => live.annotation(release::KEEP_ANNOTATION) == "keep",
            _ => {
                is_disabled("prune")
                    || is_disabled("reconcile")
                    || live.annotation("argocd.argoproj.io/sync-options").contains("Prune=")
            }
        }
    }

    /// The members, then the companions.
    pub fn object_sets(&self) -> impl Iterator<Item = &Arc<ObjectSet>> {
        std::iter::once(&self.members).chain(&self.companions)
    }

    /// Whether the API server has yet to be sent its members. It has checked a lone write before it calls a webhook.
    pub fn has_writes(&self) -> bool {
        self.extent == Extent::Whole && self.phase != Phase::Running
    }

    /// Only files do: what reaches the API server is meant as it stands.
    pub fn may_hold_placeholders(&self) -> bool {
        self.is_in_files
    }

    /// Every part that is to be judged, in the order in which findings are reported.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        if self.release.is_some() && self.extent == Extent::Whole {
            parts.push(Part::Chart);
        }
        let documents = self.documents.iter().enumerate().filter(|(_, document)| document.is_judged);
        parts.extend(documents.map(|(position, _)| Part::Document(position)));
        parts.push(Part::Whole);
        parts.extend(self.members.applied().map(|(position, _)| Part::Member(position)));
        parts
    }

    pub fn subject(&self, part: Part) -> Subject {
        match part {
            Part::Chart | Part::Whole => Subject::Install(self.owner.clone()),
            Part::Member(position) => Subject::Object(self.members[position].key.clone()),
            Part::Document(position) if self.documents[position].is_build_fault() => self.subject(Part::Whole),
            Part::Document(position) => {
                let document = &self.documents[position];
                Subject::Document { title: document.title, namespace: document.namespace().to_owned() }
            }
        }
    }
}

impl Previous {
    pub fn of_objects(objects: OldObjects) -> Self {
        Self { objects, release: Ok(None), removed: HashSet::new(), base: None, pruned: Vec::new() }
    }
}

impl Subject {
    pub fn namespace(&self) -> &str {
        match self {
            Self::Object(key) => &key.namespace,
            Self::Install(owner) => &owner.namespace,
            Self::Document { namespace, .. } => namespace,
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(key) => key.fmt(formatter),
            Self::Install(owner) => owner.fmt(formatter),
            Self::Document { title, .. } => formatter.write_str(title),
        }
    }
}
