use std::ops::Range;

use serde_json::Value;

use super::RunnerSet;
use super::chart::from_values;
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-spec-incomplete", Mode::Deny, &DOCS, check).also_judging(from_values(&[], check))
}

const DOCS: Docs = Docs {
    summary: "No `githubConfigSecret`, or a `vaultConfig` or `githubServerTLS` that cannot be used.",
    symptom: "The set never registers. The controller logs the same error on every reconcile, or panics.",
    cause: "The CRD makes these fields optional, but the controller cannot build its GitHub client without them. The \
        only vault type that it knows is `azure_key_vault`.",
    applies_to: "All versions; `vaultConfig` is denied from 0.12 to 0.14, and draws a warning under other labels.",
    remedy: "Fill in the field that the message names, or remove the unfinished block.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
+  githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const VAULT_TYPE: &str = "azure_key_vault";
const KNOWN_VAULT_RELEASES: Range<Version> = Version(0, 12, 0)..Version(0, 15, 0);

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let spec = &set["spec"];
    if spec["githubConfigSecret"].text().is_empty() {
        let message = "githubConfigSecret is missing, or is not the name of a Secret.";
        let remedy = "Name the Secret in this namespace that holds the GitHub token or App.";
        context.report(Finding::new("spec.githubConfigSecret", message, remedy));
    }
    let certificate = spec.at("githubServerTLS.certificateFrom.configMapKeyRef");
    let has_certificate = !certificate["name"].text().is_empty() && !certificate["key"].text().is_empty();
    if !spec["githubServerTLS"].is_null() && !has_certificate {
        let remedy = "Give certificateFrom.configMapKeyRef a name and a key, or remove the block.";
        context.report(Finding::new("spec.githubServerTLS", "githubServerTLS does not name a certificate.", remedy));
    }
    if !spec["vaultConfig"].is_null() {
        // An older controller ignores the block, and a newer one may know other vaults.
        let is_unproven = set.release().is_some_and(|release| !KNOWN_VAULT_RELEASES.contains(&release));
        let problems = vault_problems(&spec["vaultConfig"]).into_iter().map(|problem| problem.doubt_if(is_unproven));
        context.report_under(&"spec.vaultConfig".into(), problems);
    }
    Ok(())
}

fn vault_problems(vault: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    if vault["type"] != VAULT_TYPE {
        let message = format!("{} is not a vault type that the controller knows.", quote(vault["type"].text()));
        findings.push(Finding::new("type", message, format!("Set it to {VAULT_TYPE}, or remove vaultConfig.")));
    }
    for field in ["url", "tenantId", "clientId", "certificatePath"] {
        if vault["azureKeyVault"][field].text().is_empty() {
            let message = format!("azureKeyVault.{field} is missing.");
            findings.push(Finding::new(Path::from("azureKeyVault").key(field), message, "Fill it in.").keyed(field));
        }
    }
    findings
}
