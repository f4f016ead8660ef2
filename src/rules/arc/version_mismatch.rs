use super::RunnerSet;
use super::chart::{ChartControllers, plain_set_skew, set_chart_skew};
use super::controller::{Controller, agreed_build};
use super::runner_set::{ACCEPT_DELETION, INJECTED_MARK, VERSION_LABEL};
use crate::finding::{Edit, Finding, Mode};
use crate::formats::json::Path;
use crate::formats::wording::quote;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Cause;

pub fn rule() -> Rule {
    Rule::new("arc-version-mismatch", Mode::Deny, &DOCS, check)
        .also_judging(set_chart_skew)
        .reading(ChartControllers::reads())
        .repairing()
        .guarding_against_deletion()
        .reading(Controller::reads())
}

const DOCS: Docs = Docs {
    summary: "A version label that the controller would delete the set for.",
    symptom: "The set disappears with its listener, its runners and its registration on GitHub. The only trace is \
        one info line in the controller's log.",
    cause: "Every controller that watches the namespace, and may list and delete runner sets there, compares the label with its own build, and deletes the set \
        on a mismatch. An unquoted label such as 0.14 is a number to YAML, which Kubernetes does not accept as a label.",
    applies_to: "ARC 0.5.0 to 0.11.0 want the same string. From 0.12.0 the same major and minor will do, without a `v`. \
        A chart counts by its version, in an Application, a HelmRelease or a values file. Skew with a chart is denied \
        only if both sides are in the files that are checked.",
    remedy: "Use the controller's version; for a set from ARC's chart, install that version of the chart. The rule \
        only warns when the controller is scaled to zero or its version is a guess, or when the set is annotated \
        `forecheck.dev/accept-deletion: <its label>` for an upgrade (see `arc-controller-upgrade`). \
        `arc.controllerVersion` in the \
        config settles the version of an image whose tag does not tell. Mode `fix` overwrites the label, which Argo CD \
        then shows as OutOfSync.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels:
-    app.kubernetes.io/version: 0.13.1
+    app.kubernetes.io/version: 0.14.0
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
    let label = &set.labels()[VERSION_LABEL];
    if label.is_number() || label.is_boolean() {
        let message = format!("YAML reads the unquoted version label as {label}, and a label must be a string.");
        context.report(Finding::new(Path::label(VERSION_LABEL), message, "Put the version in quotes."));
    }
    if set.version().is_empty() {
        return Ok(());
    }
    let charts = ChartControllers::of_local_namespace(set.namespace(), context);
    if let Some(finding) = context.known(plain_set_skew(set, &charts, context)).flatten() {
        context.report(finding);
        return Ok(());
    }
    let controllers = match Controller::covering(set.namespace(), context) {
        Err(unknown) if unknown.cause == Cause::NotInInput && !charts.is_empty() => return Ok(()),
        controllers => controllers?,
    };
    for controller in &controllers {
        if context.known(controller.keeps(set.version())) == Some(false) {
            context.report_all(mismatch(set, controller, &controllers));
        }
    }
    Ok(())
}

fn mismatch(set: &RunnerSet, controller: &Controller, all: &[Controller]) -> Option<Finding> {
    let build = controller.build.as_ref()?;
    let consequence = if !controller.is_running() {
        "It is scaled to zero; if it starts at that version, it deletes this set"
    } else if !build.is_certain() {
        "If that guess is right, it deletes this set"
    } else if controller.may_be_powerless(set.namespace()) {
        "If it has permission to act in this namespace, it deletes this set"
    } else {
        "It would delete this set"
    };
    let message = format!(
        "the version label is {}, but {controller} is version {} ({}) and keeps only sets labelled {}. {consequence}.",
        quote(set.version()),
        build.version,
        build.evidence.name(),
        build.demand(),
    );
    let path = Path::label(VERSION_LABEL);
    if set.annotation(ACCEPT_DELETION) == set.version() && controller.is_running() {
        let remedy = format!("{ACCEPT_DELETION} allows that. Upgrade the controller now, and apply the set again.");
        return Some(Finding::new(path, message, remedy).doubt());
    }
    let agreed = agreed_build(all, set.namespace()).map(|(_, build)| &build.version);
    let mut remedy = match agreed {
        _ if !controller.is_running() => "Bring the controller and the set to one version before it starts.".to_owned(),
        None => "No label suits all the controllers of this namespace: run only one, or bring them to one version."
            .to_owned(),
        Some(version) if set.is_from_chart() => format!("Install version {version} of the gha-runner-scale-set chart."),
        Some(version) => format!("Set the label to {}, or leave it out for forecheck to add.", quote(version)),
    };
    let is_ahead = set.release().zip(build.release()).is_some_and(|(wanted, running)| wanted > running);
    if is_ahead && controller.is_running() {
        remedy += &format!(
            " To upgrade ARC in one GitOps commit, annotate this set and the controller's pod template with \
             {ACCEPT_DELETION}: {}; `forecheck explain arc-controller-upgrade` has the steps.",
            quote(set.version())
        );
    }
    let finding = Finding::new(path.clone(), message, remedy);
    Some(match (controller.enforced_build(set.namespace()), agreed) {
        (None, _) => finding.doubt(),
        (Some(_), None) => finding,
        (Some(_), Some(version)) => {
            let edits = vec![Edit::Set(path, version.as_str().into()), Edit::Remove(Path::annotation(INJECTED_MARK))];
            finding.needs_repair(edits, format!("forecheck changed it to {}.", quote(version)))
        }
    })
}
