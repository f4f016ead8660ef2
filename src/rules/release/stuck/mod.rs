//! What statuses, Events and Helm's record say about an install that has failed or hangs.

mod deployers;
mod pods;
mod workloads;

use std::sync::Arc;

use serde_json::Value;
use time::{Duration, OffsetDateTime};

use crate::finding::Mode;
use crate::formats::json::Json;
use crate::install::Phase;
use crate::k8s::selector::Selector;
use crate::k8s::{Object, kind};
use crate::rules::{Context, Docs, Input, Objects, Outcome, Rule, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

/// Helm's and Flux's default time-out. What is younger may still be on its way.
const PATIENCE: Duration = Duration::minutes(5);

pub fn rule() -> Rule {
    Rule::new("release-stuck", Mode::Warn, &DOCS, check).reading([
        Read::get(kind::POD),
        Read::list(kind::POD),
        Read::ListInAudit(kind::EVENT.clone()),
    ])
}

const DOCS: Docs = Docs {
    summary: "An install has failed or hangs, and its statuses, its Events or Helm's record say why.",
    symptom: "Helm ends with \"context deadline exceeded\" or \"another operation is in progress\", a HelmRelease \
        stalls, or pods stay in ImagePullBackOff or CrashLoopBackOff.",
    cause: "The tool that waits reports only that it waited. The cause stands in a pod's status, in an Event or in a \
        condition: an image that cannot be pulled, a crash, an out-of-memory kill, a probe, a failed hook, or a policy \
        that refuses the pods.",
    applies_to: "Only `audit`. The rule reads no logs, and pods only of workloads that are not ready. It leaves a pod \
        that is merely waiting, and a pending Helm revision, alone for five minutes, except under `--release`. Where \
        another rule explains the symptom, that rule's finding stands in its place.",
    remedy: "Run the command that the finding names. `forecheck audit --release NAME` looks at one install.",
    example: "
 apiVersion: v1
 kind: Pod
 metadata: {name: web}
 spec:
   containers:
-    - {name: web, image: example.test/web:nope}
+    - {name: web, image: example.test/web:1}
 status:
   phase: Pending
-  containerStatuses: [{name: web, state: {waiting: {reason: ImagePullBackOff}}}]
",
};

/// The view of an install in an audit.
struct Running;

impl View for Running {
    fn triggers() -> Vec<Trigger> {
        let kinds = workloads::KINDS.into_iter().chain(deployers::KINDS);
        let objects = kinds.map(|kind| Objects::of(kind).when(|object| !object.is_controlled()).not_judged_alone());
        objects.map(Trigger::Whole).chain([Trigger::AnyInstall]).collect()
    }

    fn of(_: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let is_audit = context.install.phase == Phase::Running && !context.request.is_admission;
        Ok(is_audit.then_some(Self).into_iter().collect())
    }
}

fn check(_: &Running, context: &mut Context<'_>) -> Outcome {
    let mut has_cause = false;
    for (position, member) in context.install.members.applied() {
        context.about_member(position, |context| {
            let finding = if deployers::KINDS.iter().any(|kind| member.key.is(kind)) {
                deployers::of_status(&member.read(), context)
            } else if member.key.is(kind::POD) || workloads::KINDS.iter().any(|kind| member.key.is(kind)) {
                workloads::diagnose(&member.read(), context)?
            } else {
                None
            };
            has_cause |= finding.is_some();
            context.report_all(finding);
            Ok(())
        });
    }
    deployers::check_record(has_cause, context)
}

/// Whether something that began at `since` should be over by now.
fn is_overdue(since: Option<OffsetDateTime>, context: &Context<'_>) -> bool {
    let has_failed = context.install.release.as_ref().is_some_and(|it| it.storage.label("status") == "failed");
    context.request.follows_failure || has_failed || since.is_none_or(|since| context.request.now - since > PATIENCE)
}

fn created_at(object: &Object) -> Option<OffsetDateTime> {
    let created: k8s_openapi::jiff::Timestamp = object.at("metadata.creationTimestamp").text().parse().ok()?;
    OffsetDateTime::from_unix_timestamp(created.as_second()).ok()
}

fn condition<'a>(object: &'a Object, name: &str, status: &str) -> Option<&'a Value> {
    object.at("status.conditions").items().iter().find(|it| it["type"] == name && it["status"] == status)
}

/// The newest Event of `object` that has one of `reasons`, and that `is_wanted`.
fn last_event(
    object: &Object,
    reasons: &[&str],
    is_wanted: impl Fn(&Object) -> bool,
    context: &Context<'_>,
) -> Result<Option<Arc<Object>>, Unknown> {
    let events = context.world.stored().list(kind::EVENT, object.namespace(), &Selector::default()).complete()?;
    let is_about = |event: &Arc<Object>| {
        let subject = &event["involvedObject"];
        subject["kind"] == object.kind()
            && subject["name"] == object.name()
            && subject["uid"] == *object.at("metadata.uid")
    };
    let found = events.into_iter().filter(|it| is_about(it) && reasons.contains(&it["reason"].text()) && is_wanted(it));
    Ok(found.max_by_key(|event| event["lastTimestamp"].text_or(event["eventTime"].text()).to_owned()))
}

/// Ends a sentence with what another program has said, if it has said anything.
fn saying(message: &Value) -> String {
    match crate::formats::wording::relayed(message.text()).trim_end_matches('.') {
        "" => ".".to_owned(),
        words => format!(": {words}."),
    }
}
