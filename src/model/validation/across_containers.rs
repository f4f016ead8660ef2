//! What the containers and the volumes of one pod have to agree on.
//!
//! Of two like volumes or mounts the first is reported, since the second may be one that a controller or a chart has added.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::finding::{Finding, MAX_FINDINGS};
use crate::formats::json::{Json, Path};
use crate::formats::wording::{did_you_mean, quote};
use crate::k8s::quantity;
use crate::model::pod::{Container, containers};

/// The paths of the findings start at the pod's `spec`. `claims` are the volumes that a StatefulSet adds to it.
pub fn problems(spec: &Value, claims: &[&str]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut volumes: BTreeSet<&str> = BTreeSet::new();
    for (index, name) in spec["volumes"].items().iter().map(|volume| volume["name"].text()).enumerate().rev() {
        if !volumes.insert(name) && findings.len() <= MAX_FINDINGS {
            let message = format!("the pod would have two volumes named {}.", quote(name));
            findings.push(Finding::new(Path::from("volumes").index(index), message, "Rename or remove this one."));
        }
    }
    volumes.extend(claims);
    let mut names = BTreeSet::new();
    for container in containers(spec) {
        if findings.len() > MAX_FINDINGS {
            break;
        }
        if !names.insert(container.value["name"].text()) {
            let message = format!("the pod would have two containers named {}.", quote(container.name()));
            findings.push(Finding::new(container.path().key("name"), message, "Rename or remove this one."));
        }
        if container.value["image"].text().trim().is_empty() {
            let message = format!("container {} has no image.", quote(container.name()));
            findings.push(Finding::new(container.path(), message, "Give it one."));
        }
        check_mounts(container, &volumes, &mut findings);
        check_resources(container, &mut findings);
    }
    findings
}

/// For how many findings a near miss is looked for.
const MAX_HINTS: usize = 10;

fn check_mounts(container: Container<'_>, volumes: &BTreeSet<&str>, findings: &mut Vec<Finding>) {
    let mut paths: BTreeSet<&str> = BTreeSet::new();
    for (index, mount) in container.value["volumeMounts"].items().iter().enumerate().rev() {
        if findings.len() > MAX_FINDINGS {
            break;
        }
        let volume = mount["name"].text();
        let mount_path = mount["mountPath"].text();
        let path = |field| container.path().key("volumeMounts").index(index).key(field);
        if !volumes.contains(volume) {
            let message = format!(
                "container {} mounts {}, but the pod has no such volume.",
                quote(container.name()),
                quote(volume)
            );
            let remedy = format!(
                "Add it under volumes, such as {{name: {}, emptyDir: {{}}}}.{}",
                quote(volume),
                did_you_mean(volume, volumes.iter().copied().filter(|_| findings.len() < MAX_HINTS))
            );
            findings.push(Finding::new(path("name"), message, remedy));
        }
        if !paths.insert(mount_path) {
            let message =
                format!("container {} would have two mounts at {}.", quote(container.name()), quote(mount_path));
            findings.push(Finding::new(path("mountPath"), message, "Move or remove this one."));
        }
    }
}

fn check_resources(container: Container<'_>, findings: &mut Vec<Finding>) {
    let resources = &container.value["resources"];
    for (name, request) in resources["requests"].entries() {
        let limit = &resources["limits"][name];
        if quantity::millis(limit).zip(quantity::millis(request)).is_some_and(|(limit, request)| request > limit) {
            let message = format!(
                "container {} requests {} of {name}, above its limit of {}.",
                quote(container.name()),
                request.printed(),
                limit.printed()
            );
            let path = container.path().join("resources.requests").key(name);
            findings.push(Finding::new(path, message, "Lower the request or raise the limit."));
        }
    }
}
