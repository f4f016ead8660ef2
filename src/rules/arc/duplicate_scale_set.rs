use super::RunnerSet;
use super::runner_set::{RUNNER_SETS, identity};
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::Phase;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Cause;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-duplicate-scale-set", Mode::Warn, &DOCS, check).reading([Read::Catalog(&RUNNER_SETS)])
}

const DOCS: Docs = Docs {
    summary: "Another set has the same URL, runner group and name, or a new set carries an exported scale-set id.",
    symptom: "Listeners fail with a session conflict, and deleting one set takes the runners of both away.",
    cause: "Sets that agree in URL, group and name share one scale set on GitHub. A `runner-scale-set-id` annotation \
        makes the controller skip registration and trust that id.",
    applies_to: "All versions. Sets in other clusters cannot be seen, nor in admission those that the requester may not list.",
    remedy: "Give each set its own `runnerScaleSetName` or runner group, and remove the annotation from an exported \
        manifest.",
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
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
 ---
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners-large
   labels: {app.kubernetes.io/version: 0.14.2}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
-  runnerScaleSetName: runners
+  runnerScaleSetName: runners-large
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const SCALE_SET_ID: &str = "runner-scale-set-id";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let may_be_exported = !set.annotation(SCALE_SET_ID).is_empty() && context.install.phase != Phase::Running;
    if may_be_exported && context.old()?.is_none() {
        let message = "a new set carries a scale-set id, so the controller would not register it.";
        context.report(Finding::new(
            Path::annotation(SCALE_SET_ID),
            message,
            "Remove the annotation, unless you are restoring this very set.",
        ));
    }
    let twins = context.world.look_up(&RUNNER_SETS, Some(&identity(set)), 2);
    let twin = twins.found.iter().find(|other| other.namespace != set.namespace() || other.name != set.name());
    let Some(twin) = twin else {
        // A tenant can do nothing about the sets that it may not see, and would be told so at every write.
        return twins.gap.filter(|unknown| unknown.cause != Cause::Withheld).map_or(Ok(()), Err);
    };
    let name = quote(set["spec"]["runnerScaleSetName"].text_or(set.name()));
    let message = format!(
        "runner set {}/{} has the same URL, runner group and name {name}, so both would share one scale set.",
        twin.namespace, twin.name
    );
    let remedy = "Give this set another name or runner group.";
    context.report(Finding::new("spec.runnerScaleSetName", message, remedy).keyed(identity(set)));
    Ok(())
}
