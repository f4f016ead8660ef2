//! Pod Security admission, as a namespace's labels configure it, and the kubelet's own check of the user.

pub mod openshift;
mod standards;

use std::collections::BTreeSet;

use serde_json::Value;

use self::standards::{Level, NEWEST_POLICY, Violation};
use super::containers;
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::{list, quote};
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::{Read, World};

const LEVEL: &str = "pod-security.kubernetes.io/enforce";
const VERSION: &str = "pod-security.kubernetes.io/enforce-version";
/// The minor version of Kubernetes in which Pod Security admission became stable.
const OLDEST_CLUSTER: u32 = 25;

/// What [`refusal`] looks up.
pub fn reads() -> [Read; 2] {
    [Read::get(kind::NAMESPACE), Read::Discovery]
}

pub fn is_enforced(namespace: &str, world: World<'_>) -> Result<bool, Unknown> {
    Ok(world.get(kind::NAMESPACE, "", namespace)?.is_some_and(|object| enforced_level(&object).is_some()))
}

/// Whether two versions of a Namespace ask for the same enforcement.
pub fn is_same_policy(one: &Object, other: &Object) -> bool {
    enforced_level(one) == enforced_level(other) && pinned_version(one) == pinned_version(other)
}

/// Why `namespace` would refuse the pods of `template`. `pods` names them in the message. Paths start at `template`.
pub fn refusal(template: &Value, namespace: &str, pods: &str, world: World<'_>) -> Result<Option<Finding>, Unknown> {
    let Some(object) = world.get(kind::NAMESPACE, "", namespace)? else { return Ok(None) };
    let Some(level) = enforced_level(&object) else { return Ok(None) };
    let violations = in_force(standards::violations(template, level), pinned_version(&object), world)?;
    if violations.is_empty() {
        return Ok(None);
    }
    let breaks_baseline = violations.iter().any(|violation| violation.level == Level::Baseline);
    let needed = if breaks_baseline { "privileged" } else { "baseline" };
    let mut message = format!(
        "namespace {namespace} enforces the {} Pod Security level, which refuses {pods} for {}.",
        level.name(),
        list(&violations)
    );
    if object.label(LEVEL) != level.name() {
        message += &format!(" Its label says {}, which is not a valid level.", quote(object.label(LEVEL)));
    }
    let remedy = format!(
        "Change the pods, or allow them with `kubectl label namespace {namespace} {LEVEL}={needed} --overwrite`."
    );
    // The key leaves out the containers, so that renaming or adding one does not make an old fault new.
    let reasons: BTreeSet<_> = violations.iter().map(|violation| violation.reason).collect();
    Ok(Some(Finding::new("spec", message, remedy).keyed(reasons)))
}

/// The containers that the kubelet refuses to start, since they must not run as root and do. Paths start at `spec`.
pub fn root_conflicts(spec: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    for container in containers(spec) {
        let own = &container.value["securityContext"];
        let effective = |field: &str| if own[field].is_null() { &spec["securityContext"][field] } else { &own[field] };
        if effective("runAsNonRoot") != true || effective("runAsUser") != 0 || spec.at("os.name") == "windows" {
            continue;
        }
        let holder = if own["runAsUser"].is_null() { Path::default() } else { container.path() };
        let message = format!(
            "container {} has runAsNonRoot: true and runAsUser: 0, so the kubelet will not start it.",
            quote(container.name())
        );
        let remedy = "Run it as another user, or set runAsNonRoot: false on that container.";
        findings.push(Finding::new(holder.join("securityContext.runAsUser"), message, remedy).keyed(container.name()));
    }
    findings
}

/// The API server takes a level that it cannot parse for the strictest one.
fn enforced_level(namespace: &Object) -> Option<Level> {
    match namespace.labels().get(LEVEL)?.as_str()? {
        "privileged" => None,
        "baseline" => Some(Level::Baseline),
        _ => Some(Level::Restricted),
    }
}

/// The API server takes all but a plain `v1.MINOR` for `latest`.
fn pinned_version(namespace: &Object) -> u32 {
    let digits = namespace.label(VERSION).strip_prefix("v1.").unwrap_or_default();
    let minor = digits.parse::<u32>().ok().filter(|minor| minor.to_string() == digits);
    minor.map_or(NEWEST_POLICY, |minor| minor.min(NEWEST_POLICY))
}

/// Keeps the violations that this cluster enforces. It is asked for its version only if that makes a difference.
fn in_force(mut violations: Vec<Violation>, pinned: u32, world: World<'_>) -> Result<Vec<Violation>, Unknown> {
    let depends_on_cluster = |violation: &Violation| {
        let on_newest = violation.applies(pinned, NEWEST_POLICY);
        (OLDEST_CLUSTER..NEWEST_POLICY).any(|cluster| violation.applies(pinned, cluster) != on_newest)
    };
    let mut cluster = NEWEST_POLICY;
    if violations.iter().any(depends_on_cluster) {
        cluster = world.version()?.map_or(NEWEST_POLICY, |version| version.1);
    }
    violations.retain(|violation| violation.applies(pinned, cluster));
    Ok(violations)
}
