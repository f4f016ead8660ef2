use super::chart::from_values;
use super::controller::Reach;
use super::{RunnerSet, listener_pod};
use crate::finding::{Finding, Mode};
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::model::validation;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-listener-template-invalid", Mode::Deny, &DOCS, check)
        .also_judging(from_values(&[], check))
        .reading(listener_pod::reads())
}

const DOCS: Docs = Docs {
    summary: "A kept `listenerTemplate` that cannot yield a listener.",
    symptom: "The set is accepted, but no listener pod appears. The controller logs that the AutoscalingListener or \
        its pod is invalid.",
    cause: "The template needs `spec.containers`. Only a container named `listener` is laid over the built-in one; \
        any other is a sidecar and needs an image. The volume `listener-config`, its mount at \
        `/etc/gha-listener` and, with metrics on, the port `metrics` are already there.",
    applies_to: "ARC 0.6.0 and later. 0.6.0 itself crashes on annotations in the template. The rule only warns of what \
        the listener would lack in the controller's namespace: a class, a Secret, a ConfigMap, a node, quota or the \
        Pod Security level.",
    remedy: "Name the container `listener`, give it no image, and add only what the listener needs.",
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
-        - name: autoscaler
+        - name: listener
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let template = &set["spec"]["listenerTemplate"];
    if template.is_null() {
        return Ok(());
    }
    let root = Path::from("spec.listenerTemplate");
    let containers = &template["spec"]["containers"];
    if !containers.is_array() {
        let message = "listenerTemplate has no spec.containers, so the listener that is made from it is invalid.";
        context.report(Finding::new(root.clone(), message, "Add spec.containers: [{name: listener}]."));
    }
    let is_before_0_7 = set.release().is_some_and(|release| release < Version(0, 7, 0));
    // The controller drops the settings of a listener container that follows a sidecar, mistakes included.
    let dropped = containers.named("listener").filter(|(index, _)| *index > 0);
    let dropped = dropped.map(|(index, _)| Path::from("spec.containers").index(index));
    let spec = listener_pod::spec(&template["spec"], !is_before_0_7);
    for mut problem in validation::of_pod(&template["metadata"], &spec, || true) {
        if problem.message.ends_with("has no image.") {
            "Give it one, or name it \"listener\" to change the built-in container.".clone_into(&mut problem.remedy);
        }
        let is_dropped =
            dropped.as_ref().is_some_and(|path| problem.location.path.segments().starts_with(path.segments()));
        context.report(problem.doubt_if(is_dropped).under(&root));
    }
    if !set.is_model {
        let outcome = listener_pod::check(set, &spec, context);
        context.known(outcome);
    }
    for (index, _) in
        containers.items().iter().enumerate().filter(|(_, container)| container["image"] == "example-sidecar")
    {
        // The listener container starts even while a sidecar waits for its image.
        let message =
            "the image \"example-sidecar\" is the placeholder from the chart's comments, and cannot be pulled.";
        context.report(
            Finding::new(root.join("spec.containers").index(index).key("image"), message, "Remove this container.")
                .doubt(),
        );
    }
    let metrics_port =
        containers.named("listener").and_then(|(index, listener)| Some((index, listener["ports"].named("metrics")?.0)));
    let has_annotations = template.at("metadata.annotations").is_truthy();
    if metrics_port.is_none() && !has_annotations {
        return Ok(());
    }
    for controller in set.controllers(context)? {
        if let Some((container, port)) = metrics_port.filter(|_| controller.has_listener_metrics()) {
            let path = root.join("spec.containers").index(container).key("ports").index(port);
            let message = format!("{controller} has listener metrics on, and adds a port named \"metrics\" itself.");
            let is_proven =
                dropped.is_none() && controller.is_running() && controller.reach(set.namespace()) == Reach::Full;
            context.report(Finding::new(path, message, "Remove this port.").doubt_if(set.is_model || !is_proven));
        }
        if has_annotations && controller.release() == Some(Version(0, 6, 0)) {
            let message = format!("{controller} is version 0.6.0, which crashes on annotations in a listenerTemplate.");
            let finding = Finding::new(root.join("metadata.annotations"), message, "Remove them, or upgrade ARC.");
            context.report(finding.doubt_if(set.is_model || controller.enforced_build(set.namespace()).is_none()));
        }
    }
    Ok(())
}
