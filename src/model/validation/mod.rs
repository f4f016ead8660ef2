//! What the API server's decoding and validation refuse, on every version from 1.30 on and with any feature gate.

mod container;
mod data;
pub mod decoding;
mod faults;
mod field;
mod ingress;
mod metadata;
mod pod;
mod rbac;
mod scaling;
mod schedule;
mod service;
mod storage;
mod syntax;
pub mod unfilled;
mod workload;

use self::faults::Faults;
pub use self::faults::{Fault, Holds};
use self::field::Field;
pub use self::metadata::custom_name_fault;
use crate::k8s::Object;

/// The faults of one object, whatever the cluster holds.
pub fn faults(object: &Object) -> Vec<Fault> {
    let mut faults = Faults::default();
    decoding::check(object, &mut faults);
    // A field of the wrong type reads as empty, and would be reported again as missing.
    if !faults.list.is_empty() {
        return faults.list;
    }
    let root = Field::root(object);
    metadata::check(object, &mut faults);
    match (object["apiVersion"].as_str().unwrap_or_default(), object.kind()) {
        ("v1", "ConfigMap") => data::check_config_map(object, &mut faults),
        ("v1", "Secret") => data::check_secret(object, &mut faults),
        ("v1", "Service") => service::check(&root.get("spec"), &mut faults),
        ("v1", "Pod") => pod::check(&root.get("spec"), &[], &mut faults),
        ("v1", "PersistentVolume") => storage::check_volume(&root.get("spec"), &mut faults),
        ("v1", "PersistentVolumeClaim") => storage::check_claim(&root.get("spec"), &mut faults),
        ("storage.k8s.io/v1", "StorageClass") => storage::check_class(&root, &mut faults),
        ("apps/v1", "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet") => {
            workload::check_controller(object.kind(), &root.get("spec"), &mut faults);
        }
        ("batch/v1", "Job") => workload::check_job(&root.get("spec"), &mut faults),
        ("batch/v1", "CronJob") => workload::check_cron_job(&root.get("spec"), &mut faults),
        ("networking.k8s.io/v1", "Ingress") => ingress::check(&root, &mut faults),
        ("rbac.authorization.k8s.io/v1", "Role" | "ClusterRole") => {
            faults.in_replaced_list(|faults| rbac::check_role(&root, faults))
        }
        ("rbac.authorization.k8s.io/v1", "RoleBinding" | "ClusterRoleBinding") => {
            rbac::check_binding(&root, &mut faults);
        }
        ("policy/v1", "PodDisruptionBudget") => scaling::check_budget(&root.get("spec"), &mut faults),
        ("autoscaling/v1", "HorizontalPodAutoscaler") => scaling::check_autoscaler(&root.get("spec"), &mut faults),
        ("autoscaling/v2", "HorizontalPodAutoscaler") => {
            scaling::check_autoscaler(&root.get("spec"), &mut faults);
            faults.in_replaced_list(|faults| scaling::check_metrics(&root.get("spec"), faults));
        }
        _ => {}
    }
    faults.list
}
