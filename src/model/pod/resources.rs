//! A pod's requests and limits: the defaults that the API server fills in, and the totals that the scheduler and
//! quotas count.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::containers;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::install::Step;
use crate::k8s::{Object, kind, quantity};
use crate::unknown::{Cause, Unknown};
use crate::world::{Catalog, World};

/// Thousandths of each resource.
pub type Amounts<'a> = BTreeMap<&'a str, i128>;

/// How many containers times defaults are filled in for one pod.
const MAX_DEFAULTS: usize = 10_000;

pub static LIMIT_RANGES: Catalog =
    Catalog { name: "LimitRanges", kind: kind::LIMIT_RANGE, selector: "", is_watched: true, entry };

/// A LimitRange from a file gets the defaults that the API server derives from its bounds.
fn entry(range: &Object) -> Option<Object> {
    let mut items = range.at("spec.limits").items().to_vec();
    for item in items.iter_mut().filter(|item| item["type"] == "Container") {
        for (field, source) in [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")] {
            let amounts = item[source].clone();
            fill_in(item, field, &amounts);
        }
    }
    let kept = json!({"metadata": {"name": range.name(), "namespace": range.namespace()}, "spec": {"limits": items}});
    Some(Object::new(kept, ""))
}

/// The LimitRanges that apply to a pod or claim which is created at `step`. The rule must read [`LIMIT_RANGES`].
pub fn limit_ranges(world: World<'_>, namespace: &str, step: &Step) -> Result<Vec<Arc<Object>>, Unknown> {
    world.look_up_at(&LIMIT_RANGES, namespace, step)
}

/// The pod's `spec` without its own `resources`, if the API server drops those. Their gate is off before 1.34.
pub fn without_gated<'a>(spec: &'a Value, world: World<'_>) -> Result<Cow<'a, Value>, Unknown> {
    let mut spec = Cow::Borrowed(spec);
    if spec["resources"].is_truthy() && world.version()?.is_some_and(|version| version < Version(1, 34, 0)) {
        spec.to_mut()["resources"].take();
    }
    Ok(spec)
}

/// The pod's `spec` with the requests and limits that the API server stores for it under these [`limit_ranges`].
pub fn as_stored<'a>(spec: &'a Value, ranges: &[Arc<Object>]) -> Result<Cow<'a, Value>, Unknown> {
    // The first LimitRange with a default wins, and within it the last item.
    let items = ranges.iter().flat_map(|range| range.at("spec.limits").items().iter().rev());
    let items: Vec<&Value> = items.filter(|item| item["type"] == "Container").collect();
    let defaults: usize = items.iter().map(|item| 1 + item["defaultRequest"].entries().count()).sum();
    if containers(spec).count() * (1 + defaults) > MAX_DEFAULTS {
        return Err(Unknown::new(Cause::TooLarge, "the pod has too many containers to fill in their defaults"));
    }
    let mut stored = Cow::Borrowed(spec);
    for container in containers(spec) {
        let limits = &container.value["resources"]["limits"];
        default_container(&mut stored, container.list, container.index, "requests", limits);
    }
    if spec["resources"]["limits"].is_truthy() || spec["resources"]["requests"].is_truthy() {
        default_pod_level(stored.to_mut());
    }
    for item in items {
        for container in containers(spec) {
            default_container(&mut stored, container.list, container.index, "limits", &item["default"]);
            default_container(&mut stored, container.list, container.index, "requests", &item["defaultRequest"]);
        }
    }
    Ok(stored)
}

fn default_container(spec: &mut Cow<'_, Value>, list: &str, index: usize, field: &str, defaults: &Value) {
    let container = &spec[list][index];
    let is_complete = defaults.entries().all(|(resource, _)| container["resources"][field].get(resource).is_some());
    if is_complete || !container.is_object() {
        return;
    }
    let resources = &mut spec.to_mut()[list][index]["resources"];
    fill_in(resources, field, defaults);
}

/// A pod with limits of its own requests what its containers do, or else those limits.
fn default_pod_level(spec: &mut Value) {
    let printed = |(resource, amount): (&str, i128)| (resource.to_owned(), Value::from(format!("{amount}m")));
    let is_unrequested = |resource: &str| spec["resources"]["requests"].get(resource).is_none();
    let huge_pages = of_containers(spec, "limits").into_iter().filter(|(resource, _)| is_huge_pages(resource));
    let huge_pages: Value = huge_pages.filter(|(resource, _)| is_unrequested(resource)).map(printed).collect();
    let requested = of_containers(spec, "requests").into_iter();
    let requested: Value =
        requested.filter(|(resource, _)| matches!(*resource, "cpu" | "memory")).map(printed).collect();

    let resources = &mut spec["resources"];
    fill_in(resources, "limits", &huge_pages);
    let limits = resources["limits"].clone();
    if limits.is_truthy() {
        fill_in(resources, "requests", &requested);
        fill_in(resources, "requests", &limits);
    }
}

/// Adds the `defaults` that `owner[field]` lacks. An owner or field of the wrong type is left as it is.
fn fill_in(owner: &mut Value, field: &str, defaults: &Value) {
    for (resource, amount) in defaults.entries() {
        if !(owner.is_object() || owner.is_null()) || !(owner[field].is_object() || owner[field].is_null()) {
            return;
        }
        if owner[field].get(resource).is_none() {
            owner[field][resource] = amount.clone();
        }
    }
}

/// What a pod requests in all, its overhead included. `spec` comes from [`as_stored`] or from the cluster.
pub fn requests(spec: &Value) -> Amounts<'_> {
    let mut total = without_overhead(spec, "requests");
    for (resource, overhead) in amounts(&spec["overhead"]) {
        *total.entry(resource).or_default() += overhead;
    }
    total
}

/// The sum of the limits that are set. Overhead adds only to those.
pub fn limits(spec: &Value) -> Amounts<'_> {
    let mut total = without_overhead(spec, "limits");
    for (resource, overhead) in amounts(&spec["overhead"]) {
        if let Some(limit) = total.get_mut(resource).filter(|limit| **limit != 0) {
            *limit += overhead;
        }
    }
    total
}

/// The pod's own `requests` or `limits` where it has them, and else those of its containers.
pub fn without_overhead<'a>(spec: &'a Value, field: &str) -> Amounts<'a> {
    let mut total = of_containers(spec, field);
    let is_pod_level = |resource: &str| matches!(resource, "cpu" | "memory") || is_huge_pages(resource);
    total.extend(amounts(&spec["resources"][field]).filter(|(resource, _)| is_pod_level(resource)));
    total
}

/// The containers and sidecars together, or an init container with the sidecars before it if that is more.
pub fn of_containers<'a>(spec: &'a Value, field: &str) -> Amounts<'a> {
    let mut running = Amounts::new();
    let mut peak = Amounts::new();
    for container in containers(spec) {
        let keeps_running = container.list == "containers" || container.value["restartPolicy"] == "Always";
        for (resource, amount) in amounts(&container.value["resources"][field]) {
            let together = running.get(resource).unwrap_or(&0) + amount;
            let highest = peak.entry(resource).or_default();
            *highest = together.max(*highest);
            if keeps_running {
                running.insert(resource, together);
            }
        }
    }
    peak
}

/// The readable amounts of a map such as `requests`.
pub fn amounts(list: &Value) -> impl Iterator<Item = (&str, i128)> {
    list.entries().filter_map(|(resource, amount)| Some((resource.as_str(), quantity::millis(amount)?)))
}

pub fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("hugepages-")
}
