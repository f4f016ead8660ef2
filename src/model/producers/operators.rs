//! Tells whether an install may create pods or Services that it does not list, through an operator or a role.

use serde_json::Value;

use crate::formats::json::Json;
use crate::install::{Install, Member, ObjectSet, Phase};
use crate::k8s::{ObjectKey, kind};

/// Groups from whose resources no operator makes a workload or a Service.
const INERT_GROUPS: [&str; 9] = [
    "bitnami.com",
    "cert-manager.io",
    "cilium.io",
    "external-secrets.io",
    "networking.gke.io",
    "networking.istio.io",
    "route.openshift.io",
    "security.istio.io",
    "traefik.io",
];
/// The same for kinds whose group has other kinds, too.
const INERT_KINDS: [&str; 7] = [
    "GRPCRoute",
    "HTTPRoute",
    "PodMonitor",
    "PrometheusRule",
    "ScaledObject",
    "ServiceMonitor",
    "VerticalPodAutoscaler",
];
const WRITING_ROLES: [&str; 3] = ["cluster-admin", "admin", "edit"];

/// All objects of the install. An audit lists few kinds, so the others are known from Helm's record.
fn object_sets(install: &Install) -> impl Iterator<Item = &ObjectSet> {
    let record = install.release.as_ref().filter(|_| install.phase == Phase::Running);
    install.object_sets().chain(record.map(|release| &release.objects)).map(|objects| &**objects)
}

/// Whether the install has a custom resource from which an operator may make anything.
pub fn has_operated_resource(install: &Install) -> bool {
    let is_operated = |key: &ObjectKey| {
        kind::is_custom_group(&key.group)
            && !INERT_GROUPS.contains(&key.group.as_str())
            && !INERT_KINDS.contains(&key.kind.as_str())
    };
    object_sets(install).any(|objects| {
        *objects.summary("operated resources", || objects.members().iter().any(|member| is_operated(&member.key)))
    })
}

/// Whether an operator, or a pod with a role of the install, may create or change one of `resources`.
pub fn may_write(install: &Install, resources: &[&str]) -> bool {
    let is_wanted = |resource: &String| resource == "*" || resources.contains(&resource.as_str());
    has_operated_resource(install)
        || object_sets(install).any(|objects| {
            let writable = objects.summary("writable resources", || writable_resources(objects));
            writable.iter().any(is_wanted)
        })
}

fn writable_resources(objects: &ObjectSet) -> Vec<String> {
    let all_of = |kind| objects.of_kind(kind, "").map(Member::read);
    let mut bindings = all_of(kind::ROLE_BINDING).chain(all_of(kind::CLUSTER_ROLE_BINDING));
    if bindings.any(|binding| WRITING_ROLES.contains(&binding.at("roleRef.name").text())) {
        return vec!["*".to_owned()];
    }
    let writes = |verb: &Value| matches!(verb.text(), "create" | "patch" | "update" | "*");
    let mut resources = Vec::new();
    for role in all_of(kind::ROLE).chain(all_of(kind::CLUSTER_ROLE)) {
        for rule in role["rules"].items().iter().filter(|rule| rule["verbs"].items().iter().any(writes)) {
            resources.extend(rule["resources"].items().iter().map(|resource| resource.text().to_owned()));
        }
    }
    resources
}
