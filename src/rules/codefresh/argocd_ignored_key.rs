use serde_json::{Value, json};

use super::Runtime;
use super::chart::{Schema, nested};
use crate::finding::Mode;
use crate::json::Json;
use crate::json::tree::overlay;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-ignored-key", Mode::Warn, &DOCS, check)
}

const DOCS: Docs = Docs {
    summary: "Argo CD settings under the key that this chart version ignores.",
    symptom: "The runtime tries `argo-cd-server` with a password, whatever the values say, and cannot connect to Argo \
        CD.",
    cause: "Chart 0.26.0 renamed `global.external-argo-cd` to `global.integrations.argo-cd`, moved `auth` under \
        `server`, and dropped `redis`. The old key is silently ignored, though upstream's docs still teach \
        it.",
    applies_to: "gitops-runtime 0.18.0 and later, with `argo-cd.enabled: false`. For a values file, pass \
        `--chart-version`.",
    remedy: "Move the block. The message prints it translated, with secrets masked.",
    example: "
 global:
   codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: example-token}}
   runtime: {name: demo}
   integrations:
     argo-cd: {server: {svc: argocd-server}, repoServer: {svc: argocd-repo-server}}
-  external-argo-cd:
-    server: {svc: argocd-server, rootpath: /argocd}
-    auth: {type: token, token: example-token}
 argo-cd: {enabled: false}
",
};

const ENDPOINT_KEYS: [&str; 5] = ["server.svc", "server.port", "server.rootpath", "repoServer.svc", "repoServer.port"];
const AUTH_KEYS: [&str; 8] = [
    "type",
    "username",
    "password",
    "token",
    "passwordSecretKeyRef.name",
    "passwordSecretKeyRef.key",
    "tokenSecretKeyRef.name",
    "tokenSecretKeyRef.key",
];

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let ignored = if runtime.schema == Some(Schema::External) { Schema::Integrations } else { Schema::External };
    if !runtime.shown(ignored.root()).is_truthy() {
        return Ok(());
    }
    let Some(used) = runtime.external_argo_cd()? else { return Ok(()) };
    let moves = |keys: &'static [&str], root: fn(Schema) -> &'static str| {
        keys.iter().map(move |key| (format!("{}.{key}", root(ignored)), format!("{}.{key}", root(used))))
    };
    let mut translated = json!({});
    let mut is_lost = false;
    for (from, to) in moves(&ENDPOINT_KEYS, Schema::root).chain(moves(&AUTH_KEYS, Schema::auth)) {
        let value = runtime.shown(&from).printed();
        if !value.is_empty() {
            is_lost |= runtime.text(&to).ok().as_deref() != Some(&value);
            let is_secret = to.ends_with(".password") || to.ends_with(".token");
            overlay(&mut translated, nested(&to, if is_secret { "***".into() } else { runtime.shown(&from).clone() }));
        }
    }
    // Values that carry both blocks, to work with either chart, lose nothing.
    if is_lost {
        let chart = match (runtime.chart_version, used) {
            (Some(version), _) => format!("chart {version}"),
            (None, Schema::External) => "a chart before 0.26.0".to_owned(),
            (None, Schema::Integrations) => "a chart from 0.26.0 on".to_owned(),
        };
        let message = format!("{chart} ignores {}, and reads {} instead.", ignored.root(), used.root());
        context.report(runtime.finding(
            ignored.root(),
            message,
            format!("Replace it with: global: {}", flow(&translated["global"])),
        ));
    }
    Ok(())
}

/// YAML on one line.
fn flow(value: &Value) -> String {
    let entries: Vec<_> = value.entries().map(|(key, inner)| format!("{key}: {}", flow(inner))).collect();
    if value.is_object() { format!("{{{}}}", entries.join(", ")) } else { value.to_string() }
}
