use super::AddCluster;
use crate::finding::{Finding, Mode};
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("addcluster-server", Mode::Warn, &DOCS, check).reading([Read::get(kind::CONFIG_MAP)])
}

const DOCS: Docs = Docs {
    summary: "`server` is loopback or the in-cluster address.",
    symptom: "The cluster is added but never connects, or its applications land on the runtime's own cluster.",
    cause: "Argo CD dials `server` from the runtime's cluster, where such an address means something else.",
    applies_to: "csdp-add-cluster 0.8.0, by Helm, Terraform, Kustomize or `cf cluster add`.",
    remedy: "Use the address at which the runtime's cluster reaches this one.",
    example: "
 apiVersion: v1
 kind: ConfigMap
 metadata: {name: csdp-add-cluster-cm}
 data:
   ingressUrl: https://runtime.example.test
   contextName: staging
-  server: https://kubernetes.default.svc
+  server: https://staging.example.test:6443
   labels: ''
   annotations: ''
",
};

fn check(install: &AddCluster, context: &mut Context<'_>) -> Outcome {
    for setting in install.settings(context.world)?.into_iter().filter(|setting| setting.key == "server") {
        let server = setting.value.unwrap_or_default();
        if Url::parse(&server).is_ok_and(|url| url.host.is_loopback() || url.host.is_in_cluster()) {
            let message =
                format!("server {} does not lead to this cluster from the runtime's cluster.", quote(&server));
            context.report(Finding::new(
                setting.path,
                message,
                "Use the external address of this cluster's API server.",
            ));
        }
    }
    Ok(())
}
