use super::RunnerSet;
use super::controller::Controller;
use crate::finding::{Finding, Mode};
use crate::k8s::User;
use crate::rules::{Check, Context, Outcome, Rule};
use crate::world::{Access, Described, Need, Needs};

pub const RULE: Rule = Rule {
    id: "arc-controller-access",
    mode: Mode::Warn,
    summary: "The controller's account lacks the rights that it needs in the set's namespace.",
    symptom: "The controller logs that it cannot get the Secret or create the pod, and no runner starts.",
    cause: "The controller's chart grants almost nothing in other namespaces. The set's chart adds a manager Role \
        there; plain YAML does not.",
    versions: "All versions.",
    remedy: "Apply the Role and RoleBinding of the passing example in the set's namespace. The subject is the \
        controller's ServiceAccount, which the message names. `configmaps` is needed only with \
        `githubServerTLS`.",
    example: "
 apiVersion: rbac.authorization.k8s.io/v1
 kind: Role
 metadata: {name: arc-manager}
 rules:
   - {apiGroups: [''], resources: [pods], verbs: [create, delete, get]}
+  - {apiGroups: [''], resources: [pods/status, configmaps], verbs: [get]}
+  - {apiGroups: [''], resources: [secrets, serviceaccounts], verbs: [create, delete, get, list, patch, update]}
+  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create, delete, get, patch, update]}
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: RoleBinding
 metadata: {name: arc-manager}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: arc-manager}
 subjects: [{kind: ServiceAccount, name: arc-gha-rs-controller, namespace: arc-systems}]
 ---
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
",
    check: Check::RunnerSet(check),
};

const RBAC: &str = "rbac.authorization.k8s.io";

/// The rules of the manager Role in ARC's chart, the same from 0.9 to 0.14.
static MANAGER: Needs = Needs(
    "manage runners",
    &[
        Need { group: "", resource: "pods", verbs: &["create", "delete", "get"] },
        Need { group: "", resource: "pods/status", verbs: &["get"] },
        Need { group: "", resource: "secrets", verbs: &["create", "delete", "get", "list", "patch", "update"] },
        Need { group: "", resource: "serviceaccounts", verbs: &["create", "delete", "get", "list", "patch", "update"] },
        Need { group: RBAC, resource: "roles", verbs: &["create", "delete", "get", "patch", "update"] },
        Need { group: RBAC, resource: "rolebindings", verbs: &["create", "delete", "get", "patch", "update"] },
    ],
);
static SERVER_TLS: Needs =
    Needs("read the server's certificate", &[Need { group: "", resource: "configmaps", verbs: &["get"] }]);

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let namespace = set.namespace();
    for controller in Controller::covering(namespace, context)? {
        let (home, account) = (controller.deployment.namespace(), controller.account());
        let ask = |needs| {
            let user = Some(User::service_account(home, account));
            context.facts.missing_rights(Access { user, namespace: namespace.to_owned(), name: String::new(), needs })
        };
        let for_tls = if set["spec"]["githubServerTLS"].is_null() { Ok(Vec::new()) } else { ask(&SERVER_TLS) };
        let missing = [ask(&MANAGER)?, for_tls?].concat();
        if !missing.is_empty() {
            let message =
                format!("in namespace {namespace}, the account of {controller} may not: {}.", Described(&missing));
            let remedy = format!(
                "Apply the Role and RoleBinding from `forecheck explain arc-controller-access` there, \
                 with ServiceAccount {account} of namespace {home} as the subject."
            );
            context.report(Finding::new("metadata.namespace", message, remedy).absence());
        }
    }
    Ok(())
}
