//! What is kept of a node. Labels, taints and resources are kept as text, which takes a third of a tree's memory.

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::k8s::{Object, kind};
use crate::world::Catalog;

pub static NODES: Catalog = Catalog { name: "nodes", kind: kind::NODE, selector: "", is_watched: true, entry };

/// Follows each label and each value. No valid label has it.
const SEPARATOR: char = '\0';

fn entry(node: &Object) -> Option<(String, Object)> {
    let mut labels = String::new();
    for (label, value) in node.labels().entries() {
        for text in [label.as_str(), &value.printed()] {
            labels.extend(text.split(SEPARATOR));
            labels.push(SEPARATOR);
        }
    }
    let without_time = |taint: &Value| json!({"key": taint["key"], "value": taint["value"], "effect": taint["effect"]});
    let kept = json!({
        "metadata": {"name": node.name()},
        "labels": labels,
        "taints": taints(node).map(without_time).collect::<Value>().to_string(),
        "allocatable": node["status"]["allocatable"].to_string(),
        "isCordoned": node["spec"]["unschedulable"] == true,
        "isVirtual": is_virtual(node),
        "isMadeToMeasure": is_made_to_measure(node),
        "isAutoscaled": is_marked_by_cluster_autoscaler(node),
    });
    Some((String::new(), Object::new(kept, "")))
}

pub fn labels(entry: &Object) -> impl Iterator<Item = (&str, &str)> {
    let mut texts = entry["labels"].text().split(SEPARATOR);
    std::iter::from_fn(move || texts.next().zip(texts.next()))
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
