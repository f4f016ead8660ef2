use super::RunnerSet;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::{list, quote};

pub fn rule() -> Rule {
    Rule::new("arc-spec-incomplete", Mode::Deny, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "No `githubConfigSecret`, or a `vaultConfig` or `githubServerTLS` that cannot be used.",
    symptom: "The set never registers. The controller logs the same error on every reconcile, or panics.",
    cause: "The CRD makes these fields optional, but the controller cannot build its GitHub client without them. The \
        only vault type that it knows is `azure_key_vault`.",
    applies_to: "All versions; `vaultConfig` from 0.12.0.",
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
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let spec = &set["spec"];
    if spec["githubConfigSecret"].text().is_empty() {
        let remedy = "Name the Secret in this namespace that holds the GitHub token or App.";
        context.report(Finding::new("spec.githubConfigSecret", "it is missing, or is no Secret's name.", remedy));
    }
    let (tls, vault) = (&spec["githubServerTLS"], &spec["vaultConfig"]);
    if !tls.is_null()
        && ["name", "key"].iter().any(|field| tls.at("certificateFrom.configMapKeyRef")[field].text().is_empty())
    {
        let remedy = "Give certificateFrom.configMapKeyRef a name and a key, or remove the block.";
        context.report(Finding::new("spec.githubServerTLS", "it names no certificate.", remedy));
    }
    if vault.is_null() {
        return Ok(());
    }
    if vault["type"] != "azure_key_vault" {
        let message = format!("the controller knows no vault type {}.", quote(vault["type"].text()));
        context.report(Finding::new(
            "spec.vaultConfig.type",
            message,
            "Set it to azure_key_vault, or remove vaultConfig.",
        ));
    }
    let mut missing = vec!["url", "tenantId", "clientId", "certificatePath"];
    missing.retain(|field| vault["azureKeyVault"][field].text().is_empty());
    if !missing.is_empty() {
        context.report(Finding::new(
            "spec.vaultConfig.azureKeyVault",
            format!("it lacks {}.", list(missing)),
            "Fill them in.",
        ));
    }
    Ok(())
}
