//! What a deployer does that depends on the live cluster: the namespaces that it creates, and what it prunes.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::json;
use tokio::time::Instant;

use super::{Judge, Judged};
use crate::deploy::{argocd, flux};
use crate::formats::json::tree::overlay;
use crate::gitops::Cluster;
use crate::install::{Install, Member, ObjectSet, Step, Timing};
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::review::{Allowance, Fetch, Review};
use crate::world::{Lookups, World};

/// The kinds whose loss a rule would notice.
const NAMED_KINDS: [&Kind; 8] = [
    kind::SECRET,
    kind::CONFIG_MAP,
    kind::SERVICE_ACCOUNT,
    kind::SERVICE,
    kind::CLAIM,
    kind::CRD,
    kind::NAMESPACE,
    kind::STATEFUL_SET,
];

impl<Live: Fetch> Judge<'_, Live> {
    pub(super) async fn add_live_facts(&self, cluster: &Cluster, installs: &mut [Judged<'_>], is_live: bool) {
        let mut namespaces: Vec<Object> = cluster.namespaces.clone();
        // The one with labels is the one that counts.
        namespaces.sort_by_key(|namespace| (namespace.key(), !namespace.labels().is_object()));
        namespaces.dedup_by_key(|namespace| namespace.key());
        if let Some(first) = installs.first().filter(|_| is_live) {
            let allowance =
                Allowance { max_lookups: usize::MAX, ..Allowance::in_command(&first.install, Instant::now()) };
            let read = |lookups: &Lookups<'_>| {
                let world = World::of_cluster(lookups, self.request);
                let live: Vec<_> = namespaces.iter().map(|created| as_live(created, world)).collect();
                (live, installs.iter().map(|judged| pruned(&judged.install, world)).collect::<Vec<_>>())
            };
            let (live, removed) = Review::new(self.source, allowance).resolve(read).await;
            namespaces = live;
            installs.iter_mut().zip(removed).for_each(|(judged, removed)| judged.install.previous.removed = removed);
        }
        let present = namespaces.iter().map(|namespace| Member::of(namespace, Timing::at(vec![Step::Before])));
        let present: Arc<ObjectSet> = Arc::new(present.collect());
        installs.iter_mut().for_each(|judged| judged.install.companions.push(present.clone()));
    }
}

/// A namespace that exists stays as it is, but for the labels that its deployer manages.
fn as_live(created: &Object, world: World<'_>) -> Object {
    let Ok(Some(live)) = world.get(kind::NAMESPACE, "", created.name()) else { return created.clone() };
    let mut live = Object::clone(&live).into_value();
    if created.labels().is_object() {
        overlay(&mut live, json!({"metadata": {"labels": created.labels()}}));
    }
    Object::new(live, "")
}

/// What the live deployer has applied, and no install of the cluster has any more.
fn pruned(install: &Install, world: World<'_>) -> HashSet<ObjectKey> {
    let is_whole = install.doubts.whole.is_none() && install.doubts.absence.is_none();
    let Some(key) = install.deployer.as_ref().filter(|_| install.options.prunes && is_whole) else {
        return HashSet::new();
    };
    let kind = if key.is(argocd::APPLICATION) { argocd::APPLICATION } else { flux::KUSTOMIZATION };
    let Ok(Some(deployer)) = world.get(kind, &key.namespace, &key.name) else { return HashSet::new() };
    let is_pruned = |key: &ObjectKey| {
        if install.object_sets().any(|objects| objects.with_key(key).next().is_some()) {
            return false;
        }
        // A custom resource is not read, since its version is not known. It counts only as one of its CRD's objects.
        let Some(kind) = NAMED_KINDS.into_iter().find(|kind| key.is(kind)) else {
            return kind::is_custom_group(&key.group);
        };
        matches!(world.get(kind, &key.namespace, &key.name), Ok(Some(live)) if !install.keeps(&live))
    };
    flux::inventory(&deployer).chain(argocd::resources(&deployer)).filter(is_pruned).collect()
}
