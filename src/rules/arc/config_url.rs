use super::RunnerSet;
use super::chart::from_values;
use super::github_scope::{GitHubScope, URL_FIELD};
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-config-url", Mode::Deny, &DOCS, check).also_judging(from_values(&["githubConfigUrl"], check))
}

const DOCS: Docs = Docs {
    summary: "A `githubConfigUrl` that is missing, or is not an organisation, repository or enterprise.",
    symptom: "The set never registers. The controller logs \"invalid config URL, should point to an enterprise, org, \
        or repository\" on every reconcile.",
    cause: "The CRD takes any text, but the controller needs a scheme, a host, and one or two path segments.",
    applies_to: "All versions.",
    remedy: "Use `https://HOST/ORG`, `https://HOST/ORG/REPO` or `https://HOST/enterprises/NAME`.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
-  githubConfigUrl: https://github.com/example-org/app/settings
+  githubConfigUrl: https://github.com/example-org/app
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if let Err(problem) = GitHubScope::of(set) {
        let url = set.at(URL_FIELD).text();
        let message = if url.is_empty() {
            "githubConfigUrl is missing.".to_owned()
        } else {
            format!("githubConfigUrl {} {problem}.", quote(url))
        };
        let remedy = "Use https://github.com/ORG, https://github.com/ORG/REPO or https://github.com/enterprises/NAME.";
        context.report(Finding::new(URL_FIELD, message, remedy));
    }
    Ok(())
}
