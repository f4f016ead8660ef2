//! The size of a claim, which can only grow, and only if the claim is bound and its class allows that.

use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::selector::Selector;
use crate::k8s::{Object, kind, quantity};
use crate::unknown::Unknown;
use crate::world::World;

const SIZE: &str = "spec.resources.requests.storage";
const MAY_BIND: &str = "The install brings a volume or a class, so the claim may be bound by then.";

/// A change of a claim's size.
pub struct Resize {
    /// As in "from 1Gi to 2Gi".
    sizes: String,
    pub shrinks: bool,
    is_bound: bool,
    class: String,
}

impl Resize {
    pub fn of(new: &Object, live: &Object) -> Option<Self> {
        let (wanted, present) = quantity::millis(new.at(SIZE)).zip(quantity::millis(live.at(SIZE)))?;
        // An expansion that has failed can be taken back, down to just above the volume's real size.
        let may_recover =
            wanted < present && quantity::millis(live.at("status.capacity.storage")).is_some_and(|real| wanted > real);
        let class = live.at("metadata.annotations")["volume.beta.kubernetes.io/storage-class"]
            .text_or(live.at("spec.storageClassName").text());
        (new.is(kind::CLAIM) && wanted != present && !may_recover).then(|| Self {
            sizes: format!("from {} to {}", live.at(SIZE).printed(), new.at(SIZE).printed()),
            shrinks: wanted < present,
            is_bound: live.at("status.phase") == "Bound",
            class: class.to_owned(),
        })
    }

    pub fn refusal(&self, world: World<'_>) -> Result<Option<Finding>, Unknown> {
        let finding = |reason: &str, remedy: &str| {
            Finding::new(SIZE, format!("the claim cannot be resized {}: {reason}.", self.sizes), remedy)
        };
        if self.shrinks {
            return Ok(Some(finding("it can not be less than its previous value", "Keep the live size.")));
        }
        if !self.is_bound {
            let may_bind = [kind::VOLUME, kind::STORAGE_CLASS]
                .iter()
                .any(|kind| world.incoming_of_kind(kind, "").next().is_some());
            let finding =
                finding("its spec is immutable until it is bound", "Keep the live size, or delete the claim first.");
            return Ok(Some(finding.softened(may_bind.then_some(MAY_BIND))));
        }
        for world in [world.stored(), world] {
            let classes = world.list(kind::STORAGE_CLASS, "", &Selector::default()).complete()?;
            if classes.iter().any(|class| class.name() == self.class && class["allowVolumeExpansion"] == true) {
                return Ok(None);
            }
        }
        let reason = match &*self.class {
            "" => "it has no StorageClass".to_owned(),
            name => format!("StorageClass {} does not support resize", quote(name)),
        };
        Ok(Some(finding(&reason, "Keep the live size, or use a class with allowVolumeExpansion: true.")))
    }
}
