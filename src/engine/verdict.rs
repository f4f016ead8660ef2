//! The outcome of a review.

use json_patch::PatchOperation;

use crate::finding::{Action, Finding};
use crate::k8s::ObjectRef;
use crate::unknown::Unknown;
use crate::wording::one_line;

#[derive(Debug, Default)]
pub struct Verdict {
    pub reports: Vec<Report>,
    pub unchecked: Vec<Unchecked>,
    /// Advice that belongs to no single finding.
    pub notes: Vec<String>,
    /// The repairs, already tried on the object.
    pub patch: Vec<PatchOperation>,
}

#[derive(Debug)]
pub struct Report {
    pub rule: &'static str,
    pub action: Action,
    pub object: ObjectRef,
    /// Whether `object` is one of the objects inside the release under review.
    pub in_release: bool,
    pub finding: Finding,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Unchecked {
    /// [`Unchecked::ALL_RULES`] for an object that could not be read.
    pub rule: &'static str,
    pub object: ObjectRef,
    pub reason: Unknown,
}

impl Unchecked {
    pub const ALL_RULES: &str = "*";
}

impl Verdict {
    pub fn unreadable(object: ObjectRef, reason: Unknown) -> Self {
        Self { unchecked: vec![Unchecked { rule: Unchecked::ALL_RULES, object, reason }], ..Self::default() }
    }

    pub fn denies(&self) -> bool {
        self.reports.iter().any(|report| report.action == Action::Deny)
    }
}

impl Report {
    /// `[rule-id] field: what is wrong. What to do.`, or what was done.
    pub fn line(&self) -> String {
        let Finding { path, message, remedy, repair, .. } = &self.finding;
        let owner =
            if self.in_release { format!("{} {}, ", self.object.kind, self.object.name) } else { String::new() };
        let advice = repair.as_ref().filter(|_| self.action == Action::Fix).map_or(remedy, |repair| &repair.note);
        one_line(&format!("[{}] {owner}{path}: {message} {advice}", self.rule))
    }
}
