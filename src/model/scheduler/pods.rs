//! The pods of one workload, as the scheduler will get them from the API server.

use std::rc::Rc;

use serde_json::Value;

use super::footprint::Footprint;
use super::inquiry::Inquiry;
use super::spread::Spread;
use super::terms::Term;
use super::volumes::{self, Mount};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::Step;
use crate::k8s::{ObjectKey, Workload, kind};
use crate::model::pod::resources;
use crate::model::pod::scheduling::{self, tolerate, toleration};

/// What else needs room at the same time as a workload's pods.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    /// Pods that come and go with their work are held against empty nodes.
    OnDemand,
    /// A Job or a hook has to fit beside the running pods, but can go before the rest of the install.
    Brief,
    /// A DaemonSet has one pod on each of its nodes.
    Daemon,
    Lasting,
}

pub struct Pods {
    /// The workload's position among the members of the install.
    pub position: usize,
    pub key: ObjectKey,
    pub spec_path: Path,
    pub lifetime: Lifetime,
    pub is_hook: bool,
    /// How many have to run at once, unless they are a DaemonSet's.
    pub replicas: u64,
    /// Whether it has further pods, which keep the nodes that they have.
    pub has_placed_pods: bool,
    pub footprint: Rc<Footprint>,
    /// The fields of the pod's spec that choose among nodes.
    pub node_constraints: Value,
    /// The same as a DaemonSet's controller sees them, before admission has added to them.
    pub template_constraints: Value,
    pub affinity: Vec<Term>,
    pub spreads: Vec<Spread>,
    pub mounts: Vec<Mount>,
    pub priority_class: String,
    /// The workload's selector for its own pods.
    pub selector: Value,
    /// Whether the pods may make their nodes offer an extended resource.
    pub is_device_plugin: bool,
}

impl Pods {
    /// `None` if it is not the default scheduler that decides where they go, or if they cannot be created at all.
    pub fn of(position: usize, workload: &Workload<'_>, step: &Step, inquiry: &Inquiry<'_>) -> Option<Self> {
        let template = workload.pod();
        let has_own_scheduler = template["schedulerName"].text_or("default-scheduler") != "default-scheduler";
        let is_held = template["schedulingGates"].is_truthy() || workload.object["spec"]["paused"] == true;
        if !template.is_object() || has_own_scheduler || is_held {
            return None;
        }
        let key = workload.object.key();
        let lifetime = lifetime(workload, step);
        let ranges = inquiry.known(resources::limit_ranges(inquiry.world, &key.namespace, step)).unwrap_or_default();
        let kept = inquiry.known(resources::without_gated(template, inquiry.world))?;
        let mut spec = inquiry.known(resources::as_stored(&kept, &ranges))?;
        let mut node_constraints = if lifetime == Lifetime::Daemon {
            scheduling::daemon_node_constraints(template)
        } else {
            scheduling::node_constraints(template)
        };
        let template_constraints = if lifetime == Lifetime::Daemon { node_constraints.clone() } else { Value::Null };
        if let Some(name) = template["runtimeClassName"].as_str().filter(|name| !name.is_empty()) {
            let class = inquiry.known(inquiry.world.get(kind::RUNTIME_CLASS, "", name))??;
            spec.to_mut()["overhead"] = class["overhead"]["podFixed"].clone();
            for (label, value) in class["scheduling"]["nodeSelector"].entries() {
                node_constraints["nodeSelector"][label] = value.clone();
            }
            tolerate(&mut node_constraints, class["scheduling"]["tolerations"].items().iter().cloned());
        }

        let title = format!("{} {}", key.kind, quote(&key.name));
        let mut footprint = Footprint::of(title, &key.namespace, labels(workload, &key), &spec);
        // The ExtendedResourceToleration plugin, which GKE and EKS turn on, adds these.
        let extended = footprint.requests.keys().filter(|resource| resource.contains('/'));
        tolerate(&mut node_constraints, extended.map(|resource| toleration(resource, "NoSchedule")));

        let mut affinity = Vec::new();
        let mut spreads = Vec::new();
        let mut mounts = Vec::new();
        let replicas = if runs_to_completion(workload) { 1 } else { workload.replicas().into() };
        if template["nodeName"].is_truthy() {
            footprint.anti_affinity.clear();
        } else {
            affinity = Term::required(template, "podAffinity", &key.namespace, &footprint.labels);
            spreads = Spread::required(template, &footprint);
            mounts = volumes::mounts(workload, replicas, inquiry);
        }
        let mut host_paths = template["volumes"].items().iter().map(|volume| volume["hostPath"]["path"].text());
        Some(Self {
            position,
            key,
            spec_path: workload.template_path.key("spec"),
            lifetime,
            is_hook: *step != Step::Main,
            replicas,
            has_placed_pods: false,
            footprint: Rc::new(footprint),
            node_constraints,
            template_constraints,
            affinity,
            spreads,
            mounts,
            priority_class: template["priorityClassName"].text().to_owned(),
            selector: workload.object["spec"]["selector"].clone(),
            is_device_plugin: lifetime == Lifetime::Daemon && host_paths.any(|path| path.contains("device-plugins")),
        })
    }

    /// Takes it that the nodes will come to offer the extended resources that the pods request.
    pub fn waive_extended_resources(&mut self) {
        if let Some(footprint) = Rc::get_mut(&mut self.footprint) {
            footprint.requests.retain(|resource, _| !resource.contains('/'));
        }
    }

    pub fn names_its_node(&self) -> bool {
        self.node_constraints["nodeName"].is_truthy()
    }

    /// The labels that a node must have for the pods' affinity and spread constraints.
    pub fn topology_keys(&self) -> impl Iterator<Item = &str> {
        let terms = self.affinity.iter().chain(self.spreads.iter().map(|spread| &spread.term));
        terms.map(|term| term.topology_key.as_str())
    }
}

fn runs_to_completion(workload: &Workload<'_>) -> bool {
    workload.is_task() && (!workload.object.is(kind::POD) || !workload.restarts())
}

fn lifetime(workload: &Workload<'_>, step: &Step) -> Lifetime {
    if workload.is_on_demand() {
        Lifetime::OnDemand
    } else if workload.object.is(kind::DAEMON_SET) {
        Lifetime::Daemon
    } else if *step != Step::Main || runs_to_completion(workload) {
        Lifetime::Brief
    } else {
        Lifetime::Lasting
    }
}

/// The template's labels, with a stand-in for the hash by which a controller tells one revision from all others.
fn labels(workload: &Workload<'_>, key: &ObjectKey) -> Value {
    let mut labels = workload.template["metadata"]["labels"].as_object().cloned().unwrap_or_default();
    let hash_label = match key.kind.as_str() {
        "Deployment" => "pod-template-hash",
        "StatefulSet" | "DaemonSet" => "controller-revision-hash",
        _ => return labels.into(),
    };
    labels.insert(hash_label.to_owned(), key.to_string().into());
    labels.into()
}
