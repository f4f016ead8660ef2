//! What a rule declares that it reads. The webhook's permissions and watches follow from it.

use super::Catalog;
use crate::k8s::Kind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Read {
    Get(Kind),
    List(Kind),
    Catalog(&'static Catalog),
    /// What some user may do, by a SubjectAccessReview.
    Access,
    /// An outside host.
    Probe,
}

impl Read {
    pub fn get(kind: &Kind) -> Self {
        Self::Get(kind.clone())
    }

    pub fn list(kind: &Kind) -> Self {
        Self::List(kind.clone())
    }
}
