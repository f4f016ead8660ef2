use std::collections::HashMap;

use serde_json::json;

use super::consumers::missing;
use super::{Consumers, quota};
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::Workload;
use crate::rules::pod::scheduling::Capacity;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;

pub fn rule() -> Rule {
    Rule::new("release-unschedulable", Mode::Warn, &DOCS, check).reading(Capacity::reads()).reading(quota::pod_reads())
}

const DOCS: Docs = Docs {
    summary: "No node could ever hold a pod, or a quota would refuse it.",
    symptom: "Pods stay Pending with \"0/3 nodes are available\", or a ReplicaSet reports \"exceeded quota\".",
    cause: "The pod's requests, node selector, affinity and tolerations are held against what each node offers when \
        it is empty. An autoscaler may still add a node of another kind.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`. \
        Nodes are not \
        judged in a cluster that has none or that Karpenter scales, nor for a pod with its own scheduler or \
        RuntimeClass.",
    remedy: "Lower the requests, correct the placement, or add a node or quota that fits.",
    example: "
 apiVersion: v1
 kind: Node
 metadata: {name: worker}
 status:
   allocatable: {cpu: '2', memory: 4Gi}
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
-          resources: {requests: {memory: 16Gi}}
+          resources: {requests: {memory: 4Gi}}
",
};

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    quota::check_pods(consumers, context);
    let world = context.world;
    let mut capacities = HashMap::new();
    consumers.each(context, |consumer, context| {
        if !consumer.is_workload {
            return Ok(());
        }
        let namespace = &consumer.namespace;
        let capacity = capacities.entry(namespace.clone()).or_insert_with(|| Capacity::of(namespace, world));
        let capacity = capacity.as_ref().map_err(Unknown::clone)?;
        consumer.with_workload(context.install, |workload| {
            let Some(problem) = misfit(workload, capacity) else { return Ok(()) };
            let remedy = "Change its requests or placement, or add such a node if no autoscaler will.";
            let finding = Finding::new(workload.template_path.key("spec"), format!("its pod {problem}."), remedy);
            context.report(missing(finding.shared((namespace, problem), 0), context.install));
            Ok(())
        })
    })
}

fn misfit(workload: &Workload<'_>, capacity: &Capacity) -> Option<String> {
    let pod = workload.pod();
    // Both can place a pod in ways that its own spec does not show.
    if pod["runtimeClassName"].is_truthy() || pod["schedulerName"].text_or("default-scheduler") != "default-scheduler" {
        return None;
    }
    // A DaemonSet for nodes that the cluster does not have makes no pods, and is meant not to.
    let is_idle = || {
        let placement = json!({
            "nodeSelector": pod["nodeSelector"], "affinity": pod["affinity"], "tolerations": pod["tolerations"],
        });
        workload.object.kind() == "DaemonSet" && capacity.misfit(&placement).is_some()
    };
    capacity.misfit(pod).filter(|_| !is_idle())
}
