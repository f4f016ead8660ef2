use std::collections::HashSet;

use parking_lot::Mutex;

use super::Writes;
use super::addresses::{self, Allocations};
use super::writes::PlannedWrite;
use crate::finding::{Basis, Finding, Mode};
use crate::formats::json::Json;
use crate::install::Update;
use crate::k8s::{Kind, Object, Workload, kind};
use crate::model::validation::{self, Fault, Holds, unfilled};
use crate::model::webhooks::Operation;
use crate::model::{immutability, pod};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Detail, FactSource, Read};

pub fn rule() -> Rule {
    Rule::new("release-invalid", Mode::Deny, &DOCS, check)
        .about_the_write()
        .reading(PlannedWrite::mutation_reads())
        .reading(readable_kinds().map(Read::get))
        .reading([Read::Catalog(&addresses::HOLDERS), Read::Discovery, Read::Access])
}

const DOCS: Docs = Docs {
    summary: "The API server would refuse an object as invalid.",
    symptom: "The install stops half way with \"is invalid\", \"cannot unmarshal\", \"`selector` does not match \
        template `labels`\" or \"provided port is already allocated\".",
    cause: "Helm sends the objects one by one, and the API server validates each only when it arrives. A value of the \
        wrong type, a name that is too long or a mount without its volume is found after the earlier objects are applied.",
    applies_to: "Helm releases, and `check` with `--cluster` or `--complete`. It covers the metadata of every kind, and \
        the common mistakes in the built-in kinds that charts ship, but not a CRD's schema or unknown fields. It denies \
        what every version from 1.30 on refuses. It only warns if another mutating webhook or policy may change the \
        object, about the pod template of a StatefulSet, and about a node port outside the default range.",
    remedy: "Correct the field that the message names.",
    example: "
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
-  selector: {matchLabels: {app: wbe}}
+  selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec: {containers: [{name: web, image: web}]}
",
};

/// Whether the cluster has the object already.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stored {
    No,
    Maybe,
    Yes,
}

fn readable_kinds() -> impl Iterator<Item = &'static Kind> {
    immutability::kinds().chain([kind::CRON_JOB, kind::INGRESS, kind::SERVICE_ACCOUNT])
}

fn check(writes: &Writes, context: &mut Context<'_>) -> Outcome {
    let mut allocations = Allocations::default();
    // These are valid whatever the cluster holds, so no later round decodes them again.
    let valid = context.install.members.summary("valid members", Mutex::<HashSet<usize>>::default);
    writes.each(context, |write, context| {
        if valid.lock().contains(&write.position) {
            return Ok(());
        }
        let object = write.member.read();
        let is_file = context.install.may_hold_placeholders();
        if is_file && unfilled::is_encrypted(&object) {
            return Ok(());
        }
        let mut faults = validation::faults(&object);
        let name_fault = validation::custom_name_fault(&object);
        if faults.is_empty() && name_fault.is_none() && !object.is(kind::SERVICE) {
            valid.lock().insert(write.position);
        }
        if let Some(fault) = name_fault
            && context.known(comes_from_crd(&object, context)) == Some(true)
        {
            faults.push(fault);
        }
        if object.is(kind::SERVICE) {
            let conflicts = allocations.conflicts(write, &object, context);
            for conflict in context.known(conflicts).unwrap_or_default() {
                faults.push(Fault { finding: conflict.doubt_if(writes.follows_a_task(write)), holds: Holds::Always });
            }
        }
        if is_file && !faults.is_empty() {
            // A placeholder elsewhere may turn out to be the very name that seems to be missing.
            let has_placeholder = unfilled::is_within(&object);
            faults.retain(|fault| !unfilled::is_at(&fault.finding.location.path, &object));
            faults.retain(|fault| !(has_placeholder && fault.holds == Holds::IfWhole));
        }
        if !faults.is_empty() {
            let findings = weighed(faults, write, &object, context)?;
            context.report_all(findings);
        }
        Ok(())
    })
}

/// Drops or doubts the faults that this particular write may get away with.
fn weighed(
    faults: Vec<Fault>,
    write: &PlannedWrite<'_>,
    object: &Object,
    context: &Context<'_>,
) -> Result<Vec<Finding>, Unknown> {
    // A key that Helm no longer sends in a Secret's stringData stays in its data.
    let may_inherit = context.install.is_in_files || object.is(kind::SECRET);
    let is_unchanged = write.is_unchanged(context.install);
    let needs_creation = |fault: &Fault| {
        is_unchanged || fault.holds == Holds::OnCreate || (may_inherit && fault.holds == Holds::IfWhole)
    };
    let stored = if faults.iter().any(needs_creation) { stored(write, object, context)? } else { Stored::Maybe };
    let mut findings = Vec::new();
    for fault in faults {
        let is_uncertain = needs_creation(&fault) && stored != Stored::No;
        let is_accepted = is_unchanged
            || (fault.holds == Holds::IfWhole && may_be_patch(object))
            || (fault.holds == Holds::OnCreate && fault.finding.basis == Basis::Doubt);
        if is_uncertain && stored == Stored::Yes && is_accepted {
            continue;
        }
        let finding = fault.finding.doubt_if(is_uncertain);
        let can_be_mended = finding.basis == Basis::Proof && fault.holds != Holds::BeforeMutation;
        findings.push(finding.doubt_if(can_be_mended && write.may_be_mutated(context)?));
    }
    Ok(findings)
}

fn stored(write: &PlannedWrite<'_>, object: &Object, context: &Context<'_>) -> Result<Stored, Unknown> {
    // A forced write that is refused as an update is tried again as a create, after the live object is gone.
    let is_forced =
        context.install.is_in_files && context.install.update_of(write.member, &[object]) == Update::Recreated;
    let is_new = write.operations(context.install) == [Operation::Create] || (is_forced && !may_be_patch(object));
    if is_new || context.request.fact_source == FactSource::CompleteFiles {
        return Ok(Stored::No);
    }
    let Some(kind) = readable_kinds().find(|kind| object.is(kind)) else { return Ok(Stored::Maybe) };
    match context.world.stored().get_in(Detail::Keys, kind, object.namespace(), object.name()) {
        Ok(Some(_)) => Ok(Stored::Yes),
        Ok(None) => Ok(Stored::No),
        Err(unknown) if unknown.is_refusal() => Ok(Stored::Maybe),
        Err(unknown) => Err(unknown),
    }
}

/// Whether a file may hold only some fields of the object, for server-side apply. A whole workload shows that it is one.
fn may_be_patch(object: &Object) -> bool {
    let Some(workload) = Workload::of(object) else { return true };
    let lacks_selector = object.group() == "apps" && object.at("spec.selector").is_null();
    let lacks_image = pod::containers(workload.pod()).any(|container| container.value["image"].is_null());
    lacks_selector || lacks_image || !workload.pod()["containers"].is_truthy()
}

fn comes_from_crd(object: &Object, context: &Context<'_>) -> Result<bool, Unknown> {
    let served = context.world.served(object["apiVersion"].text(), object.kind());
    let served = if context.request.fact_source == FactSource::Cluster { served? } else { served.unwrap_or_default() };
    let Some(served) = served else { return Ok(false) };
    let name = format!("{}.{}", served.kind.plural, object.group());
    Ok(context.world.get_in(Detail::Keys, kind::CRD, "", &name)?.is_some())
}
