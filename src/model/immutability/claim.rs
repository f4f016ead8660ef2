//! The size of a claim, which can only grow, and only if the claim is bound and its class allows that.

use super::Update;
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::selector::Selector;
use crate::k8s::{kind, quantity};
use crate::unknown::Unknown;
use crate::world::World;

pub const SIZE: &str = "spec.resources.requests.storage";

pub fn refused_resize(update: &Update<'_>, world: World<'_>) -> Result<Option<Finding>, Unknown> {
    let Update { new, live, .. } = update;
    let is_sent = update.is_file || update.previous.is_none_or(|old| old.at(SIZE) != new.at(SIZE));
    let sizes = quantity::millis(new.at(SIZE)).zip(quantity::millis(live.at(SIZE)));
    let Some((wanted, present)) = sizes.filter(|(wanted, present)| is_sent && wanted != present) else {
        return Ok(None);
    };
    let finding = |reason: &str, remedy: &str| {
        let sizes = format!("from {} to {}", live.at(SIZE).printed(), new.at(SIZE).printed());
        Finding::new(SIZE, format!("the claim cannot be resized {sizes}: {reason}."), remedy)
    };
    if wanted < present {
        // An expansion that has failed can be taken back, down to just above the volume's real size.
        let may_recover = quantity::millis(live.at("status.capacity.storage")).is_some_and(|real| wanted > real);
        let finding = finding("it can not be less than its previous value", "Keep the live size.");
        return Ok((!may_recover).then_some(finding));
    }
    if live.at("status.phase") != "Bound" {
        let may_bind =
            [kind::VOLUME, kind::STORAGE_CLASS].iter().any(|kind| world.incoming_of_kind(kind, "").next().is_some());
        let finding =
            finding("its spec is immutable until it is bound", "Keep the live size, or delete the claim first.");
        return Ok(Some(finding.doubt_if(may_bind)));
    }
    let name = match live.annotation("volume.beta.kubernetes.io/storage-class") {
        "" => live.at("spec.storageClassName").text(),
        name => name,
    };
    for world in [world.stored(), world] {
        let classes = world.list(kind::STORAGE_CLASS, "", &Selector::default()).complete()?;
        if classes.iter().any(|class| class.name() == name && class["allowVolumeExpansion"] == true) {
            return Ok(None);
        }
    }
    let reason = match name {
        "" => "it has no StorageClass".to_owned(),
        _ => format!("StorageClass {} does not support resize", quote(name)),
    };
    Ok(Some(finding(&reason, "Keep the live size, or use a class with allowVolumeExpansion: true.")))
}
