use super::RunnerSet;
use super::chart::from_values;
use super::controller::Controller;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-listener-template-risky", Mode::Warn, &DOCS, check)
        .also_judging(from_values(&[], check))
        .reading(Controller::reads())
}

const DOCS: Docs = Docs {
    summary: "A kept `listenerTemplate` with its own image or command, or a sidecar before `listener`.",
    symptom: "The listener cannot pull its image, runs another version than the controller, or silently lacks the \
        settings that the template gives it.",
    cause: "The listener runs the controller's own image unless the template replaces it. When a sidecar is listed \
        first, the controller writes the `listener` settings to a stale copy, and they are lost.",
    applies_to: "ARC 0.6.0 and later.",
    remedy: "List `listener` first, and leave out its `image` and `command`.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
   annotations: {forecheck.dev/skip: arc-listener-template}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   listenerTemplate:
     spec:
       containers:
         - name: listener
-          image: ghcr.io/actions/gha-runner-scale-set-controller:0.9.2
           resources: {requests: {memory: 64Mi}}
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let containers = &set["spec"]["listenerTemplate"]["spec"]["containers"];
    let Some((index, listener)) = containers.named("listener") else { return Ok(()) };
    let path = Path::from("spec.listenerTemplate.spec.containers").index(index);
    if index > 0 {
        let message = format!(
            "sidecar {} comes first, so the controller drops the settings of the listener container.",
            quote(containers[0]["name"].text())
        );
        context.report(Finding::new(path.clone(), message, "List the listener container first."));
    }
    if listener["command"].is_truthy() {
        context.report(Finding::new(path.key("command"), "this command replaces the listener's own.", "Remove it."));
    }
    let image = listener["image"].text();
    if image.is_empty() {
        return Ok(());
    }
    let controllers = set.controllers(context)?;
    if !controllers.iter().any(|controller| controller.container()["image"] == image) {
        let message = format!(
            "the listener's image {} is not the controller's, so it may fail to pull or be of another version.",
            quote(image)
        );
        context.report(Finding::new(path.key("image"), message, "Remove it, and the listener follows the controller."));
    }
    Ok(())
}
