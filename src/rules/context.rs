//! All that a rule can see and say.

use crate::config::Config;
use crate::finding::Finding;
use crate::json::Path;
use crate::k8s::Object;
use crate::unknown::Unknown;
use crate::world::{Facts, Request};

/// `Err` means that the rule could not finish. What it reported before still counts.
pub type Outcome = Result<(), Unknown>;

pub struct Context<'a> {
    pub facts: Facts<'a>,
    pub config: &'a Config,
    pub request: &'a Request,
    /// The stored object, on an update.
    pub old: Option<&'a Object>,
    /// Whether a repair offered now will be made.
    pub repairing: bool,
    pub findings: Vec<Finding>,
    pub unknowns: Vec<Unknown>,
}

impl Context<'_> {
    /// For lookups in the cluster as it is, without what arrives with the subject.
    pub fn before_write(&self) -> Self {
        Self { facts: self.facts.stored(), findings: Vec::new(), unknowns: Vec::new(), ..*self }
    }

    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// Reports findings whose paths start at `root`.
    pub fn report_under(&mut self, root: &Path, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings.into_iter().map(|it| Finding { path: root.join(it.path.clone()), ..it }));
    }

    /// Like `?`, but goes on, so that independent lookups are made together and one gap hides nothing else.
    pub fn known<T>(&mut self, fact: Result<T, Unknown>) -> Option<T> {
        fact.map_err(|unknown| self.unknowns.push(unknown)).ok()
    }

    /// Runs `check` on each item, whatever stays unknown about the others.
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, check: impl Fn(T, &mut Self) -> Outcome) -> Outcome {
        for item in items {
            let outcome = check(item, self);
            self.known(outcome);
        }
        Ok(())
    }
}
