//! The built-in kinds that make pods.

use serde_json::Value;

use crate::json::{Json, Path};
use crate::k8s::Object;

/// Group, kind, and the way to the pod template.
const KINDS: [(&str, &str, &str); 8] = [
    ("", "Pod", ""),
    ("", "ReplicationController", "spec.template"),
    ("apps", "DaemonSet", "spec.template"),
    ("apps", "Deployment", "spec.template"),
    ("apps", "ReplicaSet", "spec.template"),
    ("apps", "StatefulSet", "spec.template"),
    ("batch", "CronJob", "spec.jobTemplate.spec.template"),
    ("batch", "Job", "spec.template"),
];

pub struct Workload<'a> {
    pub object: &'a Object,
    pub template: &'a Value,
    pub template_path: Path,
}

impl<'a> Workload<'a> {
    pub fn is_kind(name: &str) -> bool {
        KINDS.iter().any(|(_, kind, _)| *kind == name)
    }

    pub fn of(object: &'a Object) -> Option<Self> {
        let (.., path) = KINDS.iter().find(|(group, kind, _)| *kind == object.kind() && *group == object.group())?;
        let template_path = Path::from(*path);
        Some(Self { object, template: template_path.value_in(object), template_path })
    }

    pub fn pod(&self) -> &'a Value {
        &self.template["spec"]
    }

    /// A StatefulSet's claim templates, each with the name of its claims before their `-ORDINAL`.
    pub fn claim_templates(&self) -> impl Iterator<Item = (String, &'a Value)> + use<'a> {
        let object = self.object;
        let templates = object.at("spec.volumeClaimTemplates").items().iter();
        templates.map(move |template| (format!("{}-{}", template.at("metadata.name").text(), object.name()), template))
    }

    pub fn replicas(&self) -> u32 {
        self.object.at("spec.replicas").as_u64().and_then(|replicas| replicas.try_into().ok()).unwrap_or(1)
    }

    pub fn makes_pods(&self) -> bool {
        self.replicas() > 0 && self.object.at("spec.suspend") != true
    }

    /// Whether it runs to an end, which is what Helm waits for in a hook.
    pub fn is_task(&self) -> bool {
        matches!(self.object.kind(), "Job" | "CronJob" | "Pod")
    }
}
