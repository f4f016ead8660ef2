//! What the hooks that run before a step have the permission to do.

use std::sync::Arc;

use crate::formats::wording::quote;
use crate::install::{Install, Member, Step};
use crate::k8s::{Kind, ObjectKey, User, Workload, kind};
use crate::unknown::{Cause, Unknown};
use crate::world::{AccessReview, World};

pub fn is_task(member: &Member) -> bool {
    member.timing.is_hook() && (member.key.is(kind::JOB) || member.key.is(kind::POD))
}

/// Names a hook Job or Pod that runs before `step`, and that may use one of `verbs` on the built-in object `target`.
///
/// A permission that cannot be asked for counts as given.
pub fn able_to(
    verbs: &[&'static str],
    target: &ObjectKey,
    step: &Step,
    install: &Install,
    world: World<'_>,
) -> Result<Option<String>, Unknown> {
    let kind = Kind::guessed(format!("{}/v1", target.group).trim_start_matches('/'), &target.kind);
    for (_, hook) in install.members.applied().filter(|(_, it)| is_task(it) && it.timing.steps[0] < *step) {
        let object = hook.read();
        let Some(workload) = Workload::of(&object) else { continue };
        let user = Arc::new(User::service_account(&hook.key.namespace, workload.service_account()));
        for verb in verbs {
            let review = AccessReview::new(Some(user.clone()), verb, &kind, &target.namespace, &target.name);
            let is_granted =
                world.install_allows(&review, |binding| binding.timing.is_created_by(&hook.timing.steps[0]));
            match if is_granted { Ok(true) } else { world.is_allowed(&review) } {
                Ok(false) => {}
                Err(unknown) if unknown.cause == Cause::TimedOut => return Err(unknown),
                Ok(true) | Err(_) => return Ok(Some(format!("hook {} {}", hook.key.kind, quote(&hook.key.name)))),
            }
        }
    }
    Ok(None)
}
