//! The kinds that make pods: Kubernetes' own, and those that a family of rules registers.

use serde_json::Value;

use super::{Kind, Object, ObjectKey, kind};
use crate::formats::json::{Json, Path};

static BUILT_IN: [PodExtractor; 8] = [
    built_in(kind::CRON_JOB, "spec.jobTemplate.spec.template", |job| parallelism(job.at("spec.jobTemplate.spec"))),
    built_in(kind::DAEMON_SET, "spec.template", replicas),
    built_in(kind::DEPLOYMENT, "spec.template", replicas),
    built_in(kind::JOB, "spec.template", |job| parallelism(&job["spec"])),
    built_in(kind::POD, "", replicas),
    built_in(kind::REPLICA_SET, "spec.template", replicas),
    built_in(kind::REPLICATION_CONTROLLER, "spec.template", replicas),
    built_in(kind::STATEFUL_SET, "spec.template", replicas),
];

/// How the objects of one kind make pods.
pub struct PodExtractor {
    pub kind: &'static Kind,
    pub template_path: &'static str,
    /// How many pods have to be able to run at once.
    pub replicas: fn(&Object) -> u32,
    pub on_demand: Option<OnDemand>,
    /// Whether the rules of its family report the pods' ServiceAccount and Pod Security level.
    pub has_own_admission_rules: bool,
}

/// For pods that come and go with a queue of work, and are replaced when they finish. Each field is a path.
pub struct OnDemand {
    /// How many pods are kept while there is no work.
    pub min_replicas: &'static str,
    /// How many there are now.
    pub current_replicas: &'static str,
}

/// The built-in kinds that make pods, with the custom ones that are registered.
#[derive(Clone, Copy, Default)]
pub struct WorkloadKinds {
    pub custom: &'static [PodExtractor],
}

pub struct Workload<'a> {
    pub object: &'a Object,
    pub template: &'a Value,
    pub template_path: Path,
    pub extractor: &'static PodExtractor,
}

const fn built_in(kind: &'static Kind, template_path: &'static str, replicas: fn(&Object) -> u32) -> PodExtractor {
    PodExtractor { kind, template_path, replicas, on_demand: None, has_own_admission_rules: false }
}

fn count(number: &Value) -> Option<u32> {
    number.as_u64().map(|count| count.try_into().unwrap_or(u32::MAX))
}

fn replicas(object: &Object) -> u32 {
    count(object.at("spec.replicas")).unwrap_or(1)
}

/// A Job runs no more pods at once than it needs completions.
fn parallelism(spec: &Value) -> u32 {
    count(&spec["parallelism"]).unwrap_or(1).min(count(&spec["completions"]).unwrap_or(u32::MAX))
}

impl WorkloadKinds {
    pub fn all(self) -> impl Iterator<Item = &'static Kind> {
        BUILT_IN.iter().chain(self.custom).map(|extractor| extractor.kind)
    }

    pub fn include(self, key: &ObjectKey) -> bool {
        self.all().any(|kind| key.is(kind))
    }

    pub fn of(self, object: &Object) -> Option<Workload<'_>> {
        let extractor = BUILT_IN.iter().chain(self.custom).find(|extractor| object.is(extractor.kind))?;
        let template_path = Path::from(extractor.template_path);
        Some(Workload { object, template: template_path.value_in(object), template_path, extractor })
    }
}

impl<'a> Workload<'a> {
    /// The built-in kinds.
    pub fn kinds() -> impl Iterator<Item = &'static Kind> {
        WorkloadKinds::default().all()
    }

    /// `None` unless its kind is built in.
    pub fn of(object: &'a Object) -> Option<Self> {
        WorkloadKinds::default().of(object)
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
        (self.extractor.replicas)(self.object)
    }

    pub fn is_on_demand(&self) -> bool {
        self.extractor.on_demand.is_some()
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

    /// Whether its containers are started again whenever they end.
    pub fn restarts(&self) -> bool {
        self.pod()["restartPolicy"].text_or("Always") == "Always"
    }

    /// Whether its pods run to completion instead of staying.
    pub fn is_task(&self) -> bool {
        matches!(self.object.kind(), "Job" | "CronJob" | "Pod")
    }
}
