//! One pass of the rules over a subject: repair, then judge.

use std::sync::Arc;

use super::skips::Skips;
use super::subject::{Part, Scope};
use super::{Previous, Report, Subject, Unchecked, Verdict, patch};
use crate::config::Config;
use crate::finding::{Action, Basis, Finding, Mode};
use crate::formats::placeholder;
use crate::k8s::{Object, kind};
use crate::rules::{self, Context, Rule, View};
use crate::unknown::Unknown;
use crate::world::{Facts, Inventory, Ledger, Origin, Request};

const IGNORE_LABEL: &str = "forecheck.dev/ignore";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Repair,
    Judge,
    RepairAndJudge,
}

#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub config: &'a Config,
    pub request: &'a Request,
    /// The objects of the input files.
    pub files: Option<&'a Inventory>,
}

impl Engine<'_> {
    /// The verdict on what `ledger` knows so far. Whatever it lacks is noted there and reported as unchecked.
    pub fn evaluate(&self, subject: &Subject, task: Task, ledger: &Ledger<'_>) -> Verdict {
        let facts = Facts { ledger, release: None, files: self.files };
        let mut verdict = self.within(subject.scope.as_ref(), &subject.main, &subject.members, task, facts);
        if verdict.reports.is_empty() {
            return verdict;
        }
        // These lookups could only withdraw findings, so an object without any is spared them.
        if self.is_namespace_ignored(subject.main.object.namespace(), facts) {
            return Verdict::default();
        }
        if self.request.origin == Origin::Admission
            && let Some(scope) = subject.enclosing_release(facts)
        {
            let part = Part::new(subject.main.object.clone(), subject.main.previous.clone());
            verdict = self.within(Some(scope), &part, &[], task, facts);
        }
        if verdict.denies()
            && self.request.origin == Origin::Admission
            && matches!(subject.main.previous, Previous::None)
        {
            verdict.notes.extend(rules::recovery_note(&subject.main.object));
        }
        if verdict.denies() && self.request.origin == Origin::Admission && !self.config.forbid_skip {
            let is_release = subject.scope.is_some();
            let way_out =
                if is_release { "the Helm value forecheck.skip" } else { "the annotation forecheck.dev/skip" };
            verdict.notes.push(format!("To overrule a finding, name its rule in {way_out}."));
        }
        verdict
    }

    /// In admission the webhook's namespace selector has done this, unless a release installs elsewhere.
    fn is_namespace_ignored(&self, namespace: &str, facts: Facts<'_>) -> bool {
        (self.request.origin != Origin::Admission || namespace != self.request.namespace)
            && matches!(facts.get(kind::NAMESPACE, "", namespace), Ok(Some(it)) if it.label(IGNORE_LABEL) == "true")
    }

    fn within(&self, scope: Option<&Scope>, main: &Part, members: &[Part], task: Task, facts: Facts<'_>) -> Verdict {
        let facts = Facts { release: scope.map(|scope| &scope.release.objects), ..facts };
        let mut verdict = Verdict::default();
        self.part(main, scope, task, false, facts, &mut verdict);
        // An audit meets a release's objects in the cluster, and judges them there.
        if task != Task::Repair && self.request.origin != Origin::Audit {
            for member in members {
                self.part(member, scope, Task::RepairAndJudge, true, facts, &mut verdict);
            }
        }
        verdict
    }

    fn part(
        &self,
        part: &Part,
        scope: Option<&Scope>,
        task: Task,
        in_release: bool,
        facts: Facts<'_>,
        verdict: &mut Verdict,
    ) {
        let mut pass = Pass {
            engine: *self,
            facts,
            object: &part.object,
            old: None,
            skips: scope.map(|scope| scope.skips.clone()).unwrap_or_default(),
            may_deny: !self.config.warn_only && !scope.is_some_and(|scope| scope.is_rollback),
            in_release,
            verdict,
        };
        let views = match part.views(facts) {
            Ok([]) => return,
            Ok(views) => views,
            Err(unknown) => return pass.unchecked(Unchecked::ALL_RULES, unknown),
        };
        match part.old(facts) {
            Ok(old) => pass.old = old,
            Err(unknown) => {
                pass.may_deny = false;
                pass.unchecked(Unchecked::ALL_RULES, unknown);
            }
        }
        pass.skips.add_annotation(&part.object);
        views.iter().filter_map(View::skip_value).for_each(|ids| pass.skips.add(ids));
        pass.run(views, task);
    }
}

/// The rules' pass over one object.
struct Pass<'a> {
    engine: Engine<'a>,
    facts: Facts<'a>,
    object: &'a Arc<Object>,
    old: Option<Arc<Object>>,
    skips: Skips,
    may_deny: bool,
    in_release: bool,
    verdict: &'a mut Verdict,
}

impl Pass<'_> {
    fn run(&mut self, views: &[View], task: Task) {
        let repairs = task != Task::Judge && !self.engine.config.warn_only;
        let repaired = if repairs { self.repair(views) } else { None };
        if task == Task::Repair {
            return;
        }
        // What runs in the cluster is the object as it is stored.
        let repaired = repaired.filter(|_| self.engine.request.origin != Origin::Audit);
        let reported_before = self.verdict.reports.len();
        for view in repaired.as_deref().unwrap_or(views) {
            for rule in rules::all() {
                self.judge(rule, view, repairs);
            }
        }
        if self.verdict.reports.len() > reported_before {
            self.verdict.notes.extend(self.skips.complaint(self.engine.config.forbid_skip));
        }
    }

    /// Each repair sees the object as the ones before it left it. Returns its views, if it changed.
    fn repair(&mut self, views: &[View]) -> Option<Vec<View>> {
        let mut object = self.object.clone();
        let mut repaired: Option<Vec<View>> = None;
        for rule in rules::all().filter(|rule| rule.can_repair()) {
            let Some(view) = repaired.as_deref().unwrap_or(views).first() else { break };
            if self.mode(rule) != Mode::Fix {
                continue;
            }
            for finding in self.check(rule, view, self.old.as_deref(), true).0 {
                let Some(repair) = finding.repair.as_ref().filter(|_| !self.is_on_placeholder(&finding)) else {
                    continue;
                };
                // Dropping the views lets the object be edited in place.
                drop(repaired.take());
                let mut value = Arc::unwrap_or_clone(object).into_value();
                let operations = patch::apply(&mut value, &repair.edits);
                object = Arc::new(Object::new(value, ""));
                repaired = View::of_object(&object, self.facts).ok();
                match operations {
                    // A release's objects are repaired when they arrive, and it is said then.
                    Ok(operations) if operations.is_empty() || self.in_release => {}
                    Ok(operations) => {
                        self.verdict.patch.extend(operations);
                        self.report(rule, Action::Fix, finding);
                    }
                    Err(unknown) => self.unchecked(rule.id, unknown),
                }
            }
        }
        repaired
    }

    fn judge(&mut self, rule: &'static Rule, view: &View, is_repaired: bool) {
        if !rule.judges(view) {
            return;
        }
        let mode = self.mode(rule);
        if mode == Mode::Off {
            return;
        }
        self.facts.ledger.forget_recalled();
        let (mut findings, mut unknowns) = self.check(rule, view, self.old.as_deref(), false);
        let unfilled = findings.extract_if(.., |finding| self.is_on_placeholder(finding));
        unknowns.extend(unfilled.map(|finding| Unknown::because(format!("{} holds a placeholder", finding.path))));
        findings.retain(|finding| !(is_repaired && mode == Mode::Fix && finding.repair.is_some()));
        if !findings.is_empty()
            && let Err(unknown) = self.facts.ledger.confirm_recalled()
        {
            return self.unchecked(rule.id, unknown);
        }
        unknowns.into_iter().for_each(|unknown| self.unchecked(rule.id, unknown));
        let mut inherited = None;
        for mut finding in findings {
            let mut action = self.action(mode, &finding);
            if action == Action::Deny && self.old.is_some() {
                let inherited = inherited.get_or_insert_with(|| self.old_findings(rule));
                if inherited.as_ref().is_none_or(|old| old.iter().any(|old| old.message == finding.message)) {
                    action = Action::Warn;
                }
            }
            if self.engine.config.warn_only && (action == Action::Deny || mode == Mode::Fix && finding.repair.is_some())
            {
                let withheld = if mode == Mode::Fix && finding.repair.is_some() { "repaired" } else { "denied" };
                finding.remedy += &format!(" Without warnOnly this would be {withheld}.");
            }
            self.report(rule, if self.may_deny { action } else { Action::Warn }, finding);
        }
    }

    /// Only in a file: what reaches the API server is meant as it stands.
    fn is_on_placeholder(&self, finding: &Finding) -> bool {
        self.engine.request.origin == Origin::File
            && placeholder::is_in(finding.path.value_in(finding.within.value_in(self.object)))
    }

    fn action(&self, mode: Mode, finding: &Finding) -> Action {
        let is_harmless_unrepaired = mode == Mode::Fix && finding.repair.as_ref().is_some_and(|it| !it.essential);
        match finding.basis {
            _ if mode == Mode::Warn || is_harmless_unrepaired => Action::Warn,
            Basis::Doubt => Action::Warn,
            Basis::Absence if self.engine.request.dry_run => Action::Warn,
            Basis::Absence | Basis::Proof => Action::Deny,
        }
    }

    /// What `rule` finds in the stored object, or `None` if that cannot be told.
    fn old_findings(&self, rule: &Rule) -> Option<Vec<Finding>> {
        let old = Part::new(self.old.clone()?, Previous::None);
        let mut all = Vec::new();
        for view in old.views(self.facts).ok()? {
            let (findings, unknowns) = self.check(rule, view, None, false);
            if findings.is_empty() && !unknowns.is_empty() {
                return None;
            }
            all.extend(findings);
        }
        Some(all)
    }

    fn check(&self, rule: &Rule, view: &View, old: Option<&Object>, repairing: bool) -> (Vec<Finding>, Vec<Unknown>) {
        let Engine { config, request, .. } = self.engine;
        let (findings, unknowns) = (Vec::new(), Vec::new());
        let mut context = Context { facts: self.facts, config, request, old, repairing, findings, unknowns };
        let outcome = rule.run(view, &mut context);
        context.known(outcome);
        (context.findings, context.unknowns.into_iter().map(|unknown| view.masked(unknown)).collect())
    }

    fn mode(&self, rule: &Rule) -> Mode {
        let config = self.engine.config;
        let is_skipped = !config.forbid_skip && self.skips.contains(rule.id);
        if is_skipped || config.exempts(rule.id, self.object) {
            Mode::Off
        } else {
            config.mode(rule.id).unwrap_or(rule.mode)
        }
    }

    fn report(&mut self, rule: &Rule, action: Action, finding: Finding) {
        let in_release = self.in_release || finding.owner.is_some();
        let object = finding.owner.clone().unwrap_or_else(|| self.object.reference());
        self.verdict.reports.push(Report { rule: rule.id, action, object, in_release, finding });
    }

    fn unchecked(&mut self, rule: &'static str, reason: Unknown) {
        let unchecked = Unchecked { rule, object: self.object.reference(), reason };
        if self.verdict.unchecked.last() != Some(&unchecked) {
            self.verdict.unchecked.push(unchecked);
        }
    }
}
