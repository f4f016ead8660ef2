//! The built-in kinds that make pods.

use serde_json::Value;

use super::{Kind, Object, kind};
use crate::formats::json::{Json, Path};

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
    replicas: u32,
}

impl<'a> Workload<'a> {
    pub fn kinds() -> impl Iterator<Item = &'static Kind> {
        KINDS.into_iter().map(|(kind, _)| kind)
    }

    pub fn of(object: &'a Object) -> Option<Self> {
        let (_, path) = KINDS.iter().find(|(kind, _)| object.is(kind))?;
        let count = |field: &str| object.at(field).as_u64().map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let replicas = match path.strip_suffix(".template").filter(|_| object.group() == "batch") {
            // A Job runs no more pods at once than it needs completions.
            Some(job) => {
                let parallelism = count(&format!("{job}.parallelism")).unwrap_or(1);
                parallelism.min(count(&format!("{job}.completions")).unwrap_or(u32::MAX))
            }
            None => count("spec.replicas").unwrap_or(1),
        };
        Some(Self::new(object, path, replicas))
    }

    /// For a custom resource whose controller makes pods from the template at `path`.
    pub fn new(object: &'a Object, path: &str, replicas: u32) -> Self {
        let template_path = Path::from(path);
        Self { object, template: template_path.value_in(object), template_path, replicas }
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

    /// How many pods it runs at once. For a DaemonSet that is so many on each of its nodes.
    pub fn replicas(&self) -> u32 {
        self.replicas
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
