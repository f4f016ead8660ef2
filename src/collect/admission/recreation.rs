//! Tells whether a create may be the second half of a forced replacement, whose first half deleted the object.

use super::Write;
use crate::formats::json::Json;
use crate::install::{Owner, Tool};
use crate::k8s::{Kind, ObjectKey};
use crate::review::{Fetch, Review};
use crate::world::{Lookups, Request, World};

pub const KUSTOMIZATION: &Kind = &Kind::new("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomizations");

pub async fn may_follow_deletion(write: &Write, request: &Request, review: &mut Review<'_, impl Fetch>) -> bool {
    let object = &write.object;
    let Owner { tool, namespace, name } = Owner::of(object);
    match tool {
        _ if write.old.is_some() => false,
        Tool::Flux => {
            let read =
                |lookups: &Lookups<'_>| World::of_cluster(lookups, request).get(KUSTOMIZATION, &namespace, &name);
            let Ok(kustomization) = review.resolve(read).await else { return true };
            // The inventory has what the last reconciliation applied.
            let ObjectKey { namespace, name, group, kind } = object.key();
            let id = format!("{namespace}_{name}_{group}_{kind}");
            let inventory = kustomization.iter().flat_map(|found| found.at("status.inventory.entries").items());
            inventory.into_iter().any(|entry| entry["id"] == id)
        }
        // Under Argo CD's label tracking an object has no mark of its owner.
        _ => {
            object.annotation("argocd.argoproj.io/sync-options").split(',').any(|option| option.trim() == "Force=true")
        }
    }
}
