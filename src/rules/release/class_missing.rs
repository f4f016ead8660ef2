use serde_json::json;

use super::Consumers;
use super::consumers::{Claim, Consumer, missing};
use super::makers::Wanted;
use crate::finding::{Finding, Mode};
use crate::install::Phase;
use crate::json::{Json, Path};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, kind};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::{list, quote};
use crate::world::{Catalog, Detail, Read};

pub fn rule() -> Rule {
    Rule::new("release-class-missing", Mode::Warn, &DOCS, check)
        .reading(CLASSES.map(Read::list))
        .reading([Read::Catalog(&VOLUMES), Read::get(kind::CLAIM)])
}

const DOCS: Docs = Docs {
    summary: "A named StorageClass, IngressClass, PriorityClass or RuntimeClass is missing, or a claim needs a default \
        class and there is none.",
    symptom: "A claim stays Pending, an Ingress gets no address, or a ReplicaSet cannot create its pods.",
    cause: "Class names differ from cluster to cluster, and a chart cannot know them. A claim that exists already, \
        or for which there is a PersistentVolume of that class, is not judged.",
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

const CLASSES: [&Kind; 4] = [kind::STORAGE_CLASS, kind::INGRESS_CLASS, kind::PRIORITY_CLASS, kind::RUNTIME_CLASS];
const BUILT_IN: [&str; 2] = ["system-cluster-critical", "system-node-critical"];
const DEFAULT_MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

/// A volume made by hand can carry a class for which there is no object.
static VOLUMES: Catalog = Catalog {
    name: "persistentvolumes",
    kind: kind::VOLUME,
    selector: "",
    is_watched: false,
    entry: |volume| {
        let kept = Object::new(json!({"metadata": {"name": volume.name()}}), "");
        Some((volume.at("spec.storageClassName").text().to_owned(), kept))
    },
};

/// A class that a consumer names.
struct Class<'a> {
    kind: &'a Kind,
    /// Empty for the default class.
    name: &'a str,
    path: &'a Path,
    claim: Option<&'a Claim>,
}

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    consumers.each(context, |consumer, context| {
        let named =
            consumer.needs.iter().filter(|need| CLASSES.contains(&need.kind) && !BUILT_IN.contains(&&*need.name));
        let named = named.map(|need| Class { kind: need.kind, name: &need.name, path: &need.path, claim: None });
        let of_claims = consumer.claims.iter().map(|claim| Class {
            kind: kind::STORAGE_CLASS,
            name: &claim.class,
            path: &claim.path,
            claim: Some(claim),
        });
        context.each(named.chain(of_claims), |class, context| judge(&class, consumer, consumers, context))
    })
}

fn judge(class: &Class<'_>, consumer: &Consumer, consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    let Class { kind, name, .. } = *class;
    let is_it = |candidate: &Object| match name {
        "" => DEFAULT_MARKS.iter().any(|mark| candidate.annotation(mark) == "true"),
        name => candidate.name() == name,
    };
    let all = context.world.list(kind, "", &Selector::default());
    let wanted = Wanted { kind, namespace: "", name, by: &consumer.needs_by, exists: false };
    if all.found.iter().any(|candidate| is_it(candidate)) || consumers.may_make(&wanted, context.install) {
        return Ok(());
    }
    let all = all.complete()?;
    if let Some(claim) = class.claim
        && has_storage_anyway(claim, &consumer.namespace, context)?
    {
        return Ok(());
    }

    let effect = match &*kind.name {
        "StorageClass" => "the claim stays Pending",
        "IngressClass" => "no controller serves this Ingress",
        _ => "no pod can be created",
    };
    let absent =
        if name.is_empty() { format!("default {}", kind.name) } else { format!("{} {}", kind.name, quote(name)) };
    let others = list(all.iter().map(|other| other.name()));
    let remedy = match (name.is_empty(), all.is_empty()) {
        (true, true) => "Install one, and make it the default.".to_owned(),
        (true, false) => format!("Make one the default, or name one of the cluster's: {others}."),
        (false, true) => "Install it; the cluster has no other to name.".to_owned(),
        (false, false) => format!("Install it, or name one of the cluster's: {others}."),
    };
    let finding = Finding::new(class.path.clone(), format!("there is no {absent}, so {effect}."), remedy);
    let rank = u8::from(kind == kind::INGRESS_CLASS);
    context.report(missing(finding.shared((kind, name), rank), context.install));
    Ok(())
}

fn has_storage_anyway(claim: &Claim, namespace: &str, context: &Context<'_>) -> Result<bool, Unknown> {
    if !context.world.look_up(&VOLUMES, Some(&claim.class), 1).complete()?.is_empty() {
        return Ok(true);
    }
    // A live claim that names no volume is not bound, so that it exists is no comfort.
    if context.install.phase == Phase::Running && !claim.is_template {
        return Ok(false);
    }
    Ok(context.world.stored().get_in(Detail::Keys, kind::CLAIM, namespace, &claim.name)?.is_some())
}
