//! Roles and their bindings.

use super::{Faults, Field, Holds, syntax};
use crate::formats::json::Json;
use crate::k8s::kind::RBAC_GROUP;

pub fn check_role(role: &Field<'_>, faults: &mut Faults) {
    for rule in role.get("rules").items() {
        faults.require(&rule.get("verbs"));
        let urls = rule.get("nonResourceURLs");
        if !urls.value.is_truthy() {
            faults.require(&rule.get("apiGroups"));
            faults.require(&rule.get("resources"));
        } else if role.value["kind"] == "Role" {
            faults.wrong(&urls, "a Role cannot have nonResourceURLs.", "Move the rule to a ClusterRole.");
        } else if ["apiGroups", "resources", "resourceNames"].iter().any(|key| rule.value[key].is_truthy()) {
            faults.wrong(&urls, "one rule cannot apply to both resources and nonResourceURLs.", "Split it in two.");
        }
    }
}

pub fn check_binding(binding: &Field<'_>, faults: &mut Faults) {
    let is_namespaced = binding.value["kind"] == "RoleBinding";
    let role_kinds: &[&str] = if is_namespaced { &["Role", "ClusterRole"] } else { &["ClusterRole"] };
    faults.one_of(&binding.get("roleRef.apiGroup"), &[RBAC_GROUP]);
    faults.require(&binding.get("roleRef.kind"));
    faults.one_of(&binding.get("roleRef.kind"), role_kinds);
    faults.require_spelled(&binding.get("roleRef.name"), &syntax::PATH_SEGMENT);
    for subject in binding.get("subjects").items() {
        let group = subject.get("apiGroup");
        faults.require(&subject.get("name"));
        faults.require(&subject.get("kind"));
        faults.one_of(&subject.get("kind"), &["ServiceAccount", "User", "Group"]);
        if subject.value["kind"] != "ServiceAccount" {
            faults.one_of(&group, &[RBAC_GROUP]);
            continue;
        }
        faults.spelled(&subject.get("name"), &syntax::SUBDOMAIN);
        if !group.text().is_empty() {
            faults.wrong(
                &group,
                format!("apiGroup is {}, but a ServiceAccount has none.", group.shown()),
                "Remove it.",
            );
        }
        let namespace = subject.get("namespace");
        if !is_namespaced && namespace.text().is_empty() {
            let message = "a ServiceAccount in a ClusterRoleBinding requires a namespace.";
            faults.add(Holds::IfWhole, &namespace, message, "Set it; in a chart, to {{ .Release.Namespace }}.");
        }
    }
}
