//! One pod before the quotas of its namespace.

use std::borrow::Cow;

use serde_json::Value;

use super::usage::Usage;
use super::{QUOTAS, quotas_at};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::Step;
use crate::k8s::selector::Selector;
use crate::k8s::{Object, kind, quantity};
use crate::model::pod::containers;
use crate::model::pod::resources::{self, LIMIT_RANGES};
use crate::unknown::Unknown;
use crate::world::{Read, World};

/// What [`lone_pod_refusal`] looks up.
pub fn lone_pod_reads() -> [Read; 4] {
    [
        Read::Catalog(&QUOTAS),
        Read::Catalog(&LIMIT_RANGES),
        Read::get(kind::RUNTIME_CLASS),
        Read::list(kind::PRIORITY_CLASS),
    ]
}

/// The pod as the quota's plugin sees it, after those for LimitRanges, runtime classes and priorities.
pub fn admitted<'a>(
    spec: &'a Value,
    namespace: &str,
    step: &Step,
    world: World<'_>,
) -> Result<(Cow<'a, Value>, Usage), Unknown> {
    let ranges = resources::limit_ranges(world, namespace, step)?;
    let mut stored = match resources::without_gated(spec, world)? {
        Cow::Borrowed(spec) => resources::as_stored(spec, &ranges)?,
        Cow::Owned(spec) => Cow::Owned(resources::as_stored(&spec, &ranges)?.into_owned()),
    };
    if let Some(class) = spec["runtimeClassName"].as_str().filter(|_| spec["overhead"].is_null())
        && let Some(class) = world.get(kind::RUNTIME_CLASS, "", class)?
    {
        stored.to_mut()["overhead"] = class.at("overhead.podFixed").clone();
    }
    let usage = match spec["priorityClassName"].text() {
        "" => Usage::of_pod(&stored, &default_priority_class(namespace, step, world)?),
        class => Usage::of_pod(&stored, class),
    };
    Ok((stored, usage))
}

/// Empty if there is none, or if no quota asks.
fn default_priority_class(namespace: &str, step: &Step, world: World<'_>) -> Result<String, Unknown> {
    let asks = |quota: &Object| {
        quota.at("spec.scopeSelector").is_truthy()
            || quota.at("spec.scopes").items().iter().any(|scope| scope == "PriorityClass")
    };
    if !quotas_at(world, namespace, step)?.iter().any(|quota| asks(quota)) {
        return Ok(String::new());
    }
    let classes = world.list(kind::PRIORITY_CLASS, "", &Selector::default()).complete()?;
    let default =
        classes.iter().filter(|class| class["globalDefault"] == true).min_by_key(|class| class["value"].as_i64());
    Ok(default.map(|class| class.name().to_owned()).unwrap_or_default())
}

/// What a quota demands of a pod that is created at `step`, and the pod does not set.
pub fn unmet_demand(spec: &Value, namespace: &str, step: &Step, world: World<'_>) -> Result<Option<String>, Unknown> {
    let (spec, usage) = admitted(spec, namespace, step, world)?;
    Ok(quotas_at(world, namespace, step)?.iter().find_map(|quota| unset_resource(&spec, &usage, quota)))
}

/// A quota on CPU or memory refuses a container that does not set it, unless the pod has resources of its own.
fn unset_resource(spec: &Value, usage: &Usage, quota: &Object) -> Option<String> {
    if !usage.is_covered_by(quota)
        || spec.at("resources.requests").is_truthy()
        || spec.at("resources.limits").is_truthy()
    {
        return None;
    }
    quota.at("spec.hard").entries().find_map(|(key, _)| {
        let (field, resource) = key.split_once('.').unwrap_or(("requests", key));
        if !matches!(field, "requests" | "limits") || !matches!(resource, "cpu" | "memory") {
            return None;
        }
        let unset = containers(spec).find(|container| container.value["resources"][field].get(resource).is_none())?;
        let [container, quota] = [unset.name(), quota.name()].map(quote);
        Some(format!("sets no {field}.{resource} in container {container}, which ResourceQuota {quota} demands"))
    })
}

/// Why a quota refuses one pod. What is in use counts only against a new pod, which replaces none of it.
pub fn lone_pod_refusal(
    spec: &Value,
    namespace: &str,
    world: World<'_>,
    is_new: impl Fn() -> bool,
) -> Result<Option<String>, Unknown> {
    let quotas = quotas_at(world, namespace, &Step::Main)?;
    let (spec, usage) = admitted(spec, namespace, &Step::Main, world)?;
    for quota in &quotas {
        for (key, hard) in resources::amounts(quota.at("spec.hard")) {
            let used = quantity::millis(&quota.at("status.used")[key]).filter(|_| is_new()).unwrap_or(0);
            let left = (hard - used).max(0);
            let need = usage.amount(quota, key);
            if need > left {
                let [need, left] = [need, left].map(|amount| quantity::display(key, amount));
                return Ok(Some(format!(
                    "needs {need} of {key}, and ResourceQuota {} leaves {left}",
                    quote(quota.name())
                )));
            }
        }
    }
    Ok(quotas.iter().find_map(|quota| unset_resource(&spec, &usage, quota)))
}
