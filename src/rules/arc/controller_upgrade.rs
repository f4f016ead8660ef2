use std::cell::Cell;

use super::chart::ControllerChart;
use super::controller::{Controller, Reach};
use super::runner_set::{ACCEPT_DELETION, RUNNER_SETS, sets_deleted_by};
use super::{Build, ControllerDeployment, command};
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::{bullets, count, list};
use crate::k8s::{Object, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("arc-controller-upgrade", Mode::Deny, &DOCS, check)
        .also_judging(check_chart)
        .without_skip_advice()
        .reading([Read::Catalog(&RUNNER_SETS), Read::Access])
}

const DOCS: Docs = Docs {
    summary: "A new, changed or restarted controller that would delete existing runner sets.",
    symptom: "After a controller upgrade every runner set is gone, with its listener, its runners and its \
        registration.",
    cause: "The new controller deletes each set whose version label does not suit it. Upgrading the sets first has \
        the old controller delete them, so no order is safe while a controller runs.",
    applies_to: "Any change of version from 0.5.0 to 0.11.0, and any change of minor version since.",
    remedy: "To keep the sets: pause GitOps; scale the controller to zero and wait for its pod to go; apply the new CRDs \
        with `kubectl apply --server-side --force-conflicts`; upgrade or relabel the sets; upgrade the controller \
        (Helm 4 needs `--force-conflicts` to take `replicas` back); delete the old AutoscalingListeners. To upgrade in \
        one GitOps commit instead: raise all versions, and put `forecheck.dev/accept-deletion: <new version>` on each \
        set (the chart value `annotations`) and on the controller's Deployment or pod template (`podAnnotations`). ARC \
        then deletes the sets, and self-healing creates them again. Starting a stopped controller over sets that it \
        would delete is denied too; `kubectl scale` and a rollback only warn. Other edits are never refused.",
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
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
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

fn check(ControllerDeployment(deployment): &ControllerDeployment, context: &mut Context<'_>) -> Outcome {
    let Some(new) = Controller::of(deployment.clone(), &context.settings.arc) else { return Ok(()) };
    let Some(build) = &new.build else { return new.keeps("").map(drop) };
    let old = context.old()?.and_then(|old| Controller::of(old, &context.settings.arc));
    let was_running = old.as_ref().is_some_and(Controller::is_running);
    let same_build = old.as_ref().filter(|old| old.build.as_ref().is_some_and(|old| old.version == build.version));
    let keeps_version_and_scope = same_build.is_some_and(|old| old.scopes == new.scopes);
    let is_restart = keeps_version_and_scope && !was_running && new.is_running();
    if keeps_version_and_scope && !is_restart {
        return Ok(());
    }
    let is_accepted = accepts_deletion(deployment, build);
    // On a restart the annotation may be left from the last upgrade, so the sets at stake are still listed.
    let was_accepted = is_restart && same_build.is_some_and(|old| accepts_deletion(&old.deployment, build));
    if is_accepted && !was_accepted {
        return Ok(());
    }
    let world = context.world;
    let may_act = Cell::new(false);
    // With two controllers of this name in the input, each is for a cluster in which a missing label would be added.
    let has_namesake = world.incoming(kind::DEPLOYMENT, deployment.namespace(), deployment.name()).is_err();
    let is_doomed = |namespace: &str, label: &str| {
        if has_namesake && label.is_empty() {
            return false;
        }
        let was_in_reach = was_running && same_build.is_some_and(|old| old.reach(namespace) == Reach::Full);
        let would_delete = new.reach(namespace) == Reach::Full && new.keeps(label) == Ok(false) && !was_in_reach;
        if would_delete && new.may_delete_sets(namespace, world) != Ok(false) {
            may_act.set(true);
        }
        would_delete
    };
    // While the old controller runs, relabelling a set in the same install does not save it.
    let doomed = sets_deleted_by(is_doomed, was_running, context.world)?;
    if doomed.is_empty() {
        return Ok(());
    }
    let message = format!(
        "controller version {} ({}) keeps only sets labelled {}, so {} delete {}: {}",
        build.version,
        build.evidence.name(),
        build.demand(),
        if !may_act.get() {
            "once its ServiceAccount may act on runner sets, it would"
        } else if new.is_running() && !is_restart {
            "it would"
        } else {
            "starting it would"
        },
        count(doomed.len(), "runner set"),
        bullets(doomed.iter()),
    );
    let finding = if is_restart {
        let mut remedy = "Keep it at zero replicas until it and the sets are at one version.".to_owned();
        if !is_accepted {
            remedy += &format!(" To let the sets be deleted, {}.", how_to_accept(deployment, build));
        }
        Finding::new("spec.replicas", message, remedy)
    } else {
        Finding::new(image_path(&new), message, upgrade_remedy(deployment, build, was_running))
    };
    // The stopped version has the same sets at stake, and must not excuse starting it.
    let finding = finding.keyed((&build.version, new.is_running(), &doomed));
    context.report(finding.doubt_if(is_accepted || !may_act.get() || !new.is_running() || !build.is_certain()));
    Ok(())
}

/// This only warns, since the sets' charts may be raised by the next write. The Deployment is judged when it comes.
fn check_chart(chart: &ControllerChart, context: &mut Context<'_>) -> Outcome {
    // argocd-arc-application says the same of an Application.
    if chart.0.application().is_some() {
        return Ok(());
    }
    if let Some((build, doomed)) = chart.deletions(context)?.filter(|(build, _)| !chart.accepts_deletion(build)) {
        let sets = count(doomed.len(), "runner set");
        let message = format!("a controller at {} would delete {sets}: {}.", build.version, list(&doomed));
        let remedy = "Follow `forecheck explain arc-controller-upgrade`.";
        context.report(Finding::new(chart.version_field(), message, remedy).doubt());
    }
    Ok(())
}

fn accepts_deletion(deployment: &Object, build: &Build) -> bool {
    let on_pod = deployment.at("spec.template.metadata.annotations")[ACCEPT_DELETION].text();
    deployment.annotation(ACCEPT_DELETION) == build.version || on_pod == build.version
}

fn image_path(controller: &Controller) -> Path {
    const CONTAINERS: &str = "spec.template.spec.containers";
    let manager = controller.deployment.at(CONTAINERS).named(controller.container()["name"].text());
    Path::from(CONTAINERS).index(manager.map_or(0, |(index, _)| index)).key("image")
}

fn upgrade_remedy(deployment: &Object, build: &Build, was_running: bool) -> String {
    let namespace = deployment.namespace();
    let name = deployment.name();
    let stop = if command::can_hold(&[namespace, name]) {
        format!(
            "Pause GitOps, run `kubectl -n {namespace} scale deployment {name} --replicas=0` and wait for its pod to go."
        )
    } else {
        "Pause GitOps, scale the controller to zero and wait for its pod to go.".to_owned()
    };
    let steps = [
        stop,
        "Apply the new CRDs with --server-side --force-conflicts.".to_owned(),
        format!("Upgrade or relabel those sets to {}.", build.version),
        "Make this change, with --force-conflicts under Helm 4.".to_owned(),
        "Delete the old AutoscalingListeners.".to_owned(),
    ];
    let steps =
        steps.iter().skip(usize::from(!was_running)).zip(1..).map(|(step, number)| format!(" ({number}) {step}"));
    format!(
        "The safe order:{} • To let the sets be deleted instead, {}. • For an upgrade in one GitOps commit, annotate \
         the sets in the same way; `forecheck explain arc-controller-upgrade` has the steps.",
        steps.collect::<String>(),
        how_to_accept(deployment, build),
    )
}

/// ARC's chart has no value that annotates the Deployment itself.
fn how_to_accept(deployment: &Object, build: &Build) -> String {
    let place = if deployment.label("helm.sh/chart").starts_with("gha-r") {
        "the chart value podAnnotations (controller.pod.metadata.annotations in the experimental chart)"
    } else {
        "the annotations of this Deployment or its pod template"
    };
    format!("add {ACCEPT_DELETION}: {} to {place}", build.version)
}
