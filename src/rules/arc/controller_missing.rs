use super::RunnerSet;
use super::chart::ChartControllers;
use super::controller::Controller;
use crate::finding::{Finding, Mode};
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-controller-missing", Mode::Warn, &DOCS, check)
        .reading(Controller::reads())
        .reading(ChartControllers::reads())
}

const DOCS: Docs = Docs {
    summary: "A labelled runner set that no controller covers.",
    symptom: "The set exists, but no listener or runner ever appears and jobs stay queued.",
    cause: "No Deployment runs ARC with `--auto-scaling-runner-set-only` for this namespace, under a ServiceAccount that may list and delete runner sets there. The legacy (summerwind) \
        controller looks alike but ignores runner sets, and `--watch-single-namespace` confines a controller.",
    applies_to: "All versions of ARC's runner scale sets.",
    remedy: "Install the gha-runner-scale-set-controller chart at the version of the set's label, or move the set \
        to the namespace that the controller watches.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata:
   name: arc
   labels: {app.kubernetes.io/part-of: gha-rs-controller}
 spec:
   selector: {matchLabels: {app: arc}}
   template:
     metadata: {labels: {app: arc}}
     spec:
       serviceAccountName: arc
       containers:
         - name: manager
           image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
-          args: [--sync-period=1m]
+          args: [--auto-scaling-runner-set-only]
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

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if !ChartControllers::of_local_namespace(set.namespace(), context).is_empty() {
        return Ok(());
    }
    if !set.version().is_empty() && Controller::covering(set.namespace(), context)?.is_empty() {
        let message =
            format!("no ARC controller covers namespace {}, so this set will start no runner.", set.namespace());
        let remedy = format!("Install the gha-runner-scale-set-controller chart at version {}.", quote(set.version()));
        context.report(Finding::new("metadata.namespace", message, remedy).absence());
    }
    Ok(())
}
