//! Tells whether a create may be the second half of a forced replacement, whose first half deleted the object.

use super::Write;
use crate::deploy::flux::{self, KUSTOMIZATION};
use crate::install::{Owner, Tool, has_sync_option};
use crate::review::{Fetch, Review};
use crate::world::{Lookups, Request, World};

pub async fn may_follow_deletion(write: &Write, request: &Request, review: &mut Review<'_, impl Fetch>) -> bool {
    let object = &write.object;
    let Owner { tool, namespace, name } = Owner::of(object);
    match tool {
        _ if write.old.is_some() => false,
        Tool::Flux => {
            let read =
                |lookups: &Lookups<'_>| World::of_cluster(lookups, request).get(KUSTOMIZATION, &namespace, &name);
            let Ok(kustomization) = review.resolve(read).await else { return true };
            kustomization.is_some_and(|found| flux::inventory(&found).any(|key| key == object.key()))
        }
        // Under Argo CD's label tracking an object has no mark of its owner.
        _ => has_sync_option(object, "Force=true"),
    }
}
