use super::RunnerSet;
use super::chart::from_values;
use super::controller::Controller;
use super::github_scope::{GitHubScope, URL_FIELD};
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::names;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-name", Mode::Deny, &DOCS, check).also_judging(from_values(&[], check)).reading(Controller::reads())
}

const DOCS: Docs = Docs {
    summary: "A set without a name, or a set or repository name that the controller cannot turn into a label.",
    symptom: "No listener appears. The controller logs that a label value is invalid.",
    cause: "The listener's name is the set's plus 18 characters, and becomes a label value of at most 63. The owner \
        and repository become label values too.",
    applies_to: "All versions for the length. Before 0.11.0, a repository name may not start or end with `.`, `-` or \
        `_`.",
    remedy: "Keep the set's name to 45 characters; `runnerScaleSetName` can hold a longer one for `runs-on`. For such \
        a repository, use ARC 0.11.0 or later.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
-  name: linux-runners-for-the-payments-platform-staging
+  name: linux-runners-for-the-payments-platform-stage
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

const MAX_LENGTH: usize = 45;

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if set.name().is_empty() && set["metadata"]["generateName"].text().is_empty() {
        let message = "metadata.name is missing or is not a string, so Kubernetes would refuse the set.";
        context.report(Finding::new("metadata.name", message, "Give the set a name under metadata."));
    }
    // For a set that is written, the API server sees to this.
    if set.is_model && !names::is_dns_name(set.name()) {
        let message = format!("the chart names its objects {}, which is not a valid name.", quote(set.name()));
        let remedy = "Use only lower-case letters, digits and '-'. The chart takes '_' from 0.13.0 on.";
        context.report(Finding::new("metadata.name", message, remedy));
    }
    if set.name().len() > MAX_LENGTH {
        let message = format!(
            "the name has {} characters, and the listener's labels have room for {MAX_LENGTH}.",
            set.name().len()
        );
        let remedy = if set.is_model {
            "Set runnerScaleSetName to a shorter name. The chart names the set after it, or else after the release."
        } else {
            "Shorten it. spec.runnerScaleSetName can keep the long name for runs-on."
        };
        context.report(Finding::new("metadata.name", message, remedy));
    }
    let Ok(scope) = GitHubScope::of(set) else { return Ok(()) };
    let names = std::iter::once(scope.first).chain(scope.second);
    // The controller decodes a percent sign, so such a name is not what it seems.
    context.each(names.filter(|name| !name.contains('%')), |name, context| check_github_name(name, set, context))
}

/// Mirrors ARC's `trimLabelValue`, which cuts a long name and, from 0.11.0, trims punctuation off a short one.
fn check_github_name(name: &str, set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let cut = name.get(..58).filter(|_| name.len() > 63).map(|start| format!("{start}-trim"));
    if names::is_label_value(cut.as_deref().unwrap_or(name)) {
        return Ok(());
    }
    if cut.is_some() || !names::is_label_value(name.trim_matches(['-', '_', '.'])) {
        let message =
            format!("{} in githubConfigUrl is not a valid label value, which the controller needs.", quote(name));
        let remedy = "Check the name, or register the runners with the organisation.";
        context.report(Finding::new(URL_FIELD, message, remedy).keyed(name));
        return Ok(());
    }
    for controller in set.controllers(context)? {
        if controller.release().is_some_and(|release| release < Version(0, 11, 0)) {
            let message = format!("{controller} is older than 0.11.0, and cannot make a label of {}.", quote(name));
            let remedy = "Upgrade ARC, or register the runners with the organisation.";
            let finding = Finding::new(URL_FIELD, message, remedy).keyed(name);
            context.report(finding.doubt_if(set.is_model || controller.enforced_build(set.namespace()).is_none()));
        }
    }
    Ok(())
}
