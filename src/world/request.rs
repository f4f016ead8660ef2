//! The circumstances of a review.

use std::time::SystemTime;

use time::OffsetDateTime;

use crate::k8s::User;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub origin: Origin,
    pub namespace: String,
    pub dry_run: bool,
    /// Who is writing. `None` outside admission, where every lookup is made with the user's own rights.
    pub requester: Option<User>,
    /// Whether the caller showed a client certificate, without which `requester` is only a claim.
    pub is_caller_verified: bool,
    pub received: Option<SystemTime>,
}

impl Request {
    /// The time by which certificates are judged.
    pub fn now(&self) -> OffsetDateTime {
        self.received.map_or(OffsetDateTime::UNIX_EPOCH, Into::into)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    Admission,
    #[default]
    File,
    Audit,
}
