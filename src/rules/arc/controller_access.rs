use super::controller::Controller;
use super::{RunnerSet, deletion};
use crate::finding::{Finding, Mode};
use crate::k8s::{User, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Access, Permission, Permissions, PolicyRule, Read, describe};

pub fn rule() -> Rule {
    Rule::new("arc-controller-access", Mode::Warn, &DOCS, check)
        .also_judging(deletion::check)
        .reading(Controller::reads())
        .reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The controller's ServiceAccount lacks the permissions that it needs in the set's namespace.",
    symptom: "The controller logs that it cannot get the Secret or create the pod, and no runner starts.",
    cause: "The controller's chart grants almost nothing in other namespaces. The set's chart adds a manager Role \
        there; plain YAML does not.",
    applies_to: "All versions. `audit` also names a set that stays terminating for want of its controller, these \
        permissions or its Secret.",
    remedy: "Apply the Role and RoleBinding of the passing example in the set's namespace. The subject is the \
        controller's ServiceAccount, which the message names. `configmaps` is needed only with \
        `githubServerTLS`. The finalizers and the two annotations keep both until ARC has deleted the set.",
    example: "
 apiVersion: rbac.authorization.k8s.io/v1
 kind: Role
 metadata: {name: arc-manager, finalizers: [actions.github.com/cleanup-protection]}
 rules:
   - {apiGroups: [''], resources: [pods], verbs: [create, delete, get]}
+  - {apiGroups: [''], resources: [pods/status, configmaps], verbs: [get]}
+  - {apiGroups: [''], resources: [secrets, serviceaccounts], verbs: [create, delete, get, list, patch, update]}
+  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create, delete, get, patch, update]}
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: RoleBinding
 metadata: {name: arc-manager, finalizers: [actions.github.com/cleanup-protection]}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: arc-manager}
 subjects: [{kind: ServiceAccount, name: arc-gha-rs-controller, namespace: arc-systems}]
 ---
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
   annotations:
     actions.github.com/cleanup-manager-role-name: arc-manager
     actions.github.com/cleanup-manager-role-binding: arc-manager
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

/// The rules of the manager Role in ARC's chart, the same from 0.9 to 0.14.
static MANAGER: Permissions = Permissions {
    purpose: "manage runners",
    rules: &[
        PolicyRule { group: "", resource: "pods", verbs: &["create", "delete", "get"] },
        PolicyRule { group: "", resource: "pods/status", verbs: &["get"] },
        PolicyRule { group: "", resource: "secrets", verbs: &["create", "delete", "get", "list", "patch", "update"] },
        PolicyRule {
            group: "",
            resource: "serviceaccounts",
            verbs: &["create", "delete", "get", "list", "patch", "update"],
        },
        PolicyRule {
            group: kind::RBAC_GROUP,
            resource: "roles",
            verbs: &["create", "delete", "get", "patch", "update"],
        },
        PolicyRule {
            group: kind::RBAC_GROUP,
            resource: "rolebindings",
            verbs: &["create", "delete", "get", "patch", "update"],
        },
    ],
};
static SERVER_TLS: Permissions = Permissions {
    purpose: "read the server's certificate",
    rules: &[PolicyRule { group: "", resource: "configmaps", verbs: &["get"] }],
};

pub fn missing_permissions(
    controller: &Controller,
    set: &RunnerSet,
    context: &Context<'_>,
) -> Result<Vec<Permission>, Unknown> {
    let ask = |permissions| {
        let user = Some(User::service_account(controller.deployment.namespace(), controller.account()));
        let access = Access { user, namespace: set.namespace().to_owned(), name: String::new(), permissions };
        controller.surroundings(context).missing_permissions(access)
    };
    let for_tls = if set["spec"]["githubServerTLS"].is_null() { Ok(Vec::new()) } else { ask(&SERVER_TLS) };
    Ok([ask(&MANAGER)?, for_tls?].concat())
}

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if !set.has_namespace() {
        return Ok(());
    }
    let namespace = set.namespace();
    for controller in Controller::covering(namespace, context)? {
        let home = controller.deployment.namespace();
        let account = controller.account();
        let missing = missing_permissions(&controller, set, context)?;
        if !missing.is_empty() {
            let message = format!(
                "the ServiceAccount of {controller} lacks these permissions in namespace {namespace}: {}.",
                describe(&missing)
            );
            let remedy = format!(
                "Apply the Role and RoleBinding from `forecheck explain arc-controller-access` there, \
                 with ServiceAccount {account} of namespace {home} as the subject."
            );
            context.report(Finding::new("metadata.namespace", message, remedy).keyed((home, account)).absence());
        }
    }
    Ok(())
}
