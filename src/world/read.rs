//! What a rule declares that it reads. The webhook's permissions and watches follow from it.

use super::AnyCatalog;
use crate::k8s::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Read {
    Get(Kind),
    /// Objects of any kind. The shipped ClusterRole cannot cover that, so the answer may be a refusal.
    AnyObject,
    List(Kind),
    /// A list that the rule never asks for in the webhook.
    ListInAudit(Kind),
    Catalog(&'static AnyCatalog),
    /// Which kinds the cluster serves. Every authenticated user may ask that.
    Discovery,
    /// The OpenAPI documents, which everyone may read, and CRDs.
    Schemas,
    /// What some user may do, by a SubjectAccessReview.
    Access,
    /// An outside host.
    Probe,
    /// A write that is not stored. The webhook never sends one, so it needs no permission for it.
    DryRun,
}

impl Read {
    pub fn get(kind: &Kind) -> Self {
        Self::Get(kind.clone())
    }

    /// A permission holds for every version of a kind.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Get(own), Self::Get(other)) | (Self::List(own) | Self::ListInAudit(own), Self::List(other)) => {
                own.group() == other.group() && own.plural == other.plural
            }
            (Self::AnyObject, Self::Get(_) | Self::List(_)) => true,
            _ => self == other,
        }
    }

    pub fn list(kind: &Kind) -> Self {
        Self::List(kind.clone())
    }
}
