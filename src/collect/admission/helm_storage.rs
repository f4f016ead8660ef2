//! Finds Helm releases wherever Helm's drivers and Flux store them.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::deploy::flux::HELM_RELEASE;
use crate::formats::json::Json;
use crate::install::storage::{self, STORAGE_KINDS, STORAGE_PREFIX};
use crate::install::{HelmReleaseRef, Owner, Phase, Release, Tool};
use crate::k8s::{Kind, Object, kind, names, selector};
use crate::review::{Fetch, Review};
use crate::unknown::{Cause, Unknown};
use crate::world::{Lookups, Request, World};

const PENDING: [&str; 3] = ["pending-install", "pending-upgrade", "pending-rollback"];

type Found = Result<Option<Arc<Release>>, Unknown>;

/// The release for which Helm is applying `object`. Helm stores it before it writes any of its objects.
///
/// Any tenant can store a record that names the object, so only those count that lie where the object points.
pub async fn pending_release_of(object: &Object, request: &Request, review: &mut Review<'_, impl Fetch>) -> Found {
    let owner = Owner::of(object);
    // A hook does not name its release.
    let (home, name) =
        if owner.tool == Tool::Helm { (&*owner.namespace, &*owner.name) } else { (object.namespace(), "") };
    let helm_release = HelmReleaseRef::of(object);
    let mut namespaces = vec![home, helm_release.as_ref().map_or("", |flux| &flux.namespace)];
    namespaces.retain(|namespace| !namespace.is_empty());
    namespaces.dedup();

    let found = search(object, &namespaces, name, request, review).await;
    let Some(helm_release) = helm_release.as_ref().filter(|_| !matches!(found, Ok(Some(_)))) else { return found };
    match review.resolve(|lookups| storage_namespace(helm_release, World::of_cluster(lookups, request))).await {
        Some(namespace) if !namespaces.contains(&&*namespace) => {
            search(object, &[&namespace], name, request, review).await
        }
        _ => found,
    }
}

/// Where a HelmRelease has its records stored, if it says.
fn storage_namespace(helm_release: &HelmReleaseRef, world: World<'_>) -> Option<String> {
    let stored = world.get(HELM_RELEASE, &helm_release.namespace, &helm_release.name).ok()??;
    Some(stored.at("spec.storageNamespace").text().to_owned()).filter(|namespace| !namespace.is_empty())
}

async fn search(
    object: &Object,
    namespaces: &[&str],
    name: &str,
    request: &Request,
    review: &mut Review<'_, impl Fetch>,
) -> Found {
    let lists = review.resolve(|lookups| list_pending(World::of_cluster(lookups, request), namespaces, name)).await;
    let mut candidates = Vec::new();
    let mut gap = None;
    for list in lists {
        match list {
            Ok(headers) => candidates.extend(headers),
            // Helm lists its own records, so a requester who may not do that has stored none there.
            Err(unknown) if unknown.cause == Cause::Withheld => {}
            Err(unknown) => gap = Some(unknown),
        }
    }
    candidates.sort_by_key(|header| Reverse(storage::revision(header)));
    for header in candidates.into_iter().filter(|header| storage::is_storage(header)) {
        match pending_release(&header, request, review).await {
            Ok(Some(release)) if release.objects.with_key(&object.key()).next().is_some() => return Ok(Some(release)),
            Ok(_) => {}
            Err(unknown) => gap = Some(unknown),
        }
    }
    gap.map_or(Ok(None), Err)
}

fn list_pending(world: World<'_>, namespaces: &[&str], name: &str) -> Vec<Result<Vec<Arc<Object>>, Unknown>> {
    let mut labels = selector::having(&[("owner", &["helm"]), ("status", &PENDING)]);
    if !name.is_empty() && names::is_label_value(name) {
        labels.extend(selector::having(&[("name", &[name])]));
    }
    let places = namespaces.iter().flat_map(|namespace| STORAGE_KINDS.map(|kind| (kind, namespace)));
    places.map(|(kind, namespace)| world.headers(kind, namespace, &labels)).collect()
}

/// A release is fetched and decoded once for all its objects, or else an install would take quadratic time.
async fn pending_release(header: &Object, request: &Request, review: &mut Review<'_, impl Fetch>) -> Found {
    let stored = review.stored_releases();
    if let Some(release) = stored.kept(header) {
        return release.map(Some);
    }
    let read = |lookups: &Lookups<'_>| {
        lookups.live(|| World::of_cluster(lookups, request).get(kind_of(header), header.namespace(), header.name()))
    };
    let Some(storage) = review.resolve(read).await? else { return Ok(None) };
    let release = stored.decode(&storage, storage::phase(header), review.tenant(), review.deadline()).await;
    stored.keep(&storage, &release);
    release.map(Some)
}

fn kind_of(storage: &Object) -> &'static Kind {
    if storage.is(kind::SECRET) { kind::SECRET } else { kind::CONFIG_MAP }
}

/// The revision that this one replaces. As in Helm, an upgrade prefers the deployed one, and a rollback takes the last.
pub async fn previous_revision(release: &Release, request: &Request, review: &mut Review<'_, impl Fetch>) -> Found {
    if !matches!(release.phase, Phase::Upgrade | Phase::Rollback) {
        return Ok(None);
    }
    let Some(storage) =
        review.resolve(|lookups| previous_storage(release, World::of_cluster(lookups, request))).await?
    else {
        return Ok(None);
    };
    review.stored_releases().decode(&storage, Phase::Upgrade, review.tenant(), review.deadline()).await.map(Some)
}

fn previous_storage(release: &Release, world: World<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let storage = &release.storage;
    let kind = kind_of(storage);
    let name = storage.label("name");
    if name.is_empty() || !names::is_label_value(name) {
        return Ok(None);
    }
    let labels = selector::having(&[("owner", &["helm"]), ("status", &["deployed"]), ("name", &[name])]);
    if release.phase == Phase::Upgrade {
        let deployed = world.list(kind, storage.namespace(), &labels).complete()?;
        if let Some(newest) = deployed.into_iter().max_by_key(|storage| storage::revision(storage)) {
            return Ok(Some(newest));
        }
    }
    let Some(last) = storage::revision(storage).and_then(|revision| revision.checked_sub(1)) else { return Ok(None) };
    world.get(kind, storage.namespace(), &format!("{STORAGE_PREFIX}{name}.v{last}"))
}
