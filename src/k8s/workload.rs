//! The built-in kinds that make pods.

use serde_json::Value;

use super::{Kind, Object, kind};
use crate::json::{Json, Path};

/// Each kind, with the path of its pod template.
const KINDS: [(&Kind, &str); 8] = [
    (kind::CRON_JOB, "spec.jobTemplate.spec.template"),
    (kind::DAEMON_SET, "spec.template"),
    (kind::DEPLOYMENT, "spec.template"),
    (kind::JOB, "spec.template"),
    (kind::POD, ""),
    (kind::REPLICA_SET, "spec.template"),
    (kind::REPLICATION_CONTROLLER, "spec.template"),
    (kind::STATEFUL_SET, "spec.template"),
];

pub struct Workload<'a> {
    pub object: &'a Object,
    pub template: &'a Value,
    pub template_path: Path,
}

impl<'a> Workload<'a> {
    pub fn kinds() -> impl Iterator<Item = &'static Kind> {
        KINDS.into_iter().map(|(kind, _)| kind)
    }

    pub fn of(object: &'a Object) -> Option<Self> {
        let (_, path) = KINDS.iter().find(|(kind, _)| object.is(kind))?;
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

    /// Whether it has pods to run: it is not scaled to zero, suspended or finished.
    pub fn makes_pods(&self) -> bool {
        self.replicas() > 0 && self.object.at("spec.suspend") != true && !self.is_finished()
    }

    fn is_finished(&self) -> bool {
        let status = &self.object["status"];
        let is_final = |condition: &Value| {
            matches!(condition["type"].text(), "Complete" | "Failed") && condition["status"] == "True"
        };
        matches!(status["phase"].text(), "Succeeded" | "Failed") || status["conditions"].items().iter().any(is_final)
    }

    pub fn service_account(&self) -> &'a str {
        let pod = self.pod();
        pod["serviceAccountName"].text_or(pod["serviceAccount"].text_or("default"))
    }

    /// Whether its pods run to completion instead of staying.
    pub fn is_task(&self) -> bool {
        matches!(self.object.kind(), "Job" | "CronJob" | "Pod")
    }
}
