//! Makes installs of what runs in a cluster, by the marks that Helm, Argo CD and Flux leave on their objects.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{HELM_RELEASE, KUSTOMIZATION};
use crate::formats::json::Json;
use crate::install::{HelmReleaseRef, Install, Member, ObjectSet, Owner, Phase, Release, Timing, Tool, storage};
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Kind, Object, ObjectKey, names};
use crate::rules::{Objects, RuleSet};

/// The states of the revisions that are running, or that have been tried since.
const CURRENT: [&str; 5] = ["deployed", "failed", "pending-install", "pending-upgrade", "pending-rollback"];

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
    /// The newest revision of each Helm release, by the namespace of its storage and its name.
    revisions: HashMap<(String, String), Option<u64>>,
    /// The name of the one release, Application or Kustomization that is asked for.
    pub only: Option<&'a str>,
}

impl<'a> LiveInstalls<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let audited = rules.judged_objects().filter(|objects| objects.is_audited).collect();
        Self {
            audited,
            by_owner: BTreeMap::new(),
            seen: HashSet::new(),
            storage_namespaces: HashMap::new(),
            revisions: HashMap::new(),
            only: None,
        }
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
        let is_judged = self
            .audited
            .iter()
            .any(|objects| objects.are_terminating == object.is_terminating() && objects.includes(object));
        // A hook carries no mark of its release, whose record may still claim it.
        let is_wanted = self.is_asked_for(object) || is_hook(object);
        if is_judged && is_wanted && self.seen.insert(object.key()) {
            self.by_owner.entry(Owner::of(object)).or_default().add(object, Timing::main());
        }
    }

    fn is_asked_for(&self, object: &Object) -> bool {
        self.only.is_none_or(|name| {
            let is_deployer = [APPLICATION, HELM_RELEASE, KUSTOMIZATION].iter().any(|kind| object.is(kind));
            let is_named_after =
                object.label("app.kubernetes.io/instance") == name || object.name().starts_with(&format!("{name}-"));
            let owner = Owner::of(object);
            owner.name == name
                || HelmReleaseRef::of(object).is_some_and(|helm_release| helm_release.name == name)
                || (is_deployer && object.name() == name)
                || (is_hook(object) && !owner.is_named() && is_named_after)
        })
    }

    /// The labels of the records that may be wanted. Flux may give a release another name than its HelmRelease.
    pub fn release_labels(&self) -> Selector {
        let mut labels = selector::having(&[("owner", &["helm"]), ("status", &CURRENT)]);
        if let Some(name) = self.only {
            let has_wanted = |members: &ObjectSet| members.members().iter().any(|it| self.is_asked_for(&it.read()));
            let owners =
                self.by_owner.iter().filter(|(owner, members)| owner.tool == Tool::Helm && has_wanted(members));
            let names = owners.map(|(owner, _)| &*owner.name).chain([name]);
            let names: Vec<_> = names.map(|name| if names::is_label_value(name) { name } else { "" }).collect();
            labels.extend(selector::having(&[("name", &names)]));
        }
        labels
    }

    /// Takes the metadata of each record, before any is asked about with [`Self::is_newest`].
    pub fn add_revision(&mut self, storage: &Object) {
        let newest = self.revisions.entry(release_of(storage)).or_default();
        *newest = storage::revision(storage).max(*newest);
    }

    pub fn is_newest(&self, storage: &Object) -> bool {
        self.revisions.get(&release_of(storage)).is_none_or(|newest| storage::revision(storage) >= *newest)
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
        let mut members = set_of(own);
        let others = set_of(others);
        self.by_owner.insert(release.owner.clone(), others);
        let unmarked = Owner::new(Tool::Unmarked, &release.owner.namespace, "");
        if let Some(all) = self.by_owner.get_mut(&unmarked).filter(|_| is_at_home) {
            let is_own_hook = |member: &&Member| release.objects.with_key(&member.key).any(|it| it.timing.is_hook());
            let (hooks, rest): (Vec<_>, Vec<_>) = all.members().iter().partition(is_own_hook);
            if !hooks.is_empty() {
                for hook in hooks {
                    members.add(&hook.read(), Timing::main());
                }
                *all = set_of(rest);
            }
        }
        let install = Install::new(release.owner.clone(), Phase::Running, Arc::new(members));
        Some(Install { release: Some(Arc::new(release)), ..install })
    }

    /// Flux stores a release beside its HelmRelease, unless that names another namespace.
    fn storage_namespace(&self, helm_release: HelmReleaseRef) -> String {
        let key = ObjectKey::new(HELM_RELEASE, &helm_release.namespace, &helm_release.name);
        self.storage_namespaces.get(&key).cloned().unwrap_or(helm_release.namespace)
    }

    /// The installs that no Helm release has taken.
    pub fn into_rest(mut self) -> impl Iterator<Item = Install> + use<> {
        let mut by_owner = std::mem::take(&mut self.by_owner);
        for members in by_owner.values_mut().filter(|_| self.only.is_some()) {
            *members = set_of(members.members().iter().filter(|member| self.is_asked_for(&member.read())).collect());
        }
        by_owner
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

fn is_hook(object: &Object) -> bool {
    !object.annotation("helm.sh/hook").is_empty()
}

fn release_of(storage: &Object) -> (String, String) {
    (storage.namespace().to_owned(), storage.label("name").to_owned())
}

fn set_of(members: Vec<&Member>) -> ObjectSet {
    let mut set = ObjectSet::default();
    for member in members {
        set.add(&member.read(), Timing::main());
    }
    set
}
