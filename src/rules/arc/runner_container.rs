use serde_json::Value;

use super::RunnerSet;
use super::chart::from_values;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-runner-container", Mode::Deny, &DOCS, check)
        .also_judging(from_values(&["template.spec.containers"], check))
}

const DOCS: Docs = Docs {
    summary: "No container named `runner`.",
    symptom: "Runner pods start but never register, and the controller waits for them for ever.",
    cause: "The controller hands the registration only to the container named `runner`. An init container does not \
        count.",
    applies_to: "All versions.",
    remedy: "Name the container that runs the Actions runner `runner`.",
    example: "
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
-        - name: main
+        - name: runner
           image: ghcr.io/actions/actions-runner:latest
           command: [/home/runner/run.sh]
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let containers = &set.pod()["containers"];
    if containers.named("runner").is_some() {
        return Ok(());
    }
    let has_runner_image = |container: &&Value| container["image"].text().contains("runner");
    let likeliest = containers.items().iter().find(has_runner_image).or(containers.items().first());
    let remedy = if set.pod()["initContainers"].named("runner").is_some() {
        "Move \"runner\" from initContainers to containers.".to_owned()
    } else if let Some(container) = likeliest {
        format!("Rename {} to \"runner\".", quote(container["name"].text()))
    } else {
        "Add one, with the runner's image and the command /home/runner/run.sh.".to_owned()
    };
    let names = list(containers.items().iter().map(|container| quote(container["name"].text())));
    let message = format!("no container is named \"runner\", so none would register with GitHub; the pod has {names}.");
    context.report(Finding::new("spec.template.spec.containers", message, remedy).keyed("no runner"));
    Ok(())
}
