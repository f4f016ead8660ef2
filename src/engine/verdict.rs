//! The outcome of a review.

use std::sync::Arc;

use json_patch::PatchOperation;

use crate::finding::{Action, Finding};
use crate::formats::wording::{in_lines, one_line};
use crate::install::{Owner, Part, Subject, Tool};
use crate::k8s::Object;
use crate::rules::RuleId;
use crate::unknown::Unknown;

#[derive(Debug, Default)]
pub struct Verdict {
    pub decisions: Vec<Decision>,
    pub unchecked: Vec<Unchecked>,
    /// Advice that belongs to no single finding.
    pub notes: Vec<String>,
    /// Whether a chart's values were denied, so that a rule is best skipped in those values.
    pub denies_values: bool,
    /// The repairs of a single object, already tried on it.
    pub patch: Vec<PatchOperation>,
    /// Why the write has to be sent again: it may get an object deleted, and that could not be settled.
    pub retry: Option<Unknown>,
    /// Whether something is missing that a later write may bring.
    pub needs_second_look: bool,
    /// The Application, Kustomization or HelmRelease on which the findings are shown too.
    pub deployer: Option<Arc<Object>>,
}

/// A finding, and what was done with it.
#[derive(Debug)]
pub struct Decision {
    pub rule: RuleId,
    pub action: Action,
    /// What would have been done without `warnOnly`.
    pub withheld: Option<Action>,
    pub part: Part,
    pub subject: Subject,
    /// Whether it may rest on something that the readers of the request's namespace may not learn.
    pub is_private: bool,
    pub finding: Finding,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Unchecked {
    /// [`Unchecked::ALL_RULES`] for something that could not be read at all.
    pub rule: RuleId,
    pub part: Part,
    pub subject: Subject,
    pub unknown: Unknown,
}

impl Unchecked {
    pub const ALL_RULES: &str = "*";

    /// No rule has run on `subject`.
    pub fn entirely(subject: Subject, unknown: Unknown) -> Self {
        Self { rule: Self::ALL_RULES.into(), part: Part::Whole, subject, unknown }
    }
}

impl Verdict {
    pub fn unreadable(subject: Subject, unknown: Unknown) -> Self {
        Self { unchecked: vec![Unchecked::entirely(subject, unknown)], ..Self::default() }
    }

    /// For input that does not even say which object it is about.
    pub fn unreadable_in(namespace: &str, unknown: Unknown) -> Self {
        Self::unreadable(Subject::Install(Owner::new(Tool::Unmarked, namespace, "")), unknown)
    }

    pub fn denies(&self) -> bool {
        self.decisions.iter().any(|decision| decision.action == Action::Deny)
    }

    /// Whether it denies, or would without `warnOnly`.
    pub fn would_deny(&self) -> bool {
        self.decisions.iter().any(Decision::would_deny)
    }

    pub fn is_silent(&self) -> bool {
        self.decisions.is_empty() && self.unchecked.is_empty()
    }

    /// Keeps only what is said about `namespace`. A gap in the whole install is one for each of its namespaces.
    pub fn keep_only(&mut self, namespace: &str) {
        self.decisions.retain(|decision| decision.subject.namespace() == namespace);
        self.unchecked.retain(|gap| gap.part == Part::Whole || gap.subject.namespace() == namespace);
        for gap in &mut self.unchecked {
            if let Subject::Install(owner) = &mut gap.subject {
                namespace.clone_into(&mut owner.namespace);
            }
        }
    }

    pub fn add_note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

impl Decision {
    /// Whether both do the same about the same field.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let edits = |it: &Self| it.finding.repair.as_ref().map(|repair| repair.edits.clone());
        (&self.rule, self.action, &self.finding.location) == (&other.rule, other.action, &other.finding.location)
            && edits(self) == edits(other)
    }

    pub fn would_deny(&self) -> bool {
        self.withheld.unwrap_or(self.action) == Action::Deny
    }

    /// `[rule-id] field: what is wrong. What to do.` For a repair, the last sentence says what was done.
    pub fn line(&self) -> String {
        let Finding { message, remedy, repair, .. } = &self.finding;
        let advice = match repair {
            Some(repair) if self.action == Action::Fix => &repair.note,
            _ => remedy,
        };
        self.line_saying(message, advice)
    }

    /// Like [`Self::line`], with a line of its own for each item of a list and each step.
    pub fn lines(&self) -> String {
        let Finding { message, remedy, .. } = &self.finding;
        if in_lines(message).contains('\n') {
            format!("{}\n  {}", in_lines(self.line_saying(message, "").trim_end()), in_lines(remedy))
        } else {
            in_lines(&self.line())
        }
    }

    /// Like [`Self::line`], with other words.
    pub fn line_saying(&self, message: &str, advice: &str) -> String {
        let place = match (&self.subject, self.finding.location.path.to_string()) {
            (subject, path) if path.is_empty() => subject.to_string(),
            (Subject::Object(key), path) => format!("{} {}, {path}", key.kind, key.name),
            (_, path) => path,
        };
        one_line(&format!("[{}] {place}: {message} {advice}{}", self.rule, self.withheld_note()))
    }

    /// A sentence to append, or nothing.
    pub fn withheld_note(&self) -> &'static str {
        match self.withheld {
            Some(Action::Fix) => " Without warnOnly this would be repaired.",
            Some(_) => " Without warnOnly this would be denied.",
            None => "",
        }
    }
}
