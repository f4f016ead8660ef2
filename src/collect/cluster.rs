//! Makes installs of what runs in a cluster, by the marks that Helm, Argo CD and Flux leave on their objects.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::install::{Install, ObjectSet, Owner, Phase, Release, Timing};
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
}

impl<'a> LiveInstalls<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let audited = rules.judged_objects().filter(|objects| objects.is_audited).collect();
        Self { audited, by_owner: BTreeMap::new(), seen: HashSet::new() }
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
        let is_judged = !object.is_terminating() && self.audited.iter().any(|objects| objects.includes(object));
        if is_judged && self.seen.insert(object.key()) {
            self.by_owner.entry(Owner::of(object)).or_default().add(object, Timing::main());
        }
    }

    pub fn object_count(&self) -> usize {
        self.seen.len()
    }

    /// The live objects of a Helm release. Its record adds the chart and the values, but none of its stored objects.
    pub fn take_release(&mut self, release: Release) -> Install {
        let members = self.by_owner.remove(&release.owner).unwrap_or_default();
        let install = Install::new(release.owner.clone(), Phase::Running, Arc::new(members));
        Install { release: Some(Arc::new(release)), ..install }
    }

    /// The installs that no Helm release has taken.
    pub fn into_rest(self) -> impl Iterator<Item = Install> + use<> {
        self.by_owner.into_iter().map(|(owner, members)| Install::new(owner, Phase::Running, Arc::new(members)))
    }
}
