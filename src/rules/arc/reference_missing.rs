use super::RunnerSet;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::kind;
use crate::rules::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::{did_you_mean, quote};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-reference-missing", Mode::Warn, &DOCS, check).reading([
        Read::get(kind::SECRET),
        Read::get(kind::CONFIG_MAP),
        Read::get(kind::SERVICE_ACCOUNT),
    ])
}

const DOCS: Docs = Docs {
    summary: "The proxy Secret, TLS ConfigMap or service account that a set names is missing.",
    symptom: "The set never registers, or its runners are marked Failed because their pod is forbidden.",
    cause: "All of them are looked up in the set's own namespace. With `vaultConfig`, the names under `spec.proxy` \
        are vault keys and are not judged.",
    applies_to: "All versions.",
    remedy: "Create the object in the set's namespace, or correct the name.",
    example: "
+apiVersion: v1
+kind: ServiceAccount
+metadata: {name: builder}
+---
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
       serviceAccountName: builder
       restartPolicy: Never
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
",
};

const PROXIES: [&str; 2] = ["spec.proxy.http.credentialSecretRef", "spec.proxy.https.credentialSecretRef"];
const VAULT_PROXIES: [&str; 2] =
    ["spec.vaultConfig.proxy.http.credentialSecretRef", "spec.vaultConfig.proxy.https.credentialSecretRef"];
const CERTIFICATE: &str = "spec.githubServerTLS.certificateFrom.configMapKeyRef";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let namespace = set.namespace();
    let missing = |field: &str, kind: &str, name: &str| {
        Finding::new(
            field,
            format!("there is no {kind} {} in namespace {namespace}.", quote(name)),
            "Create it, or correct the name.",
        )
        .absence()
    };
    for field in if set["spec"]["vaultConfig"].is_null() { PROXIES } else { VAULT_PROXIES } {
        let name = set.at(field).text();
        if !name.is_empty() && matches!(context.known(context.world.secret(namespace, name)), Some(Found::Missing)) {
            context.report(missing(field, "Secret", name));
        }
    }
    let (name, key) = (set.at(CERTIFICATE)["name"].text(), set.at(CERTIFICATE)["key"].text());
    match (!name.is_empty() && !key.is_empty())
        .then(|| context.known(context.world.get(kind::CONFIG_MAP, namespace, name)))
        .flatten()
    {
        Some(None) => context.report(missing(CERTIFICATE, "ConfigMap", name)),
        Some(Some(found)) if found["data"].get(key).is_none() => {
            let message = format!(
                "ConfigMap {} has no key {} under data.{}",
                quote(name),
                quote(key),
                did_you_mean(key, found.data_keys())
            );
            context
                .report(Finding::new(CERTIFICATE, message, "Put the server's CA certificate there, in PEM.").absence());
        }
        _ => {}
    }
    let account = set.pod()["serviceAccountName"].text_or("default");
    if account != "default" && context.world.get(kind::SERVICE_ACCOUNT, namespace, account)?.is_none() {
        context.report(missing("spec.template.spec.serviceAccountName", "ServiceAccount", account));
    }
    Ok(())
}
