use super::AddCluster;
use super::install::Job;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::{kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("addcluster-namespace", Mode::Deny, &DOCS, check).reading([kind::NAMESPACE, kind::SECRET].map(Read::get))
}

const DOCS: Docs = Docs {
    summary: "`systemNamespace` is missing, or differs from the release's namespace so that the account's token Secret \
        is created in the wrong one.",
    symptom: "Helm reports success, but the cluster is registered with an empty token and never connects.",
    cause: "The chart puts everything in `systemNamespace` (default `kube-system`), except the ServiceAccount's \
        token Secret, which goes to the release's namespace.",
    applies_to: "The csdp-add-cluster chart 0.4.2.",
    remedy: "Install with `--namespace` set to `systemNamespace`.",
    example: "
 apiVersion: v1
 kind: ServiceAccount
 metadata: {name: argocd-manager, namespace: kube-system}
 secrets: [{name: argocd-manager-sa-token}]
 ---
 apiVersion: v1
 kind: Secret
 type: kubernetes.io/service-account-token
 metadata:
   name: argocd-manager-sa-token
+  namespace: kube-system
   annotations: {kubernetes.io/service-account.name: argocd-manager}
 ---
 apiVersion: batch/v1
 kind: Job
 metadata: {name: csdp-add-cluster-job, namespace: kube-system}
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

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    let AddCluster::Job(job) = install else { return Ok(()) };
    context.each([misplaced_token, missing_namespace], |check, context| check(job, context))
}

/// The Job reads the first Secret that its ServiceAccount lists. Any other Secret may be meant for another cluster.
fn misplaced_token(job: &Job, context: &mut Context<'_>) -> Outcome {
    let world = context.world;
    let home = job.object.namespace();
    let Some(account) = world.incoming(kind::SERVICE_ACCOUNT, home, job.account())? else { return Ok(()) };
    let name = account["secrets"][0]["name"].text();
    let lacks_account =
        |namespace: &str| matches!(world.incoming(kind::SERVICE_ACCOUNT, namespace, job.account()), Ok(None));
    let mut namesakes = world.incoming_of_kind(kind::SECRET, "").filter(|secret| secret.key.name == name);
    let Some(misplaced) = namesakes.find(|secret| lacks_account(&secret.key.namespace)) else { return Ok(()) };
    let at_home = world.get(kind::SECRET, home, name);
    if matches!(at_home, Ok(Some(_))) {
        return Ok(());
    }
    let message = format!(
        "systemNamespace is {}, but the account's token Secret {} goes to namespace {}, where it gets no token.",
        quote(home),
        quote(name),
        quote(&misplaced.key.namespace)
    );
    let finding = Finding::new("metadata.namespace", message, remedy(home, ""));
    context.report(finding.keyed("token").doubt_if(at_home.is_err()));
    Ok(())
}

fn missing_namespace(job: &Job, context: &mut Context<'_>) -> Outcome {
    let home = job.object.namespace();
    let must_exist = ["kube-system", "default", &context.request.namespace].contains(&home);
    if !must_exist && context.world.get(kind::NAMESPACE, "", home)?.is_none() {
        let message = format!("systemNamespace is {}, and there is no such namespace.", quote(home));
        let remedy = remedy(home, " --create-namespace");
        context.report(Finding::new("metadata.namespace", message, remedy).keyed("namespace").absence());
    }
    Ok(())
}

/// The namespace is put into a flag only if it is a valid name, and so is safe to paste into a shell.
fn remedy(namespace: &str, more_flags: &str) -> String {
    if names::is_dns_label(namespace) {
        format!("Install with --namespace {namespace}{more_flags}.")
    } else {
        "Set systemNamespace to a valid namespace name, and install into that namespace.".to_owned()
    }
}
