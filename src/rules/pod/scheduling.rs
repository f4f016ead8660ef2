//! The scheduler's filters that need only one pod and one empty node.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::resources::{self, Amounts, LIMIT_RANGES};
use crate::install::Step;
use crate::json::Json;
use crate::k8s::{Object, kind, quantity, selector};
use crate::unknown::Unknown;
use crate::wording::{count, list, quote};
use crate::world::{Catalog, Read, World};

pub static NODES: Catalog = Catalog { name: "nodes", kind: kind::NODE, selector: "", is_watched: true, entry };

pub const NODE_TERMS: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
pub const CORDON: &str = "node.kubernetes.io/unschedulable";
/// More of a resource than all pods of an install can request together.
pub const UNLIMITED: i128 = i128::MAX >> 24;

/// The prefixes of taints that come and go with a node's health or life cycle.
const PASSING_TAINTS: [&str; 6] = [
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "node.cluster.x-k8s.io/",
    "ToBeDeleted",
    "karpenter.sh/",
    "node.cilium.io/",
];

fn entry(node: &Object) -> Option<(String, Object)> {
    let annotations = node["metadata"]["annotations"].entries();
    let annotations: Value = annotations
        .filter(|(name, _)| name.starts_with("cluster-autoscaler.kubernetes.io/"))
        .map(|(name, _)| (name.as_str(), ""))
        .collect();
    let kept = json!({
        "metadata": {"name": node.name(), "labels": node.labels(), "annotations": annotations},
        "spec": {"taints": node["spec"]["taints"], "unschedulable": node["spec"]["unschedulable"] == true},
        "status": {"allocatable": node["status"]["allocatable"]},
    });
    Some((String::new(), Object::new(kept, "")))
}

/// What the cluster has to offer to the pods of a namespace.
pub struct Capacity {
    nodes: Vec<Arc<Object>>,
    limit_ranges: Vec<Arc<Object>>,
}

impl Capacity {
    pub fn reads() -> [Read; 2] {
        [Read::Catalog(&NODES), Read::Catalog(&LIMIT_RANGES)]
    }

    pub fn of(namespace: &str, world: World<'_>) -> Result<Self, Unknown> {
        let nodes = world.look_up(&NODES, None, usize::MAX);
        let limit_ranges = resources::limit_ranges(world, namespace, &Step::Main);
        Ok(Self { nodes: nodes.complete()?, limit_ranges: limit_ranges? })
    }

    /// Why no empty node can hold the pod, as in "fits no node: ...". A cluster with no nodes tells nothing.
    pub fn misfit(&self, spec: &Value) -> Option<String> {
        if self.nodes.is_empty() || self.nodes.iter().any(|node| is_made_to_measure(node)) {
            return None;
        }
        let stored = resources::as_stored(spec, &self.limit_ranges);
        let requests = resources::requests(&stored);
        let reason = |node: &Arc<Object>| match obstacle(spec, node) {
            Some(obstacle) => Some(obstacle.to_string()),
            None => lack(&requests, node),
        };
        let reasons: Option<Vec<String>> = self.nodes.iter().map(reason).collect();
        Some(format!("fits no node: {}", tally(reasons?.into_iter().map(|reason| (reason, 1)))))
    }
}

/// Lists the reasons that rule nodes out, each with its number of nodes.
pub fn tally(reasons: impl IntoIterator<Item = (String, usize)>) -> String {
    let mut counts = BTreeMap::<String, usize>::new();
    for (reason, nodes) in reasons {
        *counts.entry(reason).or_default() += nodes;
    }
    list(counts.iter().map(|(reason, nodes)| format!("{reason} ({})", count(*nodes, "node"))))
}

/// Whether the node comes from something that makes nodes for whatever pods there are: Karpenter, EKS Fargate or
/// Auto Mode, GKE Autopilot or node auto-provisioning.
pub fn is_made_to_measure(node: &Object) -> bool {
    !node.label("karpenter.sh/nodepool").is_empty()
        || !node.label("karpenter.sh/provisioner-name").is_empty()
        || matches!(node.label("eks.amazonaws.com/compute-type"), "fargate" | "auto")
        || node.label("cloud.google.com/gke-nodepool").starts_with("nap-")
        || node.name().starts_with("gk3-")
}

/// How much of a resource the node gives to pods. A node that has not reported a basic resource sets no bound on it.
pub fn offer(node: &Object, resource: &str) -> i128 {
    let allocatable = &node["status"]["allocatable"];
    let is_optional = resource.contains('/') || resources::is_huge_pages(resource);
    let unreported = if is_optional && allocatable.is_truthy() { 0 } else { UNLIMITED };
    quantity::millis(&allocatable[resource]).unwrap_or(unreported)
}

fn lack(requests: &Amounts<'_>, node: &Object) -> Option<String> {
    let (resource, amount) = requests.iter().find(|(resource, amount)| offer(node, resource) < **amount)?;
    Some(too_little(resource, *amount))
}

pub fn too_little(resource: &str, amount: i128) -> String {
    match resource {
        "pods" => "no room for another pod".to_owned(),
        _ => format!("too little {resource} for its request of {}", quantity::display(resource, amount)),
    }
}

/// What keeps a pod off a node, whatever their sizes.
pub enum Obstacle<'a> {
    Name(&'a str),
    Label(&'a str, &'a Value),
    Affinity,
    Taint(&'a Value),
    Cordon,
}

pub fn obstacle<'a>(spec: &'a Value, node: &'a Object) -> Option<Obstacle<'a>> {
    let name = spec["nodeName"].text();
    if !name.is_empty() && name != node.name() {
        return Some(Obstacle::Name(name));
    }
    let is_unmet = |(label, value): &(&String, &Value)| {
        node.labels().get(label).is_none_or(|found| found.printed() != value.printed())
    };
    if let Some((label, value)) = spec["nodeSelector"].entries().find(is_unmet) {
        return Some(Obstacle::Label(label, value));
    }
    if !is_selected(spec.at(NODE_TERMS), node) {
        return Some(Obstacle::Affinity);
    }
    // A pod that names its node passes the scheduler by, and the kubelet minds only NoExecute.
    let is_scheduled = name.is_empty();
    let bars = |taint: &&Value| {
        let applies = taint["effect"] == "NoExecute" || (is_scheduled && taint["effect"] == "NoSchedule");
        applies && !is_passing(taint) && !tolerates(spec, taint)
    };
    if let Some(taint) = node["spec"]["taints"].items().iter().find(bars) {
        return Some(Obstacle::Taint(taint));
    }
    let is_cordoned = is_scheduled && node["spec"]["unschedulable"] == true;
    (is_cordoned && !tolerates(spec, &json!({"key": CORDON, "effect": "NoSchedule"}))).then_some(Obstacle::Cordon)
}

/// Whether a list of node selector terms lets the node in. An empty term matches nothing, but no list means any node.
pub fn is_selected(terms: &Value, node: &Object) -> bool {
    let holds = |term: &Value| {
        let on_labels = term["matchExpressions"].items();
        let on_fields = term["matchFields"].items();
        !(on_labels.is_empty() && on_fields.is_empty())
            && on_labels.iter().all(|expression| selector::meets(node.labels(), expression))
            && on_fields.iter().all(|expression| selector::meets(&json!({"metadata.name": node.name()}), expression))
    };
    terms.items().is_empty() || terms.items().iter().any(holds)
}

/// A CSI driver's start-up taint ends in `agent-not-ready`.
pub fn is_passing(taint: &Value) -> bool {
    let key = taint["key"].text();
    PASSING_TAINTS.iter().any(|prefix| key.starts_with(prefix)) || key.ends_with("not-ready")
}

pub fn tolerates(spec: &Value, taint: &Value) -> bool {
    spec["tolerations"].items().iter().any(|toleration| {
        let agrees = |field: &str| toleration[field].text().is_empty() || toleration[field] == taint[field];
        let is_equality = matches!(toleration["operator"].text(), "" | "Equal");
        agrees("key") && agrees("effect") && (!is_equality || toleration["value"].printed() == taint["value"].text())
    })
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "a name other than its nodeName {}", quote(name)),
            Self::Label(label, value) => write!(formatter, "no label {label}={}", value.printed()),
            Self::Affinity => formatter.write_str("no match for its node affinity"),
            Self::Cordon => formatter.write_str("a cordon, which marks the node unschedulable"),
            Self::Taint(taint) => {
                let [key, value, effect] = ["key", "value", "effect"].map(|field| taint[field].text());
                let equals = if value.is_empty() { "" } else { "=" };
                write!(formatter, "the untolerated taint {key}{equals}{value}:{effect}")
            }
        }
    }
}
