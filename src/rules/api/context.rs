//! All that a rule can see and say.

use crate::finding::{Finding, MAX_FINDINGS};
use crate::formats::json::Path;
use crate::install::{Install, Part};
use crate::rules::Settings;
use crate::unknown::{Cause, Unknown};
use crate::world::{Fact, Request, World};

/// `Err` means that the rule could not finish. What it reported before still counts.
pub type Outcome = Result<(), Unknown>;

pub struct Context<'a> {
    pub world: World<'a>,
    pub install: &'a Install,
    pub request: &'a Request,
    pub settings: &'a Settings,
    /// Whether a repair that is offered now is patched into the object on its way to the cluster, and not into a file.
    pub patches_write: bool,
    /// The part of the install that findings are about.
    part: Part,
    parts: &'a dyn Parts,
    observed: Observed,
    /// The most findings, and the most unknowns, that are kept.
    capacity: usize,
    has_overflowed: bool,
}

/// What only the engine knows about the parts of an install.
pub trait Parts {
    /// The object that `part` replaces.
    fn old_object(&self, part: Part) -> Fact;
    /// Whether the rule is on for `part`.
    fn is_judged(&self, part: Part) -> bool;
}

/// What a rule has said, each with the part that it is about.
#[derive(Default)]
pub struct Observed {
    pub findings: Vec<(Part, Finding)>,
    pub unknowns: Vec<(Part, Unknown)>,
}

impl<'a> Context<'a> {
    pub fn new(
        world: World<'a>,
        install: &'a Install,
        settings: &'a Settings,
        part: Part,
        parts: &'a dyn Parts,
    ) -> Self {
        Self {
            world,
            install,
            request: world.request,
            settings,
            patches_write: false,
            part,
            parts,
            observed: Observed::default(),
            capacity: if world.request.is_admission { MAX_FINDINGS } else { usize::MAX },
            has_overflowed: false,
        }
    }

    pub fn into_observed(mut self) -> Observed {
        if self.has_overflowed {
            let reason = format!("the rule has more than {MAX_FINDINGS} findings or gaps, and the rest are left out");
            self.observed.unknowns.push((self.part, Unknown::new(Cause::TooLarge, reason)));
        }
        self.observed
    }

    /// The stored object that this one replaces, on an update.
    pub fn old(&self) -> Fact {
        self.parts.old_object(self.part)
    }

    pub fn report(&mut self, finding: Finding) {
        if self.observed.findings.len() < self.capacity {
            self.observed.findings.push((self.part, finding));
        } else {
            self.has_overflowed = true;
        }
    }

    pub fn report_all(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.report(finding);
        }
    }

    /// Reports findings whose paths start at `root`.
    pub fn report_under(&mut self, root: &Path, findings: impl IntoIterator<Item = Finding>) {
        self.report_all(findings.into_iter().map(|finding| finding.under(root)));
    }

    /// Like `?`, but goes on, so that independent lookups are made together and one gap hides nothing else.
    pub fn known<T>(&mut self, fact: Result<T, Unknown>) -> Option<T> {
        match fact {
            Ok(value) => return Some(value),
            Err(unknown) if self.observed.unknowns.len() < self.capacity => {
                self.observed.unknowns.push((self.part, unknown));
            }
            Err(_) => self.has_overflowed = true,
        }
        None
    }

    /// Runs `check` on each item, whatever stays unknown about the others.
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, check: impl Fn(T, &mut Self) -> Outcome) -> Outcome {
        for item in items {
            self.world.in_time()?;
            let outcome = check(item, self);
            self.known(outcome);
        }
        Ok(())
    }

    /// Runs `check`, and returns its findings instead of reporting them.
    pub fn withheld(&mut self, check: impl FnOnce(&mut Self) -> Outcome) -> Vec<Finding> {
        let reported = self.observed.findings.len();
        let outcome = check(self);
        self.known(outcome);
        self.observed.findings.drain(reported..).map(|(_, finding)| finding).collect()
    }

    /// Reports a finding about one member, unless that skips the rule.
    pub fn report_about(&mut self, position: usize, finding: Finding) {
        self.about_member(position, |context| {
            context.report(finding);
            Ok(())
        });
    }

    /// Lets a rule on the whole install judge one member. `check` does not run if the member skips the rule.
    pub fn about_member(&mut self, position: usize, check: impl FnOnce(&mut Self) -> Outcome) {
        let member = Part::Member(position);
        if self.known(self.world.in_time()).is_some() && self.parts.is_judged(member) {
            let whole = std::mem::replace(&mut self.part, member);
            let outcome = check(self);
            self.known(outcome);
            self.part = whole;
        }
    }
}
