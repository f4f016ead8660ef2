//! The scheduler's filters that need only one pod and empty nodes, applied to all nodes at once.

use serde_json::{Value, json};

use super::{NodeIndex, NodeSet};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::model::pod::scheduling::{CORDON, NODE_TERMS, is_passing, tolerates, too_little};

pub struct NodeFilter<'a> {
    pub node_index: &'a NodeIndex,
    /// The nodes that have passed every filter so far.
    pub left: NodeSet,
    /// Why nodes were ruled out, with their number. `None` if nobody is going to ask.
    reasons: Option<Vec<(String, usize)>>,
}

impl<'a> NodeFilter<'a> {
    pub fn new(node_index: &'a NodeIndex) -> Self {
        Self { node_index, left: node_index.all.clone(), reasons: None }
    }

    /// A filter that notes the first reason against each of `nodes`.
    pub fn explaining(node_index: &'a NodeIndex, nodes: &NodeSet) -> Self {
        Self { node_index, left: nodes.clone(), reasons: Some(Vec::new()) }
    }

    pub fn into_reasons(self) -> Vec<(String, usize)> {
        self.reasons.unwrap_or_default()
    }

    pub fn bar(&mut self, nodes: &NodeSet, reason: impl FnOnce() -> String) {
        if !self.left.overlaps(nodes) {
            return;
        }
        let before = self.left.len();
        self.left = std::mem::take(&mut self.left).without(nodes);
        if let Some(reasons) = &mut self.reasons {
            reasons.push((reason(), before - self.left.len()));
        }
    }

    pub fn admit(&mut self, nodes: &NodeSet, reason_against_others: impl FnOnce() -> String) {
        self.bar(&self.left.clone().without(nodes), reason_against_others);
    }

    /// Applies what keeps a pod off a node, whatever their sizes.
    pub fn constrain(&mut self, spec: &Value) {
        let node_index = self.node_index;
        let name = spec["nodeName"].text();
        if !name.is_empty() {
            let named = node_index.set_of(node_index.names().having(name));
            self.admit(&named, || format!("a name other than its nodeName {}", quote(name)));
        }
        for (label, value) in spec["nodeSelector"].entries() {
            let labelled = node_index.set_of(node_index.domains(label).having(&value.printed()));
            self.admit(&labelled, || format!("no label {label}={}", value.printed()));
        }
        self.admit(&node_index.matching(spec.at(NODE_TERMS)), || "no match for its node affinity".to_owned());
        // A pod that names its node passes the scheduler by, and the kubelet minds only NoExecute.
        let is_scheduled = name.is_empty();
        let bars = |taint: &&Value| {
            let applies = taint["effect"] == "NoExecute" || (is_scheduled && taint["effect"] == "NoSchedule");
            applies && !is_passing(taint) && !tolerates(spec, taint)
        };
        for (taints, nodes) in &node_index.taints.as_seen_by(spec) {
            if self.left.overlaps(nodes)
                && let Some(taint) = taints.items().iter().find(bars)
            {
                self.bar(nodes, || untolerated(taint));
            }
        }
        if is_scheduled
            && self.left.overlaps(&node_index.cordoned)
            && !tolerates(spec, &json!({"key": CORDON, "effect": "NoSchedule"}))
        {
            self.bar(&node_index.cordoned, || "a cordon, which marks the node unschedulable".to_owned());
        }
    }

    /// Rules out the nodes that could not hold the request if they were empty.
    pub fn request(&mut self, resource: &str, amount: i128) {
        let allocatable = self.node_index.allocatable(resource);
        let short = allocatable.short_of(amount, &self.left);
        self.bar(&short, || {
            too_little(resource, amount, short.iter().map(|node| allocatable.on(node)).max().unwrap_or(0))
        });
    }
}

fn untolerated(taint: &Value) -> String {
    let [key, value, effect] = ["key", "value", "effect"].map(|field| taint[field].text());
    let equals = if value.is_empty() { "" } else { "=" };
    format!("the untolerated taint {key}{equals}{value}:{effect}")
}
