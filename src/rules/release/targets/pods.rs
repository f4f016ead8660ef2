//! The pods that a Service could select: those that the install makes, and those of the cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use crate::formats::json::{Json, tree};
use crate::formats::placeholder;
use crate::install::{Install, ObjectSet};
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::model::pod::containers;
use crate::rules::{WORKLOADS, workload_of};
use crate::unknown::{Cause, Unknown};
use crate::world::{Catalog, Record, World};

/// The pods, and the workloads that may have no pod at the moment.
pub static CATALOGS: [Catalog<Pods>; 5] = [
    catalog("pods that a Service could select", kind::POD),
    catalog("Deployments that a Service could select", kind::DEPLOYMENT),
    catalog("StatefulSets that a Service could select", kind::STATEFUL_SET),
    catalog("DaemonSets that a Service could select", kind::DAEMON_SET),
    catalog("CronJobs that a Service could select", kind::CRON_JOB),
];
/// How many workloads a Service is compared with, for each way in which they can resemble its selector.
const MAX_CANDIDATES: usize = 50;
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
#[derive(Debug, PartialEq)]
pub struct Pods {
    pub key: ObjectKey,
    pub labels: Value,
    /// The name and the protocol of each port that has a name.
    pub ports: Vec<(String, String)>,
    pub may_get_sidecar: bool,
}

#[derive(Default)]
pub struct PodIndex {
    all: Vec<Arc<Pods>>,
    /// Positions in `all`, by namespace and then by name.
    by_name: HashMap<String, BTreeMap<String, usize>>,
    /// Positions in `all`, by namespace, label and value.
    by_label: HashMap<[String; 3], Vec<usize>>,
    /// The namespaces in which a label has yet to be filled in.
    pub with_placeholders: HashSet<String>,
}

const fn catalog(name: &'static str, kind: &'static Kind) -> Catalog<Pods> {
    Catalog { name, kind, selector: "", is_watched: false, entry }
}

/// A pod of the cluster has its sidecars already.
fn entry(object: &Object) -> Option<Pods> {
    Some(Pods { may_get_sidecar: false, ..Pods::of(object)? })
}

impl Record for Pods {
    fn heap_bytes(&self) -> usize {
        let ports = self.ports.iter().map(|(name, protocol)| tree::VALUE_COST + name.len() + protocol.len());
        self.key.namespace.len() + self.key.name.len() + tree::cost(&self.labels) + ports.sum::<usize>()
    }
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

impl PodIndex {
    /// Hooks for any occasion count, since a chart may ship a Service for its tests.
    pub fn incoming(install: &Install) -> Vec<Arc<Self>> {
        let index_of = |objects: &ObjectSet| {
            let mut index = Self::default();
            let members = WORKLOADS.all().flat_map(|kind| objects.of_kind(kind, ""));
            for pods in members.filter_map(|member| Pods::of(&member.read())) {
                if pods.labels.entries().any(|(_, value)| placeholder::is_in(value)) {
                    index.with_placeholders.insert(pods.key.namespace.clone());
                }
                index.add(Arc::new(pods));
            }
            index
        };
        install.object_sets().map(|objects| objects.summary("pods", || index_of(objects))).collect()
    }

    /// The pods and workloads that a namespace has once the install is applied.
    pub fn in_cluster(namespace: &str, world: World<'_>) -> Result<Self, Unknown> {
        let mut index = Self::default();
        for listing in CATALOGS.each_ref().map(|catalog| world.look_up_in(catalog, namespace)) {
            let all = listing.complete()?;
            // One pod stands for all that have the same labels and ports.
            let mut seen = HashSet::new();
            for pods in all.iter().filter(|pods| seen.insert((&pods.labels, &pods.ports))) {
                index.add(pods.clone());
            }
        }
        Ok(index)
    }

    fn add(&mut self, pods: Arc<Pods>) {
        let (position, namespace) = (self.all.len(), &pods.key.namespace);
        for (label, value) in pods.labels.entries() {
            let term = [namespace.clone(), label.clone(), value.printed().into_owned()];
            self.by_label.entry(term).or_default().push(position);
        }
        self.by_name.entry(namespace.clone()).or_default().insert(pods.key.name.clone(), position);
        self.all.push(pods);
    }

    fn having(&self, namespace: &str, (label, value): (&String, &Value)) -> &[usize] {
        let term = [namespace.to_owned(), label.clone(), value.printed().into_owned()];
        self.by_label.get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn selected_by(&self, namespace: &str, wanted: &Value) -> Vec<&Pods> {
        let lists = written_terms(wanted).map(|term| self.having(namespace, term));
        let rarest = lists.min_by_key(|positions| positions.len()).unwrap_or_default();
        rarest.iter().map(|&position| &*self.all[position]).filter(|pods| pods.are_selected_by(wanted)).collect()
    }

    /// Those that `service` may be meant for: they meet a term of its selector, or their name is next to its own.
    pub fn candidates(&self, service: &Object) -> impl Iterator<Item = &Pods> + use<'_> {
        let mut positions: BTreeSet<usize> = BTreeSet::new();
        for term in written_terms(service.at("spec.selector")) {
            positions.extend(self.having(service.namespace(), term).iter().take(MAX_CANDIDATES));
        }
        if let Some(by_name) = self.by_name.get(service.namespace()) {
            let name = service.name().to_owned();
            let before = by_name.range(..name.clone()).rev().take(MAX_CANDIDATES);
            positions.extend(before.chain(by_name.range(name..).take(MAX_CANDIDATES)).map(|(_, position)| position));
        }
        positions.into_iter().map(|position| &*self.all[position])
    }
}

/// The index of each namespace that has been asked about.
#[derive(Default)]
pub struct ClusterPods(HashMap<String, Result<PodIndex, Unknown>>);

impl ClusterPods {
    pub fn selected_by(&mut self, service: &Object, world: World<'_>) -> Result<Vec<&Pods>, Unknown> {
        let namespace = service.namespace();
        let index = self.0.entry(namespace.to_owned()).or_insert_with(|| PodIndex::in_cluster(namespace, world));
        match index {
            Ok(index) => Ok(index.selected_by(namespace, service.at("spec.selector"))),
            // The callers have found the pods that the Service was meant for in the input.
            Err(unknown) if unknown.cause == Cause::NotInInput => Ok(Vec::new()),
            Err(unknown) => Err(unknown.clone()),
        }
    }
}

/// The terms of a selector that a pod template has to meet by itself.
pub fn written_terms(selector: &Value) -> impl Iterator<Item = (&String, &Value)> {
    selector.entries().filter(|(label, _)| !ADDED_LABELS.iter().any(|start| label.starts_with(start)))
}

pub fn protocol(port: &Value) -> &str {
    port["protocol"].text_or("TCP")
}
