//! Why one pod is not ready. A container's termination message can be the end of its log, so it is never shown.

use serde_json::Value;

use super::{condition, created_at, is_overdue, last_event, saying};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::{Object, names};
use crate::rules::Context;
use crate::unknown::Unknown;

const PULL_FAILURES: [&str; 4] = ["ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName"];
const START_FAILURES: [&str; 3] = ["CreateContainerConfigError", "CreateContainerError", "RunContainerError"];
const SET_UP_FAILURES: [&str; 3] = ["FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"];
const MISSING: &str = "release-reference-missing";

type Diagnosis = Result<Option<Finding>, Unknown>;

pub fn is_ready(pod: &Object) -> bool {
    pod.at("status.phase") == "Succeeded" || condition(pod, "Ready", "True").is_some()
}

/// The arguments by which `kubectl logs` takes the pod.
pub fn for_kubectl(pod: &Object) -> String {
    pod.key().for_kubectl().replacen(' ', "/", 1)
}

/// `has_given_up` says that its controller has stopped waiting for it.
pub fn diagnose(pod: &Object, has_given_up: bool, context: &Context<'_>) -> Diagnosis {
    let is_late = has_given_up || is_overdue(created_at(pod), context);
    for (specs, statuses) in [("initContainers", "initContainerStatuses"), ("containers", "containerStatuses")] {
        for status in pod["status"][statuses].items().iter().filter(|status| status["ready"] != true) {
            let name = status["name"].text();
            let Some((_, spec)) = pod["spec"][specs].named(name).filter(|_| names::is_dns_label(name)) else {
                continue;
            };
            if let Some(finding) = (Container { pod, name, spec, status }).diagnose(is_late, context)? {
                return Ok(Some(finding));
            }
        }
    }
    let describe = format!("Run `kubectl describe {}`.", pod.key().for_kubectl());
    let finding = |message: String| Finding::new("status", message, &describe).doubt();
    if pod.at("status.phase") == "Failed" {
        return Ok(Some(finding(format!("its pod has failed{}", saying(pod.at("status.message"))))));
    }
    if !is_late || pod.at("status.phase") != "Pending" {
        return Ok(None);
    }
    if let Some(scheduled) = condition(pod, "PodScheduled", "False") {
        let message = format!("no node takes its pod{}", saying(&scheduled["message"]));
        let causes = ["release-unschedulable", "release-volume-unbound", "release-class-missing"];
        let lacks_claim = scheduled["message"].text().contains("not found").then_some(MISSING);
        return Ok(Some(finding(message).explained_by(causes.into_iter().chain(lacks_claim))));
    }
    Ok(last_event(pod, &SET_UP_FAILURES, |_| true, context)?.map(|event| {
        let causes = event["message"].text().contains("not found").then_some(MISSING);
        finding(format!("its pod cannot be set up{}", saying(&event["message"]))).explained_by(causes)
    }))
}

struct Container<'a> {
    pod: &'a Object,
    name: &'a str,
    spec: &'a Value,
    status: &'a Value,
}

impl Container<'_> {
    fn diagnose(&self, is_late: bool, context: &Context<'_>) -> Diagnosis {
        let Self { pod, spec, status, .. } = *self;
        let waiting = status.at("state.waiting");
        let (reason, image) = (waiting["reason"].text(), spec["image"].text());
        let describe = format!("`kubectl describe {}`", pod.key().for_kubectl());
        if PULL_FAILURES.contains(&reason) {
            let message = format!("image {} cannot be pulled ({reason}){}", quote(image), saying(&waiting["message"]));
            let remedy = format!("Correct the image or its imagePullSecrets. {describe} has the registry's answer.");
            let finding = Finding::new("status", message, remedy).shared(("pull", pod.namespace(), image), 0);
            return Ok(Some(finding.explained_by(["release-image-missing"]).doubt()));
        }
        let is_over = status.at("state.terminated").is_object();
        let end = status.at(if is_over { "state.terminated" } else { "lastState.terminated" });
        // The runtime writes the message of a StartError, before the program has run.
        if START_FAILURES.contains(&reason) || end["reason"] == "StartError" {
            let said = if end["reason"] == "StartError" { &end["message"] } else { &waiting["message"] };
            let is_missing = ["not found", "couldn't find key"].iter().any(|words| said.text().contains(words));
            let causes = (is_missing && reason == "CreateContainerConfigError").then_some(MISSING);
            let finding = self.finding(&format!("cannot start{}", saying(said)), format!("Run {describe}."));
            return Ok(Some(finding.explained_by(causes)));
        }
        if end["reason"] == "OOMKilled" {
            let problem = match spec.at("resources.limits.memory") {
                Value::Null => "was OOMKilled, since its node ran out of memory.".to_owned(),
                limit => format!("was OOMKilled at its memory limit of {}.", limit.printed()),
            };
            let remedy = format!("Give it more memory, or find what uses it with `{}`.", self.logs(!is_over));
            return Ok(Some(self.finding(&problem, remedy)));
        }
        let is_running = status.at("state.running").is_object();
        let has_crashed = reason == "CrashLoopBackOff" || end["exitCode"].as_i64().is_some_and(|code| code != 0);
        if !(has_crashed || is_running && is_late) {
            return Ok(None);
        }
        // A container that a probe has had killed looks as if it had crashed.
        let may_be_killed = matches!(end["exitCode"].as_i64(), Some(0 | 2 | 137 | 143));
        let probes: &[&str] = match (is_running, may_be_killed) {
            (true, _) if !has_crashed => &["Startup", "Readiness", "Liveness"],
            (_, true) => &["Startup", "Liveness"],
            _ => &[],
        };
        let has_probe = |probe: &&str| spec[&format!("{}Probe", probe.to_lowercase())].is_object();
        if probes.iter().any(has_probe) {
            let is_own = |event: &Object| {
                event.at("involvedObject.fieldPath").text().ends_with(&format!("{{{}}}", self.name))
                    && probes.iter().any(|probe| event["message"].text().starts_with(probe))
            };
            let event = last_event(pod, &["Unhealthy"], is_own, context)?;
            if event.is_some() || !has_crashed {
                let said = event.map_or(".".to_owned(), |event| saying(&event["message"]));
                let remedy =
                    format!("Correct the probe, or see what the program waits for with `{}`.", self.logs(false));
                return Ok(Some(self.finding(&format!("fails its probe{said}"), remedy)));
            }
        }
        let code = end["exitCode"].as_i64().map_or(String::new(), |code| format!(" with exit code {code}"));
        let problem = if pod.at("spec.restartPolicy") == "Never" {
            format!("has failed{code}.")
        } else {
            format!("keeps ending{code} (CrashLoopBackOff).")
        };
        Ok(has_crashed.then(|| self.finding(&problem, format!("Run `{}`.", self.logs(!is_over)))))
    }

    fn finding(&self, problem: &str, remedy: String) -> Finding {
        Finding::new("status", format!("container {} {problem}", self.name), remedy).keyed(self.name).doubt()
    }

    fn logs(&self, is_previous: bool) -> String {
        format!(
            "kubectl logs {} -c {}{}",
            for_kubectl(self.pod),
            self.name,
            if is_previous { " --previous" } else { "" }
        )
    }
}
