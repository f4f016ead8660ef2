//! What a snapshot keeps of each object. A field is kept only if it is named here, so no value can slip in.

use serde_json::{Value, json};

use crate::formats::json::{Json, tree};
use crate::k8s::{Kind, Object, kind};

/// Each kind with the fields that rules read, besides its name, its labels and the keys of its annotations.
pub const KINDS: [(&Kind, &str); 14] = [
    (kind::CLAIM, "spec status.phase status.capacity status.accessModes"),
    (kind::CRD, "spec.group spec.names spec.scope spec.versions spec.preserveUnknownFields"),
    (kind::CSI_DRIVER, "spec"),
    (kind::INGRESS_CLASS, "spec.controller"),
    (kind::LIMIT_RANGE, "spec"),
    (kind::NAMESPACE, "status.phase"),
    (
        kind::NODE,
        "spec.taints spec.unschedulable status.allocatable status.nodeInfo.kernelVersion \
 status.nodeInfo.containerRuntimeVersion status.nodeInfo.osImage",
    ),
    (kind::PRIORITY_CLASS, "value globalDefault preemptionPolicy"),
    (kind::RESOURCE_QUOTA, "spec status"),
    (kind::RUNTIME_CLASS, "handler overhead scheduling"),
    (kind::SERVICE, "spec.type spec.clusterIP spec.clusterIPs spec.ports spec.selector"),
    (kind::SERVICE_ACCOUNT, "imagePullSecrets"),
    (kind::STORAGE_CLASS, "provisioner reclaimPolicy volumeBindingMode allowVolumeExpansion allowedTopologies"),
    (
        kind::VOLUME,
        "spec.storageClassName spec.accessModes spec.capacity spec.volumeMode spec.claimRef.name \
         spec.claimRef.namespace spec.nodeAffinity spec.csi.driver spec.persistentVolumeReclaimPolicy status.phase",
    ),
];

/// False for a kind of which only the names, the keys and the conditions are kept.
pub fn has_fields(kind: &Kind) -> bool {
    KINDS.iter().any(|(known, _)| *known == kind)
}

/// `None` for Helm's records, which come and go with every upgrade.
pub fn of(object: &Object, kind: &Kind) -> Option<Value> {
    if crate::install::storage::is_storage(object) {
        return None;
    }
    // A flag marks the default class.
    let flag = |value: &Value| if matches!(value.text(), "true" | "false") { value.clone() } else { "".into() };
    let annotations = object.at("metadata.annotations").entries().map(|(key, value)| (key.clone(), flag(value)));
    let condition = |it: &Value| json!({"type": it["type"], "status": it["status"]});
    let mut excerpt = json!({"apiVersion": kind.api_version, "kind": kind.name});
    let mut keep = |field: &str, value: Value| {
        tree::overlay(&mut excerpt, field.rsplit('.').fold(value, |inner, key| json!({key: inner})));
    };
    let common = [
        ("metadata.name", object.name().into()),
        ("metadata.namespace", object.namespace().into()),
        ("metadata.annotations", annotations.collect()),
        ("status.conditions", object.at("status.conditions").items().iter().map(condition).collect::<Value>()),
    ];
    common.into_iter().filter(|(_, value)| value.is_truthy()).for_each(|(field, value)| keep(field, value));
    match KINDS.iter().find(|(known, _)| *known == kind) {
        Some((_, fields)) => {
            for field in fields.split(' ').chain(["metadata.labels"]).filter(|field| !object.at(field).is_null()) {
                keep(field, object.at(field).clone());
            }
        }
        None if kind.is_custom() => {}
        None => keep("data", object.data_keys().map(|key| (key, "")).collect()),
    }
    if kind == kind::CRD {
        drop_descriptions(&mut excerpt);
    }
    Some(excerpt)
}

/// A field that is itself named `description` has a map as its schema.
fn drop_descriptions(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, inner| key != "description" || !inner.is_string());
            fields.iter_mut().filter(|(key, _)| *key != "default").for_each(|(_, inner)| drop_descriptions(inner));
        }
        Value::Array(items) => items.iter_mut().for_each(drop_descriptions),
        _ => {}
    }
}
