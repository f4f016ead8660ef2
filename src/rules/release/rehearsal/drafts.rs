//! The pod that a rehearsal sends for a workload.

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::k8s::Workload;

/// The first pod, as its controller would create it. `None` if the template has no spec.
pub fn of_pod(workload: &Workload<'_>) -> Option<Value> {
    let object = workload.object;
    let key = object.key();
    let name = key.name.trim_end_matches(['-', '.']);
    let mut spec = workload.pod().as_object()?.clone();

    // A claim template replaces the volume of the same name.
    let claim = |(stem, template): (String, &Value)| json!({"name": template.at("metadata.name"), "persistentVolumeClaim": {"claimName": format!("{stem}-0")}});
    let mut volumes: Vec<Value> = workload.claim_templates().map(claim).collect();
    if !volumes.is_empty() {
        let mut others = workload.pod()["volumes"].items().to_vec();
        others.retain(|other| volumes.iter().all(|volume| volume["name"] != other["name"]));
        volumes.append(&mut others);
        spec.insert("volumes".to_owned(), volumes.into());
    }

    // Policies tell a controller's pods from bare ones by their owner.
    let owner_kind = match object.kind() {
        "Deployment" => "ReplicaSet",
        "CronJob" => "Job",
        other => other,
    };
    let owner = json!({
        "apiVersion": object["apiVersion"], "kind": owner_kind, "name": name, "controller": true,
        "uid": "00000000-0000-0000-0000-000000000000",
    });
    let template = &workload.template["metadata"];
    let metadata = json!({
        "generateName": format!("{name}-"), "namespace": key.namespace, "ownerReferences": [owner],
        "labels": template["labels"], "annotations": template["annotations"],
    });
    Some(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}))
}
