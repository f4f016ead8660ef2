use super::RunnerSet;
use super::chart::from_values;
use crate::finding::Mode;
use crate::model::pod::validity::{self, BuiltIn};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-pod-template", Mode::Deny, &DOCS, check)
        .also_judging(from_values(&["template.spec.containers"], check))
}

const DOCS: Docs = Docs {
    summary: "A runner template whose pods the API server would refuse.",
    symptom: "EphemeralRunners are marked Failed with \"Failed to create the pod\", and keep their slots.",
    cause: "The CRD checks only the shape of the template. A container without an image, a mount without a volume, a \
        repeated name or mount path, and a request above its limit are refused only in the pod.",
    applies_to: "All versions.",
    remedy: "Correct the field that the message names. If another webhook completes your pods, skip this rule.",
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
           command: [/home/runner/run.sh]
           volumeMounts: [{name: work, mountPath: /home/runner/_work}]
+      volumes: [{name: work, emptyDir: {}}]
",
};

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let problems = validity::problems(set.pod(), &BuiltIn::default());
    if !problems.is_empty() {
        context.report_under(&"spec.template.spec".into(), problems);
    }
    Ok(())
}
