//! Which pods and claims a quota with scopes applies to.

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::k8s::{Object, selector};
use crate::model::pod::{containers, resources};

/// The scopes that an object is in, as labels, so that a quota's scope selector reads as a label selector.
#[derive(Clone, Default, PartialEq)]
pub struct Scopes(Value);

impl Scopes {
    /// `spec` is the pod as it is stored. `priority_class` is empty for none.
    pub fn of_pod(spec: &Value, priority_class: &str) -> Self {
        let mut scopes = json!({});
        scopes[if spec["activeDeadlineSeconds"].is_null() { "NotTerminating" } else { "Terminating" }] = "".into();
        scopes[if is_best_effort(spec) { "BestEffort" } else { "NotBestEffort" }] = "".into();
        if !priority_class.is_empty() {
            scopes["PriorityClass"] = priority_class.into();
        }
        if has_affinity_across_namespaces(spec) {
            scopes["CrossNamespacePodAffinity"] = "".into();
        }
        Self(scopes)
    }

    pub fn of_claim(spec: &Value) -> Self {
        match spec["volumeAttributesClassName"].text() {
            "" => Self::default(),
            class => Self(json!({"VolumeAttributesClass": class})),
        }
    }

    pub fn are_covered_by(&self, quota: &Object) -> bool {
        let is_pod = self.0.get("Terminating").or(self.0.get("NotTerminating")).is_some();
        let meets = |term: &Value| {
            let expression = json!({"key": term["scopeName"], "operator": term["operator"], "values": term["values"]});
            let is_of_claims = term["scopeName"] == "VolumeAttributesClass";
            let applies = if is_of_claims { self.0.get("VolumeAttributesClass").is_some() } else { is_pod };
            applies && selector::meets(&self.0, &expression)
        };
        quota.at("spec.scopes").items().iter().all(|scope| self.0.get(scope.text()).is_some())
            && quota.at("spec.scopeSelector.matchExpressions").items().iter().all(meets)
    }
}

fn is_best_effort(spec: &Value) -> bool {
    let owners = containers(spec).map(|container| container.value).chain([spec]);
    let lists = owners.flat_map(|owner| [&owner["resources"]["requests"], &owner["resources"]["limits"]]);
    !lists.flat_map(resources::amounts).any(|(resource, amount)| matches!(resource, "cpu" | "memory") && amount > 0)
}

fn has_affinity_across_namespaces(spec: &Value) -> bool {
    ["podAffinity", "podAntiAffinity"].iter().map(|field| &spec["affinity"][field]).any(|affinity| {
        let required = affinity["requiredDuringSchedulingIgnoredDuringExecution"].items().iter();
        let preferred = affinity["preferredDuringSchedulingIgnoredDuringExecution"].items().iter();
        let mut terms = required.chain(preferred.map(|weighted| &weighted["podAffinityTerm"]));
        terms.any(|term| term["namespaces"].is_truthy() || term["namespaceSelector"].is_object())
    })
}
