use super::{ClusterSecret, installation};
use crate::finding::{Finding, Mode};
use crate::formats::wording::{list, quote};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-namespace", Mode::Warn, &DOCS, check).reading([Read::list(kind::SERVICE)])
}

const DOCS: Docs = Docs {
    summary: "A cluster Secret in a namespace that has no Argo CD, while another namespace has one.",
    symptom: "The cluster never appears in Argo CD, and nothing is logged.",
    cause: "Argo CD reads cluster Secrets only in its own namespace, even if it takes Applications from others.",
    applies_to: "All versions. Argo CD is recognised by Services with the label `app.kubernetes.io/part-of: argocd`.",
    remedy: "Create the Secret in Argo CD's namespace.",
    example: "
 apiVersion: v1
 kind: Service
 metadata:
   name: argocd-repo-server
   namespace: argocd
   labels: {app.kubernetes.io/part-of: argocd}
 spec: {ports: [{port: 8081}]}
 ---
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging
-  namespace: team-a
+  namespace: argocd
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
   name: staging
   server: https://staging.example.test:6443
",
};

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    let namespace = secret.0.namespace();
    let others = installation::elsewhere(namespace, context.world)?;
    if !others.is_empty() {
        let message = format!("namespace {} has no Argo CD, so nothing reads this cluster Secret.", quote(namespace));
        let remedy = format!("Create it where Argo CD runs, in {}.", list(others.iter().map(|other| quote(other))));
        context.report(Finding::new("metadata.namespace", message, remedy).absence());
    }
    Ok(())
}
