//! The rounds of one review of one install.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::enforce::{self, Circumstances};
use super::history::History;
use super::merge::merge;
use super::repair::repair;
use super::runner::{Prepared, Runner};
use super::skips::Skips;
use super::{Decision, Engine, Task, Unchecked, Verdict};
use crate::finding::{Action, Finding, Mode};
use crate::install::{Extent, Install, ObjectSet, Part, Phase};
use crate::k8s::{Object, kind};
use crate::rules::{Group, Rule, RuleId, View};
use crate::unknown::{Cause, Unknown};
use crate::world::{Audience, Lookups};

const IGNORE_LABEL: &str = "forecheck.dev/ignore";
/// The most decisions, and the most gaps, that one review in admission keeps.
const MAX_VERDICT_ENTRIES: usize = 10_000;

pub struct Evaluation<'a> {
    engine: Engine<'a>,
    install: &'a Install,
    task: Task,
    /// The skips that hold for the whole install.
    skips: Skips,
    /// The parts whose views no later round could change.
    prepared: BTreeMap<Part, Arc<Prepared>>,
}

/// One pass over the install, with the answers that have come so far.
struct Round<'a> {
    runner: Runner<'a>,
    task: Task,
    /// The members that repairs change, as they are afterwards.
    repaired: &'a BTreeMap<Part, Arc<Object>>,
    have_repairs_run: bool,
    verdict: Verdict,
    /// What each rule has done about each part, before findings with one topic were merged.
    acts: HashSet<(RuleId, Part, Action)>,
}

impl<'a> Evaluation<'a> {
    pub fn new(engine: Engine<'a>, install: &'a Install, task: Task) -> Self {
        let skips = install.release.as_deref().map(Skips::of_release).unwrap_or_default();
        Self { engine, install, task, skips, prepared: BTreeMap::new() }
    }

    /// The verdict on what `lookups` knows so far. Whatever it lacks is noted there and reported as unchecked.
    pub fn run(&mut self, lookups: &Lookups<'_>) -> Verdict {
        let mut runner = Runner::new(self.engine, self.install, lookups, &self.skips);
        let mut verdict = Verdict::default();
        let have_repairs_run = !matches!(self.task, Task::Judge | Task::Guard | Task::JudgeRollback);
        let mut repaired = BTreeMap::new();
        if have_repairs_run {
            repaired = repair_members(&runner, self.task, &mut verdict);
        }
        if self.task.only_repairs() {
            return verdict;
        }
        // What runs in the cluster is the object as it is stored.
        if self.install.phase == Phase::Running {
            repaired.clear();
        }
        let repaired_set = object_set_of(&repaired, self.install);
        runner.world = runner.world.with_repaired(&repaired_set);

        let mut round =
            Round { runner, task: self.task, repaired: &repaired, have_repairs_run, verdict, acts: HashSet::new() };
        for part in self.install.parts() {
            if let Err(unknown) = lookups.in_time().and_then(|()| round.make_room()) {
                add_unchecked(&mut round.verdict, self.install, Unchecked::ALL_RULES.into(), Part::Whole, unknown);
                break;
            }
            let prepared = match self.prepared.get(&part).filter(|_| !repaired.contains_key(&part)) {
                Some(prepared) => prepared.clone(),
                None => {
                    let rules = &self.engine.config.rules;
                    let is_wanted = |group: &Group| rules.in_group(group).any(|rule| self.task.includes(rule));
                    let (prepared, dependencies) =
                        lookups.track(|| runner.prepare(part, repaired.get(&part), is_wanted));
                    let prepared = Arc::new(prepared);
                    if !dependencies.is_waiting && !lookups.is_cut_short() && !repaired.contains_key(&part) {
                        self.prepared.insert(part, prepared.clone());
                    }
                    prepared
                }
            };
            round.judge_part(&prepared);
        }
        round.drop_repetitions();
        round.drop_ignored_namespaces();
        round.verdict
    }
}

/// Returns the members that have changed.
fn repair_members(runner: &Runner<'_>, task: Task, verdict: &mut Verdict) -> BTreeMap<Part, Arc<Object>> {
    let mut repaired = BTreeMap::new();
    for (position, member) in runner.install.members.applied().take_while(|_| runner.lookups.in_time().is_ok()) {
        let part = Part::Member(position);
        let repairs = repair(runner, part, member, task);
        if let Some(object) = repairs.object {
            repaired.insert(part, object);
        }
        for (rule, unknown) in repairs.failed {
            add_unchecked(verdict, runner.install, rule.id.clone(), part, unknown);
        }
        if task != Task::JudgeAsRepaired {
            let made = repairs.made.into_iter();
            let decision = |(rule, finding)| decide(runner.install, rule, Action::Fix, part, finding);
            verdict.decisions.extend(made.map(decision));
        }
        if task.only_repairs() {
            verdict.patch.extend(repairs.patch);
        }
    }
    repaired
}

/// The repaired members with their namesakes, so that two definitions of one object stay two.
fn object_set_of(repaired: &BTreeMap<Part, Arc<Object>>, install: &Install) -> ObjectSet {
    let mut objects = ObjectSet::default();
    if repaired.is_empty() {
        return objects;
    }
    let subjects: HashSet<_> = repaired.keys().map(|part| install.subject(*part)).collect();
    for (position, member) in install.members.applied() {
        let part = Part::Member(position);
        if subjects.contains(&install.subject(part)) {
            objects.add_tree(repaired.get(&part).cloned().unwrap_or_else(|| member.read()), member.timing.clone());
        }
    }
    objects
}

impl Round<'_> {
    /// Fails if the verdict can take no more decisions. Gaps are only dropped, since most close in a later round.
    fn make_room(&mut self) -> Result<(), Unknown> {
        if !self.runner.engine.request.is_admission {
            return Ok(());
        }
        self.verdict.unchecked.truncate(MAX_VERDICT_ENTRIES);
        if self.verdict.decisions.len() > MAX_VERDICT_ENTRIES {
            let reason = format!("it has more than {MAX_VERDICT_ENTRIES} findings, so the rest was not judged");
            return Err(Unknown::new(Cause::TooLarge, reason));
        }
        Ok(())
    }

    fn judge_part(&mut self, prepared: &Prepared) {
        let runner = self.runner;
        for unknown in &prepared.unreadable {
            add_unchecked(
                &mut self.verdict,
                runner.install,
                Unchecked::ALL_RULES.into(),
                prepared.part,
                unknown.clone(),
            );
        }
        let decided_before = self.verdict.decisions.len();
        for (rule, view) in runner.rules_for(prepared) {
            if self.task.includes(rule) && runner.runs(rule, prepared.part, &prepared.skips) {
                self.judge_view(rule, view, prepared);
            }
        }
        if self.verdict.decisions.len() > decided_before {
            let complaints = [runner.skips, &prepared.skips].map(|skips| skips.complaint(runner.engine.config));
            for complaint in complaints.into_iter().flatten() {
                self.verdict.add_note(complaint);
            }
        }
    }

    fn judge_view(&mut self, rule: &Rule, view: &dyn View, prepared: &Prepared) {
        let runner = self.runner;
        let judged = prepared.part;
        let (mut observed, is_private) = match runner.lookups.in_time() {
            Ok(()) => runner.check_live(rule, view, judged),
            Err(unknown) => return add_unchecked(&mut self.verdict, runner.install, rule.id.clone(), judged, unknown),
        };
        observed.findings.retain(|(part, finding)| match runner.configured_mode(rule, *part) {
            Mode::Fix => !self.have_repairs_run || runner.is_observing(rule, *part) || finding.repair.is_none(),
            Mode::Off => false,
            Mode::Deny | Mode::Warn => true,
        });
        for (part, unknown) in observed.unknowns {
            add_unchecked(&mut self.verdict, runner.install, rule.id.clone(), part, unknown);
        }
        if observed.findings.is_empty() {
            return;
        }
        let mut history = History::new(&runner, rule, judged);
        let mut decisions = Vec::new();
        for (part, finding) in observed.findings {
            let decision = self.enforce(rule, part, finding, &mut history);
            self.acts.extend([part, Part::Whole].map(|part| (rule.id.clone(), part, decision.action)));
            decisions.push(Decision { is_private: is_private || prepared.is_private, ..decision });
        }
        if decisions.iter().any(|decision| decision.action == Action::Deny) {
            self.verdict.denies_values |= view.takes_skips_from_values();
            if let Some(note) = view.note_on_denial(runner.install) {
                self.verdict.add_note(note);
            }
        }
        // Those who read reports look a finding up by its object.
        let request = runner.engine.request;
        let is_published = request.audience == Audience::Namespace && !request.is_admission;
        self.verdict.decisions.extend(if is_published || request.merges_later {
            decisions
        } else {
            merge(decisions, |_, _| ())
        });
    }

    fn enforce(&mut self, rule: &Rule, part: Part, mut finding: Finding, history: &mut History<'_>) -> Decision {
        let Runner { engine, install, .. } = self.runner;
        let mut circumstances = Circumstances {
            mode: self.runner.configured_mode(rule, part),
            // A whole release rests on no earlier write.
            is_dry_run: engine.request.dry_run && install.extent == Extent::Partial,
            is_rollback: install.phase == Phase::Rollback,
            is_old: false,
            would_harm: false,
            is_in_doubt: install.doubt(part, finding.basis).is_some(),
            warn_only: self.runner.is_observing(rule, part),
        };
        let harm =
            install.harm.filter(|harm| harm.outweighs(finding.basis, rule.guards_against_deletion, rule.protects_data));
        if let Some(harm) = harm.filter(|_| enforce::is_denied(&finding, circumstances)) {
            circumstances.would_harm = true;
            self.verdict.add_note(format!("forecheck only warns of what it would otherwise deny, {harm}."));
        }
        // The previous version costs lookups, so it is judged only for a finding that would be denied.
        if !rule.is_about_the_write && enforce::is_denied(&finding, circumstances) {
            let object = self.repaired.get(&part).cloned().or_else(|| Some(self.runner.member(part)?.read()));
            circumstances.is_old = history.had(part, object.as_deref(), &finding).unwrap_or_else(|unknown| {
                let reason = format!("the previous version may have had the same finding ({unknown})");
                add_unchecked(&mut self.verdict, install, rule.id.clone(), part, Unknown::new(unknown.cause, reason));
                true
            });
        }
        let enforcement = enforce::enforce(&finding, circumstances);
        if let Some(reason) = enforce::reason_to_warn(&finding, circumstances) {
            finding.remedy += &format!(" This only warns, since {reason}.");
        }
        Decision { withheld: enforcement.withheld, ..decide(install, rule, enforcement.action, part, finding) }
    }

    fn drop_repetitions(&mut self) {
        let decisions = &mut self.verdict.decisions;
        let denials =
            decisions.iter().filter(|decision| decision.action == Action::Deny && !decision.finding.may_be_repetition);
        let denied: HashSet<Part> = denials.map(|decision| decision.part).collect();
        decisions.retain(|decision| !decision.finding.may_be_repetition || !denied.contains(&decision.part));
        decisions.retain(|Decision { part, action, finding, .. }| {
            let has_acted = |rule: &String, action| self.acts.contains(&(rule.clone().into(), *part, action));
            !finding.causes.iter().any(|rule| has_acted(rule, Action::Deny) || has_acted(rule, *action))
        });
    }

    /// The namespaces are looked up last, so that an install without findings is spared that.
    fn drop_ignored_namespaces(&mut self) {
        let Runner { world, engine, .. } = self.runner;
        let mut is_ignored: HashMap<String, bool> = HashMap::new();
        for namespace in self.verdict.decisions.iter().map(|decision| decision.subject.namespace()) {
            // In admission the webhook's namespace selector has already let the request's own namespace through.
            let is_selected = engine.request.is_admission && namespace == engine.request.namespace;
            if !is_selected && !is_ignored.contains_key(namespace) {
                let found = world.get(kind::NAMESPACE, "", namespace);
                let has_label = matches!(found, Ok(Some(object)) if object.label(IGNORE_LABEL) == "true");
                is_ignored.insert(namespace.to_owned(), has_label);
            }
        }
        if is_ignored.values().any(|ignored| *ignored) {
            self.verdict.decisions.retain(|decision| is_ignored.get(decision.subject.namespace()) != Some(&true));
            self.verdict.unchecked.retain(|gap| is_ignored.get(gap.subject.namespace()) != Some(&true));
            if self.verdict.decisions.is_empty() {
                self.verdict.notes.clear();
            }
        }
    }
}

fn decide(install: &Install, rule: &Rule, action: Action, part: Part, mut finding: Finding) -> Decision {
    if let Some(doubt) = install.doubt(part, finding.basis).filter(|doubt| !doubt.is_empty()) {
        finding.remedy += &format!(" {doubt}");
    }
    Decision {
        rule: rule.id.clone(),
        action,
        withheld: None,
        part,
        subject: install.subject(part),
        is_private: false,
        finding,
    }
}

fn add_unchecked(verdict: &mut Verdict, install: &Install, rule: RuleId, part: Part, unknown: Unknown) {
    let unchecked = Unchecked { rule, part, subject: install.subject(part), unknown };
    if verdict.unchecked.last() != Some(&unchecked) {
        verdict.unchecked.push(unchecked);
    }
}
