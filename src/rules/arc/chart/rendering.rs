//! The runner set that the gha-runner-scale-set chart makes of its values, as far as rules look at it.
//!
//! What the chart adds to a list goes last here, so that an item has the same index as in the values.

use serde_json::{Value, json};

use super::release::{is_before, namespace_of};
use crate::formats::Version;
use crate::formats::json::{Json, Path, Segment};
use crate::install::ChartRelease;
use crate::k8s::Object;
use crate::rules::arc::runner_set::VERSION_LABEL;

const COPIED: [&str; 8] = [
    "githubConfigUrl",
    "githubServerTLS",
    "listenerMetrics",
    "listenerTemplate",
    "maxRunners",
    "minRunners",
    "proxy",
    "runnerGroup",
];
const ANNOTATIONS_SINCE: Version = Version(0, 11, 0);
const VAULT_SINCE: Version = Version(0, 12, 0);

/// A set that goes to another cluster, or to an unknown namespace, is in no namespace.
pub fn runner_set(release: &ChartRelease) -> Object {
    let values = &release.values.shown;
    let name = values["runnerScaleSetName"].text_or(&release.name).replace('_', "-");
    let name = if name.is_empty() { "release".to_owned() } else { name };
    let namespace = namespace_of(release).ok().filter(|_| release.is_local());
    let mut spec = json!({"template": {"metadata": values.at("template.metadata"), "spec": pod(release)}});
    for key in COPIED.into_iter().filter(|key| values[key].is_truthy() || values[key].is_number()) {
        spec[key] = values[key].clone();
    }
    spec["githubConfigSecret"] = match &values["githubConfigSecret"] {
        Value::Object(_) => format!("{name}-gha-rs-github-secret").into(),
        secret_name => secret_name.clone(),
    };
    if values.at("keyVault.type").is_truthy() && !is_before(release, VAULT_SINCE) {
        spec["vaultConfig"] = values["keyVault"].clone();
    }
    let labels = json!({VERSION_LABEL: release.version.map(|version| version.to_string())});
    let metadata = json!({"name": name, "namespace": namespace, "labels": labels, "annotations": annotations(release)});
    Object::new(json!({"metadata": metadata, "spec": spec}), "")
}

/// The key of the values from which a field of the set comes.
pub fn values_path(field: &Path) -> Path {
    let path = match field.segments() {
        [_, Segment::Key(key)] if key == "name" => return "runnerScaleSetName".into(),
        segments => segments.get(1..).unwrap_or_default(),
    };
    path.iter().enumerate().fold(Path::default(), |path, (depth, segment)| match segment {
        Segment::Key(key) if depth == 0 && key == "vaultConfig" => path.key("keyVault"),
        Segment::Key(key) => path.key(key),
        Segment::Index(index) => path.index(*index),
    })
}

fn annotations(release: &ChartRelease) -> Value {
    if is_before(release, ANNOTATIONS_SINCE) {
        return Value::Null;
    }
    let maps = ["annotations", "resourceMeta.autoscalingRunnerSet.annotations"].map(|key| release.shown(key));
    maps.iter().flat_map(|map| map.entries()).map(|(key, value)| (key.clone(), value.clone())).collect()
}

fn pod(release: &ChartRelease) -> Value {
    let given = release.shown("template.spec");
    let mut pod = if given.is_object() { given.clone() } else { json!({}) };
    if pod["containers"].is_null() {
        let image = "ghcr.io/actions/actions-runner:latest";
        pod["containers"] = json!([{"name": "runner", "image": image, "command": ["/home/runner/run.sh"]}]);
    }
    let mut added_volumes = Vec::new();
    match release.shown("containerMode.type").text() {
        "dind" => {
            added_volumes.extend(["work", "dind-sock", "dind-externals"]);
            if is_before(release, Version(0, 6, 1)) {
                added_volumes.push("dind-cert");
            }
            add_dind(&mut pod);
        }
        "kubernetes" => added_volumes.push("work"),
        _ => {}
    }
    if release.shown("githubServerTLS.runnerMountPath").is_truthy() {
        added_volumes.push("github-server-tls-cert");
    }
    added_volumes.retain(|name| pod["volumes"].named(name).is_none());
    let added_volumes = added_volumes.into_iter().map(|name| json!({"name": name, "emptyDir": {}}));
    pod["volumes"] = pod["volumes"].items().iter().cloned().chain(added_volumes).collect();
    pod
}

/// The chart's container takes the place of one with the same name.
fn add_dind(pod: &mut Value) {
    let dind = json!({"name": "dind", "image": "docker:dind", "securityContext": {"privileged": true}});
    let mut containers = pod["containers"].items().to_vec();
    match pod["containers"].named("dind") {
        Some((index, _)) => containers[index] = dind,
        None => containers.push(dind),
    }
    pod["containers"] = containers.into();
}
