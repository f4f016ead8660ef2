use std::collections::BTreeSet;
use std::sync::Arc;

use super::Writes;
use super::writes::MAY_SKIP_HOOKS;
use crate::finding::{Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::{Install, Owner, Step, Tool, Update};
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::model::deletion::{self, ACCEPT, Loss};
use crate::model::hooks;
use crate::model::write::Live;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::World;

pub fn rule() -> Rule {
    Rule::new("release-deletes-data", Mode::Deny, &DOCS, check)
        .about_the_write()
        .protecting_data()
        .without_skip_advice()
        .reading(Writes::reads())
        .reading(deletion::reads())
}

const DOCS: Docs = Docs {
    summary: "An upgrade deletes a bound PersistentVolumeClaim with its volume, a CRD that has objects, or a Namespace \
        that holds such a claim.",
    symptom: "The upgrade succeeds, and the application starts with an empty disk, or all custom resources of a kind are gone.",
    cause: "Helm deletes what a chart no longer renders. That happens when a claim is renamed, when a Deployment becomes \
        a StatefulSet, and when a CRD is switched off or moves to `crds/`. Under the reclaim policy Delete, the volume \
        goes with its claim.",
    applies_to: "Helm upgrades, and what Flux or Argo CD would prune or replace by force in `check --cluster`. `check --base` \
        warns of what would be pruned since that revision. The rule covers the \
        claims that a deleted StatefulSet or custom resource owns. It only warns about a rollback, about a hook, and \
        where the volume or the CRD's objects cannot be read. A claim that is not bound, or whose volume is retained, passes.",
    remedy: "Annotate the live object with `helm.sh/resource-policy: keep` to keep it, or with \
        `forecheck.dev/accept-deletion: \"true\"` to let it go.",
    example: "
 # In the cluster:
 apiVersion: v1
 kind: PersistentVolumeClaim
 metadata:
   name: data
   namespace: default
+  annotations: {helm.sh/resource-policy: keep}
 spec: {volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
 status: {phase: Bound, capacity: {storage: 1Gi}}
 ---
 # The new revision has the claim under another name.
 apiVersion: v1
 kind: PersistentVolumeClaim
 metadata: {name: shop-data}
 spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
",
};

const HOLDERS: [&Kind; 3] = [kind::CLAIM, kind::CRD, kind::NAMESPACE];

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let removed: BTreeSet<&ObjectKey> = context.install.previous.removed.iter().collect();
    context.each(removed, judge_removal)?;
    context.report_all(context.install.previous.pruned.iter().filter_map(|(owner, old)| pruned_since_base(owner, old)));
    for write in writes.iter(context.install).filter(|write| HOLDERS.iter().any(|kind| write.member.key.is(kind))) {
        context.about_member(write.position, |context| {
            let (install, key) = (context.install, &write.member.key);
            let model = write.model(context)?;
            let prediction = model.prediction()?;
            let (path, cause, remedy) = match prediction.changes.first() {
                _ if prediction.update != Update::Recreated => return Ok(()),
                _ if write.member.timing.is_hook() => (
                    Path::annotation("helm.sh/hook"),
                    "this hook is deleted before it is created again".to_owned(),
                    "Make it a plain object.",
                ),
                Some(change) if matches!(model.live, Live::Present(_)) => (
                    change.location.path.clone(),
                    format!(
                        "{} The update is forced, so the deployer deletes this {} and creates it again",
                        change.message, key.kind
                    ),
                    "Keep the live value.",
                ),
                _ => return Ok(()),
            };
            let Some(live) = live_holder(key, context.world)? else { return Ok(()) };
            if let Some(loss) = deletion::loss(&live, install, context.world)? {
                let finding = finding(path, &cause, &loss, remedy, &live);
                context.report(finding.softened(write.may_be_skipped().then_some(MAY_SKIP_HOOKS)));
            } else if key.is(kind::CLAIM) && !write.member.timing.is_hook() && live.annotation(ACCEPT) != "true" {
                let message = format!("{cause}. No volume is deleted, but the new claim starts empty.");
                context.report(Finding::new(path, message, remedy).doubt());
            }
            Ok(())
        });
    }
    Ok(())
}

fn live_holder(key: &ObjectKey, world: World<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let Some(kind) = HOLDERS.into_iter().find(|kind| key.is(kind)) else { return Ok(None) };
    world.stored().get(kind, &key.namespace, &key.name)
}

fn judge_removal(key: &ObjectKey, context: &mut Context<'_>) -> Outcome {
    let (install, world) = (context.install, context.world);
    let cause = install.removal(&format!("{} {}", key.kind, quote(&key.name)));
    let live = match live_holder(key, world) {
        Err(unknown) if unknown.is_refusal() => {
            let message = format!("{cause}. Whether it holds data could not be read ({unknown}).");
            context.report(Finding::new("", message, keeping(key, install)).keyed(key).doubt());
            return Ok(());
        }
        live => live?,
    };
    let losses = match live {
        Some(live) if install.keeps(&live) => return Ok(()),
        Some(live) => Vec::from_iter(deletion::loss(&live, install, world)?.map(|loss| (live, loss))),
        None => deletion::owned_claims(key, install, world)?,
    };
    for (live, loss) in losses {
        let hook = hooks::able_to(&["patch", "update"], &live.key(), &Step::Main, install, world)?;
        let excuse = hook.map(|hook| format!("This only warns, since {hook} runs first and may keep it."));
        let finding = finding(Path::default(), &cause, &loss, &keeping(key, install), &live);
        context.report(finding.keyed(live.key()).softened(excuse.as_deref()));
    }
    Ok(())
}

/// Only the cluster could tell whether the object holds any data.
fn pruned_since_base(owner: &Owner, old: &Object) -> Option<Finding> {
    let loss = match old {
        _ if old.annotation(ACCEPT) == "true" => return None,
        _ if old.is(kind::CLAIM) => "Its volume is deleted with it, unless that is retained.".to_owned(),
        _ if old.is(kind::CRD) => format!("Every {} is deleted with it.", old.at("spec.names.kind").text()),
        _ if old.is(kind::NAMESPACE) => "All that it holds is deleted with it.".to_owned(),
        _ => return None,
    };
    let message = format!("{owner} prunes {}, which the input no longer has. {loss}", old.key());
    let remedy =
        format!("To keep it, first merge a change that gives it the annotation {}.", keep_annotation(owner.tool));
    Some(Finding::new("", message, remedy).keyed(old.key()).doubt())
}

fn finding(path: Path, cause: &str, loss: &Loss, keeping: &str, live: &Object) -> Finding {
    let accepting = annotating(&live.key(), &format!("{ACCEPT}=true"));
    let remedy = format!("{keeping} If the data may go, first run {accepting}.");
    Finding::new(path, format!("{cause}. {}", loss.sentence), remedy).softened(loss.doubt.as_deref())
}

fn keeping(key: &ObjectKey, install: &Install) -> String {
    format!("To keep it, first run {}.", annotating(key, keep_annotation(install.owner.tool)))
}

fn keep_annotation(tool: Tool) -> &'static str {
    match tool {
        Tool::Flux => "kustomize.toolkit.fluxcd.io/prune=disabled",
        Tool::ArgoCd => "argocd.argoproj.io/sync-options=Prune=false",
        Tool::Helm | Tool::Files | Tool::Unmarked => "helm.sh/resource-policy=keep",
    }
}

fn annotating(key: &ObjectKey, annotation: &str) -> String {
    format!("`kubectl annotate {} {annotation} --overwrite`", key.for_kubectl())
}
