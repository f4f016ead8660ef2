//! The claims that an object is, or that a controller makes for it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::classes::named_class;
use crate::formats::json::{Json, Path};
use crate::k8s::{Object, Workload, kind};
use crate::unknown::Unknown;
use crate::world::{Catalog, World};

pub static CLAIMS: Catalog = Catalog {
    name: "PersistentVolumeClaims and their phases",
    kind: kind::CLAIM,
    selector: "",
    is_watched: false,
    entry,
};

fn entry(claim: &Object) -> Option<Object> {
    let mut kept = json!({"metadata": {}, "spec": {}, "status": {"phase": claim.at("status.phase")}});
    for field in ["name", "namespace", "uid", "creationTimestamp", "deletionTimestamp", "ownerReferences"] {
        kept["metadata"][field] = claim["metadata"][field].clone();
    }
    if claim["spec"].is_object() {
        kept["spec"] = claim["spec"].clone();
    }
    kept["spec"]["storageClassName"] = named_class(claim).into();
    Some(Object::new(kept, ""))
}

/// A claim, or a template for several.
pub struct ClaimSpec<'a> {
    pub claim: &'a Value,
    /// From the root of the object.
    pub path: Path,
    pub names: ClaimNames,
}

#[derive(Clone)]
pub enum ClaimNames {
    One(String),
    /// A StatefulSet's `STEM-ORDINAL`.
    Ordinals {
        stem: String,
        start: u64,
        count: u32,
    },
    /// An ephemeral volume's `POD-VOLUME`, where the pod's name begins with the workload's.
    PerPod {
        workload: String,
        volume: String,
    },
}

impl<'a> ClaimSpec<'a> {
    pub fn all_of(object: &'a Object, world: World<'_>) -> Vec<Self> {
        if object.is(kind::CLAIM) {
            return vec![Self {
                claim: object,
                path: Path::default(),
                names: ClaimNames::One(object.name().to_owned()),
            }];
        }
        world.workloads.of(object).as_ref().map(Self::of_workload).unwrap_or_default()
    }

    pub fn of_workload(workload: &Workload<'a>) -> Vec<Self> {
        let object = workload.object;
        let mut specs = Vec::new();
        let start = object.at("spec.ordinals.start").as_u64().unwrap_or(0);
        for (index, (stem, claim)) in workload.claim_templates().enumerate() {
            let names = ClaimNames::Ordinals { stem, start, count: workload.replicas() };
            specs.push(Self { claim, path: Path::from("spec.volumeClaimTemplates").index(index), names });
        }
        for (index, volume) in workload.pod()["volumes"].items().iter().enumerate() {
            const TEMPLATE: &str = "ephemeral.volumeClaimTemplate";
            if volume.at(TEMPLATE).is_object() {
                let path = workload.template_path.join("spec.volumes").index(index).join(TEMPLATE);
                let names =
                    ClaimNames::PerPod { workload: object.name().to_owned(), volume: volume["name"].text().to_owned() };
                specs.push(Self { claim: volume.at(TEMPLATE), path, names });
            }
        }
        specs
    }
}

impl ClaimNames {
    /// How many claims there are, or for an ephemeral volume how many for each pod.
    pub fn count(&self) -> u32 {
        match self {
            Self::Ordinals { count, .. } => *count,
            Self::One(_) | Self::PerPod { .. } => 1,
        }
    }

    pub fn include(&self, name: &str) -> bool {
        match self {
            Self::One(own) => own == name,
            Self::Ordinals { stem, start, count } => {
                let ordinal = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('-')?.parse::<u64>().ok());
                ordinal.and_then(|ordinal| ordinal.checked_sub(*start)).is_some_and(|index| index < u64::from(*count))
            }
            Self::PerPod { workload, volume } => {
                name.strip_suffix(volume).is_some_and(|pod| pod.starts_with(workload) && pod.ends_with('-'))
            }
        }
    }

    /// Whether both come from the same template, in two versions of a workload.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ordinals { stem, .. }, Self::Ordinals { stem: other, .. }) => stem == other,
            (Self::PerPod { volume, .. }, Self::PerPod { volume: other, .. }) => volume == other,
            _ => false,
        }
    }

    /// The claims of these names that `world` has. An ephemeral claim is never used again.
    pub fn existing(&self, namespace: &str, world: World<'_>) -> Result<Vec<Arc<Object>>, Unknown> {
        match self {
            Self::One(name) => Ok(world.get(kind::CLAIM, namespace, name)?.into_iter().collect()),
            Self::Ordinals { .. } => {
                let mut claims = world.look_up_in(&CLAIMS, namespace).complete()?;
                claims.retain(|claim| self.include(claim.name()));
                Ok(claims)
            }
            Self::PerPod { .. } => Ok(Vec::new()),
        }
    }
}
