//! A write that the API server is asked to judge without storing it.

use std::fmt;
use std::sync::Arc;

use super::{Answer, Query, Read, World, stored};
use crate::k8s::Kind;
use crate::unknown::Unknown;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DryRun {
    pub kind: Kind,
    /// Empty for a cluster-scoped kind.
    pub namespace: String,
    pub name: String,
    pub verb: Verb,
    /// Whether an unknown field is refused. A server-side apply always refuses it.
    pub is_strict: bool,
    /// The object or the patch, as JSON.
    pub body: Arc<str>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Verb {
    Create,
    /// On the server, taking any field that another manager has.
    Apply {
        manager: String,
    },
    MergePatch,
    Replace,
}

/// The API server's answer to a dry run. Its message may echo any value of the object.
#[derive(Clone)]
pub struct DryRunResult {
    pub status: u16,
    /// Empty if the write was accepted.
    pub message: String,
    pub warnings: Vec<String>,
}

impl World<'_> {
    /// Only the command line gets an answer, with its user's own credentials.
    pub fn dry_run(&self, write: DryRun) -> Result<DryRunResult, Unknown> {
        self.assert_declared(|| Read::DryRun);
        match self.ask(Query::DryRun(Box::new(write)))? {
            Answer::DryRun(result) => Ok(result),
            _ => Err(stored::mismatch()),
        }
    }
}

impl DryRunResult {
    /// A name is found to be taken only after validation and admission have passed.
    pub fn is_accepted(&self) -> bool {
        self.status < 300 || (self.status == 409 && self.message.ends_with("already exists"))
    }

    pub fn is_new_object(&self) -> bool {
        self.status == 201
    }
}

impl fmt::Display for DryRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the dry run of a {}", self.kind.name)
    }
}

impl fmt::Debug for DryRun {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for DryRunResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "HTTP {}", self.status)
    }
}
