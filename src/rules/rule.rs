//! The shape of a rule.

use super::arc::RunnerSet;
use super::codefresh::Runtime;
use super::{Context, Outcome, View};
use crate::model::Mode;

pub struct Rule {
    pub id: &'static str,
    pub mode: Mode,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// What users see when nothing catches it.
    pub symptom: &'static str,
    pub cause: &'static str,
    /// The upstream versions that behave so.
    pub versions: &'static str,
    pub remedy: &'static str,
    /// A diff from a failing input (`-`) to a passing one (`+`). The tests run both sides.
    pub example: &'static str,
    pub check: Check,
}

type CheckOf<V> = fn(&V, &mut Context<'_>) -> Outcome;

/// A rule's check, by the view that it judges.
#[derive(Clone, Copy)]
pub enum Check {
    RunnerSet(CheckOf<RunnerSet>),
    /// A runner-set check whose findings can carry a repair. Only runner sets are ever mutated.
    RunnerSetRepair(CheckOf<RunnerSet>),
    Runtime(CheckOf<Runtime>),
}

impl Rule {
    pub fn can_repair(&self) -> bool {
        matches!(self.check, Check::RunnerSetRepair(_))
    }

    pub fn judges(&self, view: &View) -> bool {
        matches!(
            (self.check, view),
            (Check::RunnerSet(_) | Check::RunnerSetRepair(_), View::RunnerSet(_))
                | (Check::Runtime(_), View::Runtime(_))
        )
    }

    /// Does nothing for a view that this rule does not judge.
    pub fn run(&self, view: &View, context: &mut Context<'_>) -> Outcome {
        match (self.check, view) {
            (Check::RunnerSet(check) | Check::RunnerSetRepair(check), View::RunnerSet(it)) => check(it, context),
            (Check::Runtime(check), View::Runtime(it)) => check(it, context),
            _ => Ok(()),
        }
    }

    pub fn failing_example(&self) -> String {
        self.example_without('+')
    }

    pub fn passing_example(&self) -> String {
        self.example_without('-')
    }

    fn example_without(&self, marker: char) -> String {
        let lines = self.example.lines().filter(|line| !line.is_empty() && !line.starts_with(marker));
        lines.flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"]).collect()
    }
}
