//! PersistentVolumes, and whether one suits a claim.

use serde_json::{Value, json};

use super::classes::named_class;
use crate::formats::json::Json;
use crate::k8s::{Object, kind, quantity, selector};
use crate::world::Catalog;

/// Filed under their class. A volume that is made by hand can carry a class for which there is no object.
pub static VOLUMES: Catalog =
    Catalog { name: "PersistentVolumes and their claims", kind: kind::VOLUME, selector: "", is_watched: false, entry };

fn entry(volume: &Object) -> Option<(String, Object)> {
    let class = named_class(volume).unwrap_or_default();
    let mut spec = json!({"storageClassName": class});
    for field in ["accessModes", "capacity", "claimRef", "nodeAffinity", "volumeAttributesClassName", "volumeMode"] {
        spec[field] = volume["spec"][field].clone();
    }
    let kept = json!({
        "metadata": {"name": volume.name(), "labels": volume.labels(), "deletionTimestamp": volume.at("metadata.deletionTimestamp")},
        "spec": spec,
        "status": {"phase": volume.at("status.phase")},
        "driver": volume.at("spec.csi.driver"),
        "isNeverAttached": volume.at("spec.nfs").is_object() || volume.at("spec.hostPath").is_object(),
    });
    Some((class.to_owned(), Object::new(kept, "")))
}

/// Why the volume cannot hold the claim whoever it is reserved for, as in "is too small".
pub fn misfit(volume: &Object, claim: &Value) -> Option<&'static str> {
    let (offered, asked) = (&volume["spec"], &claim["spec"]);
    let size = |amount: &Value| quantity::millis(amount).unwrap_or(0);
    if volume.is_terminating() {
        Some("is being deleted")
    } else if size(offered.at("capacity.storage")) < size(asked.at("resources.requests.storage")) {
        Some("is too small")
    } else if !asked["accessModes"].items().iter().all(|mode| offered["accessModes"].items().contains(mode)) {
        Some("has other access modes")
    } else if offered["volumeMode"].text_or("Filesystem") != asked["volumeMode"].text_or("Filesystem") {
        Some("has another volumeMode")
    } else if offered["volumeAttributesClassName"].text() != asked["volumeAttributesClassName"].text() {
        Some("has another volumeAttributesClassName")
    } else {
        None
    }
}

/// Why the binder would not pick a volume of the claim's class.
pub fn obstacle(volume: &Object, claim: &Value) -> Option<&'static str> {
    if matches!(volume.at("status.phase").text(), "Released" | "Failed") {
        Some("has not been reclaimed from an earlier claim")
    } else if volume.at("spec.claimRef.name").is_truthy() {
        Some("belongs to another claim")
    } else if !selector::selects(claim.at("spec.selector"), volume.labels(), |_| true) {
        Some("does not match the selector")
    } else {
        misfit(volume, claim)
    }
}
