//! How a workload's controller replaces its pods.

use serde_json::Value;

use crate::formats::json::{Json, tree};
use crate::install::Install;
use crate::k8s::{Object, Workload, is_stored_as, kind};

/// The field that holds the strategy.
pub fn strategy_field(object: &Object) -> &'static str {
    if object.is(kind::DEPLOYMENT) { "spec.strategy" } else { "spec.updateStrategy" }
}

fn rendered_before(new: &Object, install: &Install) -> Option<std::sync::Arc<Object>> {
    let (release, key) = (install.previous.release.as_ref().ok()?.as_ref()?, new.key());
    release.objects.with_key(&key).next().map(|old| old.read())
}

/// Whether `new` has another pod template than `stored`. A field that was only taken out goes unnoticed.
pub fn changes_template(new: &Workload<'_>, stored: &Workload<'_>, install: &Install) -> bool {
    // The API server drops unknown fields and webhooks rewrite others, so Helm's record is the better witness.
    let old = rendered_before(new.object, install);
    let is_rendered_alike = old.is_some_and(|old| new.template_path.value_in(&old) == new.template);
    !is_rendered_alike && !is_stored_as(new.template, stored.template)
}

/// How many pods `new` wants. An autoscaler sets the replicas that a manifest leaves out.
pub fn replicas(new: &Workload<'_>, stored: &Workload<'_>) -> u32 {
    if new.object.at("spec.replicas").is_null() { stored.replicas() } else { new.replicas() }
}

/// Whether the controller may take no old pod away before a new one is ready.
pub fn has_to_surge(new: &Object, stored: &Object, replicas: u32, install: &Install) -> bool {
    let field = strategy_field(new);
    // A strategy that was set by hand stays, and one that the last revision set goes with it.
    let was_rendered = rendered_before(new, install).is_some_and(|old| old.at(field).is_truthy());
    let mut strategy = if was_rendered { Value::Null } else { stored.at(field).clone() };
    if new.at(field).is_object() {
        tree::overlay(&mut strategy, new.at(field).clone());
    }
    let hundredths = |field: &str, default: &str| match &strategy["rollingUpdate"][field] {
        Value::Number(pods) => pods.as_u64().unwrap_or(0).saturating_mul(100),
        share => {
            share.text_or(default).trim_end_matches('%').parse().unwrap_or(100_u64).saturating_mul(replicas.into())
        }
    };
    strategy["type"].text_or("RollingUpdate") == "RollingUpdate"
        && match new.kind() {
            "Deployment" => hundredths("maxUnavailable", "25%") < 100 && hundredths("maxSurge", "25%") > 0,
            "DaemonSet" => hundredths("maxSurge", "0%") > 0,
            _ => false,
        }
}
