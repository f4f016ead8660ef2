//! Builders for the objects that tests write.

use std::io::Write;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::project;

pub const VERSION: &str = "app.kubernetes.io/version";
/// Stands in every token field of the fixtures, and must appear in no output.
pub const PLANTED: &str = "planted-token";

pub fn parse(yaml: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(yaml).unwrap_or_else(|error| panic!("{error}"))
}

pub fn one(yaml: &str) -> Value {
    parse(yaml).pop().unwrap()
}

pub fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(project("tests/fixtures").join(name)).unwrap()
}

pub fn fixture(name: &str) -> Vec<Value> {
    parse(&fixture_text(name))
}

/// `change`, in YAML, over `base`, as a JSON merge patch does it.
pub fn merged(mut base: Value, change: &str) -> Value {
    json_patch::merge(&mut base, &one(change));
    base
}

pub fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{}", serde_saphyr::to_string(object).unwrap())).collect()
}

pub fn base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn from_base64(text: &str) -> String {
    String::from_utf8(BASE64_STANDARD.decode(text).unwrap()).unwrap()
}

pub fn controller(version: &str) -> Value {
    one(&fixture_text("arc-controller.yaml").replace("0.14.2", version))
}

/// A valid set, with no label if `version` is empty.
pub fn runner_set(name: &str, version: &str) -> Value {
    let mut set = merged(one(&fixture_text("runner-set.yaml")), "spec: {listenerTemplate: null}");
    set["metadata"]["name"] = name.into();
    if !version.is_empty() {
        set["metadata"]["labels"] = json!({VERSION: version});
    }
    set
}

/// `pod` holds fields of the pod's spec, in YAML.
pub fn workload(kind: &str, name: &str, pod: &str) -> Value {
    let pod = merged(one("containers: [{name: web, image: web}]"), &format!("{{{pod}}}"));
    let template = json!({"metadata": {"labels": {"app": name}}, "spec": pod});
    let (api_version, spec) = match kind {
        "Pod" => ("v1", pod),
        "ReplicationController" => ("v1", json!({"template": template})),
        "Job" => ("batch/v1", json!({"template": template})),
        "CronJob" => ("batch/v1", json!({"jobTemplate": {"spec": {"template": template}}})),
        _ => ("apps/v1", json!({"selector": {"matchLabels": {"app": name}}, "template": template})),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

pub fn runtime_values(change: &str) -> Value {
    merged(one(&fixture_text("charts/runtime/values.yaml")), change)
}

/// The runtime chart's pre-install ConfigMap.
pub fn hook(values: &Value) -> Value {
    let values = serde_saphyr::to_string(values).unwrap();
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "helm-values-config"}, "data": {"values.yaml": values}})
}

/// The Secret in which Helm stores a release of `objects` when it starts an install.
pub fn release(namespace: &str, objects: &[Value]) -> Value {
    let manifest: String =
        objects.iter().map(|object| format!("---\n# Source: app/templates/all.yaml\n{object}\n")).collect();
    let chart = json!({"metadata": {"name": "app", "version": "1.0.0"}});
    release_of(
        json!({"name": "app", "namespace": namespace, "chart": chart, "manifest": manifest}).to_string().as_bytes(),
    )
}

pub fn release_of(json: &[u8]) -> Value {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(json).unwrap();
    let labels = json!({"owner": "helm", "name": "app", "status": "pending-install", "version": "1"});
    json!({
        "apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
        "metadata": {"name": "sh.helm.release.v1.app.v1", "labels": labels},
        "data": {"release": base64(base64(gzip.finish().unwrap()))},
    })
}

/// An AdmissionReview for the creation of `object`, which is JSON text.
pub fn review(namespace: &str, object: impl std::fmt::Display) -> String {
    let user = json!({"username": "admin", "groups": ["system:masters", "system:authenticated"]});
    format!(
        r#"{{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{{"uid":"u-1","operation":"CREATE","namespace":"{namespace}","userInfo":{user},"object":{object},"oldObject":null,"dryRun":false}}}}"#
    )
}

/// The path to which `object` is posted. It goes to `namespace` unless it names another.
pub fn collection(object: &Value, namespace: &str) -> String {
    let (api_version, kind) = (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap());
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let plural = match kind.to_lowercase() {
        name if name.ends_with('y') => format!("{}ies", name.trim_end_matches('y')),
        name if name.ends_with('s') => format!("{name}es"),
        name => format!("{name}s"),
    };
    let is_global = ["CSIDriver", "Node", "Namespace", "PersistentVolume"].contains(&kind)
        || ["Class", "ClusterRole", "WebhookConfiguration", "Definition", "AdmissionPolicy"]
            .iter()
            .any(|it| kind.contains(it));
    let namespace = object["metadata"]["namespace"].as_str().unwrap_or(namespace);
    let scope = if is_global { String::new() } else { format!("/namespaces/{namespace}") };
    format!("/{root}/{api_version}{scope}/{plural}")
}
