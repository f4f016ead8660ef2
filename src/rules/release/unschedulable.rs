use super::consumers::missing;
use super::{Consumers, quota};
use crate::finding::{Finding, Mode};
use crate::model::scheduler::{self, Placement};
use crate::rules::{Context, Docs, Outcome, Rule};

pub fn rule() -> Rule {
    Rule::new("release-unschedulable", Mode::Warn, &DOCS, check).reading(scheduler::reads()).reading(quota::pod_reads())
}

const DOCS: Docs = Docs {
    summary: "Not all pods of an install can be placed on nodes, or a quota would refuse one.",
    symptom: "Pods stay Pending with \"0/3 nodes are available\" and a reason such as \"Insufficient cpu\", \"had \
        untolerated taint\", \"didn't have free ports\", \"didn't match pod anti-affinity rules\" or \"volume node \
        affinity conflict\". Or a ReplicaSet reports \"exceeded quota\".",
    cause: "All replicas of all workloads are held against the default scheduler's filters: node selectors and \
        affinity, taints, cordons, the resources and host ports that running pods leave, RuntimeClass, pod affinity \
        and anti-affinity, topology spread, and the topology of volumes. A DaemonSet must fit on each of its nodes. \
        A Job needs room for one pod, and runners are held against empty nodes. Only what no order of placement \
        could cure is reported.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`. The pods of at most 50 nodes are read, and other nodes count as empty. Pods that \
        finish, that the install replaces or that it can preempt take no room. Placement is not judged in a cluster \
        without nodes, for a pod with its own scheduler or a scheduling gate, or where Cluster Autoscaler, Karpenter, \
        Fargate, GKE Autopilot or a virtual kubelet may add room.",
    remedy: "Lower the requests or the replicas, correct the placement, or add a node or quota that fits.",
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
    if !consumers.iter().any(|consumer| consumer.is_workload) {
        return Ok(());
    }
    let install = context.install;
    let Some(mut placement) = Placement::new(install, context.world) else { return Ok(()) };
    for consumer in consumers.iter().filter(|consumer| consumer.is_workload) {
        context.world.in_time()?;
        consumer.with_workload(install, |workload| {
            placement.add(consumer.position, workload, &consumer.step);
            Ok(())
        })?;
    }
    let shortfalls = placement.shortfalls();
    for shortfall in shortfalls.found {
        let message = format!("{} {}", shortfall.subject, shortfall.problem);
        let finding = Finding::new(shortfall.path, message, shortfall.cause.remedy());
        let finding = missing(finding.keyed(shortfall.cause).shared(shortfall.problem, 0), install);
        context.report_about(shortfall.positions[0], finding);
    }
    shortfalls.gap.map_or(Ok(()), Err)
}
