use serde_json::Value;

use super::chart::SetChart;
use super::{RUNNER_SET, RunnerSet, listener_needs};
use crate::finding::{Edit, Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::{list, quote};
use crate::k8s::Object;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Cause;
use crate::world::{FactSource, Read};

pub fn rule() -> Rule {
    Rule::new("arc-listener-template", Mode::Fix, &DOCS, check)
        .also_judging(check_drift)
        .reading([Read::get(RUNNER_SET)])
        .repairing()
        .reading(listener_needs::reads())
}

const DOCS: Docs = Docs {
    summary: "A `spec.listenerTemplate`, which is removed.",
    symptom: "The listener pod stays in ImagePullBackOff or never appears, so no job is picked up.",
    cause: "The template is laid over the listener pod that the controller builds. A wrong image or container name \
        in it breaks that pod, in the controller's namespace, where the set's author rarely looks.",
    applies_to: "ARC 0.6.0 and later.",
    remedy: "forecheck removes the template, and admission notes that in the annotation \
        `forecheck.dev/listener-template-removed`. A stored set that has a template and no such note keeps it. So does a set \
        whose listener could not run without it: one that needs a `securityContext` for Pod Security, `resources` for a \
        quota, a toleration for every node, or the vault's certificate. The template is also the \
        only way to give a listener a node selector, tolerations or resources. To keep it, annotate the set with \
        `forecheck.dev/skip: arc-listener-template`, or turn this rule off. If Git holds a template that is removed, \
        Argo CD needs an `ignoreDifferences` entry for `/spec/listenerTemplate` of that set, and the sync option \
        `RespectIgnoreDifferences=true`.",
    example: "
 apiVersion: actions.github.com/v1alpha1
 kind: AutoscalingRunnerSet
 metadata:
   name: runners
   labels: {app.kubernetes.io/version: 0.14.2}
+  annotations: {forecheck.dev/skip: arc-listener-template}
 spec:
   githubConfigUrl: https://github.com/example-org
   githubConfigSecret: github-token
   listenerTemplate:
     spec:
       nodeSelector: {pool: system}
       containers: [{name: listener}]
   template:
     spec:
       restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const FIELD: &str = "spec.listenerTemplate";
const KEEP: &str = "To keep it, annotate the set with forecheck.dev/skip: arc-listener-template.";
/// Says that admission has removed a template from the set.
const REMOVED_MARK: &str = "forecheck.dev/listener-template-removed";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let template = set.at(FIELD);
    // Taking the template from a running set would restart its listener somewhere else.
    if template.is_null() || context.old()?.is_some_and(|old| has_kept_template(&old)) {
        return Ok(());
    }
    match listener_needs::obstacle(set, context) {
        Ok(Some(obstacle)) => {
            let message = format!("the listenerTemplate is kept, because without it {obstacle}.");
            let remedy = "To silence this, annotate the set with forecheck.dev/skip: arc-listener-template.";
            context.report(Finding::new(FIELD, message, remedy).doubt());
            return Ok(());
        }
        // Neither load nor who is asking must decide whether the template goes.
        Err(unknown) if matches!(unknown.cause, Cause::TimedOut | Cause::TooLarge | Cause::Withheld) => {
            return Err(unknown);
        }
        Ok(None) | Err(_) => {}
    }
    let message = format!("a listenerTemplate can break the listener pod, and this one sets {}.", contents(template));
    let argo_cd = if context.patches_write { argo_cd_advice(set) } else { String::new() };
    let finding = Finding::new(FIELD, message, format!("Remove it. {KEEP}"));
    let mut edits = vec![Edit::Remove(FIELD.into())];
    if context.patches_write {
        edits.push(Edit::Set(Path::annotation(REMOVED_MARK), "true".into()));
    }
    context.report(finding.offers_repair(edits, format!("forecheck removed it. {KEEP}{argo_cd}")));
    Ok(())
}

/// The entry names the set, since it would hide the changes to a template that another set keeps.
fn argo_cd_advice(set: &RunnerSet) -> String {
    format!(
        " Under Argo CD, remove it from Git too, or give the Application the sync option RespectIgnoreDifferences=true \
         and ignoreDifferences: [{{group: actions.github.com, kind: AutoscalingRunnerSet, name: {}, \
         jsonPointers: [/spec/listenerTemplate]}}].",
        quote(set.name())
    )
}

/// A template on a marked set has got in while forecheck was down.
fn has_kept_template(stored: &Object) -> bool {
    !stored.at(FIELD).is_null() && stored.annotation(REMOVED_MARK).is_empty()
}

/// Values are never repaired. The set that they render is, and Argo CD then finds it changed.
fn check_drift(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    let Some(application) = chart.release.application() else { return Ok(()) };
    let is_out_of_reach = !application.is_local() && context.request.fact_source == FactSource::Cluster;
    if chart.set.at(FIELD).is_null() || is_out_of_reach || application.ignores_difference(RUNNER_SET, FIELD) {
        return Ok(());
    }
    let drift = |set: &RunnerSet, context: &mut Context<'_>| {
        if set.has_namespace() {
            let stored = context.world.get(RUNNER_SET, set.namespace(), set.name());
            let has_one_already = stored.is_ok_and(|stored| stored.is_some_and(|stored| has_kept_template(&stored)));
            if has_one_already || matches!(listener_needs::obstacle(set, context), Ok(Some(_))) {
                return Ok(());
            }
        }
        let message = "where forecheck's webhook removes this listenerTemplate from the set, Argo CD stays OutOfSync.";
        let remedy = "Remove it from the values. To keep it, add forecheck.dev/skip: arc-listener-template to the \
            chart value annotations (from chart 0.11.0).";
        context.report(Finding::new(FIELD, message, remedy).doubt());
        Ok(())
    };
    chart.judge(&[], drift, context)
}

/// Lists the fields that the template sets. Their values are left out, since one might be a secret.
fn contents(template: &Value) -> String {
    let metadata = template["metadata"].entries().map(|(key, _)| key.clone());
    let spec = template["spec"].entries().map(|(key, value)| match key.as_str() {
        "containers" => format!("containers ({})", list(value.items().iter().map(container_contents))),
        _ => key.clone(),
    });
    let fields: Vec<_> = metadata.chain(spec).collect();
    if fields.is_empty() { "nothing".to_owned() } else { list(fields) }
}

fn container_contents(container: &Value) -> String {
    let fields: Vec<_> = container.entries().map(|(key, _)| key.as_str()).filter(|key| *key != "name").collect();
    let name = container["name"].text();
    if fields.is_empty() { name.to_owned() } else { format!("{name}: {}", fields.join(", ")) }
}
