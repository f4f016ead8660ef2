//! The controllers of pods: their selectors, strategies and what they demand of their templates.

use serde_json::Value;

use super::faults::is_zero;
use super::{Faults, Field, Holds, metadata, pod, schedule, storage, syntax};
use crate::formats::Version;
use crate::formats::json::{Json, Path, Segment};
use crate::formats::wording::{list, quote};
use crate::k8s::{Object, kind, selector};

const DEFAULT_PROGRESS_DEADLINE: i64 = 600;
/// What every version checks in the pod template of a StatefulSet.
const ALWAYS_CHECKED: [&str; 2] = ["spec.template.spec.restartPolicy", "spec.template.spec.activeDeadlineSeconds"];

/// For a DaemonSet, Deployment, ReplicaSet or StatefulSet.
pub fn check_controller(kind: &str, spec: &Field<'_>, faults: &mut Faults) {
    let pod = spec.get("template.spec");
    check_selector(spec, faults);
    metadata::check_labels_and_annotations(&spec.get("template.metadata"), faults);
    faults.not_negative(spec, &["minReadySeconds"]);
    if kind != "DaemonSet" {
        faults.not_negative(spec, &["replicas"]);
    }
    let policy = pod.get("restartPolicy");
    if ["Never", "OnFailure"].contains(&policy.text()) {
        let message = format!("restartPolicy is {}, but a {kind} supports only Always.", policy.text());
        faults.wrong(&policy, message, "Remove it, or use a Job.");
    }
    let deadline = pod.get("activeDeadlineSeconds");
    if deadline.is_set() {
        faults.wrong(
            &deadline,
            format!("a {kind} does not support activeDeadlineSeconds."),
            "Remove it, or use a Job.",
        );
    }
    match kind {
        "StatefulSet" => return check_stateful_set(spec, faults),
        "Deployment" => check_deployment(spec, faults),
        "DaemonSet" => check_daemon_set(&spec.get("updateStrategy"), faults),
        _ => {}
    }
    pod::check(&pod, &[], faults);
}

fn check_selector(spec: &Field<'_>, faults: &mut Faults) {
    let selector = spec.get("selector");
    let labels = spec.get("template.metadata.labels");
    if !selector.value["matchLabels"].is_truthy() && !selector.value["matchExpressions"].is_truthy() {
        let remedy = "Set selector.matchLabels to labels of the pod template.";
        return faults.add(Holds::IfWhole, &selector, "the selector is missing or empty.", remedy);
    }
    metadata::check_selector(&selector, faults);
    let remedy = "Give the pod template the labels that the selector asks for.";
    for (key, wanted) in selector.get("matchLabels").entries() {
        let (holds, found) = match labels.value.get(key).map(Value::text) {
            Some(found) if found == wanted.text() => continue,
            Some(found) => (Holds::Always, format!("has {}", quote(found))),
            None if !wanted.is_set() => continue,
            None => (Holds::IfWhole, "lacks that label".to_owned()),
        };
        let message = format!(
            "the selector does not match the template labels: it asks for {key} to be {}, and the template {found}.",
            quote(wanted.text())
        );
        faults.add(holds, &wanted, message, remedy);
    }
    for expression in selector.get("matchExpressions").items() {
        if !selector::meets(labels.value, expression.value) {
            let key = expression.get("key").shown();
            let message =
                format!("the selector does not match the template labels: its expression on {key} is not met.");
            faults.add(Holds::IfWhole, &expression, message, remedy);
        }
    }
}

fn check_deployment(spec: &Field<'_>, faults: &mut Faults) {
    faults.not_negative(spec, &["revisionHistoryLimit"]);
    let rolling = spec.get("strategy.rollingUpdate");
    if spec.value.at("strategy.type") == "Recreate" && rolling.is_set() {
        faults.wrong(&rolling, "rollingUpdate may not be specified when the strategy is Recreate.", "Remove it.");
    } else {
        faults.count_or_percent(&rolling.get("maxSurge"), u64::MAX);
        faults.count_or_percent(&rolling.get("maxUnavailable"), 100);
        if is_zero(&rolling.get("maxSurge")) && is_zero(&rolling.get("maxUnavailable")) {
            faults.wrong(&rolling, "maxUnavailable may not be 0 when maxSurge is 0.", "Raise one of them.");
        }
    }
    let ready = spec.get("minReadySeconds").number().unwrap_or(0);
    let deadline = spec.get("progressDeadlineSeconds");
    let seconds = deadline.number().unwrap_or(DEFAULT_PROGRESS_DEADLINE);
    if seconds <= ready {
        let message = format!("progressDeadlineSeconds ({seconds}) must be greater than minReadySeconds ({ready}).");
        faults.add(Holds::IfWhole, &deadline, message, "Raise it.");
    }
}

fn check_daemon_set(strategy: &Field<'_>, faults: &mut Faults) {
    if strategy.value["type"] == "OnDelete" {
        return;
    }
    let rolling = strategy.get("rollingUpdate");
    let surge = rolling.get("maxSurge");
    let unavailable = rolling.get("maxUnavailable");
    faults.count_or_percent(&surge, 100);
    faults.count_or_percent(&unavailable, 100);
    let surges = surge.is_set() && !is_zero(&surge);
    if surges != is_zero(&unavailable) {
        let message = "a DaemonSet needs exactly one of maxSurge and maxUnavailable to be 0.";
        faults.add(Holds::IfWhole, &rolling, message, "Set both; by default maxSurge is 0 and maxUnavailable is 1.");
    }
}

fn check_stateful_set(spec: &Field<'_>, faults: &mut Faults) {
    let strategy = spec.get("updateStrategy.type");
    let rolling = spec.get("updateStrategy.rollingUpdate");
    faults.not_negative(&rolling, &["partition"]);
    if strategy.text() == "OnDelete" && rolling.is_set() {
        faults.wrong(&rolling, "rollingUpdate is only allowed when the strategy is RollingUpdate.", "Remove it.");
    }
    for key in ["whenDeleted", "whenScaled"] {
        faults.one_of(&spec.get("persistentVolumeClaimRetentionPolicy").get(key), &["Retain", "Delete"]);
    }
    let templates = spec.get("volumeClaimTemplates").items();
    let claims: Vec<&str> = templates.iter().map(|template| template.get("metadata.name").text()).collect();
    faults.spelled(&spec.get("serviceName"), &syntax::DNS_LABEL);
    pod::check(&spec.get("template.spec"), &claims, faults);
    for template in &templates {
        faults.require_spelled(&template.get("metadata.name"), &syntax::DNS_LABEL);
        storage::check_claim(&template.get("spec"), faults);
    }
}

/// Why a pod may be admitted in spite of a fault at `path`, if that is a request which needs a limit.
pub fn lacking_limit(path: &Path) -> Option<&'static str> {
    let keys: Vec<&str> = path.segments().iter().filter_map(Segment::as_key).collect();
    matches!(keys[..], [.., "requests", resource] if !["cpu", "memory"].contains(&resource))
        .then_some("A LimitRange may fill in the limit.")
}

/// Why the API server may store a workload in spite of a fault at `path`.
pub fn leniency(object: &Object, path: &Path, version: Option<Version>, is_update: bool) -> Option<&'static str> {
    let is_under = |start: &str| path.after(&start.into()).is_some();
    let is_from = |minor| version.is_some_and(|version| version >= Version(1, minor, 0));
    if object.is(kind::POD) {
        return lacking_limit(path);
    }
    let is_stored = (is_under("spec.serviceName") && (!is_from(33) || is_update))
        || (is_under("spec.volumeClaimTemplates") && (!is_from(34) || is_update))
        || (is_under("spec.template.spec") && !is_from(34) && !ALWAYS_CHECKED.iter().any(|start| is_under(start)));
    (object.is(kind::STATEFUL_SET) && is_stored)
        .then_some("Kubernetes before 1.34 stores such a StatefulSet, and then refuses its pods or claims.")
}

pub fn check_job(spec: &Field<'_>, faults: &mut Faults) {
    let counts = ["parallelism", "completions", "backoffLimit", "activeDeadlineSeconds", "ttlSecondsAfterFinished"];
    faults.not_negative(spec, &counts);
    let completions = spec.get("completions");
    if spec.value["completionMode"] == "Indexed" && !completions.is_set() && spec.get("parallelism").is_set() {
        faults.require(&completions);
    }
    let supported: &[&str] = if spec.get("podFailurePolicy").is_set() { &["Never"] } else { &["Never", "OnFailure"] };
    let policy = spec.get("template.spec.restartPolicy");
    if !supported.contains(&policy.text()) {
        let found = if policy.text().is_empty() { "Always by default".to_owned() } else { policy.shown() };
        let message = format!("restartPolicy is {found}, but this Job supports only {}.", list(supported));
        faults.add(Holds::IfWhole, &policy, message, "Set it to Never.");
    }
    metadata::check_labels_and_annotations(&spec.get("template.metadata"), faults);
    pod::check(&spec.get("template.spec"), &[], faults);
}

pub fn check_cron_job(spec: &Field<'_>, faults: &mut Faults) {
    schedule::check(&spec.get("schedule"), faults);
    faults.not_negative(spec, &["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"]);
    schedule::check_time_zone(&spec.get("timeZone"), faults);
    check_job(&spec.get("jobTemplate.spec"), faults);
}
