use super::Consumers;
use crate::finding::Mode;
use crate::model::pod::security;
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("release-pod-security", Mode::Warn, &DOCS, check)
        .reading(security::reads())
        .reading(security::openshift::reads())
}

const DOCS: Docs = Docs {
    summary: "The namespace's Pod Security level would refuse a workload's pods, or OpenShift or the kubelet would.",
    symptom: "The install succeeds and no pod appears. The ReplicaSet's events say \"violates PodSecurity\". Or \
        a pod stays in CreateContainerConfigError with \"container's runAsUser breaks non-root policy\".",
    cause: "Pod Security is enforced on pods, not on the workloads that make them. In any namespace, the kubelet \
        refuses a container that has both `runAsNonRoot: true` and `runAsUser: 0`. OpenShift refuses a user or \
        an `fsGroup` outside the namespace's range, unless the ServiceAccount may use a constraint that allows it.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`. The policy is that of the namespace's `enforce-version` label, but never newer \
        than the cluster; without a cluster, `latest` is v1.37. A cluster-wide default or exemption in the API server's own configuration cannot be seen. \
        OpenShift is tested only as a stand-in: its annotations and constraints on a plain API server.",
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
};

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    consumers.each(context, |consumer, context| {
        let namespace = &consumer.namespace;
        if !consumer.is_workload {
            return Ok(());
        }
        consumer.with_workload(context.install, |workload| {
            let mut conflicts = security::root_conflicts(workload.pod());
            conflicts.extend(context.known(security::openshift::refusal(workload, context.world)).flatten());
            if !conflicts.is_empty() {
                context.report_under(&workload.template_path.key("spec"), conflicts);
            }
            if workload.extractor.has_own_admission_rules || !security::is_enforced(namespace, context.world)? {
                return Ok(());
            }
            if let Some(refusal) = security::refusal(workload.template, namespace, "its pods", context.world)? {
                let topic = (namespace, refusal.key);
                context.report(refusal.under(&workload.template_path).shared(topic, 0));
            }
            Ok(())
        })
    })
}
