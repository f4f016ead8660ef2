//! Whether something that is in the cluster already may make the Secret that a lone write lacks.

use std::sync::Arc;

use super::operators;
use crate::install::{Member, Timing};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, User, kind};
use crate::model::secrets::{CERTIFICATE, EXTERNAL_SECRET, SEALED_SECRET};
use crate::world::{AccessReview, Read, World};

const PROMISES: [&Kind; 3] = [CERTIFICATE, EXTERNAL_SECRET, SEALED_SECRET];
/// Each account takes one SubjectAccessReview.
const MAX_ACCOUNTS: usize = 20;

pub fn reads() -> impl Iterator<Item = Read> {
    PROMISES.into_iter().chain([kind::SERVICE_ACCOUNT]).map(Read::list).chain([Read::Access])
}

/// What cannot be read counts as no sign.
pub fn may_make_secret(namespace: &str, name: &str, world: World<'_>) -> bool {
    let world = world.stored();
    let lists = PROMISES.map(|kind| world.list(kind, namespace, &Selector::default()).found);
    let mut promised = lists.iter().flatten().filter_map(|it| operators::secret_of(&Member::of(it, Timing::main())));
    let accounts = world.names(kind::SERVICE_ACCOUNT, namespace).unwrap_or_default();
    let accounts = accounts.iter().take(MAX_ACCOUNTS).map(|account| User::service_account(namespace, account.name()));
    // Whoever installs may create Secrets too, but does so with the install.
    let others = accounts.filter(|account| world.request.requester().is_none_or(|it| it.username != account.username));
    let may_create = |account: User| {
        world.is_allowed(&AccessReview::new(Some(Arc::new(account)), "create", kind::SECRET, namespace, "")) == Ok(true)
    };
    promised.any(|secret| secret == name) || others.into_iter().any(may_create)
}
