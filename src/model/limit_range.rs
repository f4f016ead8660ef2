//! Holds a container, a pod or a claim against the bounds of a LimitRange.

use std::sync::Arc;

use serde_json::Value;

use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::{Object, Workload, quantity};
use crate::model::pod::containers;
use crate::model::pod::resources::{self, Amounts};
use crate::model::storage::ClaimSpec;

const CLAIM_TYPE: &str = "PersistentVolumeClaim";

/// A container, a pod or a claim, as a LimitRange measures it.
pub struct Measured<'a> {
    /// The `type` of the LimitRange's items that apply to it.
    item_type: &'static str,
    subject: String,
    path: Path,
    requests: Amounts<'a>,
    limits: Amounts<'a>,
    /// Its `resources` before any default.
    written: &'a Value,
}

/// Each container of the stored `spec`, and then the whole pod.
pub fn parts<'a>(workload: &Workload<'a>, spec: &'a Value) -> Vec<Measured<'a>> {
    let root = workload.template_path.key("spec");
    let of_containers = containers(spec).zip(containers(workload.pod())).map(|(container, written)| Measured {
        item_type: "Container",
        subject: format!("container {}", quote(container.name())),
        path: root.join(container.path()).key("resources"),
        requests: resources::amounts(container.value.at("resources.requests")).collect(),
        limits: resources::amounts(container.value.at("resources.limits")).collect(),
        written: &written.value["resources"],
    });
    let mut parts: Vec<_> = of_containers.collect();
    parts.push(Measured {
        item_type: "Pod",
        subject: "its pod".to_owned(),
        path: root,
        requests: resources::without_overhead(spec, "requests"),
        limits: resources::without_overhead(spec, "limits"),
        written: &Value::Null,
    });
    parts
}

impl<'a> Measured<'a> {
    pub fn of_claim(spec: &ClaimSpec<'a>) -> Self {
        let written = spec.claim.at("spec.resources");
        Self {
            item_type: CLAIM_TYPE,
            subject: "the claim".to_owned(),
            path: spec.path.join("spec.resources"),
            requests: resources::amounts(&written["requests"]).collect(),
            limits: Amounts::new(),
            written,
        }
    }

    /// The first bound of `range` that it breaks.
    pub fn breach(&self, range: &Object) -> Option<Finding> {
        let name = quote(range.name());
        for item in range.at("spec.limits").items().iter().filter(|item| item["type"] == self.item_type) {
            for bound in ["min", "max", "maxLimitRequestRatio", "default"] {
                for (resource, value) in resources::amounts(&item[bound]) {
                    let Some(found) = self.offence(bound, resource, value) else { continue };
                    let value = item[bound][resource].printed();
                    let demand = match bound {
                        "min" => format!("sets a minimum of {value} per {}", self.item_type),
                        "max" => format!("sets a maximum of {value} per {}", self.item_type),
                        "default" => format!("gives it a lower default limit of {value}, which makes the pod invalid"),
                        _ => format!("sets a maxLimitRequestRatio of {value} per {}", self.item_type),
                    };
                    let message = format!("{} has {found}, and LimitRange {name} {demand}.", self.subject);
                    let remedy = match bound {
                        "default" => "Set a limit of its own, or lower the request.",
                        _ => "Change its resources, or the LimitRange.",
                    };
                    return Some(Finding::new(self.path.clone(), message, remedy).keyed((
                        range.name(),
                        bound,
                        resource,
                    )));
                }
            }
        }
        None
    }

    /// What it has that breaks one bound, as in "a cpu limit of 2".
    fn offence(&self, bound: &str, resource: &str, value: i128) -> Option<String> {
        let request = self.requests.get(resource).copied();
        let limit = self.limits.get(resource).copied();
        let is_claim = self.item_type == CLAIM_TYPE;
        let request_text = || self.describe("request", resource, request);
        let limit_text = || self.describe("limit", resource, limit);
        let is_above = |amount: Option<i128>| amount.is_some_and(|amount| amount > value);
        match bound {
            "min" if request.is_none_or(|request| request < value) => Some(request_text()),
            "min" if limit.is_some_and(|limit| limit < value) => Some(limit_text()),
            "max" if is_claim && request.is_none() => Some(request_text()),
            "max" if !is_claim && (limit.is_none() || is_above(limit)) => Some(limit_text()),
            "max" if is_above(request) => Some(request_text()),
            "maxLimitRequestRatio" if !is_claim => match (request, limit) {
                (None | Some(0), _) => Some(request_text()),
                (_, None | Some(0)) => Some(limit_text()),
                (Some(request), Some(limit)) => (limit.saturating_mul(1_000) > request.saturating_mul(value))
                    .then(|| format!("{} and {}", limit_text(), request_text())),
            },
            "default" if self.is_defaulted("limit", resource) && limit == Some(value) && is_above(request) => {
                Some(request_text())
            }
            _ => None,
        }
    }

    fn is_defaulted(&self, noun: &str, resource: &str) -> bool {
        let is_unset = |field: &str| self.written[field].get(resource).is_none();
        self.item_type == "Container" && is_unset("limits") && (noun == "limit" || is_unset("requests"))
    }

    fn describe(&self, noun: &str, resource: &str, amount: Option<i128>) -> String {
        let Some(amount) = amount else { return format!("no {noun} for {resource}") };
        let origin = if self.is_defaulted(noun, resource) { "default " } else { "" };
        format!("a {origin}{noun} of {} for {resource}", quantity::display(resource, amount))
    }
}

/// Containers get their defaults even in a pod with resources of its own, and may then exceed those.
pub fn outgrown_pod(workload: &Workload<'_>, spec: &Value, ranges: &[Arc<Object>]) -> Option<Finding> {
    let without_defaults = resources::as_stored(workload.pod(), &[]).ok()?;
    for (field, noun, default) in [("requests", "request", "defaultRequest"), ("limits", "limit", "default")] {
        // Kubernetes takes only CPU, memory and huge pages here.
        for (resource, own) in resources::amounts(&spec["resources"][field]).take(8) {
            // Requests add up, while each limit is compared by itself.
            let demand = |spec: &Value| match field {
                "requests" => resources::of_containers(spec, field).get(resource).copied(),
                _ => spec["containers"]
                    .items()
                    .iter()
                    .filter_map(|container| quantity::millis(&container["resources"][field][resource]))
                    .max(),
            };
            let Some(demanded) = demand(spec).filter(|demanded| *demanded > own) else { continue };
            let has_default = |range: &&Arc<Object>| {
                range.at("spec.limits").items().iter().any(|item| item[default].get(resource).is_some())
            };
            let Some(range) = ranges.iter().find(has_default).filter(|_| demand(&without_defaults) <= Some(own)) else {
                continue;
            };
            let [own, demanded] = [own, demanded].map(|amount| quantity::display(resource, amount));
            let message = format!(
                "its pod has a {noun} of {own} for {resource}, and the defaults of LimitRange {} give its containers {demanded}, which makes the pod invalid.",
                quote(range.name()),
            );
            let remedy = "Give the containers resources of their own, or raise the pod's.";
            return Some(
                Finding::new(workload.template_path.join("spec.resources"), message, remedy).keyed((field, resource)),
            );
        }
    }
    None
}
