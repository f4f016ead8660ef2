//! Whether a ResourceQuota would refuse a part of an install, counted as the admission plugin counts it.
//!
//! Each member makes [`Charge`]s. The ledger adds them up, step by step, and gives back what they replace.

mod charge;
mod ledger;
mod object_charges;
mod pod;
mod pod_charges;
mod replaced;
mod scopes;
mod usage;

use std::sync::Arc;

use serde_json::json;

pub use self::object_charges::object_refusals;
pub use self::pod::{lone_pod_reads, lone_pod_refusal, unmet_demand};
pub use self::pod_charges::pod_refusals;
pub use self::replaced::reads as replaced_reads;
pub use self::usage::is_object_key;
use crate::formats::json::Json;
use crate::install::Step;
use crate::k8s::{Object, kind};
use crate::unknown::{Cause, Unknown};
use crate::world::{Catalog, World};

/// Each is held against each step of an install.
const MAX_QUOTAS: usize = 50;

pub static QUOTAS: Catalog =
    Catalog { name: "ResourceQuotas", kind: kind::RESOURCE_QUOTA, selector: "", is_watched: true, entry };

fn entry(quota: &Object) -> Option<Object> {
    let kept = json!({
        "metadata": {"name": quota.name(), "namespace": quota.namespace()},
        "spec": quota["spec"],
        "status": {"used": quota.at("status.used")},
    });
    Some(Object::new(kept, ""))
}

/// The quotas in force at `step`. One that the install rewrites keeps what its stored version has counted.
fn quotas_at(world: World<'_>, namespace: &str, step: &Step) -> Result<Vec<Arc<Object>>, Unknown> {
    let mut quotas = world.look_up_at(&QUOTAS, namespace, step)?;
    if quotas.len() > MAX_QUOTAS {
        return Err(Unknown::new(
            Cause::TooLarge,
            format!("namespace {namespace} has more than {MAX_QUOTAS} ResourceQuotas"),
        ));
    }
    if world.incoming_of_kind(kind::RESOURCE_QUOTA, namespace).next().is_none() {
        return Ok(quotas);
    }
    let stored = world.stored().look_up_in(&QUOTAS, namespace).complete()?;
    for quota in &mut quotas {
        let has_same_scopes =
            |old: &Object| ["spec.scopes", "spec.scopeSelector"].iter().all(|field| old.at(field) == quota.at(field));
        if let Some(old) = stored.iter().find(|old| old.name() == quota.name() && has_same_scopes(old)) {
            let counted = json!({"metadata": quota["metadata"], "spec": quota["spec"], "status": old["status"]});
            *quota = Arc::new(Object::new(counted, ""));
        }
    }
    Ok(quotas)
}

/// Each key that a quota of the namespace bounds, before or after the install.
pub fn bounded_keys(world: World<'_>, namespace: &str) -> Result<Vec<String>, Unknown> {
    let mut quotas = world.stored().look_up_in(&QUOTAS, namespace).complete()?;
    quotas.extend(world.incoming_of_kind(kind::RESOURCE_QUOTA, namespace).map(|member| member.keep()));
    Ok(quotas.iter().flat_map(|quota| quota.at("spec.hard").entries()).map(|(key, _)| key.clone()).collect())
}
