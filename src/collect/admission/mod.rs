//! Makes an install of one write: a whole Helm release, an object that Helm applies for one, or an object alone.

mod advice;
mod deployer;
mod helm_storage;
pub mod recreation;
pub mod scale;

use std::sync::Arc;

use self::advice::{with_flux_advice, with_skip_advice};
use self::helm_storage::{pending_release_of, previous_revision};
use crate::engine::{Engine, Task, Unchecked, Verdict};
use crate::finding::{Action, Basis};
use crate::formats::json::Json;
use crate::install::{Harm, Install, OldObjects, Owner, Part, Phase, Release, SAID_ELSEWHERE, Timing, Tool, storage};
use crate::k8s::{Object, ObjectKey};
use crate::review::{Fetch, Review};
use crate::rules::workload_of;
use crate::unknown::{Cause, Unknown};
use crate::world::World;

/// How the field managers of other clients begin. They also write objects that carry Helm's annotations.
const OTHER_CLIENTS: [&str; 3] = ["kubectl", "argocd", "kustomize-controller"];

pub struct Write {
    pub object: Arc<Object>,
    /// The stored object, on an update.
    pub old: Option<Arc<Object>>,
    /// The name that the client gives itself, or empty.
    pub field_manager: String,
}

impl Write {
    /// Deleting an object must stay possible, and so must Helm's updates of a release.
    pub fn is_judged(&self) -> bool {
        let starts_release = self.old.is_none() && storage::phase(&self.object) != Phase::Running;
        !self.object.is_terminating() && (starts_release || !storage::is_storage(&self.object))
    }

    pub fn is_workload(&self) -> bool {
        workload_of(&self.object).is_some()
    }

    /// Where a kind has no status subresource, as with Argo CD's Applications, its controller updates the whole object.
    fn changes_only_status(&self) -> bool {
        self.old.as_ref().is_some_and(|old| {
            let is_same = |field: &str| old.at(field) == self.object.at(field);
            !is_same("status") && ["spec", "data", "metadata.labels"].into_iter().all(is_same)
        })
    }

    fn alone(&self) -> Install {
        let harm = self.changes_only_status().then_some(Harm::StatusFreezes);
        Install { harm, ..Install::alone(self.object.clone(), self.old.clone()) }
    }

    fn may_come_from_helm(&self) -> bool {
        let is_marked = Owner::of(&self.object).tool == Tool::Helm || self.is_hook();
        is_marked && !OTHER_CLIENTS.iter().any(|client| self.field_manager.starts_with(client))
    }

    /// Helm, Flux's helm-controller and Terraform's provider all have the word in their names.
    fn comes_from_helm(&self) -> bool {
        self.field_manager.contains("helm")
    }

    fn is_hook(&self) -> bool {
        Timing::under_helm(&self.object, Phase::Create).is_hook()
    }
}

/// Judges a release before Helm applies any of it, so that a denial leaves nothing behind.
pub async fn judge_release(release: Release, engine: Engine<'_>, review: &mut Review<'_, impl Fetch>) -> Verdict {
    let previous = previous_revision(&release, engine.request, review).await;
    let mut install = Install::of_release(Arc::new(release));
    install.previous.objects = OldObjects::InCluster;
    install.replace_revision(previous);
    let task = if install.phase == Phase::Rollback { Task::JudgeRollback } else { Task::JudgeAsRepaired };
    let mut verdict = review.judge(engine, &install, task).await;
    let release = install.release.as_deref();
    if let Some(helm_release) =
        release.and_then(|it| it.helm_release.as_ref()).filter(|_| !verdict.decisions.is_empty())
    {
        verdict.deployer = deployer::of_release(helm_release, engine.request, review).await;
    }
    with_skip_advice(with_flux_advice(verdict, &install), engine, release)
}

/// Repairs or guards an object for an unknown caller, which the API server is on an entry that fails closed.
///
/// An entry with a secret path is sent the same write, so this leaves all warnings to that one.
pub async fn judge_for_anyone(
    write: &Write,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    let alone = write.alone();
    // Its release may be a rollback or skip a rule, and this caller may not learn of it.
    let is_left_to_release = write.may_come_from_helm();
    if task == Task::Repair {
        return review.judge(engine, &alone, if is_left_to_release { Task::RepairForGuard } else { task }).await;
    }
    if is_left_to_release {
        return Verdict::default();
    }
    let mut verdict = judge_or_retry(&alone, Task::Guard, engine, review).await;
    // The API server shows only the first denial, so this one should have every finding.
    if verdict.denies() {
        verdict = Some(review.judge(engine, &alone, task).await).filter(Verdict::denies).unwrap_or(verdict);
    }
    drop_warnings(&mut verdict);
    with_skip_advice(verdict, engine, None)
}

/// An object that would be deleted if the cache is right is never admitted just because that could not be confirmed.
async fn judge_or_retry(
    install: &Install,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    let mut verdict = review.judge(engine, install, task).await;
    let is_of_guard =
        |gap: &&Unchecked| engine.config.rules.find(&gap.rule).is_none_or(|rule| rule.guards_against_deletion);
    let gap = verdict.unchecked.iter().filter(is_of_guard).find(|gap| !gap.unknown.is_refusal());
    if let Some(gap) = gap.filter(|_| !task.only_repairs() && !verdict.denies()) {
        verdict.retry = review.presume(engine, install).denies().then(|| gap.unknown.clone());
    }
    verdict
}

/// Repairs or judges any object but a release's storage.
pub async fn judge_object(
    write: &Write,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    if scale::is_scale(&write.object) {
        return scale::judge(&write.object, task, engine, review).await;
    }
    let mut alone = write.alone();
    let mut verdict = judge_or_retry(&alone, task, engine, review).await;
    if verdict.would_deny() && recreation::may_follow_deletion(write, engine.request, review).await {
        alone.harm = Some(Harm::ObjectStaysDeleted);
        verdict = judge_or_retry(&alone, task, engine, review).await;
    }
    let mut own_release = None;
    // A release could only withdraw findings, so an object without any is spared the search for one.
    if !verdict.is_silent() && write.may_come_from_helm() {
        let pending = pending_release_of(&write.object, engine.request, review).await;
        own_release = pending.clone().ok().flatten();
        verdict = match pending {
            Ok(Some(release)) => judge_in_release(verdict, &alone, release, task, engine, review).await,
            Ok(None) if write.comes_from_helm() => {
                let elsewhere = Unknown::because("it points to no release in a Secret or ConfigMap");
                without_denials(verdict, alone, elsewhere, task, engine, review).await
            }
            Ok(None) => verdict,
            Err(unknown) => judge_in_unread_release(verdict, write, alone, unknown, task, engine, review).await,
        };
    }
    if !verdict.decisions.is_empty() {
        let deployer = deployer::of_object(&write.object, engine.request, review).await;
        deployer::defer(&mut verdict, &write.object, deployer.as_deref(), engine.request);
        verdict.deployer = deployer;
    }
    with_skip_advice(verdict, engine, own_release.as_deref())
}

/// `verdict` is the one on the object alone.
async fn judge_in_release(
    mut verdict: Verdict,
    alone: &Install,
    release: Arc<Release>,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    // A rollback's record is judged only for what it deletes, so its objects keep their warnings.
    let is_rollback = release.phase == Phase::Rollback;
    let is_stopped = verdict.denies() || verdict.retry.is_some();
    if is_rollback || is_stopped || verdict.decisions.iter().any(|decision| decision.action != Action::Warn) {
        let previous = if is_stopped { previous_revision(&release, engine.request, review).await } else { Ok(None) };
        if let Err(unknown) = &previous
            && unknown.cause == Cause::TimedOut
            && !is_rollback
            && is_doomed(&verdict, engine)
        {
            return Verdict { retry: Some(unknown.clone()), ..Verdict::default() };
        }
        let mut install = Install::of_release(release).narrowed_to(alone.members[0].read());
        install.previous.objects = alone.previous.objects.clone();
        install.replace_revision(previous);
        verdict = with_flux_advice(judge_or_retry(&install, task, engine, review).await, &install);
    }
    if !is_rollback {
        drop_warnings(&mut verdict);
    }
    verdict
}

/// `verdict` is the one on the object alone.
async fn judge_in_unread_release(
    verdict: Verdict,
    write: &Write,
    alone: Install,
    unknown: Unknown,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    let retry = (is_doomed(&verdict, engine) && unknown.cause == Cause::TimedOut).then(|| unknown.clone());
    // The webhook was sent the release when Helm stored it, even if it may not read it back.
    let is_repetition = write.comes_from_helm() && unknown.is_refusal() && !verdict.would_deny();
    let mut verdict = without_denials(verdict, alone, unknown, task, engine, review).await;
    if is_repetition {
        drop_warnings(&mut verdict);
    }
    Verdict { retry: retry.or(verdict.retry.take()), ..verdict }
}

/// Whether it denies an object that would be deleted if it were admitted.
fn is_doomed(verdict: &Verdict, engine: Engine<'_>) -> bool {
    let guards = |id: &str| engine.config.rules.find(id).is_some_and(|rule| rule.guards_against_deletion);
    verdict.decisions.iter().any(|decision| decision.action == Action::Deny && guards(&decision.rule))
}

/// The release that cannot be read may be a rollback, skip the rule, or bring what is missing.
async fn without_denials(
    verdict: Verdict,
    mut alone: Install,
    unknown: Unknown,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    if !verdict.would_deny() {
        return verdict;
    }
    alone.doubts.whole = Some(SAID_ELSEWHERE);
    let mut verdict = review.judge(engine, &alone, task).await;
    let reason = format!("Helm may be rolling back, so nothing is denied ({unknown})");
    verdict.unchecked.push(Unchecked::entirely(alone.subject(Part::Member(0)), Unknown::new(unknown.cause, reason)));
    verdict
}

/// Drops what the review of the release has said already.
fn drop_warnings(verdict: &mut Verdict) {
    verdict.decisions.retain(|decision| decision.action != Action::Warn);
    verdict.unchecked.retain(|gap| gap.unknown.cause == Cause::TimedOut);
    if !verdict.denies() {
        verdict.notes.clear();
    }
}

/// Judges again, as it is stored now, an object that was warned of something that may have been next in line.
pub async fn second_look(
    key: &ObjectKey,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Option<(Arc<Object>, Verdict)> {
    let kind = engine.config.rules.kind_of(key)?;
    let stored =
        review.resolve(|lookups| World::of_cluster(lookups, engine.request).get(kind, &key.namespace, &key.name)).await;
    let stored = stored.ok()?.filter(|stored| !stored.is_terminating())?;
    let install = Install { phase: Phase::Running, ..Install::alone(stored.clone(), None) };
    let mut verdict = review.judge(engine, &install, Task::Judge).await;
    verdict.decisions.retain(|decision| decision.finding.basis == Basis::Awaited);
    Some((stored, verdict))
}
