use super::RunnerSet;
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::rules::secrets::Found;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::{did_you_mean, list, quote};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-credentials", Mode::Warn, &DOCS, check).reading([Read::get(kind::SECRET)])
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
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
",
};

const FIELD: &str = "spec.githubConfigSecret";
const TOKEN: &str = "github_token";
const APP: [&str; 3] = ["github_app_id", "github_app_installation_id", "github_app_private_key"];

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let (namespace, name) = (set.namespace(), set["spec"]["githubConfigSecret"].text());
    if name.is_empty() || !set["spec"]["vaultConfig"].is_null() {
        return Ok(());
    }
    match context.world.secret(namespace, name)? {
        Found::Promised => {}
        Found::Missing => {
            let message = format!("there is no Secret {} in namespace {namespace}.", quote(name));
            let remedy = format!(
                "Create it: kubectl -n {namespace} create secret generic {} --from-literal={TOKEN}=YOUR_TOKEN",
                quote(name)
            );
            context.report(Finding::new(FIELD, message, remedy).absence());
        }
        Found::Present(secret) => {
            for (problem, remedy) in problems(&secret, Version::parse(set.version())) {
                context.report(Finding::new(FIELD, format!("Secret {} {problem}.", quote(name)), remedy));
            }
        }
    }
    Ok(())
}

/// Each with its remedy. None quotes a value.
fn problems(secret: &Object, version: Option<Version>) -> Vec<(String, String)> {
    let (token, app) = (secret.data_text(TOKEN), APP.map(|key| secret.data_text(key)));
    let missing: Vec<_> = APP.into_iter().zip(&app).filter(|(_, value)| value.is_empty()).map(|(key, _)| key).collect();
    let [id, installation, key] = &app;
    let is_number = |text: &str| text.parse::<i64>().is_ok();
    let mut problems = Vec::new();
    let mut add = |applies: bool, problem: &str, remedy: &str| {
        problems.extend(applies.then(|| (problem.to_owned(), remedy.to_owned())))
    };
    let retype = "Write it again with nothing around it; `echo` and editors add a newline.";
    add(
        !installation.is_empty() && !is_number(installation),
        "has a github_app_installation_id that is no number",
        retype,
    );
    match (token.is_empty(), missing.len()) {
        (false, 0) => add(true, "has both a token and an App", "Remove one of them."),
        (false, _) => add(token.contains(['\n', '\r']), "has a line break in github_token", retype),
        (true, 0) => {
            let needs_number = version.is_some_and(|version| version < Version(0, 12, 0));
            add(
                needs_number && !is_number(id),
                "has a github_app_id that is no number",
                "Use the App's id: a client id needs ARC 0.12.0.",
            );
            add(!needs_number && id.trim() != id, "has white space in github_app_id", retype);
            add(
                !is_private_key(key),
                "has a github_app_private_key that is no RSA key in PEM",
                "Store the .pem file from GitHub as it is, with its line breaks.",
            );
        }
        (true, 3) => {
            let slip =
                secret.data_keys().map(|key| did_you_mean(key, [TOKEN])).find(|it| !it.is_empty()).unwrap_or_default();
            add(true, "has no github_token and no App", &format!("Add the key {TOKEN}, or {}.{slip}", list(APP)));
        }
        (true, _) => add(true, &format!("has part of an App, but no {}", list(&missing)), "Add what is missing."),
    }
    problems
}

fn is_private_key(pem: &str) -> bool {
    let has_line = |wanted: String| pem.lines().any(|line| line.trim_end() == wanted);
    ["RSA PRIVATE KEY", "PRIVATE KEY"]
        .iter()
        .any(|it| has_line(format!("-----BEGIN {it}-----")) && has_line(format!("-----END {it}-----")))
}
