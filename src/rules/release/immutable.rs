use super::Writes;
use super::writes::PlannedWrite;
use crate::finding::{Finding, Mode};
use crate::install::{Tool, Update};
use crate::k8s::kind;
use crate::model::hooks;
use crate::model::write::Live;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-immutable", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading(Writes::reads())
        .reading([Read::list(kind::STORAGE_CLASS)])
}

const DOCS: Docs = Docs {
    summary: "An upgrade changes a field that the live object cannot change.",
    symptom: "The upgrade stops half way with \"field is immutable\", \"updates to statefulset spec for fields other \
        than ... are forbidden\", \"may not change once set\" or \"cannot change roleRef\".",
    cause: "Some fields are fixed when an object is created: a workload's selector, a StatefulSet's claim templates, a \
        Job's template, a Service's cluster IP, most of a claim. `helm upgrade --force` does not get round that.",
    applies_to: "Helm releases, and `check --cluster`, for built-in kinds. `check --base` warns of a change since that revision. The live object is compared with what the \
        write would make of it. Hooks that are deleted first pass, and so does what Flux or Argo CD replace by force \
        or leave alone, except that a volume which would be deleted warns. The rule only warns if a \
        hook Job that may delete the object runs first, or if another mutating webhook or policy may change the object.",
    remedy: "Keep the live value, give the object a new name, or delete it before the upgrade.",
    example: "
 # In the cluster:
 apiVersion: v1
 kind: Service
 metadata: {name: web, namespace: default}
 spec: {clusterIP: 10.96.0.7, ports: [{port: 80}]}
 ---
 apiVersion: v1
 kind: Service
-metadata: {name: web}
+metadata: {name: web-headless}
 spec: {clusterIP: None, ports: [{port: 80}]}
",
};

const RESTS_ON_BASE: &str = "This only warns, since the base revision stands in for the live object.";
/// A Flux Kustomization knows no hooks.
const FLUX_JOB_REMEDY: &str =
    "Give the Job a new name, or annotate it with kustomize.toolkit.fluxcd.io/force: enabled.";

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    writes.each(context, |write, context| {
        let (install, key) = (context.install, &write.member.key);
        let model = write.model(context)?;
        let prediction = model.prediction()?;
        let mut refusals = prediction.changes.clone();
        if let Some(resize) = &prediction.resize {
            refusals.extend(resize.refusal(context.world)?);
        }
        refusals.retain(|refusal| install.options.ignores(key, &refusal.location.path) != Some(true));
        if refusals.is_empty() {
            return Ok(());
        }
        if install.previous.base.is_some() && !matches!(model.live, Live::Present(_)) {
            refusals = refusals.into_iter().map(|refusal| refusal.softened(Some(RESTS_ON_BASE))).collect();
        } else if let Live::Unread(unknown) = model.live {
            return Err(unknown);
        }
        if prediction.update != Update::InPlace {
            // `release-deletes-data` reports a claim or a CRD that is replaced.
            context.report_all(refusals.into_iter().filter(|_| key.is(kind::VOLUME)).map(as_deletion));
            return Ok(());
        }
        let hook = hooks::able_to(&["delete"], key, write.step, install, context.world)?;
        let hook = hook.map(|hook| format!("This only warns, since {hook} runs first and may delete the object."));
        // A hook may also bind the claim, or let its class expand it.
        let may_pass =
            write.may_find_changes().filter(|_| prediction.resize.is_some() || write.member.timing.is_hook());
        let mutation = write.may_be_mutated(&prediction, context)?;
        // A webhook that has changed the field before will do so again.
        for mut finding in refusals.into_iter().filter(|it| mutation.is_none() || !is_as_before(it, write)) {
            if install.owner.tool == Tool::Flux && key.is(kind::JOB) {
                finding.remedy = FLUX_JOB_REMEDY.to_owned();
            }
            let doubt = install.may_send_otherwise(key, &finding.location.path);
            context.report(finding.softened(doubt.or(hook.as_deref()).or(may_pass).or(mutation)));
        }
        Ok(())
    })
}

fn is_as_before(Finding { location, .. }: &Finding, write: &PlannedWrite<'_>) -> bool {
    write
        .previous()
        .is_some_and(|old| location.path.value_in(&old.read()) == location.path.value_in(&write.member.read()))
}

fn as_deletion(refusal: Finding) -> Finding {
    let message = format!(
        "{} The update is forced, so the deployer will delete this volume and create it again.",
        refusal.message
    );
    let remedy = "That may lose its data. Keep the live value, or give the object a new name.".to_owned();
    Finding { message, remedy, ..refusal }.doubt()
}
