//! What rules may ask about the world. Every fact is present, absent or unknown.
//!
//! Rules are synchronous. A question that has no answer yet is noted in the [`Lookups`] and comes back unknown. The
//! review then fetches what was noted and evaluates again.

mod access;
mod catalog;
mod discovery;
mod live;
mod lookups;
mod probe;
mod query;
mod read;
mod rehearsal;
mod request;
mod schemas;
mod section;
mod stored;

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;

pub use access::{Access, AccessReview, Permission, Permissions, PolicyRule, describe};
pub use catalog::{AnyCatalog, Catalog, Entry, Index, Record};
pub use discovery::Served;
pub use live::LiveObject;
pub use lookups::{Cache, Cached, Lookups, PublicFact, Wanted, is_public};
pub use probe::{Channel, Probe, Response};
pub use query::{Answer, Detail, Query, Reply};
pub use read::Read;
pub use rehearsal::{DryRun, DryRunResult, Verb};
pub use request::{Audience, FactSource, Request};
pub use section::Section;

use crate::formats::placeholder;
use crate::install::release::KEEP_ANNOTATION;
use crate::install::{Install, Listing, Member, ObjectSet, Phase};
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Kind, Object, ObjectKey, WorkloadKinds, kind, names};
use crate::unknown::{Cause, Unknown};

/// `Ok(None)` is absent, and `Err` is unknown.
pub type Fact = Result<Option<Arc<Object>>, Unknown>;

/// The world as one rule sees it: the cluster as it will be once the install has been applied.
#[derive(Clone, Copy)]
pub struct World<'a> {
    lookups: &'a Lookups<'a>,
    pub request: &'a Request,
    pub workloads: WorkloadKinds,
    /// `None` for the cluster as it is now.
    install: Option<&'a Install>,
    /// The members of an install that has yet to be sent. They are known even for the cluster as it is now.
    written: Option<&'a ObjectSet>,
    /// The members that repairs change, as they are afterwards.
    repaired: Option<&'a ObjectSet>,
    /// What the rule has declared that it reads. `None` for the engine's own lookups.
    reads: Option<&'a [Read]>,
    public_fact: Option<PublicFact>,
    suspicion: Option<(&'a Install, IsSuspect)>,
}

/// Whether an object that is not in the input counts as absent, by its kind, its namespace and its name.
type IsSuspect = fn(&Install, &Kind, &str, &str) -> bool;

impl<'a> World<'a> {
    pub fn new(lookups: &'a Lookups<'a>, request: &'a Request, install: &'a Install) -> Self {
        let written = install.has_writes().then_some(&*install.members);
        Self { install: Some(install), written, ..Self::of_cluster(lookups, request) }
    }

    /// The cluster as it is now, for lookups that belong to no rule.
    pub fn of_cluster(lookups: &'a Lookups<'a>, request: &'a Request) -> Self {
        let workloads = WorkloadKinds::default();
        Self {
            lookups,
            request,
            workloads,
            install: None,
            written: None,
            repaired: None,
            reads: None,
            public_fact: None,
            suspicion: None,
        }
    }

    /// The same world, in which what it takes to tell `fact` can be read whoever asks.
    pub fn telling(self, fact: PublicFact) -> Self {
        Self { public_fact: Some(fact), ..self }
    }

    pub fn suspecting(self, install: &'a Install, is_suspect: IsSuspect) -> Self {
        Self { suspicion: Some((install, is_suspect)), ..self }
    }

    /// The same world with another state of the install, such as an earlier step.
    pub fn with_install(self, install: &'a Install) -> Self {
        Self { install: Some(install), ..self }
    }

    pub fn with_workloads(self, workloads: WorkloadKinds) -> Self {
        Self { workloads, ..self }
    }

    pub fn with_repaired(self, repaired: &'a ObjectSet) -> Self {
        Self { repaired: Some(repaired), ..self }
    }

    pub fn limited_to(self, reads: &'a [Read]) -> Self {
        Self { reads: Some(reads), ..self }
    }

    /// The cluster as it is now, before the install.
    pub fn stored(self) -> Self {
        Self { install: None, repaired: None, ..self }
    }

    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Fact {
        self.get_in(Detail::Whole, kind, namespace, name)
    }

    pub fn get_in(&self, detail: Detail, kind: &Kind, namespace: &str, name: &str) -> Fact {
        if let Some(object) = self.incoming(kind, namespace, name)? {
            return Ok(Some(object));
        }
        self.assert_declared(|| Read::Get(kind.clone()));
        let is_suspect = |(install, is_suspect): (&Install, IsSuspect)| {
            let is_brought = install.object_sets().any(|objects| objects.creates(kind, namespace, name));
            !is_brought && (install.is_gone(kind, namespace, name) || is_suspect(install, kind, namespace, name))
        };
        let stored = match self.stored_object(detail, kind, namespace, name) {
            Err(unknown) if unknown.cause == Cause::NotInInput && self.suspicion.is_some_and(is_suspect) => None,
            stored => stored?,
        };
        Ok(stored.filter(|object| !self.removes(kind, object)).or_else(|| self.built_in(kind, name)))
    }

    /// Files that are all there is still go to a cluster, and every cluster has these namespaces, or OpenShift does.
    fn built_in(&self, kind: &Kind, name: &str) -> Option<Arc<Object>> {
        let is_built_in = names::BUILT_IN_NAMESPACES.contains(&name) || name.split('-').next() == Some("openshift");
        if kind != kind::NAMESPACE || !is_built_in || self.request.fact_source != FactSource::CompleteFiles {
            return None;
        }
        let metadata = json!({"name": name, "labels": {"kubernetes.io/metadata.name": name}});
        Some(Arc::new(Object::new(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}), "")))
    }

    /// A member as it is after forecheck's own repairs, if there are any.
    pub fn repaired(&self, key: &ObjectKey) -> Option<Arc<Object>> {
        self.repaired?.with_key(key).next().map(Member::read)
    }

    /// An object that the install brings, whatever the cluster holds.
    pub fn incoming(&self, kind: &Kind, namespace: &str, name: &str) -> Fact {
        let found = self.object_sets().find(|objects| objects.creates(kind, namespace, name));
        let object = found.map_or(Ok(None), |objects| objects.get(kind, namespace, name))?;
        let may_be_unfilled = self.may_hold_placeholders() && kind != kind::CRD;
        if may_be_unfilled && object.as_ref().is_some_and(|object| placeholder::is_within(&object["spec"], |_| true)) {
            self.lookups.unfilled_answers.update(|count| count + 1);
        }
        Ok(object)
    }

    /// What `summarise` makes of each object set of the install, worked out once for each.
    pub fn incoming_summaries<T: Send + Sync + 'static>(
        &self,
        name: &'static str,
        summarise: fn(&ObjectSet) -> T,
    ) -> impl Iterator<Item = (&'a ObjectSet, Arc<T>)> + use<'a, T> {
        let object_sets = self.install.into_iter().flat_map(Install::object_sets);
        object_sets.map(move |objects| (&**objects, objects.summary(name, || summarise(objects))))
    }

    /// Like [`ObjectSet::summary`] for a summary that makes lookups. It is worked out again once more answers have come.
    pub fn summary_with_lookups<T: Send + Sync + 'static>(
        &self,
        objects: &ObjectSet,
        name: &'static str,
        summarise: impl FnOnce() -> T,
    ) -> Arc<T> {
        let slot = objects.summary(name, || Mutex::new(None::<(usize, Arc<T>)>));
        let answers = self.lookups.answer_count();
        if let Some((_, summary)) = slot.lock().as_ref().filter(|(count, _)| *count == answers) {
            return summary.clone();
        }
        let summary = Arc::new(summarise());
        *slot.lock() = Some((answers, summary.clone())).filter(|_| !self.lookups.is_cut_short());
        summary
    }

    /// Every member and companion of a kind. An empty `namespace` stands for all.
    pub fn incoming_of_kind<'k>(
        &self,
        kind: &'k Kind,
        namespace: &'k str,
    ) -> impl Iterator<Item = &'k Member> + use<'a, 'k>
    where
        'a: 'k,
    {
        let object_sets = self.install.into_iter().flat_map(Install::object_sets);
        object_sets.flat_map(move |objects| objects.of_kind(kind, namespace))
    }

    /// An empty `namespace` stands for all.
    pub fn list(&self, kind: &Kind, namespace: &str, labels: &Selector) -> Listing {
        self.assert_declared(|| Read::List(kind.clone()));
        let is_hidden = |object: &Object, depth| self.hides(kind, object.namespace(), object.name(), depth);
        let is_left = |stored: &Arc<Object>| !is_hidden(stored, usize::MAX) && !self.removes(kind, stored);
        let mut listing = Listing { found: Vec::new(), gap: None };
        for (depth, objects) in self.object_sets().enumerate() {
            let selected =
                |member: &Member| Some(member.keep()).filter(|found| selector::matches(labels, found.labels()));
            let incoming = objects.list(kind, namespace, selected);
            listing.found.extend(incoming.found.into_iter().filter(|object| !is_hidden(object, depth)));
            listing.gap = listing.gap.or(incoming.gap);
        }
        match self.stored_objects(Detail::Whole, kind, namespace, labels) {
            Ok(stored) => listing.found.extend(stored.into_iter().filter(is_left)),
            Err(unknown) => listing.gap = listing.gap.or(Some(unknown)),
        }
        listing
    }

    /// The stored objects that the install leaves, each with nothing but its name and namespace.
    pub fn names(&self, kind: &Kind, namespace: &str) -> Result<Vec<Arc<Object>>, Unknown> {
        self.assert_declared(|| Read::List(kind.clone()));
        let mut stored = self.stored_objects(Detail::Name, kind, namespace, &Selector::default())?;
        stored.retain(|object| !self.is_removed(kind, object.namespace(), object.name()));
        Ok(stored)
    }

    /// Sends one request to an outside host. `rules::outside` decides which hosts may be called.
    pub fn probe(&self, probe: Probe) -> Result<Arc<Response>, Unknown> {
        self.assert_declared(|| Read::Probe);
        match self.ask(Query::Probe(Box::new(probe)))? {
            Answer::Response(response) => Ok(response),
            _ => Err(stored::mismatch()),
        }
    }

    /// Whether the install deletes the stored object of that name, as an upgrade does with what it no longer renders.
    pub fn is_removed(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        let removed = self.install.map(|install| &install.previous.removed).filter(|removed| !removed.is_empty());
        removed.is_some_and(|removed| removed.contains(&ObjectKey::new(kind, namespace, name)))
    }

    pub fn in_time(&self) -> Result<(), Unknown> {
        self.lookups.in_time()
    }

    /// Whether the question is only what the cache suggests, so that what is unconfirmed counts.
    pub fn is_presuming(&self) -> bool {
        self.lookups.is_presuming()
    }

    /// Whether there is an install that has yet to be applied.
    pub fn is_install_pending(&self) -> bool {
        self.install.is_some_and(|install| install.phase != Phase::Running)
    }

    pub fn may_hold_placeholders(&self) -> bool {
        self.install.is_some_and(Install::may_hold_placeholders)
    }

    fn object_sets(&self) -> impl Iterator<Item = &'a ObjectSet> + use<'a> {
        let of_install = self.install.into_iter().flat_map(Install::object_sets);
        self.repaired.into_iter().chain(of_install.map(|objects| &**objects))
    }

    /// Whether one of the first `depth` object sets has an object of that name.
    fn hides(&self, kind: &Kind, namespace: &str, name: &str, depth: usize) -> bool {
        self.object_sets().take(depth).any(|objects| objects.creates(kind, namespace, name))
    }

    fn removes(&self, kind: &Kind, stored: &Object) -> bool {
        // Helm reads this annotation from the live object.
        self.is_removed(kind, stored.namespace(), stored.name())
            && stored["metadata"]["annotations"].get(KEEP_ANNOTATION).is_none()
    }

    /// The webhook's ClusterRole is held to what rules declare, so the tests must catch a lookup that is left out.
    fn assert_declared(&self, read: impl Fn() -> Read) {
        debug_assert!(
            self.reads.is_none_or(|reads| reads.iter().any(|declared| declared.covers(&read()))),
            "the rule does not declare {:?}",
            read()
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn complete_files_still_have_the_built_in_namespaces() {
        let nothing_else = Source::offline(true);
        let lookups = Lookups::new(&nothing_else);
        let request = Request { fact_source: FactSource::CompleteFiles, ..Request::new("default") };
        let world = World::of_cluster(&lookups, &request);
        let exists = |name| world.get(kind::NAMESPACE, "", name).unwrap().is_some();
        assert_eq!(["kube-public", "openshift-config", "kube-other"].map(exists), [true, true, false]);
    }
}
