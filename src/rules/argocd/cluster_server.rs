use super::ClusterSecret;
use super::registrations::{CLUSTERS, Registrations};
use crate::finding::{Finding, Mode};
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("argocd-cluster-server", Mode::Warn, &DOCS, check).reading([Read::Catalog(&CLUSTERS)])
}

const DOCS: Docs = Docs {
    summary: "Another cluster Secret has the same server, or the server is loopback.",
    symptom: "Argo CD uses the other Secret's credentials, or gets \"connection refused\" from 127.0.0.1.",
    cause: "Of two Secrets for one server, the first that Argo CD indexes wins. A loopback address, as kind and k3s \
        write into a kubeconfig, leads to Argo CD's own pod.",
    applies_to: "All versions.",
    remedy: "After a rename or rotation, remove the old Secret. Use an address that pods can reach.",
    example: "
 apiVersion: v1
 kind: Secret
 metadata:
   name: staging
   labels: {argocd.argoproj.io/secret-type: cluster}
 stringData:
   name: staging
-  server: https://127.0.0.1:6443
+  server: https://staging.example.test:6443
",
};

fn check(secret: &ClusterSecret, context: &mut Context<'_>) -> Outcome {
    let server = secret.server();
    if server.is_empty() {
        return Ok(());
    }
    if Url::parse(&server).is_ok_and(|url| url.host.is_loopback()) {
        let message = "server is a loopback address, which leads to Argo CD's own pod.";
        let remedy = "Use an address of that cluster that Argo CD's pods can reach.";
        context.report(Finding::new(secret.path("server"), message, remedy).keyed("loopback"));
    }
    let clusters = Registrations::of(secret.0.namespace(), context.world);
    if let Some(other) = clusters.find_other(secret, ("server", &server), |_| true)? {
        let message =
            format!("Secret {} has the same server, and Argo CD uses only one of the two.", quote(&other.secret));
        let remedy = "If this Secret replaces that one, remove that one.";
        context.report(Finding::new(secret.path("server"), message, remedy).keyed(("repeated", &server)));
    }
    Ok(())
}
