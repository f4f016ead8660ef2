//! The charges for storage and for objects other than pods: an install's own, and those that controllers make for it.

use std::sync::Arc;

use serde_json::Value;

use super::charge::{Batch, Charge, Span};
use super::ledger::{self, Precision};
use super::pod_charges::Turnover;
use super::usage::{Usage, is_object_key};
use super::{bounded_keys, replaced};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::install::{Extent, Install, Phase, Tool};
use crate::k8s::{Kind, Object, Workload, kind};
use crate::model::rollout;
use crate::model::storage::{self, ClaimNames, ClaimSpec};
use crate::unknown::Unknown;
use crate::world::World;

const CONTROLLER_REVISION: &Kind = &Kind::new("apps/v1", "ControllerRevision", "controllerrevisions");

/// The positions of the members that a quota on storage or on a count of objects refuses, each with its finding.
pub fn object_refusals(namespace: &str, install: &Install, world: World<'_>) -> Result<Vec<(usize, Finding)>, Unknown> {
    let mut keys = bounded_keys(world, namespace)?;
    keys.retain(|key| is_object_key(key));
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let charges = |precision| ObjectCharges { namespace, keys: &keys, precision, install, world }.all();
    ledger::refused(namespace, world, charges)
}

/// Works out the charges of one namespace.
struct ObjectCharges<'a> {
    namespace: &'a str,
    /// The keys that the namespace's quotas bound. Nothing is looked up for any other.
    keys: &'a [String],
    precision: Precision,
    install: &'a Install,
    world: World<'a>,
}

impl ObjectCharges<'_> {
    fn all(&self) -> Result<Vec<Charge>, Unknown> {
        let members = self.install.members.applied().filter(|(_, member)| member.key.namespace == self.namespace);
        // Every member is asked before the first failure counts, so that the lookups are made together.
        let mut results: Vec<_> = members.map(|(position, member)| self.of_member(position, &member.read())).collect();
        for stored in
            replaced::removed(self.namespace, self.precision, self.install, self.world, |object| self.matters(object))?
        {
            results.push(self.of_removed(&stored));
        }
        results.push(Ok(self.of_helm_record().into_iter().collect()));
        Ok(results.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn matters(&self, object: &Object) -> bool {
        let made = made_kind(object).is_some_and(|kind| Usage::of_kind(kind).has_any(self.keys));
        let has_claims = self.bounds_claims() && !ClaimSpec::all_of(object, self.world).is_empty();
        made || has_claims || plain_usage(object).has_any(self.keys)
    }

    fn bounds_claims(&self) -> bool {
        self.keys.iter().any(|key| key.ends_with("requests.storage") || key.ends_with("persistentvolumeclaims"))
    }

    fn of_member(&self, position: usize, object: &Arc<Object>) -> Result<Vec<Charge>, Unknown> {
        if object.is_controlled() || !self.matters(object) {
            return Ok(Vec::new());
        }
        let stored = replaced::stored(object, self.precision, self.install, self.world)?;
        let turnover = Turnover::of_member(position, object, stored.as_deref(), self.install, self.world);
        let mut own = turnover.blank(object.kind());
        own.path = if object.is(kind::CLAIM) || object.is(kind::SERVICE) { "spec" } else { "metadata.name" }.into();
        own.wanted = Batch { usage: self.usage(object, stored.as_deref())?, count: 1 };
        if let Some(stored) = &stored {
            own.held = Batch { usage: self.usage(stored, None)?, count: 1 };
        }
        let mut charges = vec![own];
        charges.extend(self.of_made(&turnover));
        charges.extend(self.of_claims(&turnover)?);
        Ok(charges)
    }

    fn of_removed(&self, stored: &Object) -> Result<Vec<Charge>, Unknown> {
        let held = |usage: Usage, count: u32| Charge { held: Batch { usage, count }, ..Charge::default() };
        let mut charges = vec![held(self.usage(stored, None)?, 1)];
        if let Some(kind) = made_kind(stored) {
            let history = stored.at("spec.revisionHistoryLimit").as_u64().unwrap_or(10);
            charges.push(held(Usage::of_kind(kind), history.saturating_add(1).try_into().unwrap_or(u32::MAX)));
        }
        charges.extend(self.of_claims(&Turnover::of_removed(stored, self.world))?);
        Ok(charges)
    }

    /// The Secret or ConfigMap of the revision that is being judged is not counted yet.
    fn of_helm_record(&self) -> Option<Charge> {
        let install = self.install;
        let record = &install.release.as_ref()?.storage;
        let is_new =
            install.owner.tool == Tool::Helm && install.extent == Extent::Whole && install.phase != Phase::Running;
        let wanted = Batch { usage: plain_usage(record), count: 1 };
        (is_new && record.namespace() == self.namespace).then(|| Charge { wanted, ..Charge::default() })
    }

    /// A claim that names no class keeps the one that its `stored` version was given.
    fn usage(&self, object: &Object, stored: Option<&Object>) -> Result<Usage, Unknown> {
        match stored.and_then(|stored| storage::named_class(stored)) {
            _ if !object.is(kind::CLAIM) => Ok(plain_usage(object)),
            Some(class) => Ok(Usage::of_claim(&object["spec"], class)),
            None => self.claim_usage(object),
        }
    }

    fn claim_usage(&self, claim: &Value) -> Result<Usage, Unknown> {
        Ok(Usage::of_claim(&claim["spec"], &storage::class_name(claim, self.world)?))
    }

    /// A new template gets a new ReplicaSet or ControllerRevision, and a CronJob makes one Job after another.
    fn of_made(&self, turnover: &Turnover<'_>) -> Option<Charge> {
        let new = turnover.new.as_ref()?;
        let kind = made_kind(new.object)?;
        let install = self.install;
        let is_made = match &turnover.old {
            _ if new.object.at("spec.paused") == true || new.object.at("spec.suspend") == true => false,
            None => true,
            Some(old) if kind == kind::REPLICA_SET && lacks_replica_set(old.object) => true,
            Some(old) => {
                kind != kind::JOB && install.phase != Phase::Rollback && rollout::changes_template(new, old, install)
            }
        };
        is_made.then(|| Charge {
            path: new.template_path.clone(),
            wanted: Batch { usage: Usage::of_kind(kind), count: 1 },
            span: if kind == kind::JOB { Span::Recurring } else { Span::Lasting },
            is_retried: true,
            ..turnover.blank(&format!("next {}", kind.name))
        })
    }

    fn of_claims(&self, turnover: &Turnover<'_>) -> Result<Vec<Charge>, Unknown> {
        if !self.bounds_claims() {
            return Ok(Vec::new());
        }
        let new_specs = turnover.new.as_ref().map(ClaimSpec::of_workload).unwrap_or_default();
        let mut old_specs = turnover.old.as_ref().map(ClaimSpec::of_workload).unwrap_or_default();
        let mut charges = Vec::new();
        for spec in &new_specs {
            let old =
                old_specs.iter().position(|old| old.names.is_like(&spec.names)).map(|index| old_specs.remove(index));
            charges.push(self.of_template(turnover, Some(spec), old.as_ref())?);
        }
        for old in &old_specs {
            charges.push(self.of_template(turnover, None, Some(old))?);
        }
        Ok(charges)
    }

    fn of_template(
        &self,
        turnover: &Turnover<'_>,
        new: Option<&ClaimSpec<'_>>,
        old: Option<&ClaimSpec<'_>>,
    ) -> Result<Charge, Unknown> {
        const NOUN: &str = "claim";
        let usage =
            |spec: Option<&ClaimSpec<'_>>| spec.map_or(Ok(Usage::default()), |spec| self.claim_usage(spec.claim));
        let path = new.map(|new| new.path.key("spec")).unwrap_or_default();
        if new.or(old).is_some_and(|spec| matches!(spec.names, ClaimNames::PerPod { .. })) {
            return Ok(Charge { path, ..turnover.charge(NOUN, usage(new)?, usage(old)?, self.install, self.world)? });
        }
        let mut charge = Charge { path, is_retried: true, ..turnover.blank(NOUN) };
        if let Some(new) = new {
            let existing = match self.precision {
                Precision::Estimate => 0,
                Precision::Exact => new.names.existing(self.namespace, self.world)?.len(),
            };
            let count = new.names.count().saturating_sub(existing.try_into().unwrap_or(u32::MAX));
            charge.wanted = Batch { usage: usage(Some(new))?, count };
        }
        // A StatefulSet's claims outlive their pods unless its retention policy says otherwise.
        let (owner, occasion) =
            if new.is_some() { (&turnover.new, "whenScaled") } else { (&turnover.old, "whenDeleted") };
        if owner
            .as_ref()
            .is_some_and(|owner| owner.object.at("spec.persistentVolumeClaimRetentionPolicy")[occasion] == "Delete")
        {
            let count = |spec: Option<&ClaimSpec<'_>>| spec.map_or(0, |spec| spec.names.count());
            charge.held = Batch { usage: usage(old)?, count: count(old).saturating_sub(count(new)) };
        }
        Ok(charge)
    }
}

/// A Pod counts for nothing here, since quotas on pods have their own charges.
fn plain_usage(object: &Object) -> Usage {
    if object.is(kind::SERVICE) {
        Usage::of_service(&object["spec"])
    } else if object.is(kind::POD) {
        Usage::default()
    } else {
        Usage::of_kind(&replaced::kind_of(object))
    }
}

fn made_kind(object: &Object) -> Option<&'static Kind> {
    Workload::of(object)?;
    match object.kind() {
        "Deployment" => Some(kind::REPLICA_SET),
        "StatefulSet" | "DaemonSet" => Some(CONTROLLER_REVISION),
        "CronJob" => Some(kind::JOB),
        _ => None,
    }
}

fn lacks_replica_set(deployment: &Object) -> bool {
    deployment.at("status.conditions").items().iter().any(|condition| condition["reason"] == "ReplicaSetCreateError")
}
