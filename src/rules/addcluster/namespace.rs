use super::AddCluster;
use crate::finding::{Finding, Mode};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("addcluster-namespace", Mode::Deny, &DOCS, check).reading([Read::get(kind::NAMESPACE)])
}

const DOCS: Docs = Docs {
    summary: "`systemNamespace` is missing, or differs from the release's namespace so that the account's token Secret \
        goes astray.",
    symptom: "Helm reports success, but the cluster is registered with an empty token and never connects.",
    cause: "The chart puts everything in `systemNamespace` (default `kube-system`), except the ServiceAccount's \
        token Secret, which goes to the release's namespace.",
    applies_to: "The csdp-add-cluster chart 0.4.2.",
    remedy: "Install with `--namespace` set to `systemNamespace`.",
    example: "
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
    let home = job.object.namespace();
    let secrets = context.world.incoming_of_kind(kind::SECRET, "").filter(|secret| secret.may_mention(job.account()));
    let mut tokens: Vec<_> = secrets.map(|secret| secret.read()).collect();
    tokens.retain(|secret| secret.annotation("kubernetes.io/service-account.name") == job.account());
    if let Some(astray) = tokens.first().filter(|_| tokens.iter().all(|secret| secret.namespace() != home)) {
        let message = format!(
            "systemNamespace is {home}, but the account's token Secret {} goes to namespace {}, where it gets no \
             token.",
            quote(astray.name()),
            astray.namespace()
        );
        context.report(Finding::new("metadata.namespace", message, format!("Install with --namespace {home}.")));
    }
    let is_there = ["kube-system", "default", &context.request.namespace].contains(&home);
    if !is_there && context.world.get(kind::NAMESPACE, "", home)?.is_none() {
        let message = format!("systemNamespace is {}, and there is no such namespace.", quote(home));
        context.report(
            Finding::new("metadata.namespace", message, format!("Install with --namespace {home} --create-namespace."))
                .absence(),
        );
    }
    Ok(())
}
