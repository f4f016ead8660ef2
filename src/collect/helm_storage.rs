//! Finds Helm releases wherever Helm's drivers and Flux store them.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::install::release::{self, STORAGE_KINDS, STORAGE_PREFIX};
use crate::install::{Owner, Phase, Release, Tool};
use crate::k8s::{Object, kind, names, selector};
use crate::review::{Fetch, Review};
use crate::unknown::Unknown;
use crate::world::{Detail, Lookups};

/// A release that is read from the cluster is outside the server's memory budget, so it has to be small.
const MAX_STORED_BYTES: usize = 8 << 20;
const PENDING: [&str; 3] = ["pending-install", "pending-upgrade", "pending-rollback"];
/// Flux stores a release beside its HelmRelease, and names that namespace on each object.
const FLUX_NAMESPACE: &str = "helm.toolkit.fluxcd.io/namespace";

type Found = Result<Option<Arc<Release>>, Unknown>;

/// The release for which Helm is applying `object`. Helm stores it before it writes any of its objects.
pub async fn pending_release_of(object: &Object, review: &mut Review<'_, impl Fetch>) -> Found {
    let owner = Owner::of(object);
    // A hook does not name its release.
    let (home, name) =
        if owner.tool == Tool::Helm { (&*owner.namespace, &*owner.name) } else { (object.namespace(), "") };
    let mut likely = vec![home, object.label(FLUX_NAMESPACE)];
    likely.retain(|namespace| !namespace.is_empty());
    likely.dedup();

    let mut gap = None;
    // Flux's `storageNamespace` can be any, and so can the namespace of a hook. Looking in all is the last resort.
    for namespaces in [likely, vec![""]] {
        let lists = review.resolve(|lookups| list_pending(lookups, &namespaces, name)).await;
        let mut candidates = Vec::new();
        for list in lists {
            match list {
                Ok(storages) => candidates.extend(storages),
                Err(unknown) => gap = Some(unknown),
            }
        }
        candidates.sort_by_key(|storage| Reverse(release::revision(storage)));
        for storage in candidates.into_iter().filter(|storage| release::is_storage(storage)) {
            match decode(storage.clone(), release::phase(&storage), MAX_STORED_BYTES).await {
                Ok(release) if release.objects.with_key(&object.key()).next().is_some() => return Ok(Some(release)),
                Ok(_) => {}
                Err(unknown) => gap = Some(unknown),
            }
        }
    }
    gap.map_or(Ok(None), Err)
}

fn list_pending(lookups: &Lookups<'_>, namespaces: &[&str], name: &str) -> Vec<Result<Vec<Arc<Object>>, Unknown>> {
    let mut labels = selector::having(&[("owner", &["helm"]), ("status", &PENDING)]);
    if !name.is_empty() && names::is_label_value(name) {
        labels.extend(selector::having(&[("name", &[name])]));
    }
    let places = namespaces.iter().flat_map(|namespace| STORAGE_KINDS.map(|kind| (kind, namespace)));
    places.map(|(kind, namespace)| lookups.list(kind, namespace, &labels)).collect()
}

/// The revision that an upgrade replaces: as in Helm, the deployed one, or else the last.
pub async fn previous_revision(release: &Release, review: &mut Review<'_, impl Fetch>) -> Found {
    if release.phase != Phase::Upgrade {
        return Ok(None);
    }
    let Some(storage) = review.resolve(|lookups| previous_storage(release, lookups)).await? else { return Ok(None) };
    // The memory that is reserved for a release has room for a previous one of about its size.
    let max_bytes = MAX_STORED_BYTES.max(2 * release.unpacked_size);
    decode(storage, Phase::Upgrade, max_bytes).await.map(Some)
}

fn previous_storage(release: &Release, lookups: &Lookups<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let storage = &release.storage;
    let kind = if storage.is(kind::SECRET) { kind::SECRET } else { kind::CONFIG_MAP };
    let name = storage.label("name");
    if name.is_empty() || !names::is_label_value(name) {
        return Ok(None);
    }
    let labels = selector::having(&[("owner", &["helm"]), ("status", &["deployed"]), ("name", &[name])]);
    let deployed = lookups.list(kind, storage.namespace(), &labels)?;
    if let Some(newest) = deployed.into_iter().max_by_key(|storage| release::revision(storage)) {
        return Ok(Some(newest));
    }
    let Some(last) = release::revision(storage).and_then(|revision| revision.checked_sub(1)) else { return Ok(None) };
    lookups.get(Detail::Whole, kind, storage.namespace(), &format!("{STORAGE_PREFIX}{name}.v{last}"))
}

async fn decode(storage: Arc<Object>, phase: Phase, max_bytes: usize) -> Result<Arc<Release>, Unknown> {
    if release::unpacked_size(&storage) > max_bytes {
        let limit = max_bytes >> 20;
        return Err(Unknown::because(format!(
            "the Helm release in {} unpacks to more than {limit} MiB",
            storage.key()
        )));
    }
    let decoded = tokio::task::spawn_blocking(move || Release::decode(&storage, phase)).await;
    decoded.map_err(Unknown::because)?.map(Arc::new)
}
