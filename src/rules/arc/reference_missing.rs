use super::RunnerSet;
use super::chart::from_values;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, quote};
use crate::formats::{placeholder, x509};
use crate::k8s::kind;
use crate::model::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-reference-missing", Mode::Warn, &DOCS, check)
        .also_judging(from_values(&["keyVault.type"], check))
        .reading([Read::get(kind::SECRET), Read::get(kind::CONFIG_MAP), Read::get(kind::SERVICE_ACCOUNT)])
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
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const PROXIES: [&str; 2] = ["spec.proxy.http.credentialSecretRef", "spec.proxy.https.credentialSecretRef"];
const VAULT_PROXIES: [&str; 2] =
    ["spec.vaultConfig.proxy.http.credentialSecretRef", "spec.vaultConfig.proxy.https.credentialSecretRef"];
const CERTIFICATE: &str = "spec.githubServerTLS.certificateFrom.configMapKeyRef";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if !set.has_namespace() {
        return Ok(());
    }
    context.each([proxy_secrets, certificate, service_account], |check, context| check(set, context))
}

fn proxy_secrets(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let fields = if set["spec"]["vaultConfig"].is_null() { PROXIES } else { VAULT_PROXIES };
    context.each(fields, |field, context| {
        let name = set.at(field).text();
        if !name.is_empty() && matches!(context.world.secret(set.namespace(), name)?, Found::Missing) {
            context.report(missing(set, field, "Secret", name));
        }
        Ok(())
    })
}

fn certificate(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let name = set.at(CERTIFICATE)["name"].text();
    let key = set.at(CERTIFICATE)["key"].text();
    if name.is_empty() || key.is_empty() {
        return Ok(());
    }
    let Some(config_map) = context.world.get(kind::CONFIG_MAP, set.namespace(), name)? else {
        context.report(missing(set, CERTIFICATE, "ConfigMap", name));
        return Ok(());
    };
    // The controller does not read binaryData.
    let data = &config_map["data"];
    if data.get(key).is_none() {
        let suggestion = did_you_mean(key, data.entries().map(|(key, _)| key.as_str()));
        let message = format!("ConfigMap {} has no key {} under data.{suggestion}", quote(name), quote(key));
        let remedy = "Put the server's CA certificate there, in PEM format.";
        context.report(Finding::new(CERTIFICATE, message, remedy).keyed((name, key)).absence());
    } else if x509::load(data[key].text().as_bytes()).is_empty()
        && !(context.world.may_hold_placeholders() && placeholder::is_in(&data[key]))
    {
        let message = format!("key {} of ConfigMap {} holds no certificate in PEM format.", quote(key), quote(name));
        context.report(
            Finding::new(CERTIFICATE, message, "Put the server's CA certificate there, with its line breaks.")
                .keyed((name, key)),
        );
    }
    Ok(())
}

fn service_account(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let name = set.pod()["serviceAccountName"].text_or("default");
    if name != "default" && context.world.get(kind::SERVICE_ACCOUNT, set.namespace(), name)?.is_none() {
        context.report(missing(set, "spec.template.spec.serviceAccountName", "ServiceAccount", name));
    }
    Ok(())
}

fn missing(set: &RunnerSet, field: &str, kind: &str, name: &str) -> Finding {
    let message = format!("there is no {kind} {} in namespace {}.", quote(name), set.namespace());
    Finding::new(field, message, "Create it, or correct the name.").keyed(name).absence()
}
