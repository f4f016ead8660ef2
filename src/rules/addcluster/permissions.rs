use std::sync::Arc;

use serde_json::Value;

use super::AddCluster;
use super::install::{ACCOUNT, Job};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::install::Phase;
use crate::k8s::{Object, User, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Access, Permission, Permissions, PolicyRule, Read, World, describe};

pub fn rule() -> Rule {
    Rule::new("addcluster-permissions", Mode::Deny, &DOCS, check).reading([Read::Access])
}

const DOCS: Docs = Docs {
    summary: "The requester lacks a permission that adding the cluster needs.",
    symptom: "The install stops half way with \"forbidden\", one permission at a time, or the cluster is registered with an \
        account that may do nothing.",
    cause: "It creates a ClusterRole that may do everything. Beyond the vendor's list, that takes `escalate` and \
        `bind`, and both Helm and `kubectl apply` need `get` on all that they write.",
    applies_to: "csdp-add-cluster 0.8.0, by Helm, Terraform, Kustomize or `cf cluster add`. At the ServiceAccount, which \
        `argocd cluster add` makes too, the rule only warns. So it does on an upgrade, and for a permission that the \
        install may never use: `get`, `patch`, and `create` for a kind that it does not bring. In `check` it denies \
        only with `--rehearse`.",
    remedy: "Add the cluster as a cluster admin, or get the permissions that the message lists.",
    example: "
 apiVersion: rbac.authorization.k8s.io/v1
 kind: ClusterRole
 metadata: {name: installer}
 rules:
   - {apiGroups: ['', batch], resources: [configmaps, jobs, secrets, serviceaccounts], verbs: [create, get, patch]}
   - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles, clusterrolebindings], verbs: [create, get]}
+  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [bind, escalate]}
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: ClusterRoleBinding
 metadata: {name: installer}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: installer}
 subjects: [{kind: User, name: installer}]
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: ClusterRole
 metadata: {name: argocd-manager-role}
 rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: ClusterRoleBinding
 metadata: {name: argocd-manager-role-binding}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: argocd-manager-role}
 subjects: [{kind: ServiceAccount, name: argocd-manager, namespace: kube-system}]
 ---
 apiVersion: batch/v1
 kind: Job
 metadata: {name: csdp-add-cluster-job}
 spec:
   template:
     spec:
       serviceAccountName: argocd-manager
       restartPolicy: Never
       containers:
         - name: main
           image: quay.io/codefresh/csdp-add-cluster:0.8.0
",
};

static ROLE: Permissions = Permissions {
    purpose: "create the cluster's role",
    rules: &[PolicyRule {
        group: kind::RBAC_GROUP,
        resource: "clusterroles",
        verbs: &["create", "get", "escalate", "bind"],
    }],
};
static BINDING: Permissions = Permissions {
    purpose: "bind the cluster's role",
    rules: &[PolicyRule { group: kind::RBAC_GROUP, resource: "clusterrolebindings", verbs: &["create", "get"] }],
};
static OBJECTS: Permissions = Permissions {
    purpose: "add a cluster",
    rules: &[
        PolicyRule { group: "", resource: "configmaps", verbs: &["create", "get"] },
        PolicyRule { group: "batch", resource: "jobs", verbs: &["create", "get"] },
        PolicyRule { group: "", resource: "secrets", verbs: &["create", "get"] },
        PolicyRule { group: "", resource: "serviceaccounts", verbs: &["create", "get", "patch"] },
    ],
};
/// The Job's script exits if its first command, which reads its own account, is refused.
static RUN: Permissions = Permissions {
    purpose: "run the Job that adds a cluster",
    rules: &[PolicyRule { group: "", resource: "serviceaccounts", verbs: &["get"] }],
};

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    let (object, account) = match install {
        AddCluster::Account(account) => (account, account.name()),
        AddCluster::Job(job) => (&job.object, job.account()),
        AddCluster::Config(_) => return Ok(()),
    };
    let world = context.world;
    let namespace = object.namespace();
    let binding = incoming_binding(account, world);
    // An admin may have made the role and its binding, and left only the Job to the requester.
    if let AddCluster::Job(job) = install
        && binding.is_none()
        && can_run(job, world)?
    {
        return Ok(());
    }
    let suffix = account.strip_prefix(ACCOUNT).unwrap_or_default();
    let (role_name, binding_name) = match &binding {
        Some(binding) => (binding.at("roleRef.name").text().to_owned(), binding.name().to_owned()),
        None => (format!("{ACCOUNT}-role{suffix}"), format!("{ACCOUNT}-role-binding{suffix}")),
    };
    let ask = |permissions, namespace: &str, name: &str| {
        let user = context.request.requester().cloned();
        world.stored().missing_permissions(Access {
            user,
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            permissions,
        })
    };
    let for_role = ask(&ROLE, "", &role_name);
    let for_binding = ask(&BINDING, "", &binding_name);
    let local = ask(&OBJECTS, namespace, "")?;
    let cluster_wide = [for_role?, for_binding?].concat();
    if cluster_wide.is_empty() && local.is_empty() {
        return Ok(());
    }

    let is_installer = context.request.requester().is_some() || context.request.is_rehearsal;
    let doubt = (!is_installer).then_some("This only warns, since another account may run the install.");
    let finding = finding(&cluster_wide, &local, namespace).softened(doubt);
    if matches!(install, AddCluster::Account(_)) || context.install.phase != Phase::Create {
        context.report(finding.doubt());
    } else if binding.is_some() {
        let is_proven = cluster_wide.iter().chain(&local).any(|missing| is_used(missing, &role_name, namespace, world));
        context.report(finding.doubt_if(!is_proven));
    } else {
        // The Job cannot run without a binding, and the requester cannot make one.
        let is_proven = cluster_wide.iter().any(|missing| missing.verb != "get");
        context.report(finding.absence().doubt_if(!is_proven));
    }
    Ok(())
}

fn finding(cluster_wide: &[Permission], local: &[Permission], namespace: &str) -> Finding {
    let mut scopes = Vec::new();
    if !cluster_wide.is_empty() {
        scopes.push(format!("cluster-wide: {}", describe(cluster_wide)));
    }
    if !local.is_empty() {
        scopes.push(format!("in namespace {namespace}: {}", describe(local)));
    }
    let message = format!("adding a cluster needs permissions that you lack, {}.", scopes.join("; and "));
    Finding::new("metadata.name", message, "Have a cluster admin add it, or get those permissions.")
}

fn incoming_binding(account: &str, world: World<'_>) -> Option<Arc<Object>> {
    let mut bindings = world.incoming_of_kind(kind::CLUSTER_ROLE_BINDING, "").map(|binding| binding.keep());
    bindings.find(|binding| binding["subjects"].named(account).is_some())
}

fn can_run(job: &Job, world: World<'_>) -> Result<bool, Unknown> {
    let namespace = job.object.namespace();
    let user = Some(User::service_account(namespace, job.account()));
    let access = Access { user, namespace: namespace.to_owned(), name: job.account().to_owned(), permissions: &RUN };
    Ok(world.missing_permissions(access)?.is_empty())
}

/// Whether the API server is certain to ask for `permission`, whichever client applies the install.
fn is_used(permission: &Permission, role_name: &str, namespace: &str, world: World<'_>) -> bool {
    let role = world.incoming(kind::CLUSTER_ROLE, "", role_name).ok().flatten();
    let brings = |kind| world.incoming_of_kind(kind, namespace).any(|member| member.timing.is_applied());
    match (permission.verb, permission.rule.resource) {
        // A requester who holds all of a narrower role needs neither verb.
        ("escalate" | "bind", _) => role.is_some_and(|role| role["rules"].items().iter().any(allows_everything)),
        ("create", "clusterroles") => role.is_some(),
        ("create", "clusterrolebindings" | "jobs") => true,
        ("create", "configmaps") => brings(kind::CONFIG_MAP),
        ("create", "secrets") => brings(kind::SECRET),
        ("create", "serviceaccounts") => brings(kind::SERVICE_ACCOUNT),
        _ => false,
    }
}

fn allows_everything(rule: &Value) -> bool {
    ["apiGroups", "resources", "verbs"].iter().all(|field| rule[field].items().iter().any(|item| item == "*"))
}
