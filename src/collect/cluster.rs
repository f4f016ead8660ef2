//! Makes installs of what runs in a cluster, by the marks that Helm, Argo CD and Flux leave on their objects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::deploy::flux::HELM_RELEASE;
use crate::formats::json::Json;
use crate::install::{HelmReleaseRef, Install, Member, ObjectSet, Owner, Phase, Release, Timing};
use crate::k8s::{Kind, Object, ObjectKey};
use crate::rules::{Objects, RuleSet};

/// The label selector for the storage of the revisions that are running.
pub const DEPLOYED_RELEASES: &str = "owner=helm,status=deployed";

/// One list that an audit asks the API server for.
#[derive(PartialEq, Eq)]
pub struct List<'a> {
    pub kind: &'a Kind,
    pub labels: String,
    pub fields: &'a str,
}

/// The live objects that some rule judges, by who ships them.
pub struct LiveInstalls<'a> {
    audited: Vec<&'a Objects>,
    by_owner: BTreeMap<Owner, ObjectSet>,
    /// Two lists can hold the same object.
    seen: HashSet<ObjectKey>,
    /// The `storageNamespace` of each HelmRelease that has one.
    storage_namespaces: HashMap<ObjectKey, String>,
}

impl<'a> LiveInstalls<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let audited = rules.judged_objects().filter(|objects| objects.is_audited).collect();
        Self { audited, by_owner: BTreeMap::new(), seen: HashSet::new(), storage_namespaces: HashMap::new() }
    }

    /// The lists that hold all audited objects.
    pub fn lists(&self) -> Vec<List<'a>> {
        let mut lists = Vec::new();
        for objects in &self.audited {
            let list = List { kind: &objects.kind, labels: objects.labels.to_string(), fields: &objects.fields };
            if !lists.contains(&list) {
                lists.push(list);
            }
        }
        lists
    }

    /// Keeps `object` if some rule judges it.
    pub fn add(&mut self, object: &Object) {
        if let Some(namespace) = object.at("spec.storageNamespace").as_str().filter(|_| object.is(HELM_RELEASE)) {
            self.storage_namespaces.insert(object.key(), namespace.to_owned());
        }
        let is_judged = !object.is_terminating() && self.audited.iter().any(|objects| objects.includes(object));
        if is_judged && self.seen.insert(object.key()) {
            self.by_owner.entry(Owner::of(object)).or_default().add(object, Timing::main());
        }
    }

    pub fn object_count(&self) -> usize {
        self.seen.len()
    }

    /// The live objects of a Helm release. Its record adds the chart and the values, but none of its stored objects.
    ///
    /// Any tenant can store a record that names another namespace. That counts only if objects there point back to it.
    pub fn take_release(&mut self, release: Release) -> Option<Install> {
        let stored_in = release.storage.namespace();
        let is_at_home = stored_in == release.owner.namespace;
        let is_its_own = |member: &&Member| {
            let points_back =
                || HelmReleaseRef::of(&member.read()).is_some_and(|flux| self.storage_namespace(flux) == stored_in);
            // An object can claim any release too, so one in another namespace has to be in the record.
            let is_listed = || release.objects.with_key(&member.key).next().is_some();
            (is_at_home || points_back()) && (member.key.namespace == release.owner.namespace || is_listed())
        };
        let claimed = self.by_owner.get(&release.owner).map_or(&[][..], ObjectSet::members);
        let (own, others): (Vec<_>, Vec<_>) = claimed.iter().partition(is_its_own);
        if own.is_empty() && !is_at_home {
            return None;
        }
        let members = set_of(own);
        let others = set_of(others);
        self.by_owner.insert(release.owner.clone(), others);
        let install = Install::new(release.owner.clone(), Phase::Running, Arc::new(members));
        Some(Install { release: Some(Arc::new(release)), ..install })
    }

    /// Flux stores a release beside its HelmRelease, unless that names another namespace.
    fn storage_namespace(&self, helm_release: HelmReleaseRef) -> String {
        let key = ObjectKey::new(HELM_RELEASE, &helm_release.namespace, &helm_release.name);
        self.storage_namespaces.get(&key).cloned().unwrap_or(helm_release.namespace)
    }

    /// The installs that no Helm release has taken.
    pub fn into_rest(self) -> impl Iterator<Item = Install> + use<> {
        self.by_owner
            .into_iter()
            .filter(|(_, members)| !members.members().is_empty())
            .map(|(owner, members)| Install::new(owner, Phase::Running, Arc::new(members)))
    }
}

/// One install for each namespace of `install`, so that no finding in a namespace's report rests on another's objects.
pub fn by_namespace(install: Install) -> Vec<(String, Install)> {
    let mut members = BTreeMap::<&str, Vec<&Member>>::new();
    members.extend(install.release.iter().map(|release| (&*release.owner.namespace, Vec::new())));
    for member in install.members.members() {
        members.entry(&member.key.namespace).or_default().push(member);
    }
    let part = |(namespace, members): (&str, _)| {
        (namespace.to_owned(), Install { members: Arc::new(set_of(members)), ..install.clone() })
    };
    members.into_iter().map(part).collect()
}

fn set_of(members: Vec<&Member>) -> ObjectSet {
    let mut set = ObjectSet::default();
    for member in members {
        set.add(&member.read(), Timing::main());
    }
    set
}
