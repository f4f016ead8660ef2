use std::ops::{Range, RangeInclusive};

use serde_json::Value;

use super::RunnerSet;
use super::chart::{METADATA_FIELDS, SetChart};
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::formats::url::Url;
use crate::formats::wording::quote;
use crate::model::validation;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-spec-incomplete", Mode::Deny, &DOCS, check).also_judging(check_values)
}

const DOCS: Docs = Docs {
    summary: "No `githubConfigSecret`, or a vault, a proxy, a `githubServerTLS` or metadata that the controller cannot use.",
    symptom: "The set never registers. The controller logs the same error on every reconcile, or panics.",
    cause: "The CRD makes these fields optional, but the controller cannot build its GitHub client without them. The \
        only vault type that it knows is `azure_key_vault`. It copies the `...Metadata` fields as they are, and 0.14 panics \
        on three of them if they have no annotations.",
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

const PANICKING_RELEASES: RangeInclusive<Version> = Version(0, 14, 0)..=Version(0, 14, 2);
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
    context.report_all(
        ["spec.proxy.http.url", "spec.proxy.https.url"].into_iter().filter_map(|field| proxy_problem(field, set)),
    );
    check_metadata(set, context);
    Ok(())
}

fn check_values(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    let check_all = |set: &RunnerSet, context: &mut Context<'_>| {
        let labels = chart.release.shown("scaleSetLabels").items().iter().enumerate();
        let is_read = set.release().is_some_and(|release| release >= Version(0, 14, 0));
        for (index, _) in labels.filter(|(_, label)| is_read && (!label.is_truthy() || label.text().len() > 255)) {
            let message = "the chart refuses a label that is empty or longer than 255 characters.";
            context.report(Finding::new(
                Path::from("spec.scaleSetLabels").index(index),
                message,
                "Remove or shorten it.",
            ));
        }
        check(set, context)
    };
    chart.judge(&[], check_all, context)
}

/// Go reads `proxy.example.test:3128` as a scheme, which happens to work. An address is no scheme, and does not parse.
fn proxy_problem(field: &str, set: &RunnerSet) -> Option<Finding> {
    let url = set.at(field).text();
    let (scheme, _) = url.split('/').next()?.split_once(':')?;
    let is_scheme = scheme.starts_with(|it: char| it.is_ascii_alphabetic())
        && scheme.chars().all(|it| it.is_ascii_alphanumeric() || "+-.".contains(it));
    if !is_scheme {
        return Some(Finding::new(
            field,
            "the controller cannot parse this proxy address.",
            "Start it with http:// or https://.",
        ));
    }
    let problem = Url::parse(url).err().filter(|_| matches!(scheme, "http" | "https"))?;
    Some(Finding::new(field, format!("the proxy address {problem}."), "Write it as http://HOST:PORT.").doubt())
}

fn check_metadata(set: &RunnerSet, context: &mut Context<'_>) {
    let release = set.release();
    // An older CRD has none of these fields.
    if release.is_some_and(|release| release < *PANICKING_RELEASES.start()) {
        return;
    }
    for (field, _) in METADATA_FIELDS.into_iter().filter(|(field, _)| set["spec"][field].is_object()) {
        let (metadata, path) = (&set["spec"][field], Path::from("spec").key(field));
        context.report_under(
            &path,
            validation::of_metadata(metadata).into_iter().map(|it| it.doubt_if(release.is_none())),
        );
        // The runners' metadata is stored once more on its way, which drops an empty map.
        let is_nil = match field {
            "autoscalingListener" | "ephemeralRunnerSetMetadata" => metadata["annotations"].is_null(),
            "ephemeralRunnerMetadata" => !metadata["annotations"].is_truthy(),
            _ => false,
        };
        if is_nil {
            let message = format!("{field} has no annotations, on which the controller of ARC 0.14 panics.");
            let is_known = release.is_some_and(|release| PANICKING_RELEASES.contains(&release));
            context.report(Finding::new(path, message, "Add any annotation there.").keyed(field).doubt_if(!is_known));
        }
    }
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
