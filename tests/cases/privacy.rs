//! Sends each case's write again from someone without any permission. What is private must then make no difference.
//!
//! This is docs/security.md written a second time, so that a lookup which goes round the guard fails here.

use libtest_mimic::Failed;
use serde_json::{Value, json};

use crate::case::{self, STORES, items};

const WORKLOADS: [&str; 9] = [
    "AutoscalingRunnerSet",
    "CronJob",
    "DaemonSet",
    "Deployment",
    "Job",
    "Pod",
    "ReplicaSet",
    "ReplicationController",
    "StatefulSet",
];

pub fn check(scenario: &Value) -> Result<(), Failed> {
    if scenario["write"].is_null() {
        return Ok(());
    }
    compare(scenario, json!({"user": "stranger"}), |object| is_open_to_requesters(object, scenario))?;
    compare(scenario, json!({"unknownCaller": true}), tells_version_of_arc)
}

fn compare(scenario: &Value, caller: Value, is_public: impl Fn(&Value) -> bool) -> Result<(), Failed> {
    let said = |mut scenario: Value| -> Result<Vec<String>, Failed> {
        json_patch::merge(&mut scenario, &caller);
        Ok(case::run(scenario)?.into_iter().map(|line| format!("{} {}", line.kind, line.text)).collect())
    };
    let mut public = scenario.clone();
    for key in STORES {
        if let Some(objects) = public.get_mut(key).and_then(Value::as_array_mut) {
            objects.retain(&is_public);
        }
    }
    if public == *scenario {
        return Ok(());
    }
    let (with, without) = (said(scenario.clone())?, said(public)?);
    if with == without {
        Ok(())
    } else {
        Err(format!("{caller} learns of a private object:\n{with:#?}\n{without:#?}").into())
    }
}

fn is_controller(object: &Value) -> bool {
    object["kind"] == "Deployment" && object.to_string().contains("auto-scaling-runner-set-only")
}

fn tells_version_of_arc(object: &Value) -> bool {
    is_controller(object) || object["metadata"]["name"] == "arc-controllers"
}

fn namespace_of(object: &Value) -> &str {
    let field = if object["kind"] == "Namespace" { "name" } else { "namespace" };
    object["metadata"][field].as_str().unwrap_or("default")
}

fn is_open_to_requesters(object: &Value, scenario: &Value) -> bool {
    let (kind, write) = (object["kind"].as_str().unwrap_or_default(), &scenario["write"]);
    let cluster = || items(&scenario["cluster"]).iter();
    let is_workload = WORKLOADS.iter().any(|workload| write["kind"] == *workload);
    let is_own = namespace_of(object) == namespace_of(write);
    let is_beside_controller =
        cluster().any(|other| is_controller(other) && namespace_of(other) == namespace_of(object));
    let is_open = match kind {
        "CustomResourceDefinition" | "CSIDriver" | "Node" | "ClusterIssuer" | "ClusterSecretStore" => true,
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" | "MutatingAdmissionPolicy" => true,
        "Service" | "EndpointSlice" => cluster().any(|other| other["webhooks"].is_array()),
        "Secret" | "ConfigMap" | "ServiceAccount" | "PersistentVolumeClaim" => {
            let is_named = write.to_string().contains(object["metadata"]["name"].as_str().unwrap());
            is_own && is_workload && (is_named || kind == "ServiceAccount")
        }
        "Namespace" | "ResourceQuota" | "LimitRange" if is_beside_controller => true,
        "Namespace" => is_own,
        // What the ServiceAccount of a controller, or of the workload itself, may do.
        "Role" | "RoleBinding" => is_own && is_workload,
        "ClusterRole" | "ClusterRoleBinding" => is_workload,
        _ => kind.ends_with("Class") || kind == "SecurityContextConstraints",
    };
    let is_configured = scenario["config"]["preconditions"].is_array() && (kind != "Secret" || is_own);
    is_open || is_configured || tells_version_of_arc(object) || object.to_string().contains("cluster-autoscaler")
}
