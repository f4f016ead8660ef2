mod needs;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use self::needs::{Installer, Lack};
use super::Writes;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::{list, quote};
use crate::install::Install;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::{AccessReview, Audience, FactSource};

pub fn rule() -> Rule {
    Rule::new("release-forbidden", Mode::Deny, &DOCS, check).about_the_write().reading(Writes::reads())
}

const DOCS: Docs = Docs {
    summary: "The installer may not make one of the writes, grant what a role grants, or update Helm's record.",
    symptom: "The install stops half way with \"is forbidden\" or \"attempting to grant RBAC permissions not \
        currently held\", one permission at a time. Or it succeeds, and the release stays pending.",
    cause: "The API server checks each request when it arrives. It also refuses a Role or a binding that grants more \
        than its author holds.",
    applies_to: "Helm releases, for the user who runs Helm. In `check --cluster`, a Flux Kustomization or HelmRelease \
        that names a ServiceAccount, and with `--rehearse` your own account. A binding that the install sends first \
        counts. The rule only warns about a permission that the install may get by without.",
    remedy: "Have an admin bind the Role that the message gives to the installer.",
    example: "
 # In the cluster:
 apiVersion: rbac.authorization.k8s.io/v1
 kind: Role
 metadata: {name: installer, namespace: default}
 rules:
   - {apiGroups: [''], resources: [configmaps, secrets], verbs: ['*']}
   - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], verbs: [create, get, patch]}
 ---
 # In the cluster:
 apiVersion: rbac.authorization.k8s.io/v1
 kind: RoleBinding
 metadata: {name: installer, namespace: default}
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: installer}
 subjects: [{kind: User, name: installer}]
 ---
 apiVersion: rbac.authorization.k8s.io/v1
 kind: Role
 metadata: {name: web}
 rules:
-  - {apiGroups: [''], resources: [configmaps, pods], verbs: [list]}
+  - {apiGroups: [''], resources: [configmaps], verbs: [list]}
",
};

const MAY_GET_BY: &str = "This only warns, since the install may get by without them.";
const MAY_BE_GRANTED: &str = "This only warns, since a binding of the install may be for you.";

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let (install, request) = (context.install, context.request);
    let user = match (&request.audience, &install.options.installer) {
        _ if !install.has_writes() || request.fact_source != FactSource::Cluster => return Ok(()),
        (Audience::Requester(user), _) | (_, Some(user)) => Some(user.clone()),
        _ if request.is_rehearsal && install.is_in_files => None,
        _ => return Ok(()),
    };
    let installer = Installer { user: user.clone(), context };
    if installer.may_do_anything()? {
        return Ok(());
    }
    let mut answers: Vec<_> = writes.iter(install).map(|write| installer.lacks_for(&write)).collect();
    answers.extend(install.release.iter().map(|release| installer.lacks_for_record(release)));
    answers.push(installer.lacks_for_removals());
    let lacks: Vec<Lack> = answers.into_iter().filter_map(|answer| context.known(answer)).flatten().collect();
    if lacks.is_empty() {
        return Ok(());
    }
    let who = user.as_ref().map_or("your account".to_owned(), |user| format!("user {}", quote(&user.username)));
    let message = format!("{who} lacks permissions that the install needs. {}", describe(&lacks));
    let finding =
        Finding::new(Path::default(), message, format!("Have an admin bind it to {}.", sufficient_roles(&lacks)));
    let finding = finding.softened((!lacks.iter().any(|lack| lack.is_certain)).then_some(MAY_GET_BY));
    context.report(finding.softened((user.is_none() && may_grant_anyone(install)).then_some(MAY_BE_GRANTED)));
    Ok(())
}

/// Whether the install has a binding for someone other than the accounts that it creates.
pub fn may_grant_anyone(install: &Install) -> bool {
    let kinds = [kind::ROLE_BINDING, kind::CLUSTER_ROLE_BINDING];
    let mut bindings = kinds.into_iter().flat_map(|kind| install.members.of_kind(kind, "")).map(|member| member.read());
    bindings.any(|binding| {
        binding["subjects"].items().iter().any(|subject| {
            let namespace = subject["namespace"].text_or(binding.namespace());
            subject["kind"] != "ServiceAccount"
                || !install.members.creates(kind::SERVICE_ACCOUNT, namespace, subject["name"].text())
        })
    })
}

/// One sentence for each purpose, as in "It needs create and patch on jobs.batch to write its objects."
fn describe(lacks: &[Lack]) -> String {
    let mut by_purpose: BTreeMap<&str, BTreeMap<String, BTreeSet<&str>>> = BTreeMap::new();
    for Lack { request, purpose, .. } in lacks {
        by_purpose.entry(purpose).or_default().entry(request.resource()).or_default().insert(&request.verb);
    }
    let sentence = |(purpose, resources): (&str, BTreeMap<String, BTreeSet<&str>>)| {
        let each =
            resources.into_iter().map(|(resource, verbs)| format!("{} on {resource}", Vec::from_iter(verbs).join("/")));
        format!("It needs {} {purpose}.", list(each))
    };
    by_purpose.into_iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// A Role for each namespace and one ClusterRole, with rules that can be pasted into a manifest.
fn sufficient_roles(lacks: &[Lack]) -> String {
    let mut by_namespace: BTreeMap<&str, BTreeMap<(&str, &str), BTreeSet<&str>>> = BTreeMap::new();
    for Lack { request, .. } in lacks {
        let AccessReview { verb, group, plural, namespace, .. } = request;
        let namespace = if request.is_for_path() { "" } else { namespace };
        by_namespace.entry(namespace).or_default().entry((group, plural)).or_default().insert(verb);
    }
    let rule = |((group, plural), verbs): ((&str, &str), BTreeSet<&str>)| match plural.starts_with('/') {
        true => json!({"nonResourceURLs": [plural], "verbs": verbs}),
        false => json!({"apiGroups": [group], "resources": [plural], "verbs": verbs}),
    };
    let roles = by_namespace.into_iter().map(|(namespace, rules)| {
        let role =
            if namespace.is_empty() { "a ClusterRole".to_owned() } else { format!("a Role in namespace {namespace}") };
        format!("{role} with `rules: {}`", json!(rules.into_iter().map(rule).collect::<Vec<_>>()))
    });
    roles.collect::<Vec<_>>().join(", and to ")
}
