//! What the API server's decoding and validation refuse, whichever feature gates are on.
//!
//! A schema gives the fields, the types and the enums. The rest is written by hand for built-in kinds, as it is in Go.

mod across_containers;
mod container;
mod custom;
mod data;
mod enums;
mod extensions;
mod faults;
mod field;
mod ingress;
mod metadata;
mod network_policy;
mod pod;
mod pruning;
mod rbac;
mod scaling;
mod schedule;
mod service;
mod storage;
mod structure;
mod suggestion;
mod syntax;
pub mod unfilled;
mod workload;

use serde_json::Value;

use self::faults::Faults;
pub use self::faults::{Fault, Holds};
use self::field::Field;
pub use self::metadata::MAX_ANNOTATION_BYTES;
pub use self::pruning::prune;
pub use self::structure::{Structure, UnknownField};
pub use self::suggestion::Suggestion;
use crate::finding::Finding;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::k8s::Object;
use crate::k8s::schema::{KindSchema, SchemaSource, built_in};
use crate::unknown::Unknown;

const GATED: &str = "The API server drops this field unless its feature gate is on.";

#[derive(Clone, Copy)]
pub struct Validator<'a> {
    pub schema: &'a KindSchema,
    /// The version of Kubernetes, if it is known.
    pub version: Option<Version>,
    /// The object that is replaced.
    pub old: Option<&'a Object>,
    /// Whether there may be a stored object that is not known.
    pub may_be_stored: bool,
    pub is_server_side: bool,
    pub runs_cel: bool,
    /// Whether a kind of which nothing is known is taken to come from a CRD.
    pub presumes_crd: bool,
}

impl Validator<'_> {
    /// The faults of an object that has been [pruned](prune), and what could not be checked.
    pub fn faults(&self, object: &Object) -> (Vec<Fault>, Option<Unknown>) {
        let mut faults = Faults { version: self.version, is_update: self.old.is_some(), ..Faults::default() };
        metadata::check(object, self.schema, self.presumes_crd, &mut faults);
        let mut gap = None;
        if self.schema.is_custom {
            let may_ratchet =
                self.may_be_stored && !matches!(self.schema.source(), SchemaSource::Crd { is_unrevised: true, .. });
            let values_hold = if may_ratchet { Holds::OnCreate } else { Holds::Always };
            let types_hold = if self.is_server_side { Holds::BeforeMutation } else { values_hold };
            let options = custom::Options { values_hold, types_hold, runs_cel: self.runs_cel };
            gap = custom::check(object, self.old.map(|old| &**old), self.schema.root(), &options, &mut faults).err();
        } else {
            enums::check(object, self.schema.root(), *self.schema.source() == SchemaSource::Shipped, &mut faults);
            check_built_in(object, self.old.map_or(&Value::Null, |old| old), &mut faults);
            for fault in &mut faults.list {
                let path = &fault.finding.location.path;
                let is_gated = built_in::may_be_gated(object["apiVersion"].text(), object.kind(), path);
                let reason = workload::leniency(object, path, self.version, self.old.is_some());
                fault.soften(reason.or(is_gated.then_some(GATED)));
            }
        }
        (faults.list, gap)
    }
}

/// What the API server refuses in the pod that a controller makes of a custom resource's template.
///
/// `may_get_limits` tells whether a LimitRange may fill in limits. It is asked only if that matters.
pub fn of_pod(metadata: &Value, spec: &Value, may_get_limits: impl Fn() -> bool) -> Vec<Finding> {
    let mut faults = Faults::default();
    metadata::check_labels_and_annotations(&Field { value: metadata, path: "metadata".into() }, &mut faults);
    enums::check_pod(spec, &mut faults);
    pod::check(&Field { value: spec, path: "spec".into() }, &[], &mut faults);
    let finding = |Fault { finding, .. }| {
        let path = &finding.location.path;
        let reason = workload::lacking_limit(path).filter(|_| may_get_limits());
        let reason = reason.or(built_in::may_be_gated("v1", "Pod", path).then_some(GATED));
        finding.softened(reason)
    };
    faults.list.into_iter().map(finding).collect()
}

/// The faults of labels and annotations that a controller copies to what it makes.
pub fn of_metadata(metadata: &Value) -> Vec<Finding> {
    let mut faults = Faults::default();
    metadata::check_labels_and_annotations(&Field::root(metadata), &mut faults);
    faults.list.into_iter().map(|fault| fault.finding).collect()
}

fn check_built_in(object: &Object, old: &Value, faults: &mut Faults) {
    let root = Field::root(object);
    let spec = root.get("spec");
    match (object["apiVersion"].text(), object.kind()) {
        ("v1", "ConfigMap") => data::check_config_map(object, faults),
        ("v1", "Secret") => data::check_secret(object, faults),
        ("v1", "Service") => service::check(&spec, faults),
        ("v1", "Pod") => pod::check(&spec, &[], faults),
        ("v1", "PersistentVolume") => storage::check_volume(&spec, faults),
        ("v1", "PersistentVolumeClaim") => storage::check_claim(&spec, faults),
        ("storage.k8s.io/v1", "StorageClass") => storage::check_class(&root, faults),
        ("scheduling.k8s.io/v1", "PriorityClass") if !object.name().starts_with("system-") => {
            faults.within(&root.get("value"), i32::MIN.into()..=1_000_000_000);
        }
        ("apps/v1", "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet") => {
            workload::check_controller(object.kind(), &spec, faults);
        }
        ("batch/v1", "Job") => workload::check_job(&spec, faults),
        ("batch/v1", "CronJob") => workload::check_cron_job(&spec, faults),
        ("networking.k8s.io/v1", "Ingress") => ingress::check(&root, faults),
        ("networking.k8s.io/v1", "NetworkPolicy") => network_policy::check(&spec, faults),
        ("rbac.authorization.k8s.io/v1", "Role" | "ClusterRole") => {
            faults.in_replaced_list(|faults| rbac::check_role(&root, faults));
        }
        ("rbac.authorization.k8s.io/v1", "RoleBinding" | "ClusterRoleBinding") => rbac::check_binding(&root, faults),
        ("policy/v1", "PodDisruptionBudget") => scaling::check_budget(&spec, faults),
        ("autoscaling/v1", "HorizontalPodAutoscaler") => scaling::check_autoscaler(&spec, faults),
        ("autoscaling/v2", "HorizontalPodAutoscaler") => {
            scaling::check_autoscaler(&spec, faults);
            faults.in_replaced_list(|faults| scaling::check_metrics(&spec, faults));
        }
        ("apiextensions.k8s.io/v1", "CustomResourceDefinition") => extensions::check_crd(&root, old, faults),
        ("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration") => {
            extensions::check_webhooks(&root, faults);
        }
        _ => {}
    }
}
