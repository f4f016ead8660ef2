//! A pod's node constraints, and whether any empty node could hold it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::resources::{self, LIMIT_RANGES};
use crate::formats::json::Json;
use crate::formats::wording::{count, list};
use crate::install::Step;
use crate::k8s::{Object, quantity};
use crate::model::nodes::{NODES, NodeFilter, NodeIndex};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub const NODE_TERMS: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
pub const CORDON: &str = "node.kubernetes.io/unschedulable";

/// The prefixes of taints that come and go with a node's health or life cycle.
const PASSING_TAINTS: [&str; 6] = [
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "node.cluster.x-k8s.io/",
    "ToBeDeleted",
    "karpenter.sh/",
    "node.cilium.io/",
];

/// The taints that the DaemonSet controller makes its pods tolerate.
const DAEMON_TOLERATIONS: [(&str, &str); 6] = [
    ("node.kubernetes.io/not-ready", "NoExecute"),
    ("node.kubernetes.io/unreachable", "NoExecute"),
    ("node.kubernetes.io/disk-pressure", "NoSchedule"),
    ("node.kubernetes.io/memory-pressure", "NoSchedule"),
    ("node.kubernetes.io/pid-pressure", "NoSchedule"),
    (CORDON, "NoSchedule"),
];

/// What the cluster has to offer to the pods of a namespace.
pub struct Capacity {
    node_index: Arc<NodeIndex>,
    limit_ranges: Vec<Arc<Object>>,
}

impl Capacity {
    pub fn reads() -> [Read; 2] {
        [Read::Catalog(&NODES), Read::Catalog(&LIMIT_RANGES)]
    }

    pub fn of(namespace: &str, world: World<'_>) -> Result<Self, Unknown> {
        let node_index = NodeIndex::of(world);
        let limit_ranges = resources::limit_ranges(world, namespace, &Step::Main);
        Ok(Self { node_index: node_index?, limit_ranges: limit_ranges? })
    }

    /// Why no empty node can hold the pod, as in "fits no node: ...". A cluster with no nodes tells nothing.
    pub fn misfit(&self, spec: &Value) -> Option<String> {
        if self.node_index.is_empty() || self.node_index.is_made_to_measure {
            return None;
        }
        let stored = resources::as_stored(spec, &self.limit_ranges).ok()?;
        let mut node_filter = NodeFilter::explaining(&self.node_index, &self.node_index.all);
        node_filter.constrain(spec);
        for (resource, amount) in resources::requests(&stored) {
            node_filter.request(resource, amount);
        }
        node_filter.left.is_empty().then(|| format!("fits no node: {}", tally(node_filter.into_reasons())))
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

pub fn too_little(resource: &str, amount: i128, most: i128) -> String {
    let [amount, most] = [amount, most].map(|it| quantity::display(resource, it));
    match resource {
        "pods" => "no room for another pod".to_owned(),
        _ => format!("too little {resource} for its request of {amount}, at most {most}"),
    }
}

/// The fields of a pod's spec that choose among nodes.
pub fn node_constraints(spec: &Value) -> Value {
    json!({
        "nodeName": spec["nodeName"],
        "nodeSelector": spec["nodeSelector"].as_object(),
        "affinity": {"nodeAffinity": spec["affinity"]["nodeAffinity"]},
        "tolerations": spec["tolerations"].items(),
    })
}

/// Like [`node_constraints`], with what a DaemonSet's controller adds.
pub fn daemon_node_constraints(spec: &Value) -> Value {
    let mut node_constraints = node_constraints(spec);
    tolerate(&mut node_constraints, DAEMON_TOLERATIONS.map(|(key, effect)| toleration(key, effect)));
    node_constraints
}

pub fn toleration(key: &str, effect: &str) -> Value {
    json!({"key": key, "operator": "Exists", "effect": effect})
}

pub fn tolerate(node_constraints: &mut Value, added: impl IntoIterator<Item = Value>) {
    if let Some(tolerations) = node_constraints["tolerations"].as_array_mut() {
        tolerations.extend(added);
    }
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
