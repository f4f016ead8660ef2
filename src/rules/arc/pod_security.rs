use super::RunnerSet;
use super::chart::SetChart;
use crate::finding::Mode;
use crate::model::pod::security;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("arc-pod-security", Mode::Warn, &DOCS, check).also_judging(check_values).reading(security::reads())
}

const DOCS: Docs = Docs {
    summary: "The namespace's Pod Security level would refuse the runner pods.",
    symptom: "The set is accepted, and each runner is marked Failed with \"violates PodSecurity\".",
    cause: "Pod Security admission does not look inside custom resources. Docker-in-Docker needs a privileged \
        container, which `baseline` refuses.",
    applies_to: "All versions. A cluster-wide default or exemption in the API server's own configuration cannot be seen.",
    remedy: "Run such runners in a namespace labelled `pod-security.kubernetes.io/enforce=privileged`, or change the \
        pods.",
    example: "
 apiVersion: v1
 kind: Namespace
 metadata:
   name: default
   labels: {pod-security.kubernetes.io/enforce: baseline}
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
-        - {name: dind, image: 'docker:dind', securityContext: {privileged: true}}
",
};

fn check_values(chart: &SetChart, context: &mut Context<'_>) -> Outcome {
    if !chart.set.has_namespace() {
        return Ok(());
    }
    chart.judge(&["template.spec.containers", "template.spec.securityContext"], check, context)
}

fn check(set: &RunnerSet, context: &mut Context<'_>) -> Outcome {
    let template = &set["spec"]["template"];
    if let Some(refusal) = security::refusal(template, set.namespace(), "the runner pods", context.world)? {
        context.report_under(&"spec.template".into(), [refusal]);
    }
    Ok(())
}
