//! What one object counts for in a quota.

use std::collections::BTreeMap;

use serde_json::Value;

use super::scopes::Scopes;
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind, quantity};
use crate::model::pod::resources;

/// One object, in the thousandths in which quantities are read.
const ONE: i128 = 1_000;
pub const STORED_PODS: &str = "count/pods";
const COMPUTE: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
/// Quotas could count these before there was `count/`, and still know them by their plain names.
const LEGACY_NAMES: [&str; 6] =
    ["configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas", "secrets", "services"];

#[derive(Clone, Default, PartialEq)]
pub struct Usage {
    /// Thousandths, by the keys of a quota's `hard`.
    amounts: BTreeMap<String, i128>,
    scopes: Scopes,
}

impl Usage {
    /// `spec` is the pod as it is stored.
    pub fn of_pod(spec: &Value, priority_class: &str) -> Self {
        let mut amounts = BTreeMap::from([("pods".to_owned(), ONE), (STORED_PODS.to_owned(), ONE)]);
        for (resource, amount) in resources::requests(spec) {
            let has_plain_key = COMPUTE.contains(&resource) || resources::is_huge_pages(resource);
            if has_plain_key {
                amounts.insert(resource.to_owned(), amount);
            }
            if has_plain_key || (resource.contains('/') && !resource.contains("kubernetes.io/")) {
                amounts.insert(format!("requests.{resource}"), amount);
            }
        }
        for (resource, amount) in resources::limits(spec).into_iter().filter(|(resource, _)| COMPUTE.contains(resource))
        {
            amounts.insert(format!("limits.{resource}"), amount);
        }
        Self { amounts, scopes: Scopes::of_pod(spec, priority_class) }
    }

    /// What is left of a pod's usage once the pod has finished.
    pub fn take_stored_pod(&mut self) -> Self {
        Self { amounts: self.amounts.remove_entry(STORED_PODS).into_iter().collect(), scopes: self.scopes.clone() }
    }

    pub fn of_claim(spec: &Value, class: &str) -> Self {
        let mut usage = Self { scopes: Scopes::of_claim(spec), ..Self::of_kind(kind::CLAIM) };
        let size = quantity::millis(spec.at("resources.requests.storage")).unwrap_or(0);
        usage.amounts.insert("requests.storage".to_owned(), size);
        if !class.is_empty() {
            usage.amounts.insert(format!("{class}.storageclass.storage.k8s.io/requests.storage"), size);
            usage.amounts.insert(format!("{class}.storageclass.storage.k8s.io/persistentvolumeclaims"), ONE);
        }
        usage
    }

    pub fn of_service(spec: &Value) -> Self {
        let mut usage = Self::of_kind(kind::SERVICE);
        let is_balanced = spec["type"] == "LoadBalancer";
        if is_balanced {
            usage.amounts.insert("services.loadbalancers".to_owned(), ONE);
        }
        if is_balanced || spec["type"] == "NodePort" {
            let allocates = !is_balanced || spec["allocateLoadBalancerNodePorts"] != false;
            let ports = spec["ports"].items().iter().filter(|port| allocates || port["nodePort"].is_truthy());
            usage.amounts.insert("services.nodeports".to_owned(), ports.map(|_| ONE).sum());
        }
        usage
    }

    pub fn of_kind(kind: &Kind) -> Self {
        let mut amounts = BTreeMap::new();
        if kind.group().is_empty() {
            amounts.insert(format!("count/{}", kind.plural), ONE);
            if LEGACY_NAMES.contains(&&*kind.plural) {
                amounts.insert(kind.plural.to_string(), ONE);
            }
        } else {
            amounts.insert(format!("count/{}.{}", kind.plural, kind.group()), ONE);
        }
        Self { amounts, scopes: Scopes::default() }
    }

    pub fn has_any(&self, keys: &[String]) -> bool {
        keys.iter().any(|key| self.amounts.contains_key(key))
    }

    pub fn is_covered_by(&self, quota: &Object) -> bool {
        self.scopes.are_covered_by(quota)
    }

    pub fn amount(&self, quota: &Object, key: &str) -> i128 {
        self.amounts.get(key).filter(|_| self.is_covered_by(quota)).map_or(0, |amount| (*amount).max(0))
    }
}

/// Whether a key of `hard` bounds storage or a count of objects other than pods.
pub fn is_object_key(key: &str) -> bool {
    key == "requests.storage"
        || key.contains(".storageclass.storage.k8s.io/")
        || key.starts_with("services.")
        || LEGACY_NAMES.contains(&key)
        || (key.starts_with("count/") && key != STORED_PODS)
}
