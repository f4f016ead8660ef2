//! Why a listener could not run as the controller builds it, which is without any of the template's settings.

use serde_json::{Value, json};

use super::RunnerSet;
use super::controller::Controller;
use crate::formats::json::Json;
use crate::k8s::kind;
use crate::model::pod::scheduling::Capacity;
use crate::model::pod::{self, security};
use crate::model::quota::{lone_pod_reads, lone_pod_refusal};
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub fn reads() -> Vec<Read> {
    let mut reads = Vec::from_iter(security::reads());
    reads.extend(lone_pod_reads());
    reads.extend(Controller::reads());
    reads.extend(Capacity::reads());
    reads
}

/// The obstacle to a bare listener that the set's template addresses. It completes "without it, ...".
pub fn obstacle(set: &RunnerSet, context: &Context<'_>) -> Result<Option<String>, Unknown> {
    let spec = set.at("spec.listenerTemplate.spec");
    if mounts_vault_certificate(set, spec) {
        return Ok(Some("the listener would lack the certificate with which it signs in to the vault".to_owned()));
    }
    let mut gap = None;
    for (is_addressed, find) in OBSTACLES {
        if !is_addressed(spec) {
            continue;
        }
        // The listener runs in its controller's namespace.
        for controller in set.controllers(context)? {
            match find(controller.deployment.namespace(), controller.surroundings(context)) {
                Ok(Some(obstacle)) => return Ok(Some(obstacle)),
                Ok(None) => {}
                Err(unknown) => gap = Some(unknown),
            }
        }
    }
    gap.map_or(Ok(None), Err)
}

/// Whether a template's pod spec has settings that could overcome an obstacle.
type IsAddressed = fn(&Value) -> bool;
/// Describes the obstacle if a namespace has it.
type Find = fn(&str, World<'_>) -> Result<Option<String>, Unknown>;

const OBSTACLES: [(IsAddressed, Find); 3] = [
    (|spec| sets(spec, "securityContext"), pod_security),
    (|spec| sets(spec, "resources"), quota),
    (|spec| spec["tolerations"].is_truthy() || spec["nodeName"].is_truthy(), taints),
];

fn sets(spec: &Value, field: &str) -> bool {
    spec[field].is_truthy() || pod::containers(spec).any(|container| container.value[field].is_truthy())
}

fn bare_spec() -> Value {
    json!({"containers": [{"name": "listener"}]})
}

fn pod_security(namespace: &str, world: World<'_>) -> Result<Option<String>, Unknown> {
    let refusal = security::refusal(&json!({"spec": bare_spec()}), namespace, "the listener", world)?;
    Ok(refusal.map(|_| format!("the Pod Security level of namespace {namespace} would refuse the listener")))
}

fn quota(namespace: &str, world: World<'_>) -> Result<Option<String>, Unknown> {
    quota_refusal(&bare_spec(), namespace, world)
}

pub fn quota_refusal(spec: &Value, namespace: &str, world: World<'_>) -> Result<Option<String>, Unknown> {
    let refusal = lone_pod_refusal(spec, namespace, world, || false)?;
    Ok(refusal.map(|refusal| {
        let may_show = world.may_show(kind::RESOURCE_QUOTA, namespace, "");
        format!("the listener in namespace {namespace} {}", if may_show { &refusal } else { "would not meet a quota" })
    }))
}

fn taints(namespace: &str, world: World<'_>) -> Result<Option<String>, Unknown> {
    Ok(Capacity::of(namespace, world)?.misfit(&bare_spec()).map(|misfit| format!("the listener {misfit}")))
}

/// The listener reads the vault itself, and the controller mounts nothing for that.
fn mounts_vault_certificate(set: &RunnerSet, spec: &Value) -> bool {
    let certificate = std::path::Path::new(set.at("spec.vaultConfig.azureKeyVault.certificatePath").text());
    let Some((_, listener)) = spec["containers"].named("listener") else { return false };
    let mut mount_paths = listener["volumeMounts"].items().iter().map(|mount| mount["mountPath"].text());
    mount_paths.any(|mount_path| !mount_path.is_empty() && certificate.starts_with(mount_path))
}
