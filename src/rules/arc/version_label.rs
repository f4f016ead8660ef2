use super::RunnerSet;
use super::chart::ChartControllers;
use super::controller::{Controller, agreed_build};
use super::runner_set::{INJECTED_MARK, VERSION_LABEL};
use crate::finding::{Basis, Edit, Finding, Mode};
use crate::formats::json::Path;
use crate::formats::wording::{list, quote};
use crate::install::Tool;
use crate::k8s::Object;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-version-label", Mode::Fix, &DOCS, check)
        .repairing()
        .guarding_against_deletion()
        .reading(Controller::reads())
        .reading(ChartControllers::reads())
}

const DOCS: Docs = Docs {
    summary: "A runner set without the controller's version label.",
    symptom: "`kubectl apply` says \"created\", and a moment later the set is gone. The controller logs \
        \"Autoscaling runner set version doesn't match the build version. Deleting the resource.\"",
    cause: "The controller deletes every set whose `app.kubernetes.io/version` label does not suit its own build. \
        ARC's chart writes the label; plain YAML and `kubectl replace` lose it.",
    applies_to: "ARC 0.5.0 and later.",
    remedy: "forecheck adds the version of the controller that covers the namespace, and puts back a label that an \
        update takes off. Admission marks its own label with the annotation `forecheck.dev/injected-version`. A later \
        update refreshes a marked label when a running controller's version is certain; change the label and it is \
        yours. With no controller to ask, install the controller first or write the label yourself.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
+  labels: {app.kubernetes.io/version: 0.14.2}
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

const MISSING: &str = "the version label is missing, and the controller deletes a set without it.";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    if !set.has_namespace() {
        return Ok(());
    }
    let label = &set.labels()[VERSION_LABEL];
    if label.is_null() || label == "" {
        return match context.old()?.filter(|old| !old.label(VERSION_LABEL).is_empty()) {
            Some(old) => put_back(set, &old, context),
            None => inject(set, context),
        };
    }
    let mark = set.annotation(INJECTED_MARK);
    if mark.is_empty() || !context.patches_write {
        return Ok(());
    }
    if mark != set.version() {
        let path = Path::annotation(INJECTED_MARK);
        let message = format!("the version label is now {}, not the injected {}.", quote(set.version()), quote(mark));
        let finding = Finding::new(path.clone(), message, "Remove the annotation.");
        context.report(
            finding.offers_repair(
                vec![Edit::Remove(path)],
                "forecheck removed the annotation, and leaves the label to you.",
            ),
        );
    } else if context.old()?.is_some_and(|old| old.label(VERSION_LABEL) == mark) {
        refresh(set, mark, context);
    }
    Ok(())
}

fn inject(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let controllers = Controller::covering(set.namespace(), context)?;
    if controllers.is_empty() && !ChartControllers::of_local_namespace(set.namespace(), context).is_empty() {
        // Admission adds the label once that chart's controller is there.
        context.report(finding(MISSING, "Add the label with the version of the controller's chart.").doubt());
    } else if controllers.is_empty() {
        let message = format!(
            "the version label is missing, and no ARC controller covers namespace {} to take the version from. \
             A controller that starts later would delete this set.",
            set.namespace()
        );
        let mut remedy =
            "Install the controller first, or set the label to the version that you will install.".to_owned();
        if context.install.owner.tool == Tool::Flux {
            remedy += " Flux applies a Kustomization as a whole, so put the set in a second one that has the \
                controller's in its dependsOn.";
        }
        context.report(finding(message, remedy).absence());
    } else if let Some((controller, build)) = agreed_build(&controllers, set.namespace()) {
        let version = &build.version;
        let finding = finding(MISSING, format!("Add the label with the value {}.", quote(version)));
        let note =
            format!("forecheck added {}, the version of {controller} ({}).", quote(version), build.evidence.name());
        let edits = set_label(version, context.patches_write);
        context.report(finding.needs_repair(edits, note).at_most(basis(&controllers, set)));
    } else if controllers.iter().any(|controller| controller.build.is_some()) {
        let with_version =
            |controller: &Controller| Some(format!("{controller} ({})", controller.build.as_ref()?.version));
        let versions = controllers.iter().filter_map(with_version);
        let message = format!("the version label is missing, and no value suits all of {}.", list(versions));
        context.report(finding(message, "Run one controller for this namespace, or bring them to one version."));
    } else {
        controllers.iter().try_for_each(|controller| controller.keeps("").map(drop))?;
    }
    Ok(())
}

fn put_back(set: &RunnerSet, old: &Object, context: &mut Context<'_>) -> Outcome {
    let version = old.label(VERSION_LABEL);
    let was_injected = old.annotation(INJECTED_MARK) == version && context.patches_write;
    if was_injected && refresh(set, version, context) {
        return Ok(());
    }
    let mut edits = set_label(version, was_injected);
    if !was_injected && context.patches_write {
        edits.push(Edit::Remove(Path::annotation(INJECTED_MARK)));
    }
    let message = "this update takes the version label off, and the controller deletes a set without it.";
    let finding = finding(message, format!("Keep the label with the value {}.", quote(version)));
    // The repair needs no controller, so it is made even when the lookup fails.
    let controllers = Controller::covering(set.namespace(), context);
    let basis = controllers.map_or(Basis::Doubt, |controllers| basis(&controllers, set));
    context.report(finding.needs_repair(edits, format!("forecheck put {} back.", quote(version))).at_most(basis));
    Ok(())
}

/// Follows a controller upgrade with a label that forecheck wrote. Returns whether it did.
fn refresh(set: &RunnerSet, injected: &str, context: &mut Context<'_>) -> bool {
    let controllers = Controller::covering(set.namespace(), context).unwrap_or_default();
    let enforced = controllers.iter().filter_map(|controller| controller.enforced_build(set.namespace()));
    let is_current =
        enforced.clone().any(|build| build.version == injected) && enforced.clone().all(|build| build.keeps(injected));
    let Some((controller, build)) = agreed_build(&controllers, set.namespace()) else { return false };
    if is_current || controller.enforced_build(set.namespace()).is_none() {
        return false;
    }
    let version = quote(&build.version);
    let message = format!("the injected version label {} is out of date.", quote(injected));
    let note = format!("forecheck changed it to {version}, the version of {controller}.");
    context
        .report(finding(message, format!("Set it to {version}.")).offers_repair(set_label(&build.version, true), note));
    true
}

/// How sure it is that the set is deleted if it arrives without a label.
fn basis(controllers: &[Controller], set: &RunnerSet) -> Basis {
    let mut enforced = controllers.iter().filter_map(|controller| controller.enforced_build(set.namespace()));
    if controllers.is_empty() {
        Basis::Absence
    } else if enforced.any(|build| !build.keeps("")) {
        Basis::Proof
    } else {
        Basis::Doubt
    }
}

fn finding(message: impl Into<String>, remedy: impl Into<String>) -> Finding {
    Finding::new(Path::label(VERSION_LABEL), message, remedy)
}

fn set_label(version: &str, with_mark: bool) -> Vec<Edit> {
    let mut edits = vec![Edit::Set(Path::label(VERSION_LABEL), version.into())];
    if with_mark {
        edits.push(Edit::Set(Path::annotation(INJECTED_MARK), version.into()));
    }
    edits
}
