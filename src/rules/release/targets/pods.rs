//! The pods that a Service could select: those that the install makes, and those of the cluster.

use std::collections::HashMap;

use serde_json::Value;

use crate::formats::placeholder;
use crate::install::Install;
use crate::json::Json;
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Kind, Object, ObjectKey, Workload, kind};
use crate::rules::arc::RUNNER_SET;
use crate::rules::pod::containers;
use crate::rules::release::consumers::workload_of;
use crate::unknown::Unknown;
use crate::world::World;

/// Workloads that may have no pod at the moment.
pub const LISTED_WORKLOADS: [&Kind; 4] = [kind::DEPLOYMENT, kind::STATEFUL_SET, kind::DAEMON_SET, kind::CRON_JOB];
/// The beginnings of the labels that controllers and meshes add to a pod.
const ADDED_LABELS: [&str; 10] = [
    "apps.kubernetes.io/",
    "batch.kubernetes.io/",
    "controller-revision-hash",
    "controller-uid",
    "job-name",
    "linkerd.io/",
    "pod-template-",
    "service.istio.io/",
    "statefulset.kubernetes.io/",
    "topology.kubernetes.io/",
];
/// Words in the labels and annotations that ask for a sidecar.
const SIDECAR_REQUESTS: [&str; 3] = ["inject", "sidecar", "dapr.io/"];

/// What a Service sees of the pods of one workload, or of one pod.
pub struct Pods {
    pub key: ObjectKey,
    pub labels: Value,
    /// The name and the protocol of each port that has a name.
    pub ports: Vec<(String, String)>,
    pub may_get_sidecar: bool,
}

#[derive(Default)]
pub struct IncomingPods {
    all: Vec<Pods>,
    /// Positions in `all`, by namespace, label and value.
    by_label: HashMap<[String; 3], Vec<usize>>,
    /// Whether a label has yet to be filled in.
    pub has_placeholder: bool,
}

impl Pods {
    fn of(object: &Object) -> Option<Self> {
        let workload = workload_of(object)?;
        let metadata = &workload.template["metadata"];
        let ports = containers(workload.pod()).flat_map(|container| container.value["ports"].items());
        let named = ports.filter(|port| port["name"].is_truthy());
        let mut marks = metadata["labels"].entries().chain(metadata["annotations"].entries());
        Some(Self {
            key: object.key(),
            labels: metadata["labels"].clone(),
            ports: named.map(|port| (port["name"].text().to_owned(), protocol(port).to_owned())).collect(),
            may_get_sidecar: marks.any(|(key, _)| SIDECAR_REQUESTS.iter().any(|word| key.contains(word))),
        })
    }

    fn are_selected_by(&self, wanted: &Value) -> bool {
        written_terms(wanted).all(|(label, value)| self.has_label(label, value))
    }

    pub fn has_label(&self, label: &str, value: &Value) -> bool {
        self.labels.get(label).is_some_and(|own| own.printed() == value.printed())
    }

    pub fn has_port(&self, name: &str, protocol: &str) -> bool {
        self.ports.iter().any(|port| (port.0 == name && port.1 == protocol) || placeholder::is_in_text(&port.0))
    }
}

impl IncomingPods {
    /// Hooks for any occasion count, since a chart may ship a Service for its tests.
    pub fn of(install: &Install) -> Self {
        let mut incoming = Self::default();
        for objects in install.object_sets() {
            let members = Workload::kinds().chain([RUNNER_SET]).flat_map(|kind| objects.of_kind(kind, ""));
            for pods in members.filter_map(|member| Pods::of(&member.read())) {
                for (label, value) in pods.labels.entries() {
                    let term = [pods.key.namespace.clone(), label.clone(), value.printed().into_owned()];
                    incoming.by_label.entry(term).or_default().push(incoming.all.len());
                    incoming.has_placeholder |= install.may_hold_placeholders() && placeholder::is_in(value);
                }
                incoming.all.push(pods);
            }
        }
        incoming
    }

    pub fn selected_by(&self, namespace: &str, wanted: &Value) -> Vec<&Pods> {
        let having = |(label, value): (&String, &Value)| {
            let term = [namespace.to_owned(), label.clone(), value.printed().into_owned()];
            self.by_label.get(&term).map_or(&[][..], Vec::as_slice)
        };
        let rarest = written_terms(wanted).map(having).min_by_key(|positions| positions.len()).unwrap_or_default();
        rarest.iter().map(|&position| &self.all[position]).filter(|pods| pods.are_selected_by(wanted)).collect()
    }

    pub fn in_namespace<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Pods> {
        self.all.iter().filter(move |pods| pods.key.namespace == namespace)
    }
}

/// The selected pods and workloads that the cluster has once the install is applied.
pub fn in_cluster(namespace: &str, wanted: &Value, world: World<'_>) -> Result<Vec<Pods>, Unknown> {
    let terms = wanted.entries().flat_map(|(label, value)| selector::having(&[(label, &[&value.printed()])]));
    let mut listings = vec![world.list(kind::POD, namespace, &terms.collect())];
    listings.extend(LISTED_WORKLOADS.map(|kind| world.list(kind, namespace, &Selector::default())));
    let mut selected = Vec::new();
    for listing in listings {
        let objects = listing.complete()?;
        selected
            .extend(objects.iter().filter_map(|object| Pods::of(object)).filter(|pods| pods.are_selected_by(wanted)));
    }
    Ok(selected)
}

/// The terms of a selector that a pod template has to meet by itself.
pub fn written_terms(selector: &Value) -> impl Iterator<Item = (&String, &Value)> {
    selector.entries().filter(|(label, _)| !ADDED_LABELS.iter().any(|start| label.starts_with(start)))
}

pub fn protocol(port: &Value) -> &str {
    port["protocol"].text_or("TCP")
}
