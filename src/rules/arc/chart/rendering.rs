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
/// The fields of a set's spec whose metadata the controller copies, each with its key under `resourceMeta`.
pub const METADATA_FIELDS: [(&str, &str); 8] = [
    ("autoscalingListener", "autoscalingListener"),
    ("listenerServiceAccountMetadata", "listenerServiceAccount"),
    ("listenerRoleMetadata", "listenerRole"),
    ("listenerRoleBindingMetadata", "listenerRoleBinding"),
    ("listenerConfigSecretMetadata", "listenerConfigSecret"),
    ("ephemeralRunnerSetMetadata", "ephemeralRunnerSet"),
    ("ephemeralRunnerMetadata", "ephemeralRunner"),
    ("ephemeralRunnerConfigSecretMetadata", "ephemeralRunnerConfigSecret"),
];
const UNDERSCORES_SINCE: Version = Version(0, 13, 0);
const ANNOTATIONS_SINCE: Version = Version(0, 11, 0);
const VAULT_SINCE: Version = Version(0, 12, 0);

/// A set that goes to another cluster, or to an unknown namespace, is in no namespace.
pub fn runner_set(release: &ChartRelease) -> Object {
    let values = &release.values.shown;
    let name = values["runnerScaleSetName"].text_or(&release.name).trim();
    let name = if is_before(release, UNDERSCORES_SINCE) { name.to_owned() } else { name.replace('_', "-") };
    let name = if name.is_empty() { "release".to_owned() } else { name };
    let namespace = namespace_of(release).ok().filter(|_| release.is_local());
    let mut spec = json!({"template": {"metadata": values.at("template.metadata"), "spec": pod(release)}});
    for key in COPIED.into_iter().filter(|key| values[key].is_truthy() || values[key].is_number()) {
        spec[key] = values[key].clone();
    }
    // The chart prints the URL as a plain scalar, so YAML takes the white space and the quotes off.
    if let Some(url) = values["githubConfigUrl"].as_str().map(str::trim).filter(|url| !url.is_empty()) {
        let unquoted = ['"', '\''].into_iter().find_map(|quote| url.strip_prefix(quote)?.strip_suffix(quote));
        spec["githubConfigUrl"] = unquoted.unwrap_or(url).into();
    }
    for (field, key) in METADATA_FIELDS
        .into_iter()
        .filter(|(_, key)| values["resourceMeta"][key].entries().any(|(_, map)| map.is_truthy()))
    {
        let maps = values["resourceMeta"][key].entries().filter(|(_, map)| map.is_truthy());
        spec[field] = maps.map(|(name, map)| (name.clone(), map.clone())).collect();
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
        Segment::Key(key) => match METADATA_FIELDS.iter().find(|(field, _)| depth == 0 && key == field) {
            Some((_, key)) => path.key("resourceMeta").key(key),
            None => path.key(key),
        },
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
    // A null takes the default away.
    if pod.get("containers").is_none() {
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
            mount_work(&mut pod);
        }
        "kubernetes" => {
            added_volumes.push("work");
            mount_work(&mut pod);
        }
        _ => {}
    }
    if release.shown("githubServerTLS.runnerMountPath").is_truthy() {
        added_volumes.push("github-server-tls-cert");
    }
    // The chart looks only for a volume named work before it adds its own.
    added_volumes.retain(|name| {
        pod["volumes"].named(name).is_none() || (*name != "work" && !is_before(release, Version(0, 9, 0)))
    });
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
    let copier = json!({"name": "init-dind-externals", "image": "runner"});
    pod["initContainers"] = pod["initContainers"].items().iter().cloned().chain([copier]).collect();
}

fn mount_work(pod: &mut Value) {
    let runner = pod["containers"].named("runner").filter(|(_, runner)| runner["volumeMounts"].named("work").is_none());
    if let Some((index, _)) = runner {
        let mounts = &mut pod["containers"][index]["volumeMounts"];
        *mounts = mounts
            .items()
            .iter()
            .cloned()
            .chain([json!({"name": "work", "mountPath": "/home/runner/_work"})])
            .collect();
    }
}
