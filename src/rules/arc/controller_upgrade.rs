use super::ControllerDeployment;
use super::controller::{Controller, Reach};
use super::runner_set::{RUNNER_SETS, sets_deleted_by};
use crate::finding::{Finding, Mode};
use crate::json::{Json, Path};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::wording::{count, list};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-controller-upgrade", Mode::Deny, &DOCS, check).reading([Read::Catalog(&RUNNER_SETS)])
}

const DOCS: Docs = Docs {
    summary: "A new or changed controller that would delete existing runner sets.",
    symptom: "After a controller upgrade every runner set is gone, with its listener, its runners and its \
        registration.",
    cause: "The new controller deletes each set whose version label does not suit it. Upgrading the sets first has \
        the old controller delete them, so no order is safe while a controller runs.",
    applies_to: "Any change of version from 0.5.0 to 0.11.0, and any change of minor version since.",
    remedy: "Pause GitOps; scale the controller to zero and wait for its pod to go; apply the new CRDs server-side; \
        upgrade or relabel the sets; upgrade the controller (Helm 4 needs `--force-conflicts` to take `replicas` \
        back); delete the old AutoscalingListeners. To let the sets be deleted instead, annotate the Deployment or its \
        pod template with `forecheck.dev/accept-deletion: <new version>`; in ARC's chart, use `podAnnotations`. \
        Restarting, scaling and other edits are never refused.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.13.1}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   template:
     spec:
       restartPolicy: Never
       containers: [{name: runner, image: 'ghcr.io/actions/actions-runner:latest'}]
 ---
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
           args: [--auto-scaling-runner-set-only]
-          image: ghcr.io/actions/gha-runner-scale-set-controller:0.14.2
+          image: ghcr.io/actions/gha-runner-scale-set-controller:0.13.0
",
};

const ACCEPT: &str = "forecheck.dev/accept-deletion";

fn check(ControllerDeployment(deployment): &ControllerDeployment, context: &mut Context<'_>) -> Outcome {
    let Some(new) = Controller::of(deployment.clone(), &context.settings.arc) else { return Ok(()) };
    let Some(build) = &new.build else { return new.keeps("").map(drop) };
    let old = context.old()?.and_then(|old| Controller::of(old, &context.settings.arc));
    let accepted = [deployment.annotation(ACCEPT), deployment.at("spec.template.metadata.annotations")[ACCEPT].text()];
    let same_build =
        old.as_ref().filter(|old| old.build.as_ref().is_some_and(|old_build| old_build.version == build.version));
    let was_running = old.as_ref().is_some_and(Controller::is_running);
    let starts = new.is_running();
    let is_plain_edit = same_build.is_some_and(|old| old.scopes == new.scopes);
    if accepted.contains(&build.version.as_str()) || (is_plain_edit && (was_running || !starts)) {
        return Ok(());
    }
    // While the old controller runs, relabelling a set in the same write does not save it.
    let is_doomed = |namespace: &str, label: &str| {
        let is_known_already = !is_plain_edit && same_build.is_some_and(|old| old.reach(namespace) == Reach::Full);
        new.reach(namespace) == Reach::Full && new.keeps(label) == Ok(false) && !is_known_already
    };
    let doomed = sets_deleted_by(is_doomed, was_running, context.world)?;
    if doomed.is_empty() {
        return Ok(());
    }
    let version = &build.version;
    let namespace = deployment.namespace();
    let name = deployment.name();
    let message = format!(
        "controller version {version} (from {}) keeps only sets labelled {}, so {} delete {}: {}.",
        build.evidence.name(),
        build.demand(),
        if starts { "it would" } else { "when it starts it will" },
        count(doomed.len(), "runner set"),
        list(&doomed),
    );
    let stop = format!(
        "pause GitOps, run `kubectl -n {namespace} scale deployment {name} --replicas=0` and wait for its pod to go; "
    );
    let remedy = format!(
        "The safe order: {}apply the new CRDs server-side; upgrade or relabel those sets to {version}; then make this \
         change (with --force-conflicts under Helm 4), and delete the old AutoscalingListeners. To have the sets \
         deleted instead, annotate this Deployment or its pod template with {ACCEPT}: {version}.",
        if was_running { &stop } else { "" },
    );
    let containers = deployment.at("spec.template.spec.containers");
    let index = containers.named(new.container()["name"].text()).map_or(0, |(index, _)| index);
    let finding = Finding::new(Path::from("spec.template.spec.containers").index(index).key("image"), message, remedy);
    context.report(finding.keyed((version, &doomed)).doubt_if(is_plain_edit || !starts || !build.is_certain()));
    Ok(())
}
