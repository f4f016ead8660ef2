//! The third value of every fact, beside present and absent.

use std::fmt;

/// Why a fact is neither present nor absent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Unknown {
    pub cause: Cause,
    /// Completes the sentence "could not check RULE: ...".
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The input files do not hold the object, and no cluster was asked.
    NotInInput,
    /// The API server refused the lookup.
    Forbidden,
    /// It refused a lookup that lies beyond the role of a namespace's tenant, such as that of the nodes.
    NotForTenants,
    /// Those who would see the finding may not learn the answer, so the lookup was not made.
    Withheld,
    /// Two different objects of the input have the same identity.
    Ambiguous,
    /// The answer had not come by the deadline.
    TimedOut,
    /// It needs more memory than it was given.
    TooLarge,
    Other,
}

impl Unknown {
    pub fn new(cause: Cause, reason: impl fmt::Display) -> Self {
        Self { cause, reason: reason.to_string() }
    }

    /// Whether a permission is lacking, so that asking again would not help.
    pub fn is_refusal(&self) -> bool {
        matches!(self.cause, Cause::Forbidden | Cause::NotForTenants | Cause::Withheld)
    }

    pub fn because(reason: impl fmt::Display) -> Self {
        Self::new(Cause::Other, reason)
    }
}
