//! The claims that a member needs and that are not bound yet.

use std::sync::Arc;

use serde_json::Value;

use super::claims::{ClaimNames, ClaimSpec};
use super::classes::{self, named_class};
use super::volumes::{VOLUMES, Volume};
use crate::formats::json::{Json, Path};
use crate::install::{Extent, Install, Phase};
use crate::k8s::{Object, Workload, kind};
use crate::model::pod::needs::Need;
use crate::model::pod_count;
use crate::unknown::Unknown;
use crate::world::World;

/// One stored claim, or all that are yet to be made from one spec.
pub struct WaitingClaims {
    /// The member, and the field of it that asks for the claims.
    pub position: usize,
    pub path: Path,
    pub namespace: String,
    pub names: ClaimNames,
    pub count: u32,
    /// The claim or its template. If it is in the cluster, its stored spec is what counts.
    pub claim: Arc<Object>,
    pub is_stored: bool,
}

impl WaitingClaims {
    /// `needs` are those of the member at `position`.
    pub fn of(position: usize, needs: &[Need], install: &Install, world: World<'_>) -> Result<Vec<Self>, Unknown> {
        let member = &install.members[position];
        if !member.may_mention("Claim") {
            return Ok(Vec::new());
        }
        let object = member.read();
        let specs = ClaimSpec::all_of(&object, world);
        let named: Vec<_> = needs.iter().filter(|need| need.kind == kind::CLAIM).collect();
        if specs.is_empty() && named.is_empty() {
            return Ok(Vec::new());
        }
        let workload = world.workloads.of(&object);
        let pods = workload.as_ref().map_or(Ok(1), |workload| pod_count::of(workload, world))?;
        if pods == 0 {
            return Ok(Vec::new());
        }
        // The pods of a Job can take turns, and each one's ephemeral claim goes with it.
        let pods = if workload.as_ref().is_some_and(Workload::is_task) { 1 } else { pods };
        let mut waiting = Vec::new();
        for spec in specs {
            waiting.extend(Self::of_spec(&spec, pods, position, install, world)?);
        }
        for need in named {
            let claims = ClaimNames::One(need.name.clone()).existing(&member.key.namespace, world)?;
            waiting.extend(Self::of_others(claims, &need.path, position, install));
        }
        Ok(waiting)
    }

    fn of_spec(
        spec: &ClaimSpec<'_>,
        pods: u32,
        position: usize,
        install: &Install,
        world: World<'_>,
    ) -> Result<Vec<Self>, Unknown> {
        let path = spec.path.key("spec");
        let namespace = &install.members[position].key.namespace;
        let new = |count: u32| Self {
            position,
            path: path.clone(),
            namespace: namespace.to_owned(),
            names: spec.names.clone(),
            count,
            claim: Arc::new(Object::new(spec.claim.clone(), "")),
            is_stored: false,
        };
        match &spec.names {
            ClaimNames::PerPod { .. } => Ok(vec![new(pods)]),
            ClaimNames::One(_) => {
                let stored = spec.names.existing(namespace, world.stored())?.pop();
                // A claim that is Pending may still be given the class or the volume that it lacked.
                let is_mended = |stored: &Object| {
                    (named_class(stored).is_none() && named_class(spec.claim).is_some())
                        || (!stored.at("spec.volumeName").is_truthy() && spec.claim.at("spec.volumeName").is_truthy())
                };
                Ok(match stored {
                    Some(stored) if is_bound(&stored) => Vec::new(),
                    Some(stored) if !is_mended(&stored) => vec![Self::of_stored(stored, &path, position, namespace)],
                    _ => vec![new(1)],
                })
            }
            ClaimNames::Ordinals { count, .. } => {
                let existing = spec.names.existing(namespace, world)?;
                let absent = count.saturating_sub(existing.len().try_into().unwrap_or(u32::MAX));
                let mut waiting = Self::of_others(existing, &path, position, install);
                if absent > 0 {
                    waiting.push(new(absent));
                }
                Ok(waiting)
            }
        }
    }

    /// Of the existing claims that a workload uses, those that wait and are not judged by themselves.
    fn of_others(claims: Vec<Arc<Object>>, path: &Path, position: usize, install: &Install) -> Vec<Self> {
        let namespace = &install.members[position].key.namespace;
        let is_audit = install.phase == Phase::Running && install.extent == Extent::Whole;
        let is_judged_itself = |claim: &Object| {
            (is_audit && !claim.is_controlled())
                || install.object_sets().any(|objects| objects.creates(kind::CLAIM, namespace, claim.name()))
        };
        let waiting = claims.into_iter().filter(|claim| !is_bound(claim) && !is_judged_itself(claim));
        waiting.map(|claim| Self::of_stored(claim, path, position, namespace)).collect()
    }

    fn of_stored(claim: Arc<Object>, path: &Path, position: usize, namespace: &str) -> Self {
        Self {
            position,
            path: path.clone(),
            namespace: namespace.to_owned(),
            names: ClaimNames::One(claim.name().to_owned()),
            count: 1,
            claim,
            is_stored: true,
        }
    }

    /// Whether the claims ask for a class of which there is neither an object nor a volume.
    ///
    /// `release-class-missing` reports exactly these, and `release-volume-unbound` all others.
    pub fn lack_class(&self, world: World<'_>) -> Result<bool, Unknown> {
        if named_class(&self.claim) == Some("") || self.spec()["volumeName"].is_truthy() {
            return Ok(false);
        }
        let class = classes::class_name(&self.claim, world)?;
        if classes::class_named(&class, world)?.is_some() {
            return Ok(false);
        }
        if !world.look_up(&VOLUMES, Some(&class), 1).complete()?.is_empty() {
            return Ok(false);
        }
        world.in_time()?;
        Ok(!world.look_up(&VOLUMES, None, usize::MAX).complete()?.iter().any(|volume| self.has_reserved(volume)))
    }

    /// Whether the volume's claimRef names one of these claims, and not an earlier claim of the same name.
    pub fn has_reserved(&self, volume: &Volume) -> bool {
        let reference = &volume.claim_ref;
        let is_same_claim = match self.names {
            // The pods that run now have claims that are not looked up.
            ClaimNames::PerPod { .. } => volume.phase != "Released",
            _ => !reference["uid"].is_truthy() || reference["uid"] == *self.claim.at("metadata.uid"),
        };
        reference["namespace"] == self.namespace.as_str()
            && self.names.include(reference["name"].text())
            && is_same_claim
    }

    pub fn spec(&self) -> &Value {
        &self.claim["spec"]
    }
}

fn is_bound(claim: &Object) -> bool {
    match claim.at("status.phase").text() {
        "Pending" | "Lost" => false,
        "Bound" => true,
        _ => claim.at("spec.volumeName").is_truthy(),
    }
}
