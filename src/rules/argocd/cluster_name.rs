use super::ClusterSecret;
use crate::finding::{Finding, Mode};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-name", Mode::Deny, &DOCS, check).reading([Read::list(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "Another cluster Secret in the namespace has the same name and a different server.",
    symptom: "Applications that address the cluster by name fail with \"there are 2 clusters with the same name\".",
    cause: "Argo CD does not keep cluster names unique.",
    applies_to: "All versions.",
    remedy: "Choose another name, or remove the old Secret first.",
    example: "
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
   name: staging
   server: https://staging.example.test:6443
 ---
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging-eu
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
-  name: staging
+  name: staging-eu
   server: https://staging-eu.example.test:6443
",
};

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    let name = secret.cluster_name();
    if name.is_empty() {
        return Ok(());
    }
    let server = secret.server();
    let clashes = |other: &ClusterSecret| other.cluster_name() == name && other.server() != server;
    if let Some(other) = secret.find_other(clashes, context.world)? {
        let message = format!("Secret {} gives the same cluster name to another server.", quote(other.0.name()));
        let remedy = "Choose another name, or remove that Secret first.";
        context.report(Finding::new(secret.path("name"), message, remedy).keyed(&name));
    }
    Ok(())
}
