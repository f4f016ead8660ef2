use super::RunnerSet;
use super::chart::from_values;
use super::github_scope::{GitHubScope, URL_FIELD};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-config-url-suspect", Mode::Warn, &DOCS, check).also_judging(from_values(&["githubConfigUrl"], check))
}

const DOCS: Docs = Docs {
    summary: "A `githubConfigUrl` that parses but probably points at nothing, or that changes on a live set.",
    symptom: "GitHub answers the controller with 404, or the set keeps using the scale set of its old URL.",
    cause: "ARC reads `/orgs/NAME` as a repository of the owner \"orgs\", keeps a `.git` ending as part of the name, \
        and derives the API address itself. It keeps the scale-set id when the URL changes.",
    applies_to: "All versions.",
    remedy: "Use the address of the organisation's or repository's own web page. To move a set, delete it and create \
        it again.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
-  githubConfigUrl: https://github.com/orgs/example-org
+  githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let Ok(scope) = GitHubScope::of(set) else { return Ok(()) };
    let url = set.at(URL_FIELD).text();
    let host = scope.url.host.name;
    let is_api_host =
        host.eq_ignore_ascii_case("api.github.com") || (host.starts_with("api.") && host.ends_with(".ghe.com"));
    let suspicion = match (scope.first, scope.second) {
        ("api", Some("v3")) => Some(("is the API's address", "Use the web address of the organisation or repository.")),
        _ if is_api_host => Some(("names the API's host", "Remove \"api.\" from the host.")),
        ("orgs" | "organizations", Some(_)) => {
            Some(("is read as a repository", "Put the organisation's name right after the host."))
        }
        (_, Some(repository)) if repository.ends_with(".git") => Some(("is a clone address", "Remove \".git\".")),
        _ => None,
    };
    if let Some((problem, remedy)) = suspicion {
        context.report(Finding::new(URL_FIELD, format!("githubConfigUrl {} {problem}.", quote(url)), remedy));
    }
    let stored = context.old()?;
    let old = stored.as_deref().filter(|old| GitHubScope::of(old).is_ok()).map(|old| old.at(URL_FIELD).text());
    if let Some(old) = old.filter(|old| !old.trim_matches('/').eq_ignore_ascii_case(url.trim_matches('/'))) {
        let message = format!(
            "githubConfigUrl changes from {} to {}, but a set that has registered keeps its old scale-set id.",
            quote(old),
            quote(url)
        );
        let remedy = "If the set has registered, delete it and create it again.";
        context.report(Finding::new(URL_FIELD, message, remedy).keyed((old, url)));
    }
    Ok(())
}
