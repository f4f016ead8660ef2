use super::AddCluster;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("addcluster-token", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The Job's token Secret or key is missing.",
    symptom: "The Job's pod stays in CreateContainerConfigError.",
    cause: "The Job reads a Codefresh token from a Secret in its own namespace, usually `kube-system`. It deletes \
        that Secret when it succeeds, so a second run needs a new one.",
    applies_to: "csdp-add-cluster 0.8.0, by Helm, Terraform, Kustomize or `cf cluster add`.",
    remedy: "Create the Secret in the Job's namespace, then create the Job again.",
    example: "
+apiVersion: v1
+kind: Secret
+metadata: {name: csdp-add-cluster-secret}
+stringData: {csdpToken: example-token}
+---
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
           env:
             - name: CSDP_TOKEN
               valueFrom: {secretKeyRef: {name: csdp-add-cluster-secret, key: csdpToken}}
",
};

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    let AddCluster::Job(job) = install else { return Ok(()) };
    let Some((path, variable)) = job.variable("CSDP_TOKEN") else { return Ok(()) };
    let reference = variable.at("valueFrom.secretKeyRef");
    if !reference.is_object() {
        return Ok(());
    }
    let name = reference["name"].text();
    let key = reference["key"].text();
    if let Some(problem) = context.world.secret_key_problem(job.object.namespace(), name, key)? {
        let remedy = "Put your Codefresh API token there, in base64 under data, before you create the Job.";
        context.report(Finding::new(path, problem, remedy).keyed((name, key)).absence());
    }
    Ok(())
}
