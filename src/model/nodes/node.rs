//! What is kept of a node.

use serde_json::{Value, json};

use crate::formats::json::{Json, tree};
use crate::k8s::{Object, kind, quantity};
use crate::world::{Catalog, Record};

pub static NODES: Catalog<Node> = Catalog { name: "nodes", kind: kind::NODE, selector: "", is_watched: true, entry };

/// Labels and resources are kept as lists, which take far less memory than maps.
#[derive(Debug, PartialEq)]
pub struct Node {
    pub name: String,
    pub labels: Vec<(Box<str>, Box<str>)>,
    pub taints: Value,
    /// Thousandths of each resource, unless the amount is not a quantity.
    pub allocatable: Vec<(Box<str>, Option<i128>)>,
    pub kernel: Box<str>,
    /// As in `containerd://1.7.22`.
    pub runtime: Box<str>,
    pub os_image: Box<str>,
    pub is_unschedulable: bool,
    pub is_virtual: bool,
    pub is_made_to_measure: bool,
    pub is_autoscaled: bool,
}

fn entry(node: &Object) -> Option<Node> {
    let without_time = |taint: &Value| json!({"key": taint["key"], "value": taint["value"], "effect": taint["effect"]});
    let allocatable = node["status"]["allocatable"].entries();
    Some(Node {
        name: node.name().to_owned(),
        labels: node.labels().entries().map(|(label, value)| (label.as_str().into(), value.printed().into())).collect(),
        taints: taints(node).map(without_time).collect(),
        allocatable: allocatable.map(|(name, amount)| (name.as_str().into(), quantity::millis(amount))).collect(),
        kernel: node.at("status.nodeInfo.kernelVersion").text().into(),
        runtime: node.at("status.nodeInfo.containerRuntimeVersion").text().into(),
        os_image: node.at("status.nodeInfo.osImage").text().into(),
        is_unschedulable: node["spec"]["unschedulable"] == true,
        is_virtual: is_virtual(node),
        is_made_to_measure: is_made_to_measure(node),
        is_autoscaled: is_marked_by_cluster_autoscaler(node),
    })
}

impl Record for Node {
    fn heap_bytes(&self) -> usize {
        let labels = self.labels.iter().map(|(label, value)| label.len() + value.len());
        let texts = labels.chain(self.allocatable.iter().map(|(resource, _)| resource.len()));
        let facts = self.kernel.len() + self.runtime.len() + self.os_image.len();
        self.name.len() + facts + tree::cost(&self.taints) + texts.map(|text| tree::VALUE_COST + text).sum::<usize>()
    }
}

fn taints(node: &Object) -> impl Iterator<Item = &Value> {
    node["spec"]["taints"].items().iter()
}

fn is_virtual(node: &Object) -> bool {
    node.label("type") == "virtual-kubelet"
        || taints(node).any(|taint| taint["key"].text().starts_with("virtual-kubelet.io/"))
}

fn is_made_to_measure(node: &Object) -> bool {
    !node.label("karpenter.sh/nodepool").is_empty()
        || !node.label("karpenter.sh/provisioner-name").is_empty()
        || matches!(node.label("eks.amazonaws.com/compute-type"), "fargate" | "auto")
        || node.label("cloud.google.com/gke-nodepool").starts_with("nap-")
        || node.name().starts_with("gk3-")
}

fn is_marked_by_cluster_autoscaler(node: &Object) -> bool {
    node["metadata"]["annotations"].entries().any(|(name, _)| name.starts_with("cluster-autoscaler.kubernetes.io/"))
        || taints(node).any(|taint| taint["key"].text().ends_with("ClusterAutoscaler"))
}
