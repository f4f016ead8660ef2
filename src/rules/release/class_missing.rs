use std::sync::Arc;

use super::Consumers;
use super::consumers::{Consumer, each_pod, missing};
use crate::finding::{Finding, Mode};
use crate::formats::json::Path;
use crate::formats::wording::{list, quote};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::model::pod::admission;
use crate::model::pod_count;
use crate::model::producers::{Producers, Wanted};
use crate::model::storage::{self, WaitingClaims};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-class-missing", Mode::Warn, &DOCS, check)
        .reading(CLASSES.map(Read::list))
        .reading([Read::get(kind::RUNTIME_CLASS)])
        .reading(storage::claim_reads())
        .reading([Read::Catalog(&storage::VOLUMES), pod_count::read()])
}

const DOCS: Docs = Docs {
    summary: "A named StorageClass, IngressClass, PriorityClass or RuntimeClass is missing, or a claim needs a default \
        class and there is none.",
    symptom: "A claim stays Pending, an Ingress gets no address, or a ReplicaSet cannot create its pods.",
    cause: "Class names differ from cluster to cluster, and a chart cannot know them. A claim that is bound already, \
        or for which there is a PersistentVolume of that class, is not judged. A pod is also refused if its own `priority`, \
        `preemptionPolicy`, `nodeSelector` or `overhead` contradicts its class.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`.",
    remedy: "Name a class that the cluster has, or install the one that is named.",
    example: "
+apiVersion: storage.k8s.io/v1
+kind: StorageClass
+metadata: {name: fast}
+provisioner: example.test/disk
+---
 apiVersion: v1
 kind: PersistentVolumeClaim
 metadata: {name: data}
 spec:
   storageClassName: fast
   accessModes: [ReadWriteOnce]
   resources: {requests: {storage: 1Gi}}
",
};

const CLASSES: [&Kind; 3] = [kind::INGRESS_CLASS, kind::PRIORITY_CLASS, kind::RUNTIME_CLASS];
const BUILT_IN: [&str; 2] = ["system-cluster-critical", "system-node-critical"];

/// A class that a consumer needs and the cluster lacks.
struct Class<'a> {
    kind: &'a Kind,
    /// Empty for the default class.
    name: &'a str,
    path: Path,
    effect: String,
}

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    each_pod(admission::priority_conflicts)(consumers, context)?;
    each_pod(admission::runtime_conflicts)(consumers, context)?;
    consumers.each(context, |consumer, context| {
        let named =
            consumer.needs.iter().filter(|need| CLASSES.contains(&need.kind) && !BUILT_IN.contains(&&*need.name));
        context.each(named, |need, context| {
            let all = context.world.list(need.kind, "", &Selector::default());
            let effect = if need.kind == kind::INGRESS_CLASS {
                "no controller serves this Ingress"
            } else {
                "no pod can be created"
            };
            let class = Class { kind: need.kind, name: &need.name, path: need.path.clone(), effect: effect.to_owned() };
            if !all.found.iter().any(|other| other.name() == need.name) && !may_be_made(&class, consumer, context)? {
                report(class, &all.complete()?, context);
            }
            Ok(())
        })?;
        context.each(consumer.waiting_claims(context)?, |claims, context| judge_claims(&claims, consumer, context))
    })
}

fn judge_claims(claims: &WaitingClaims, consumer: &Consumer, context: &mut Context<'_>) -> Outcome {
    if !claims.lack_class(context.world)? {
        return Ok(());
    }
    let mut class = Class {
        kind: kind::STORAGE_CLASS,
        name: storage::named_class(&claims.claim).unwrap_or_default(),
        path: claims.path.key("storageClassName"),
        effect: "the claim stays Pending".to_owned(),
    };
    if claims.is_stored && consumer.is_workload {
        class.path = claims.path.clone();
        class.effect = format!("the existing claim {} stays Pending", quote(claims.claim.name()));
    }
    if !may_be_made(&class, consumer, context)? {
        report(class, &context.world.look_up(&storage::CLASSES, None, usize::MAX).complete()?, context);
    }
    Ok(())
}

fn may_be_made(class: &Class<'_>, consumer: &Consumer, context: &Context<'_>) -> Result<bool, Unknown> {
    let wanted = Wanted { kind: class.kind, namespace: "", name: class.name, by: &consumer.needs_by, exists: false };
    Producers::of(context.install).may_bring(&wanted)
}

/// `all` are the classes of that kind which the cluster has.
fn report(class: Class<'_>, all: &[Arc<Object>], context: &mut Context<'_>) {
    let Class { kind, name, path, effect } = class;
    let absent =
        if name.is_empty() { format!("default {}", kind.name) } else { format!("{} {}", kind.name, quote(name)) };
    let others = list(all.iter().map(|other| other.name()));
    let remedy = match (name.is_empty(), all.is_empty()) {
        (true, true) => "Install one, and make it the default.".to_owned(),
        (true, false) => format!("Make one the default, or name one of the cluster's: {others}."),
        (false, true) => format!("Install it. The cluster has no {} at all.", kind.name),
        (false, false) => format!("Install it, or name one of the cluster's: {others}."),
    };
    let finding = Finding::new(path, format!("there is no {absent}, so {effect}."), remedy);
    let rank = u8::from(kind == kind::INGRESS_CLASS);
    context.report(
        missing(finding.shared((kind, name), rank), context.install).awaiting(ObjectKey::new(kind, "", name), false),
    );
}
