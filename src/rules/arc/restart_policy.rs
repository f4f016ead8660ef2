use super::RunnerSet;
use crate::finding::{Edit, Finding, Mode};
use crate::formats::json::Json;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-restart-policy", Mode::Fix, &DOCS, check).repairing()
}

const DOCS: Docs = Docs {
    summary: "A runner template without `restartPolicy`.",
    symptom: "A runner that has finished its job is restarted in the same pod with spent credentials, and the pod \
        loops.",
    cause: "ARC's chart writes `restartPolicy: Never`, but the controller does not, so pods from plain YAML get \
        Kubernetes' default, `Always`.",
    applies_to: "All versions. The chart has written it since 0.6.0.",
    remedy: "forecheck adds `Never` on create, and on an update that would drop the field. It leaves a stored set \
        without it alone, since changing the template replaces the runners.",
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
+      restartPolicy: Never
       containers:
         - {name: runner, image: 'ghcr.io/actions/actions-runner:latest', command: [/home/runner/run.sh]}
",
};

const FIELD: &str = "spec.template.spec.restartPolicy";

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let is_missing = set.pod().is_object() && set.pod()["restartPolicy"].text().is_empty();
    if is_missing && context.old()?.is_none_or(|old| !old.at(FIELD).text().is_empty()) {
        let finding = Finding::new(
            FIELD,
            "restartPolicy is missing, so finished runners would be restarted.",
            "Set it to Never.",
        );
        context
            .report(finding.offers_repair(vec![Edit::Set(FIELD.into(), "Never".into())], "forecheck set it to Never."));
    }
    Ok(())
}
