use std::collections::{BTreeMap, HashSet};

use crate::finding::Mode;
use crate::formats::json::Json;
use crate::install::Step;
use crate::k8s::kind;
use crate::model::pod_count;
use crate::model::producers::{Producers, Wanted};
use crate::model::storage::sharing::{self, Mounter};
use crate::model::storage::{ClaimNames, VOLUMES, binding, claim_reads};
use crate::rules::release::Consumers;
use crate::rules::release::consumers::missing;
use crate::rules::{Context, Docs, Outcome, Rule, workload_of};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-volume-unbound", Mode::Warn, &DOCS, check).reading(claim_reads()).reading([
        Read::Catalog(&VOLUMES),
        Read::get(kind::CSI_DRIVER),
        pod_count::read(),
    ])
}

const DOCS: Docs = Docs {
    summary: "No volume or provisioner could serve a claim, or its pods could not share it.",
    symptom: "Pods stay Pending with \"pod has unbound immediate PersistentVolumeClaims\" or \"didn't find available \
        persistent volumes to bind\", or stay in ContainerCreating with \"Multi-Attach error\".",
    cause: "Where nothing provisions a volume, each claim needs a free PersistentVolume of its own, with the same class \
        and volumeMode, enough room, its access modes and the labels of its selector. A claim that is in the cluster \
        is used as it is, even if it is Pending or Lost. A ReadWriteOncePod claim serves one pod, and a ReadWriteOnce \
        claim one node.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`. A provisioner is given five minutes for a claim. A class of which there is \
        neither an object nor a volume belongs to `release-class-missing`.",
    remedy: "Create a volume that suits each claim, use a class that provisions them, or delete the claim that is stuck.",
    example: "
 apiVersion: v1
 kind: PersistentVolume
 metadata: {name: disk}
 spec:
   storageClassName: manual
   accessModes: [ReadWriteOnce]
   capacity: {storage: 10Gi}
   hostPath: {path: /mnt/disk}
 ---
 apiVersion: v1
 kind: PersistentVolumeClaim
 metadata: {name: data}
 spec:
   storageClassName: manual
   accessModes: [ReadWriteOnce]
-  resources: {requests: {storage: 20Gi}}
+  resources: {requests: {storage: 10Gi}}
",
};

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    let outcome = check_sharing(consumers, context);
    context.known(outcome);

    let mut waiting = Vec::new();
    for consumer in consumers.iter() {
        waiting.extend(context.known(consumer.waiting_claims(context)).into_iter().flatten());
    }
    // A claim that several workloads mount needs one volume.
    let mut seen = HashSet::new();
    waiting.retain(|claims| match &claims.names {
        ClaimNames::One(name) => seen.insert((claims.namespace.clone(), name.clone())),
        _ => true,
    });
    for (claims, finding) in binding::unserved(&waiting, context.install, context.world)? {
        let name = claims.spec()["volumeName"].text();
        let volume = Wanted { kind: kind::VOLUME, namespace: "", name, by: &Step::Done, exists: false };
        if Producers::of(context.install).may_bring(&volume) == Ok(false) {
            context.report_about(claims.position, missing(finding, context.install));
        }
    }
    Ok(())
}

fn check_sharing(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    let mut by_claim = BTreeMap::<(&str, &str), Vec<Mounter<'_>>>::new();
    for consumer in consumers.iter().filter(|consumer| consumer.step == Step::Main) {
        for need in consumer.needs.iter().filter(|need| need.kind == kind::CLAIM) {
            let object = context.install.members[consumer.position].read();
            let Some(workload) = workload_of(&object).filter(|it| it.restarts() || it.is_on_demand()) else { continue };
            let pods = pod_count::of(&workload, context.world)?;
            let template_path = workload.template_path;
            let mounters = by_claim.entry((&consumer.namespace, &need.name)).or_default();
            if pods > 0 && mounters.last().is_none_or(|last| last.position != consumer.position) {
                mounters.push(Mounter { position: consumer.position, path: &need.path, object, template_path, pods });
            }
        }
    }
    context.each(by_claim, |((namespace, name), mounters), context| {
        if let Some((position, finding)) = sharing::conflict(namespace, name, &mounters, context.world)? {
            context.report_about(position, missing(finding, context.install));
        }
        Ok(())
    })
}
