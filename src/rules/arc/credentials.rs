use serde_json::{Map, Value, json};

use super::chart::SetChart;
use super::{RunnerSet, command};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{list, nearest, quote};
use crate::formats::{Version, x509};
use crate::k8s::{Object, kind};
use crate::model::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-credentials", Mode::Warn, &DOCS, check).also_judging(check_values).reading([Read::get(kind::SECRET)])
}

const DOCS: Docs = Docs {
    summary: "The credentials Secret is missing, or holds neither a token nor a complete, well-formed App.",
    symptom: "The set never registers. The controller logs \"failed to get secret\" or \"no credentials provided\".",
    cause: "The Secret must be in the set's own namespace, with either `github_token` or all of `github_app_id`, \
        `github_app_installation_id` and `github_app_private_key`. Nothing is trimmed, so a trailing newline \
        breaks a token or an id.",
    applies_to: "All versions. Up to 0.11.0 the App id must be a number; later it may be a client id. With `vaultConfig` \
        the name is a vault key, and the rule is silent.",
    remedy: "Create or correct the Secret. The controller retries until then, which is why this only warns.",
    example: "
 apiVersion: v1
 kind: Secret
 metadata: {name: github-token}
 stringData:
-  token: example-token
+  github_token: example-token
 ---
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
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const FIELD: &str = "spec.githubConfigSecret";
const TOKEN: &str = "github_token";
const APP_ID: &str = "github_app_id";
const INSTALLATION_ID: &str = "github_app_installation_id";
const PRIVATE_KEY: &str = "github_app_private_key";
const APP: [&str; 3] = [APP_ID, INSTALLATION_ID, PRIVATE_KEY];
const RETYPE: &str = "Write the value again with nothing around it; `echo` and editors add a newline.";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let namespace = set.namespace();
    let name = set.at(FIELD).text();
    if name.is_empty() || !set.has_namespace() || !set["spec"]["vaultConfig"].is_null() {
        return Ok(());
    }
    match context.world.secret(namespace, name)? {
        Found::Promised => {}
        Found::Missing => {
            let message = format!("there is no Secret {} in namespace {namespace}.", quote(name));
            let remedy = if command::can_hold(&[namespace, name]) {
                format!(
                    "Create it: kubectl -n {namespace} create secret generic {name} --from-literal={TOKEN}=YOUR_TOKEN"
                )
            } else {
                format!("Put the token in a Secret under the key {TOKEN}, and give that Secret's name here.")
            };
            context.report(Finding::new(FIELD, message, remedy).absence());
        }
        Found::Present(secret) => {
            for (problem, remedy) in problems(&secret, set.release()) {
                let message = format!("Secret {} {problem}.", quote(name));
                context.report(Finding::new(FIELD, message, remedy).keyed((name, problem)));
            }
        }
    }
    Ok(())
}

/// The chart takes the name of a Secret, or the content for one that it makes.
fn check_values(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    const KEY: &str = "githubConfigSecret";
    let Some(inline) = chart.release.shown(KEY).as_object() else {
        return chart.judge(&[KEY, "keyVault.type"], check, context);
    };
    let check_inline = |set: &RunnerSet, context: &mut Context<'_>| {
        // A token needs no other key, so the keys of an App may stay out of sight.
        let needed: &[&str] = if chart.release.shown(KEY)[TOKEN].is_truthy() { &[TOKEN] } else { &APP };
        for key in needed.iter().copied().chain(inline.keys().map(String::as_str)) {
            chart.release.values.get(&format!("{KEY}.{key}"))?;
        }
        let data: Map<String, Value> =
            inline.iter().map(|(key, value)| (key.clone(), json!(value.printed()))).collect();
        let secret = Object::new(json!({"kind": "Secret", "stringData": data}), "");
        // The rest of an App, such as its key, is often kept out of a values file.
        let is_partial = chart.release.holder.is_none() && needed.iter().any(|key| secret.data_text(key).is_empty());
        if is_partial {
            return Err(Unknown::because("the credentials may be in another values file"));
        }
        // Helm reads a number in YAML as a float, and prints one from a million on with an exponent.
        for id in
            [APP_ID, INSTALLATION_ID].into_iter().filter(|id| chart.release.shown(KEY)[id].as_u64() >= Some(1_000_000))
        {
            if chart.release.values.integers.iter().all(|(key, _)| *key != format!("{KEY}.{id}")) {
                let message = format!("{id} has no quotes, so the chart stores it in a form such as 1e+06.");
                context.report(Finding::new(FIELD, message, "Put it in quotes.").keyed(id));
            }
        }
        for (problem, remedy) in problems(&secret, set.release()) {
            context.report(Finding::new(FIELD, format!("{KEY} {problem}."), remedy).keyed(problem));
        }
        Ok(())
    };
    chart.judge(&[KEY], check_inline, context)
}

/// What is wrong with the Secret, each with its remedy. None of them quotes a value.
fn problems(secret: &Object, version: Option<Version>) -> Vec<(String, String)> {
    let mut problems = Vec::new();
    let mut add = |problem: &str, remedy: &str| problems.push((problem.to_owned(), remedy.to_owned()));
    // The controller parses this key even when it goes on to use a token.
    let installation = secret.data_text(INSTALLATION_ID);
    if !installation.is_empty() && !is_number(&installation) {
        add("has a github_app_installation_id that is not a number", RETYPE);
    }
    let token = secret.data_text(TOKEN);
    let missing: Vec<_> = APP.into_iter().filter(|key| secret.data_text(key).is_empty()).collect();
    if !token.is_empty() {
        if missing.is_empty() {
            add("has both a token and an App", "Remove one of them.");
        } else if token.contains(['\n', '\r']) {
            add("has a line break in github_token", RETYPE);
        }
    } else if missing.is_empty() {
        let id = secret.data_text(APP_ID);
        if id.trim() != id {
            add("has white space in github_app_id", RETYPE);
        } else if !is_number(&id) && version.is_some_and(|version| version < Version(0, 12, 0)) {
            add("has a github_app_id that is not a number", "Use the App's id: a client id needs ARC 0.12.0.");
        }
        if !x509::has_private_key(secret.data_text(PRIVATE_KEY).as_bytes(), &["RSA PRIVATE KEY", "PRIVATE KEY"]) {
            let remedy = "Store the .pem file from GitHub as it is, with its line breaks.";
            add("has a github_app_private_key that is not an RSA key in PEM format", remedy);
        }
    } else if missing == APP {
        let misspelt = secret.data_keys().find(|key| *key != TOKEN && nearest(key, [TOKEN]).is_some());
        let remedy = match misspelt {
            Some(key) => format!("Rename the key {} to {TOKEN}.", quote(key)),
            None => format!("Put a token in the key {TOKEN}, or an App in {}.", list(APP)),
        };
        add("has neither a github_token nor an App", &remedy);
    } else {
        add(&format!("has part of an App, but lacks {}", list(&missing)), "Add what is missing.");
    }
    problems
}

fn is_number(text: &str) -> bool {
    text.parse::<i64>().is_ok()
}
