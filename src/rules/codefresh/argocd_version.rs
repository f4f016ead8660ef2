use super::endpoint::{pods_behind, server_container};
use super::{Runtime, version_range};
use crate::finding::Mode;
use crate::formats::Version;
use crate::json::Json;
use crate::k8s::selector::Selector;
use crate::k8s::{Image, kind, names};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-version", Mode::Deny, &DOCS, check)
        .reading([Read::list(kind::SERVICE), Read::list(kind::DEPLOYMENT)])
}

const DOCS: Docs = Docs {
    summary: "Argo CD's version is outside the chart's range, or no Service has the labels that the chart's version \
        probe needs.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "The validate-values Job finds Argo CD's server by label in the runtime's namespace, asks for its \
        version, and fails outside its range. forecheck reads the range from that Job when it has it, and the \
        version from the server's image tag.",
    applies_to: "gitops-runtime 0.19.1 to 0.21: Argo CD 2.12 to 2.x. 0.22 to 0.25: 2.12 to 3.0. 0.26 to 0.28.1: 3.0 to \
        3.2. To 0.29: 3.0 to 3.3. 0.30.0: 3.2 to 3.4.",
    remedy: "Choose a chart and an Argo CD that suit each other. If your Services have other labels, set \
        `installer.argoCdVersionCheck.argoServerLabels`. With `installer.skipValidation` the rule only warns.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: argocd-server}
 spec:
   selector: {matchLabels: {app.kubernetes.io/name: argocd-server}}
   template:
     metadata: {labels: {app.kubernetes.io/name: argocd-server}}
     spec:
       containers:
         - name: argocd-server
-          image: quay.io/argoproj/argocd:v2.11.9
+          image: quay.io/argoproj/argocd:v2.12.0
 ---
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   external-argo-cd: {server: {svc: argocd-server}}
 argo-cd: {enabled: false}
",
};

const LABELS: &str = "installer.argoCdVersionCheck.argoServerLabels";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if !runtime.is_local() || runtime.external_argo_cd()?.is_none() {
        return Ok(());
    }
    let Some(range) = version_range::of(runtime) else { return Ok(()) };
    let is_skipped = runtime.is_on("installer.skipValidation")?;
    // In merged values, a default label that is not there has been taken out.
    let labels = if runtime.is_merged() { runtime.value(LABELS)?.clone() } else { runtime.merged(LABELS)? };
    let labels: Vec<_> =
        labels.entries().filter(|(_, value)| !value.is_null()).map(|(label, value)| (label, value.printed())).collect();
    if labels.iter().any(|(label, value)| !label.split('/').all(names::is_label_value) || !names::is_label_value(value))
    {
        return Ok(());
    }
    let selector: Selector = labels.iter().map(|(label, value)| (label.to_string(), value.to_string())).collect();
    let services = context.world.list(kind::SERVICE, &runtime.namespace, &selector);
    if services.found.is_empty() && !is_skipped {
        services.complete()?;
        let labels = labels.iter().map(|(label, value)| format!("{label}={value}")).collect::<Vec<_>>().join(",");
        let message = format!(
            "no Service in namespace {} has the labels {labels}, by which the chart's validation finds Argo CD.",
            runtime.namespace
        );
        context.report(
            runtime
                .absence(
                    LABELS,
                    message,
                    "Install the runtime in Argo CD's namespace, or set this to the labels of its server's Service.",
                )
                .keyed(&labels),
        );
        return Ok(());
    }
    let mut versions = Vec::new();
    for service in &services.found {
        let pods = pods_behind(service, context.world)?;
        versions.extend(
            pods.iter().filter_map(|pod| Version::parse(Image::parse(server_container(pod)?["image"].text()).tag?)),
        );
    }
    // A tag that is not of Argo CD's own numbering tells nothing.
    versions.retain(|version| (1..10).contains(&version.0));
    if let Some(version) = versions
        .first()
        .filter(|_| versions.iter().all(|version| version_range::allows(&range, *version) == Some(false)))
    {
        let message = format!(
            "the Argo CD in namespace {} is version {version}, and this chart needs {range}.",
            runtime.namespace
        );
        let remedy = "Bring Argo CD into that range, or choose a chart version for it: `forecheck explain \
            codefresh-argocd-version` lists them.";
        context.report(
            runtime
                .finding("argo-cd.enabled", message, remedy)
                .keyed((version.to_string(), &range))
                .doubt_if(is_skipped),
        );
    }
    Ok(())
}
