//! The mistakes in a pod template that a CRD lets through and the API server refuses in the pod.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Container, containers};
use crate::finding::{Finding, MAX_FINDINGS};
use crate::formats::json::{Json, Path};
use crate::formats::wording::{did_you_mean, quote};
use crate::k8s::quantity;

/// What a controller adds to the pod that it builds from the template.
#[derive(Default)]
pub struct BuiltIn {
    /// The container that gets an image, and a mount of `volume` at `mount_path`.
    pub container: Option<&'static str>,
    pub volume: Option<&'static str>,
    pub mount_path: Option<&'static str>,
}

/// The paths of the findings start at the pod's `spec`.
pub fn problems(spec: &Value, built_in: &BuiltIn) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut volumes: BTreeSet<&str> = built_in.volume.into_iter().collect();
    for (index, name) in spec["volumes"].items().iter().map(|volume| volume["name"].text()).enumerate() {
        if !volumes.insert(name) && findings.len() <= MAX_FINDINGS {
            let message = format!("the pod would have two volumes named {}.", quote(name));
            findings.push(Finding::new(Path::from("volumes").index(index), message, "Rename or remove this one."));
        }
    }
    let mut names = BTreeSet::new();
    for container in containers(spec) {
        if findings.len() > MAX_FINDINGS {
            break;
        }
        let is_built_in = built_in.container == Some(container.name());
        if !names.insert(container.value["name"].text()) {
            let message = format!("the pod would have two containers named {}.", quote(container.name()));
            findings.push(Finding::new(container.path().key("name"), message, "Rename or remove this one."));
        }
        if container.value["image"].text().trim().is_empty() && !is_built_in {
            let remedy = built_in.container.map_or("Give it one.".to_owned(), |name| {
                format!("Give it one, or name it {} to change the built-in container.", quote(name))
            });
            findings.push(Finding::new(
                container.path(),
                format!("container {} has no image.", quote(container.name())),
                remedy,
            ));
        }
        check_mounts(container, &volumes, built_in.mount_path.filter(|_| is_built_in), &mut findings);
        check_resources(container, &mut findings);
    }
    findings
}

/// For how many findings a near miss is looked for.
const MAX_HINTS: usize = 10;

fn check_mounts(container: Container<'_>, volumes: &BTreeSet<&str>, taken: Option<&str>, findings: &mut Vec<Finding>) {
    let mut paths: BTreeSet<&str> = taken.into_iter().collect();
    for (index, mount) in container.value["volumeMounts"].items().iter().enumerate() {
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
