//! What Helm, Flux and Argo CD have recorded about an install that they could not finish.

use serde_json::Value;
use time::OffsetDateTime;

use super::{condition, created_at, is_overdue, saying, workloads};
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::{HELM_RELEASE, KUSTOMIZATION};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::install::{Phase, Release, storage};
use crate::k8s::{Kind, Object, kind, names};
use crate::rules::{Context, Outcome};

pub const KINDS: [&Kind; 3] = [HELM_RELEASE, KUSTOMIZATION, APPLICATION];

pub fn of_status(deployer: &Object, context: &Context<'_>) -> Option<Finding> {
    let (name, namespace) = (deployer.name(), deployer.namespace());
    let (problem, said, retry) = if deployer.is(APPLICATION) {
        let operation = deployer.at("status.operationState");
        let is_behind =
            deployer.at("status.sync.status") != "Synced" || deployer.at("status.health.status") != "Healthy";
        let has_failed = is_behind && matches!(operation["phase"].text(), "Failed" | "Error");
        let error = deployer.at("status.conditions").items().iter().find(|it| it["type"].text().ends_with("Error"));
        ("Argo CD cannot sync it", error.or(has_failed.then_some(operation))?, format!("argocd app sync {name}"))
    } else {
        let ready = condition(deployer, "Ready", "False").filter(|_| deployer.at("spec.suspend") != true);
        // The install that it waits for has the cause.
        let ready = ready.filter(|it| it["reason"] != "DependencyNotReady" || context.request.follows_failure)?;
        let is_stalled = condition(deployer, "Stalled", "True").is_some();
        let reset = if is_stalled && deployer.is(HELM_RELEASE) { " --reset" } else { "" };
        let retry = format!("flux reconcile {} {name} -n {namespace}{reset}", deployer.kind().to_lowercase());
        (if is_stalled { "Flux has stopped trying" } else { "Flux cannot reconcile it" }, ready, retry)
    };
    let look = if context.request.follows_failure {
        "Once that is mended".to_owned()
    } else {
        format!("`forecheck audit --release {name}` looks for the cause. Once that is mended")
    };
    let finding = Finding::new(
        "status",
        format!("{problem}{}", without_values(said["message"].text())),
        format!("{look}, run `{retry}`."),
    );
    let lacks_source = said["message"].text().contains("not found").then_some("release-dependency-missing");
    names::is_dns_name(name).then(|| finding.explained_by(lacks_source).doubt())
}

/// A failure is reported only if no object of the release tells its cause.
pub fn check_record(has_cause: bool, context: &mut Context<'_>) -> Outcome {
    let Some(release) = context.install.release.as_deref() else { return Ok(()) };
    let (storage, name) = (&release.storage, &release.owner.name);
    let status = storage.label("status");
    let Some(revision) = storage::revision(storage).filter(|_| status != "deployed" && names::is_dns_name(name)) else {
        return Ok(());
    };
    let has_cause = has_cause || report_hook_pod(release, context).unwrap_or(false);
    let target = format!("{name} -n {}", storage.namespace());
    let changed = ["modifiedAt", "createdAt"].iter().find_map(|label| storage.label(label).parse().ok());
    let changed = changed.and_then(|seconds| OffsetDateTime::from_unix_timestamp(seconds).ok()).or(created_at(storage));
    let finding = match storage::phase(storage) {
        Phase::Running if status == "failed" && !has_cause => {
            // Helm keeps its error in a Secret, which the readers of a report may not see.
            let said =
                if context.request.limits_authors() { ".".to_owned() } else { without_values(&release.description) };
            let remedy = format!("`helm history {target}` shows Helm's whole error. Mend that, and upgrade again.");
            Finding::new("", format!("revision {revision} has failed{said}"), remedy)
        }
        Phase::Running => return Ok(()),
        _ if !is_overdue(changed, context) => return Ok(()),
        phase => {
            let way_out = if phase == Phase::Create { "uninstall" } else { "rollback" };
            let message = format!(
                "revision {revision} is still {status}, so Helm refuses every upgrade with \"another operation is in progress\"."
            );
            Finding::new("", message, format!("If no helm is working on it any more, run `helm {way_out} {target}`."))
        }
    };
    context.report(finding.doubt());
    Ok(())
}

/// An audit lists no failed pods, so a hook that is a Pod is asked for by name.
fn report_hook_pod(release: &Release, context: &mut Context<'_>) -> Option<bool> {
    let is_test = |events: String| events.starts_with("test");
    for hook in release.objects.members().iter().filter(|it| it.key.is(kind::POD) && it.timing.is_hook()) {
        if hook.key.namespace != release.owner.namespace || hook.annotation("helm.sh/hook").is_some_and(is_test) {
            continue;
        }
        let stored = context.world.stored().get(kind::POD, &hook.key.namespace, &hook.key.name);
        let Some(pod) = context.known(stored)? else { continue };
        if let Some(finding) = context.known(workloads::diagnose(&pod, context))? {
            let message = format!("{}: {}", hook.key, finding.message);
            context.report(Finding::new("", message, finding.remedy).doubt());
            return Some(true);
        }
    }
    Some(false)
}

/// The API server's refusal quotes the value that it refuses, or a whole patch, and a template's error may too.
fn without_values(error: &str) -> String {
    let is_about_secret =
        ["kind Secret", "Kind=Secret", "Secret/", "Secret \"", "Secret in version"].iter().any(|it| error.contains(it));
    match error.split_once(": Invalid value") {
        _ if is_about_secret && !error.contains("not found") => {
            ", with an error about a Secret that is not shown.".to_owned()
        }
        Some((start, _)) => saying(&format!("{start} has an invalid value").into()),
        None => saying(&Value::from(error)),
    }
}
