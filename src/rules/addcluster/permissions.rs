use super::AddCluster;
use super::install::{ACCOUNT, Job};
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::{User, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Access, Permissions, PolicyRule, Read, World, describe};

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
        `argocd cluster add` makes too, the rule only warns.",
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
static MANAGE: Permissions = Permissions {
    purpose: "manage the cluster",
    rules: &[PolicyRule { group: "apps", resource: "deployments", verbs: &["list"] }],
};

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    let (object, account) = match install {
        AddCluster::Account(account) => (account, account.name()),
        AddCluster::Job(job) if needs_binding(job, context.world)? => (&job.object, job.account()),
        _ => return Ok(()),
    };
    let namespace = object.namespace();
    let suffix = account.strip_prefix(ACCOUNT).unwrap_or_default();
    let ask = |permissions, namespace: &str, name: String| {
        context.world.stored().missing_permissions(Access {
            user: context.request.requester.clone(),
            namespace: namespace.to_owned(),
            name,
            permissions,
        })
    };
    let role = ask(&ROLE, "", format!("{ACCOUNT}-role{suffix}"));
    let binding = ask(&BINDING, "", format!("{ACCOUNT}-role-binding{suffix}"));
    let local = ask(&OBJECTS, namespace, String::new())?;
    let cluster_wide = [role?, binding?].concat();
    let mut missing = Vec::new();
    if !cluster_wide.is_empty() {
        missing.push(format!("cluster-wide: {}", describe(&cluster_wide)));
    }
    if !local.is_empty() {
        missing.push(format!("in namespace {namespace}: {}", describe(&local)));
    }
    if !missing.is_empty() {
        let message = format!("adding a cluster needs permissions that you lack, {}.", missing.join("; and "));
        let finding = Finding::new("metadata.name", message, "Have a cluster admin add it, or get those permissions.");
        context.report(finding.doubt_if(matches!(install, AddCluster::Account(_))));
    }
    Ok(())
}

/// Whether the requester has to bind the role. An admin may have done that, and left only the Job to the requester.
fn needs_binding(job: &Job, world: World<'_>) -> Result<bool, Unknown> {
    let mut bindings = world.incoming_of_kind(kind::CLUSTER_ROLE_BINDING, "").map(|binding| binding.keep());
    if bindings.any(|binding| binding["subjects"].named(job.account()).is_some()) {
        return Ok(true);
    }
    let user = Some(User::service_account(job.object.namespace(), job.account()));
    Ok(!world
        .missing_permissions(Access { user, namespace: String::new(), name: String::new(), permissions: &MANAGE })?
        .is_empty())
}
