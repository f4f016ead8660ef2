use serde_json::json;

use super::Manifest;
use super::hook::Stage;
use super::tally::{Site, Tally};
use super::workload::Workload;
use crate::finding::{Finding, Mode};
use crate::json::Json;
use crate::k8s::kind;
use crate::rules::pod::scheduling::Capacity;
use crate::rules::{Check, Context, Outcome, Rule};
use crate::world::Origin;

pub const RULE: Rule = Rule {
    id: "release-unschedulable",
    mode: Mode::Warn,
    summary: "No node could ever hold a pod, or a quota would refuse it.",
    symptom: "Pods stay Pending with \"0/3 nodes are available\", or a ReplicaSet reports \"exceeded quota\".",
    cause: "The pod's requests, node selector, affinity and tolerations are held against what each node offers when \
        it is empty. An autoscaler may still add a node of another kind.",
    versions: "Judged at a Helm release, in `audit`, and in `check` with `--cluster` or `--complete`. Nodes are not \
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
    check: Check::Manifest(check),
};

fn check(manifest: &Manifest, context: &mut Context<'_>) -> Outcome {
    let (mut tally, is_new) = (Tally::new(), context.request.origin == Origin::Admission && !manifest.is_upgrade());
    let facts = context.facts;
    let brings_quota = |site: &Site| {
        facts.inventories().any(|it| it.of_kind_in(kind::RESOURCE_QUOTA.name, &site.object.namespace).next().is_some())
    };
    let outcome = manifest.for_each_workload(
        context,
        |namespace| Ok(Some(Capacity::of(namespace, facts)?).filter(Capacity::has_bounds)),
        |site, workload, capacity| {
            let (problem, remedy) = match misfit(workload, capacity) {
                Some(misfit) => {
                    (Some(misfit), "Change its requests or placement, or add such a node if no autoscaler will.")
                }
                // The release's own quota is not there yet for an early hook.
                None if Stage::of(workload.object, manifest.is_upgrade()) < Stage::Main && brings_quota(site) => {
                    return Ok(());
                }
                None => (
                    capacity.quota_refusal(workload.pod(), workload.replicas(), is_new)?,
                    "Change its resources, or the quota.",
                ),
            };
            if let Some(problem) = problem {
                let finding = Finding::new(workload.template_path.key("spec"), format!("its pod {problem}."), remedy);
                tally.add(format!("{} {problem}", site.object.namespace), (), site, finding.absence());
            }
            Ok(())
        },
    );
    tally.report(context);
    outcome
}

fn misfit(workload: &Workload<'_>, capacity: &Capacity<'_>) -> Option<String> {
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
