//! Why a workload is not ready, or a Job has not finished.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::Value;

use super::{condition, created_at, is_overdue, last_event, pods, saying};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, Workload, kind};
use crate::rules::Context;
use crate::unknown::Unknown;

pub const KINDS: [&Kind; 4] = [kind::DEPLOYMENT, kind::STATEFUL_SET, kind::DAEMON_SET, kind::JOB];
/// Words of the API server's refusal of a pod, and the rule that foresees that refusal.
const FORESEEN: [(&str, &str); 10] = [
    ("violates PodSecurity", "release-pod-security"),
    ("quota", "release-quota"),
    ("quota", "release-unschedulable"),
    ("usage per", "release-limit-range"),
    ("ratio per", "release-limit-range"),
    ("service account", "release-reference-missing"),
    ("PriorityClass", "release-class-missing"),
    ("RuntimeClass", "release-class-missing"),
    ("failed calling webhook", "release-webhook-down"),
    ("is invalid", "release-invalid"),
];
/// The pods of one workload mostly fail alike.
const MAX_PODS: usize = 20;

pub fn diagnose(object: &Object, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
    let Some(workload) = Workload::of(object).filter(|it| object["status"].is_object() && !is_ready(it)) else {
        return Ok(None);
    };
    let failure = condition(object, "Failed", "True");
    let has_given_up = failure.is_some() || condition(object, "Progressing", "False").is_some();
    let is_hook =
        !object.annotation("helm.sh/hook").is_empty() || !object.annotation("argocd.argoproj.io/hook").is_empty();
    let as_hook = |mut finding: Finding| {
        if is_hook {
            finding.message = format!("this hook holds up the install, since {}", finding.message);
        }
        finding
    };
    if object.is(kind::POD) {
        return Ok(pods::diagnose(object, false, context)?.map(as_hook));
    }
    if let Some(refusal) = condition(object, "ReplicaFailure", "True") {
        return Ok(Some(refused(&refusal["message"], object)));
    }
    let selector = serde_json::from_value::<LabelSelector>(object.at("spec.selector").clone()).ok();
    let Some(selector) = selector.and_then(|it| Selector::try_from(it).ok()).filter(|it| !it.selects_all()) else {
        return Ok(None);
    };
    let mut all = context.world.stored().list(kind::POD, object.namespace(), &selector).complete()?;
    // An evicted pod has been replaced, but the failed pods of a Job are its story.
    let is_current = |pod: &Object| workload.is_task() || pod.at("status.phase") != "Failed";
    all.retain(|pod| pod.is_controlled() && !pod.is_terminating() && is_current(pod));
    all.sort_by_key(|pod| std::cmp::Reverse(created_at(pod)));
    for pod in all.iter().filter(|pod| !pods::is_ready(pod)).take(MAX_PODS) {
        if let Some(finding) = pods::diagnose(pod, has_given_up, context)? {
            return Ok(Some(as_hook(finding)));
        }
    }
    // Only a Deployment has a condition for pods that are refused.
    if !object.is(kind::DEPLOYMENT)
        && all.len() < wanted(&workload) as usize
        && let Some(event) = last_event(object, &["FailedCreate"], |_| true, context)?
    {
        return Ok(Some(as_hook(refused(&event["message"], object))));
    }
    let target = object.key().for_kubectl();
    let (message, remedy) = match (failure, all.first()) {
        (Some(failure), _) => {
            (format!("the Job has failed{}", saying(&failure["message"])), format!("describe {target}"))
        }
        _ if has_given_up => ("the rollout has passed its deadline.".to_owned(), format!("describe {target}")),
        (None, Some(pod)) if is_hook && is_overdue(created_at(object), context) => {
            ("the Job is still running.".to_owned(), format!("logs {}", pods::for_kubectl(pod)))
        }
        _ => return Ok(None),
    };
    Ok(Some(as_hook(Finding::new("status", message, format!("Run `kubectl {remedy}`.")).doubt())))
}

fn wanted(workload: &Workload<'_>) -> u64 {
    workload.object.at("status.desiredNumberScheduled").as_u64().unwrap_or(workload.replicas().into())
}

fn is_ready(workload: &Workload<'_>) -> bool {
    let object = workload.object;
    let number = |field: &str| object["status"][field].as_u64().unwrap_or(0);
    match object.kind() {
        "Pod" => pods::is_ready(object),
        "Job" => condition(object, "Complete", "True").is_some() || object.at("spec.suspend") == true,
        "DaemonSet" => number("numberReady") >= wanted(workload),
        _ => number("readyReplicas") >= wanted(workload) && number("unavailableReplicas") == 0,
    }
}

fn refused(refusal: &Value, object: &Object) -> Finding {
    let message = format!("the cluster refuses its pods{}", saying(refusal));
    let remedy =
        format!("Correct what that message names. `kubectl describe {}` shows it whole.", object.key().for_kubectl());
    let causes = FORESEEN.iter().filter(|(words, _)| refusal.text().contains(words)).map(|(_, rule)| *rule);
    Finding::new("status", message, remedy).explained_by(causes).doubt()
}
