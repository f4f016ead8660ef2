//! Runs the rules over an install and decides what becomes of their findings. There is no I/O here.
//!
//! One round of an [`Evaluation`] repairs the members, runs the rules, compares with the previous version whatever
//! would be denied, enforces the modes, and only then merges findings that have one cause.

mod enforce;
mod evaluation;
mod history;
mod merge;
mod repair;
mod runner;
mod skips;
mod verdict;

pub use evaluation::Evaluation;
pub use merge::merge;
pub use verdict::{Decision, Unchecked, Verdict};

pub use self::skips::SKIP_LABEL;
use crate::config::Config;
use crate::rules::Rule;
use crate::world::Request;

#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub config: &'a Config,
    pub request: &'a Request,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Only make the repairs, as the mutating webhook does.
    Repair,
    /// Judge objects that have passed the mutating webhook.
    Judge,
    /// Judge objects that have yet to pass it, as they will be then. Their repairs are reported when they are made.
    JudgeAsRepaired,
    /// Report the repairs that the objects need, and judge the rest.
    AdviseAndJudge,
    /// Like [`Self::Judge`], with only the rules that guard against a deletion.
    Guard,
    /// Like [`Self::Repair`], with only those rules.
    RepairForGuard,
    /// Like [`Self::Judge`], with only the rules that protect data. A rollback's objects are judged as they arrive.
    JudgeRollback,
}

impl Task {
    pub fn only_repairs(self) -> bool {
        matches!(self, Self::Repair | Self::RepairForGuard)
    }

    pub fn is_for_guard(self) -> bool {
        matches!(self, Self::Guard | Self::RepairForGuard)
    }

    fn includes(self, rule: &Rule) -> bool {
        match self {
            Self::JudgeRollback => rule.protects_data,
            _ => rule.guards_against_deletion || !self.is_for_guard(),
        }
    }
}

#[cfg(test)]
mod tests;
