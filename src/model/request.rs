//! The circumstances of a review.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Deserialize;
use time::OffsetDateTime;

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

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct User {
    pub username: String,
    pub uid: String,
    pub groups: Vec<String>,
    pub extra: BTreeMap<String, Vec<String>>,
}

impl User {
    pub fn account_name(namespace: &str, name: &str) -> String {
        ["system:serviceaccount:", namespace, ":", name].concat()
    }

    pub fn service_account(namespace: &str, name: &str) -> Self {
        let groups = vec![
            "system:authenticated".to_owned(),
            "system:serviceaccounts".to_owned(),
            ["system:serviceaccounts:", namespace].concat(),
        ];
        Self { username: Self::account_name(namespace, name), groups, ..Self::default() }
    }
}
