//! The shape of a rule.

use std::any::Any;
use std::borrow::Cow;

use super::view::ViewType;
use crate::finding::Mode;
use crate::rules::{Context, Outcome, Trigger, View};
use crate::world::Read;

pub type RuleId = Cow<'static, str>;

type Check = Box<dyn Fn(&dyn View, &mut Context<'_>) -> Outcome + Send + Sync>;

pub struct Rule {
    pub id: RuleId,
    pub default_mode: Mode,
    pub docs: &'static Docs,
    /// Whether its findings can carry a repair.
    pub can_repair: bool,
    /// Whether a denial tells the user how to skip the rule.
    pub offers_skip: bool,
    /// Whether a finding is denied even if the previous version had it, because this very write would fail for it.
    pub is_about_the_write: bool,
    /// Whether the object is deleted if it is admitted with a finding. Such a rule runs even for an unknown caller.
    pub guards_against_deletion: bool,
    /// Whether data is lost if the install goes ahead with a finding. Such a rule also warns of a rollback.
    pub protects_data: bool,
    pub offline: Offline,
    pub reads: Vec<Read>,
    /// Only a view of the first type can be repaired.
    pub(super) view_types: Vec<fn() -> ViewType>,
    /// The triggers that only the config knows. The rule set adds them to those of the view.
    pub(super) more_triggers: Vec<Trigger>,
    /// One for each type of view.
    checks: Vec<Check>,
}

/// What a rule does in a `check` that knows nothing but its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offline {
    /// It lists each object that it needs, and that is not in the input, as unchecked.
    ListsGaps,
    /// It reports what the input proves. Every install has gaps for it, so it lists none.
    Proves,
    /// It also warns of an object that the input gives reason to take for absent.
    Suspects,
    Idle,
}

pub struct Docs {
    /// What the rule finds, in one line.
    pub summary: &'static str,
    /// What users see when nothing catches it.
    pub symptom: &'static str,
    pub cause: &'static str,
    /// The upstream versions that behave so, and the cases that the rule leaves out.
    pub applies_to: &'static str,
    pub remedy: &'static str,
    /// A diff from a failing input (`-`) to a passing one (`+`). The tests run both sides.
    pub example: &'static str,
}

impl Rule {
    /// The rule is triggered by whatever has a view of type `V`.
    pub fn new<V: View>(
        id: impl Into<RuleId>,
        default_mode: Mode,
        docs: &'static Docs,
        check: impl Fn(&V, &mut Context<'_>) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: id.into(),
            default_mode,
            docs,
            can_repair: false,
            offers_skip: true,
            is_about_the_write: false,
            guards_against_deletion: false,
            protects_data: false,
            offline: Offline::ListsGaps,
            reads: Vec::new(),
            view_types: Vec::new(),
            more_triggers: Vec::new(),
            checks: Vec::new(),
        }
        .also_judging(check)
    }

    /// Has it judge the views of another type too, such as the values from which its objects are rendered.
    pub fn also_judging<V: View>(
        mut self,
        check: impl Fn(&V, &mut Context<'_>) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        self.view_types.push(ViewType::of::<V>);
        self.checks.push(Box::new(move |view, context| match (view as &dyn Any).downcast_ref() {
            Some(view) => check(view, context),
            None => Ok(()),
        }));
        self
    }

    pub fn repairing(self) -> Self {
        Self { can_repair: true, ..self }
    }

    /// For a rule that protects more than the install at hand, and whose remedy names a narrower way to overrule it.
    pub fn without_skip_advice(self) -> Self {
        Self { offers_skip: false, ..self }
    }

    pub fn about_the_write(self) -> Self {
        Self { is_about_the_write: true, ..self }
    }

    pub fn guarding_against_deletion(self) -> Self {
        Self { guards_against_deletion: true, ..self }
    }

    pub fn protecting_data(self) -> Self {
        Self { protects_data: true, ..self }
    }

    pub fn offline(self, offline: Offline) -> Self {
        Self { offline, ..self }
    }

    pub fn also_triggered_by(mut self, triggers: impl IntoIterator<Item = Trigger>) -> Self {
        self.more_triggers.extend(triggers);
        self
    }

    pub fn reading(mut self, reads: impl IntoIterator<Item = Read>) -> Self {
        self.reads.extend(reads);
        self
    }

    pub fn check(&self, view: &dyn View, context: &mut Context<'_>) -> Outcome {
        self.checks.iter().try_for_each(|check| check(view, context))
    }
}

impl Docs {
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
