use serde_json::Value;

use super::Consumers;
use super::consumers::{Consumer, missing};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::install::Phase;
use crate::k8s::{kind, quantity};
use crate::model::limit_range::{Measured, outgrown_pod, parts};
use crate::model::pod::resources::{self, LIMIT_RANGES};
use crate::model::pod_count;
use crate::model::storage::{self, ClaimNames, ClaimSpec};
use crate::rules::{Context, Docs, Outcome, Rule, workload_of};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-limit-range", Mode::Warn, &DOCS, check)
        .reading([Read::Catalog(&LIMIT_RANGES), pod_count::read()])
        .reading(storage::claim_reads())
}

const DOCS: Docs = Docs {
    summary: "A LimitRange would refuse a pod or a claim, once its defaults are applied.",
    symptom: "No pod appears, and the ReplicaSet, StatefulSet or Job reports \"maximum cpu usage per Container is\", \
        \"minimum memory usage per Pod is\" or \"must be less than or equal to cpu limit\".",
    cause: "A LimitRange judges pods and claims, not the workloads that make them, so the install itself succeeds. Its \
        default limit also goes to a container that requests more than that, which makes the pod invalid.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`.",
    remedy: "Set requests and limits within the bounds, or change the LimitRange.",
    example: "
 apiVersion: v1
 kind: LimitRange
 metadata: {name: ceiling}
 spec:
   limits: [{type: Container, max: {memory: 1Gi}}]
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
-          resources: {limits: {memory: 2Gi}}
+          resources: {limits: {memory: 1Gi}}
",
};

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    consumers.each(context, |consumer, context| {
        let ranges = resources::limit_ranges(context.world, &consumer.namespace, &consumer.step)?;
        if ranges.is_empty() {
            return Ok(());
        }
        let object = context.install.members[consumer.position].read();
        let workload = workload_of(&object);
        let mut findings = Vec::new();
        // A Pod that is in the cluster has been admitted.
        if let Some(workload) =
            workload.as_ref().filter(|_| !(object.is(kind::POD) && context.install.phase == Phase::Running))
        {
            let spec = resources::as_stored(workload.pod(), &ranges)?;
            for measured in parts(workload, &spec) {
                findings.extend(ranges.iter().find_map(|range| measured.breach(range)));
            }
            findings.extend(outgrown_pod(workload, &spec, &ranges));
        }
        for spec in ClaimSpec::all_of(&object, context.world) {
            let measured = Measured::of_claim(&spec);
            if let Some(finding) = ranges.iter().find_map(|range| measured.breach(range))
                && is_written(&spec, consumer, context)?
            {
                findings.push(finding);
            }
        }
        if !findings.is_empty() && workload.map_or(Ok(1), |workload| pod_count::of(&workload, context.world))? > 0 {
            let install = context.install;
            context.report_all(findings.into_iter().map(|finding| missing(finding, install)));
        }
        Ok(())
    })
}

/// Whether any claim of `spec` is yet to be created or resized.
fn is_written(spec: &ClaimSpec<'_>, consumer: &Consumer, context: &Context<'_>) -> Result<bool, Unknown> {
    let existing = spec.names.existing(&consumer.namespace, context.world.stored())?;
    let size = |claim: &Value| quantity::millis(claim.at("spec.resources.requests.storage"));
    let is_resized =
        matches!(spec.names, ClaimNames::One(_)) && existing.iter().any(|claim| size(claim) != size(spec.claim));
    Ok(is_resized || u32::try_from(existing.len()).is_ok_and(|existing| existing < spec.names.count()))
}
