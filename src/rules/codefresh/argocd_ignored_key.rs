use serde_json::{Value, json};

use super::Runtime;
use super::chart::{Schema, defaults, nested};
use super::discovery::{self, suggestions};
use super::endpoint::Endpoint;
use super::runtime::BUNDLED_ARGO_CD;
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::json::tree::overlay;
use crate::formats::wording::{list, quote};
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::World;

pub fn rule() -> Rule {
    Rule::new("codefresh-argocd-ignored-key", Mode::Warn, &DOCS, check).reading(discovery::reads())
}

const DOCS: Docs = Docs {
    summary: "Argo CD settings under the key that this chart version ignores, or beside the bundled Argo CD.",
    symptom: "The runtime tries `argo-cd-server` with a password, whatever the values say, and cannot connect to Argo \
        CD.",
    cause: "Chart 0.26.0 renamed `global.external-argo-cd` to `global.integrations.argo-cd`, moved `auth` under \
        `server`, and dropped `redis`. The old key is silently ignored, though upstream's docs still teach \
        it.",
    applies_to: "gitops-runtime 0.18.0 and later. For a values file, pass \
        `--chart-version`.",
    remedy: "Move the block. The message prints it translated, with secrets masked, and with the names of \
        the Services that Argo CD has.",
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
    let root = Schema::External.root();
    let is_changed = |key: &&str| {
        let own = &runtime.shown(root).at(key);
        // Where the bundled one may have been chosen, only another Service's name shows a wish for an external one.
        (key.ends_with(".svc") || runtime.shown(BUNDLED_ARGO_CD).is_null())
            && !own.is_null()
            && own.printed() != defaults(Some(Schema::External)).at(root).at(key).printed()
    };
    if ENDPOINT_KEYS.iter().any(is_changed) && *runtime.value(BUNDLED_ARGO_CD)? != false {
        let message =
            format!("the chart ignores {root}, since {BUNDLED_ARGO_CD} is not false and it installs its own Argo CD.");
        context.report(runtime.finding(root, message, format!("Set {BUNDLED_ARGO_CD}: false, or remove the block.")));
    }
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
    if !is_lost {
        return Ok(());
    }
    let mut missing = Vec::new();
    for endpoint in Endpoint::all(runtime)? {
        missing.extend(correct_service(&endpoint, &mut translated, context.world));
    }
    let chart = match (runtime.version, used) {
        (Some(version), _) => format!("chart {version}"),
        (None, Schema::External) => "a chart before 0.26.0".to_owned(),
        (None, Schema::Integrations) => "a chart from 0.26.0 on".to_owned(),
    };
    let message = format!("{chart} ignores {}, and reads {} instead.", ignored.root(), used.root());
    let mut remedy = format!("Replace it with: global: {}", flow(&translated["global"]));
    if !missing.is_empty() {
        remedy =
            format!("No Service was found for Argo CD's {}, so the new block still needs svc. {remedy}", list(missing));
    }
    context.report(runtime.finding(ignored.root(), message, remedy));
    Ok(())
}

/// Makes `translated` name a Service that exists, or none. In that case it returns the component's title.
fn correct_service(endpoint: &Endpoint<'_>, translated: &mut Value, world: World<'_>) -> Option<&'static str> {
    let runtime = endpoint.runtime;
    let key = endpoint.key("svc");
    let exists = |name: &str| has_service(runtime, name, world);
    let current = runtime.text(&key).ok()?;
    let moved = translated.at(&key).text();
    // The newer default names match no standard Argo CD, so whoever left svc out meant the older default.
    let is_left_out = moved.is_empty() && defaults(runtime.schema).at(&key) == &current;
    let name = if is_left_out && exists(&current) != Some(true) {
        defaults(Some(Schema::External)).at(Schema::External.root())[endpoint.component.key]["svc"].text().to_owned()
    } else {
        translated.at(&key).text_or(&current).to_owned()
    };
    let name = if exists(&name) != Some(false) {
        name
    } else if exists(&current) == Some(true) {
        current.clone()
    } else if let [only] = &suggestions(endpoint, &runtime.namespace, world)[..] {
        only.clone()
    } else {
        let block = translated.pointer_mut(&format!("/{}", key.trim_end_matches(".svc").replace('.', "/")));
        if let Some(Value::Object(block)) = block {
            block.remove("svc");
        }
        return Some(endpoint.component.title);
    };
    if name != current || !moved.is_empty() {
        overlay(translated, nested(&key, name.into()));
    }
    None
}

/// The answer is `None` for a host that is not judged, and without a cluster to ask.
fn has_service(runtime: &Runtime, name: &str, world: World<'_>) -> Option<bool> {
    if !runtime.is_local() || name.contains('.') {
        return None;
    }
    Some(world.get(kind::SERVICE, &runtime.namespace, name).ok()?.is_some())
}

/// YAML on one line.
fn flow(value: &Value) -> String {
    match value {
        Value::Object(fields) => {
            let entries: Vec<_> = fields.iter().map(|(key, inner)| format!("{key}: {}", flow(inner))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::String(text) => quote(text),
        scalar => scalar.to_string(),
    }
}
