mod pods;

use std::collections::BTreeSet;

pub(super) use self::pods::{check_pods, pod_reads};
use super::Writes;
use super::consumers::missing;
use crate::finding::{Finding, Mode};
use crate::model::quota::{self, QUOTAS};
use crate::model::{pod_count, storage};
use crate::rules::{Context, Docs, Outcome, Rule, WORKLOADS};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-quota", Mode::Warn, &DOCS, check)
        .reading([Read::Catalog(&QUOTAS), pod_count::read()])
        .reading(quota::replaced_reads(WORKLOADS))
        .reading(storage::claim_reads())
}

const DOCS: Docs = Docs {
    summary: "A ResourceQuota on storage or on a count of objects would refuse a part of the install.",
    symptom: "The install stops halfway with \"exceeded quota\", or a StatefulSet never gets all of its pods.",
    cause: "The install's objects are added to what the quota has counted, with the claims, ReplicaSets and Jobs that \
        controllers will make for them. An object that is there already counts once. Helm deletes what a chart no \
        longer renders only after it has created the rest, so a renamed object needs room for both.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`. Quotas on pods belong to `release-unschedulable`.",
    remedy: "Ask for less, delete what is no longer needed, or raise the quota.",
    example: "
 apiVersion: v1
 kind: ResourceQuota
 metadata: {name: team}
 spec:
   hard: {requests.storage: 10Gi}
 ---
 apiVersion: v1
 kind: PersistentVolumeClaim
 metadata: {name: data}
 spec:
   accessModes: [ReadWriteOnce]
-  resources: {requests: {storage: 20Gi}}
+  resources: {requests: {storage: 10Gi}}
",
};

fn check(_: &Writes, context: &mut Context<'_>) -> Outcome {
    let members = context.install.members.applied();
    let namespaces: BTreeSet<&str> = members.map(|(_, member)| member.key.namespace.as_str()).collect();
    context.each(namespaces.into_iter().filter(|namespace| !namespace.is_empty()), |namespace, context| {
        report_refusals(quota::object_refusals(namespace, context.install, context.world), context);
        Ok(())
    })
}

fn report_refusals(refusals: Result<Vec<(usize, Finding)>, Unknown>, context: &mut Context<'_>) {
    for (position, finding) in context.known(refusals).into_iter().flatten() {
        context.report_about(position, missing(finding, context.install));
    }
}
