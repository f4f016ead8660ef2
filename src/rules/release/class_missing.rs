use serde_json::json;

use super::Manifest;
use super::manifest::Claim;
use super::tally::{Site, Tally};
use crate::finding::{Finding, Mode};
use crate::json::{Json, Path};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, kind};
use crate::rules::{Check, Context, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::{list, quote};
use crate::world::{Catalog, Detail};

pub const RULE: Rule = Rule {
    id: "release-class-missing",
    mode: Mode::Warn,
    summary: "A named StorageClass, IngressClass, PriorityClass or RuntimeClass is missing, or a claim needs a default \
        class and there is none.",
    symptom: "A claim stays Pending, an Ingress gets no address, or a ReplicaSet cannot create its pods.",
    cause: "Class names differ from cluster to cluster, and a chart cannot know them. A claim that exists already, \
        or for which there is a PersistentVolume of that class, is not judged.",
    versions: "Judged at a Helm release, in `audit`, and in `check` with `--cluster` or `--complete`.",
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
    check: Check::Manifest(check),
};

const DEFAULT_MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

/// A volume made by hand can carry a class for which there is no object.
static VOLUMES: Catalog = Catalog {
    name: "persistentvolumes",
    kind: kind::VOLUME,
    selector: "",
    entry: |volume| {
        let kept = Object::new(json!({"metadata": {"name": volume.name()}}), "");
        Some((volume.at("spec.storageClassName").text().to_owned(), kept))
    },
};

fn check(manifest: &Manifest, context: &mut Context<'_>) -> Outcome {
    let mut tally = Tally::new();
    for user in manifest.users(context) {
        let mut judge = |kind: &'static Kind, name: &str, path: &Path, claim: Option<&Claim>| {
            let class = Class { kind, name };
            let finding = class.finding(path, claim.map(|claim| (claim, &user.site)), manifest, context);
            if let Some(finding) = context.known(finding).flatten() {
                tally.add(format!("{} {name}", kind.name), kind == kind::INGRESS_CLASS, &user.site, finding);
            }
        };
        let is_built_in = |name: &str| matches!(name, "system-cluster-critical" | "system-node-critical");
        for need in user.needs.iter().filter(|it| kind::is_cluster_scoped(it.kind.name) && !is_built_in(&it.name)) {
            judge(need.kind, &need.name, &need.path, None);
        }
        user.claims.iter().for_each(|claim| judge(kind::STORAGE_CLASS, &claim.class, &claim.path, Some(claim)));
    }
    tally.report(context);
    Ok(())
}

#[derive(Clone, Copy)]
struct Class<'a> {
    kind: &'static Kind,
    /// Empty for the default one.
    name: &'a str,
}

impl Class<'_> {
    fn finding(
        &self,
        path: &Path,
        claim: Option<(&Claim, &Site)>,
        manifest: &Manifest,
        context: &Context<'_>,
    ) -> Result<Option<Finding>, Unknown> {
        let (Self { kind, name }, facts) = (*self, context.facts);
        let all = facts.list(kind, "", Selector::all());
        let is_it = |class: &Object| match name {
            "" => DEFAULT_MARKS.iter().any(|mark| class.annotation(mark) == "true"),
            name => class.name() == name,
        };
        if all.found.iter().any(|class| is_it(class)) || manifest.may_get(kind, name, facts) {
            return Ok(None);
        }
        let all = all.complete()?;
        if let Some((claim, site)) = claim
            && (!facts.look_up(&VOLUMES, Some(name), 1).complete()?.is_empty()
                || facts.stored().get_in(Detail::Keys, kind::CLAIM, &site.object.namespace, &claim.name)?.is_some())
        {
            return Ok(None);
        }
        let effect = match kind.name {
            "StorageClass" => "the claim stays Pending",
            "IngressClass" => "no controller serves this Ingress",
            _ => "no pod can be created",
        };
        let missing =
            if name.is_empty() { format!("default {}", kind.name) } else { format!("{} {}", kind.name, quote(name)) };
        let others = list(all.iter().map(|class| class.name()));
        let remedy = match (name.is_empty(), all.is_empty()) {
            (true, true) => "Install one, and make it the default.".to_owned(),
            (true, false) => format!("Make one the default, or name one of the cluster's: {others}."),
            (false, true) => "Install it; the cluster has no other to name.".to_owned(),
            (false, false) => format!("Install it, or name one of the cluster's: {others}."),
        };
        Ok(Some(Finding::new(path.clone(), format!("there is no {missing}, so {effect}."), remedy).absence()))
    }
}
