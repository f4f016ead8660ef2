use super::RunnerSet;
use super::chart::from_values;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::Image;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-runner-command", Mode::Warn, &DOCS, check)
        .also_judging(from_values(&["template.spec.containers"], check))
}

const DOCS: Docs = Docs {
    summary: "The stock runner image with no `command`, which starts no runner.",
    symptom: "Runner pods complete at once with an empty log, and jobs stay queued.",
    cause: "GitHub's runner image has no entrypoint, so it starts a shell that exits. The chart's default values give \
        the command, but your own `containers` list replaces them, and the controller adds none.",
    applies_to: "All versions. Only `actions/actions-runner` is judged, in any registry; an image of your own may \
        have an entrypoint.",
    remedy: "Give the runner container `command: [/home/runner/run.sh]`.",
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
         - name: runner
           image: ghcr.io/actions/actions-runner:latest
+          command: [/home/runner/run.sh]
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let Some((index, runner)) = set.pod()["containers"].named("runner") else { return Ok(()) };
    let image = runner["image"].text();
    let is_stock = Image::parse(image).repository.ends_with("/actions/actions-runner");
    // Without an entrypoint, the arguments are run as the command.
    if is_stock && !runner["command"].is_truthy() && !runner["args"].is_truthy() {
        let path = Path::from("spec.template.spec.containers").index(index).key("command");
        let message =
            format!("the runner container has no command, and {} starts no runner without one.", quote(image));
        context.report(Finding::new(path, message, "Add command: [/home/runner/run.sh].").keyed("missing"));
    }
    Ok(())
}
