use std::sync::Arc;

use super::Writes;
use super::writes::PlannedWrite;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget};
use crate::install::release::KEEP_ANNOTATION;
use crate::install::{self, Install, Member, Tool};
use crate::k8s::{Object, kind};
use crate::model::immutability::{self, Update};
use crate::model::validation::{self, Holds, unfilled};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::{FactSource, Read};

pub fn rule() -> Rule {
    Rule::new("release-immutable", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading(PlannedWrite::mutation_reads())
        .reading(immutability::kinds().map(Read::get))
        .reading([Read::list(kind::STORAGE_CLASS), Read::Access])
}

const DOCS: Docs = Docs {
    summary: "An upgrade changes a field that the live object cannot change.",
    symptom: "The upgrade stops half way with \"field is immutable\", \"updates to statefulset spec for fields other \
        than ... are forbidden\", \"may not change once set\" or \"cannot change roleRef\".",
    cause: "Some fields are fixed when an object is created: a workload's selector, a StatefulSet's claim templates, a \
        Job's template, a Service's cluster IP, most of a claim. `helm upgrade --force` does not get round that.",
    applies_to: "Helm releases, and `check --cluster`, for built-in kinds. An upgrade is compared with the live object \
        where it differs from the previous revision; of the objects that a release may adopt, the first 20 are. Hooks \
        that are deleted first pass, and so does what Flux or Argo CD replace by force or leave alone, except that a \
        claim, volume or CRD which would be deleted warns. The rule only warns if a \
        hook Job runs first, or if another mutating webhook or policy may change the object.",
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

/// Helm's record does not say which objects a release adopts, and each one that might be costs a lookup.
const MAX_ADOPTION_LOOKUPS: usize = 20;
/// A Flux Kustomization knows no hooks.
const FLUX_JOB_REMEDY: &str =
    "Give the Job a new name, or annotate it with kustomize.toolkit.fluxcd.io/force: enabled.";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    if context.request.fact_source != FactSource::Cluster {
        return Ok(());
    }
    let mut adoption_lookups = 0;
    writes.each(context, |write, context| {
        let install = context.install;
        let Some(kind) = immutability::kinds().find(|kind| write.member.key.is(kind)) else { return Ok(()) };
        let new = write.member.read();
        if new["apiVersion"] != *kind.api_version || !can_be_refused(write.member, &new, install) {
            return Ok(());
        }
        let is_file = install.is_in_files;
        let previous = in_previous_revision(write.member, install);
        if !immutability::may_change(&new, previous.as_deref(), is_file) || (is_file && unfilled::is_encrypted(&new)) {
            return Ok(());
        }
        let is_guess = !is_file && previous.is_none();
        if is_guess && new.annotation(KEEP_ANNOTATION).is_empty() {
            // A CRD is large, and a chart seldom adopts one with another scope.
            if kind == kind::CRD || adoption_lookups == MAX_ADOPTION_LOOKUPS {
                return Ok(());
            }
            adoption_lookups += 1;
        }
        let live = match context.world.stored().get(kind, new.namespace(), new.name()) {
            // Adoption is rare, so a failed guess at it is not worth a warning.
            Err(unknown) if is_guess && (install.previous.release.is_ok() || unknown.is_refusal()) => None,
            live => live?,
        };
        let Some(live) = live.filter(|live| !live.is_terminating()) else { return Ok(()) };
        let previous = if is_file { last_applied(&live).filter(|_| is_whole(&new)) } else { previous };
        let update = Update { new: &new, previous: previous.as_deref(), live: &live, is_file };
        let way = install.update_of(write.member, &[&new, &live]);
        let refusals = update.refusals(context.world)?.into_iter().filter(|_| way != install::Update::Skipped);
        for mut finding in
            refusals.filter(|it| install.options.ignores(&write.member.key, &it.location.path) != Some(true))
        {
            if way == install::Update::InPlace {
                if install.owner.tool == Tool::Flux && kind == kind::JOB {
                    finding.remedy = FLUX_JOB_REMEDY.to_owned();
                }
                if let Some(doubt) = install.may_send_otherwise(&write.member.key, &finding.location.path) {
                    finding = Finding { remedy: format!("{} {doubt}", finding.remedy), ..finding }.doubt();
                }
                let may_differ = writes.follows_a_task(write) || write.may_be_mutated(context)?;
                context.report(finding.doubt_if(may_differ));
            } else if holds_data(write.member) {
                context.report(as_deletion(finding, write.member));
            }
        }
        Ok(())
    })
}

/// What is replaced by force is still compared if its deletion would lose data.
fn can_be_refused(member: &Member, object: &Object, install: &Install) -> bool {
    match install.update_of(member, &[object]) {
        install::Update::InPlace => true,
        install::Update::Recreated => holds_data(member) && !member.timing.is_hook() && install.is_in_files,
        install::Update::Skipped => false,
    }
}

fn holds_data(member: &Member) -> bool {
    [kind::CLAIM, kind::VOLUME, kind::CRD].iter().any(|kind| member.key.is(kind))
}

fn as_deletion(refusal: Finding, member: &Member) -> Finding {
    let message = format!(
        "{} The update is forced, so the deployer will delete this {} and create it again.",
        refusal.message, member.key.kind
    );
    let remedy = "That may lose its data. Keep the live value, or give the object a new name.".to_owned();
    Finding { message, remedy, ..refusal }.doubt()
}

fn in_previous_revision(member: &Member, install: &Install) -> Option<Arc<Object>> {
    let revision = install.previous.release.as_ref().ok()?.as_ref()?;
    let mut namesakes = revision.objects.with_key(&member.key);
    namesakes.find(|old| old.timing.is_hook() == member.timing.is_hook()).map(Member::read)
}

/// Whether a file is evidently the whole object, and not some fields of it for server-side apply.
fn is_whole(object: &Object) -> bool {
    let has_required_fields = !object.is(kind::CONFIG_MAP) && !object.is(kind::SECRET);
    has_required_fields && validation::faults(object).iter().all(|fault| fault.holds != Holds::IfWhole)
}

/// What `kubectl apply` last sent, by which it decides what to remove.
fn last_applied(live: &Object) -> Option<Arc<Object>> {
    let value = tree::read(live.at("metadata.annotations")[LAST_APPLIED].text(), &Budget::default()).ok()?;
    Some(Arc::new(Object::new(value, "")))
}
