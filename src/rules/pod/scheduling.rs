//! Whether any node could ever hold a pod.
//!
//! What is running now is left out of it: a full node may empty, but a small one does not grow.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::resources::{self, LIMIT_RANGES};
use crate::install::Step;
use crate::json::Json;
use crate::k8s::selector;
use crate::k8s::{Object, kind, quantity};
use crate::unknown::Unknown;
use crate::wording::{count, list, quote};
use crate::world::{Catalog, Read, World};

pub static NODES: Catalog = Catalog { name: "nodes", kind: kind::NODE, selector: "", is_watched: true, entry };

/// Taints that come and go with a node's health or life cycle.
const PASSING_TAINTS: [&str; 5] =
    ["node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeleted", "karpenter.sh/", "node.cilium.io/"];

fn entry(node: &Object) -> Option<(String, Object)> {
    let bars = |taint: &&Value| {
        taint["effect"] != "PreferNoSchedule" && !PASSING_TAINTS.iter().any(|it| taint["key"].text().starts_with(it))
    };
    let kept = json!({
        "metadata": {"name": node.name(), "labels": node.labels()},
        "spec": {"taints": node["spec"]["taints"].items().iter().filter(bars).collect::<Vec<_>>()},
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

    /// Why no node can hold the pod, as in "fits no node: ...". A cluster with no nodes tells nothing.
    pub fn misfit(&self, spec: &Value) -> Option<String> {
        // Karpenter makes nodes to measure, so those that exist now set no bound.
        if self.nodes.iter().any(|node| !node.label("karpenter.sh/nodepool").is_empty()) {
            return None;
        }
        let stored = resources::as_stored(spec, &self.limit_ranges);
        let needs = resources::requests(&stored);
        let mut reasons = BTreeMap::<String, usize>::new();
        for node in &self.nodes {
            *reasons.entry(obstacle(spec, &needs, node)?).or_default() += 1;
        }
        let reasons = reasons.iter().map(|(reason, nodes)| format!("{reason} ({})", count(*nodes, "node")));
        (!self.nodes.is_empty()).then(|| format!("fits no node: {}", list(reasons)))
    }
}

fn obstacle(spec: &Value, needs: &BTreeMap<&str, i128>, node: &Object) -> Option<String> {
    let terms =
        spec.at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms").items();
    let fields = json!({"metadata.name": node.name()});
    let holds = |term: &Value| {
        term["matchExpressions"].items().iter().all(|it| selector::meets(node.labels(), it))
            && term["matchFields"].items().iter().all(|it| selector::meets(&fields, it))
    };
    if spec["nodeName"].is_truthy() && spec["nodeName"] != node.name() {
        return Some("another name than its nodeName".to_owned());
    }
    if let Some((label, value)) = spec["nodeSelector"]
        .entries()
        .find(|(label, value)| node.labels().get(label).is_none_or(|it| it.text() != value.printed()))
    {
        return Some(format!("no label {label}={}", value.printed()));
    }
    if !terms.is_empty() && !terms.iter().any(holds) {
        return Some("no match for its node affinity".to_owned());
    }
    let is_tolerated = |taint: &Value| {
        spec["nodeName"].is_truthy() || spec["tolerations"].items().iter().any(|it| tolerates(it, taint))
    };
    if let Some(taint) = node["spec"]["taints"].items().iter().find(|taint| !is_tolerated(taint)) {
        let [key, value, effect] = ["key", "value", "effect"].map(|field| taint[field].text());
        return Some(format!("the untolerated taint {key}={value}:{effect}"));
    }
    // A node that has not reported yet says nothing, and one that has need not report its disk.
    let lacks = |(resource, need): &(&&str, &i128)| match quantity::millis(&node["status"]["allocatable"][**resource]) {
        Some(offered) => offered < **need,
        None => **need > 0 && node["status"]["allocatable"].is_truthy() && resource.contains('/'),
    };
    needs.iter().find(lacks).map(|(resource, need)| {
        format!("too little {resource} for its request of {}", quantity::display(resource, *need))
    })
}

fn tolerates(toleration: &Value, taint: &Value) -> bool {
    let agrees = |field: &str| toleration[field].text().is_empty() || toleration[field] == taint[field];
    let is_equality = matches!(toleration["operator"].text(), "" | "Equal");
    agrees("key") && agrees("effect") && (!is_equality || toleration["value"].printed() == taint["value"].text())
}
