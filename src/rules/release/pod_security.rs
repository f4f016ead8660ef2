use super::Manifest;
use super::tally::Tally;
use crate::finding::{Finding, Mode};
use crate::rules::pod::security;
use crate::rules::{Check, Context, Outcome, Rule};

pub const RULE: Rule = Rule {
    id: "release-pod-security",
    mode: Mode::Warn,
    summary: "The namespace's Pod Security level would refuse a workload's pods.",
    symptom: "The install succeeds and no pod appears. The ReplicaSet's events say \"violates PodSecurity\".",
    cause: "Pod Security is enforced on pods, not on the workloads that make them.",
    versions: "Judged at a Helm release, in `audit`, and in `check` with `--cluster` or `--complete`. A cluster-wide \
        default or exemption in the API server's own configuration cannot be seen.",
    remedy: "Change the pods, or give the namespace the level that they need.",
    example: "
 apiVersion: v1
 kind: Namespace
 metadata:
   name: default
   labels: {pod-security.kubernetes.io/enforce: baseline}
 ---
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers:
         - name: web
           image: example.test/web:1
-          securityContext: {privileged: true}
+          securityContext: {privileged: false}
",
    check: Check::Manifest(check),
};

fn check(manifest: &Manifest, context: &mut Context<'_>) -> Outcome {
    let (facts, mut tally) = (context.facts, Tally::new());
    let outcome = manifest.for_each_workload(
        context,
        |namespace| Ok(security::is_enforced(namespace, facts)?.then_some(())),
        |site, workload, ()| {
            if let Some(refusal) = security::refusal(workload.template, &site.object.namespace, "its pods", facts)? {
                let (topic, path) = (refusal.message.clone(), workload.template_path.join(refusal.path.clone()));
                tally.add(topic, (), site, Finding { path, ..refusal });
            }
            Ok(())
        },
    );
    tally.report(context);
    outcome
}
