//! Whether any node could ever hold a pod, and whether a quota would refuse it.
//!
//! What is running now is left out of it: a full node may empty, but a small one does not grow.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::containers;
use crate::json::Json;
use crate::k8s::selector::{self, Selector};
use crate::k8s::{Object, kind, quantity};
use crate::unknown::Unknown;
use crate::wording::{count, list, quote};
use crate::world::{Catalog, Read, World};

static NODES: Catalog = Catalog { name: "nodes", kind: kind::NODE, selector: "", is_watched: true, entry };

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

/// What a namespace and the cluster have to offer.
pub struct Capacity<'a> {
    nodes: Vec<Arc<Object>>,
    quotas: Vec<Arc<Object>>,
    namespace: String,
    world: World<'a>,
}

impl<'a> Capacity<'a> {
    pub fn reads() -> [Read; 3] {
        [Read::Catalog(&NODES), Read::list(kind::RESOURCE_QUOTA), Read::list(kind::LIMIT_RANGE)]
    }

    pub fn of(namespace: &str, world: World<'a>) -> Result<Self, Unknown> {
        let (nodes, quotas) = (
            world.look_up(&NODES, None, usize::MAX),
            world.list(kind::RESOURCE_QUOTA, namespace, &Selector::default()),
        );
        Ok(Self { nodes: nodes.complete()?, quotas: quotas.complete()?, namespace: namespace.to_owned(), world })
    }

    /// Whether there is anything that a pod could fail to fit.
    pub fn has_bounds(&self) -> bool {
        !self.nodes.is_empty() || self.has_quotas()
    }

    pub fn has_quotas(&self) -> bool {
        !self.quotas.is_empty()
    }

    /// Why no node can hold the pod, as in "fits no node: ...". A cluster with no nodes tells nothing.
    pub fn misfit(&self, spec: &Value) -> Option<String> {
        // Karpenter makes nodes to measure, so those that exist now set no bound.
        if self.nodes.iter().any(|node| !node.label("karpenter.sh/nodepool").is_empty()) {
            return None;
        }
        let needs = amounts(spec, "requests");
        let mut reasons = BTreeMap::<String, usize>::new();
        for node in &self.nodes {
            *reasons.entry(obstacle(spec, &needs, node)?).or_default() += 1;
        }
        let reasons = reasons.iter().map(|(reason, nodes)| format!("{reason} ({})", count(*nodes, "node")));
        (!self.nodes.is_empty()).then(|| format!("fits no node: {}", list(reasons)))
    }

    /// Why a quota refuses one of so many pods. What is in use counts only for new pods, which replace none of it.
    pub fn quota_refusal(&self, spec: &Value, pods: u32, is_new: bool) -> Result<Option<String>, Unknown> {
        let (requests, limits) = (amounts(spec, "requests"), amounts(spec, "limits"));
        for quota in self
            .quotas
            .iter()
            .filter(|it| !it["spec"]["scopes"].is_truthy() && !it["spec"]["scopeSelector"].is_truthy())
        {
            for (key, hard) in quota["spec"]["hard"].entries() {
                let (field, resource) = key
                    .strip_prefix("limits.")
                    .map_or(("requests", key.trim_start_matches("requests.")), |it| ("limits", it));
                let used = quantity::millis(&quota["status"]["used"][key]).filter(|_| is_new).unwrap_or(0);
                let Some(left) = quantity::millis(hard).map(|hard| (hard - used).max(0)) else { continue };
                let need = if key == "pods" {
                    Some(1_000)
                } else {
                    if field == "limits" { &limits } else { &requests }.get(resource).copied()
                };
                let name = quote(quota.name());
                if let Some(need) = need.map(|need| need * i128::from(pods)).filter(|need| *need > left) {
                    let [need, left] = [need, left].map(|amount| quantity::display(resource, amount));
                    let replicas = if pods > 1 { format!(" for {pods} replicas") } else { String::new() };
                    return Ok(Some(format!(
                        "needs {need} of {key}{replicas}, and ResourceQuota {name} leaves {left}"
                    )));
                }
                let unset = containers(spec).find(|it| amount(it.value, field, resource).is_none());
                if let Some(container) =
                    unset.filter(|_| matches!(resource, "cpu" | "memory") && spec["resources"].is_null())
                    && !self.has_default(resource)?
                {
                    let container = quote(container.name());
                    return Ok(Some(format!(
                        "sets no {field}.{resource} in container {container}, which ResourceQuota {name} demands"
                    )));
                }
            }
        }
        Ok(None)
    }

    /// A LimitRange derives each default from any bound that it has for the resource.
    fn has_default(&self, resource: &str) -> Result<bool, Unknown> {
        let ranges = self.world.list(kind::LIMIT_RANGE, &self.namespace, &Selector::default()).complete()?;
        let mut bounds = ranges.iter().flat_map(|range| range.at("spec.limits").items()).flat_map(Json::entries);
        Ok(bounds.any(|(_, amounts)| !amounts[resource].is_null()))
    }
}

/// A missing request defaults to the limit.
fn amount(owner: &Value, field: &str, resource: &str) -> Option<i128> {
    quantity::millis(&owner["resources"][field][resource])
        .or_else(|| quantity::millis(&owner["resources"]["limits"][resource]))
}

/// The pod's `requests` or `limits`: its containers and sidecars together, or its largest init container.
fn amounts<'a>(spec: &'a Value, field: &str) -> BTreeMap<&'a str, i128> {
    let owners = || containers(spec).map(|it| it.value).chain([spec]);
    let resources = owners().flat_map(|owner| owner["resources"].entries()).flat_map(|(_, amounts)| amounts.entries());
    let total = |resource: &str| {
        let (mut running, mut peak) = (0, 0);
        for container in containers(spec) {
            let amount = amount(container.value, field, resource).unwrap_or(0);
            peak = peak.max(running + amount);
            running +=
                if container.list == "containers" || container.value["restartPolicy"] == "Always" { amount } else { 0 };
        }
        quantity::millis(&spec["resources"][field][resource]).unwrap_or(peak)
    };
    let mut amounts: BTreeMap<&str, i128> = resources.map(|(resource, _)| (resource.as_str(), 0)).collect();
    amounts.iter_mut().for_each(|(resource, amount)| *amount = total(resource));
    amounts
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
