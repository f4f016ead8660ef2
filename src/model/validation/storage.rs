//! Claims, volumes and StorageClasses.

use super::{Faults, Field, Holds, syntax};
use crate::k8s::quantity;

/// The fields of a PersistentVolume's spec that are not its source.
const BESIDE_SOURCE: [&str; 9] = [
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];
const SOURCE_FIELDS: [(&str, &str); 6] = [
    ("csi", "driver"),
    ("csi", "volumeHandle"),
    ("hostPath", "path"),
    ("local", "path"),
    ("nfs", "path"),
    ("nfs", "server"),
];

pub fn check_claim(spec: &Field<'_>, faults: &mut Faults) {
    check_storage(spec, &spec.get("resources.requests.storage"), faults);
}

pub fn check_volume(spec: &Field<'_>, faults: &mut Faults) {
    check_storage(spec, &spec.get("capacity.storage"), faults);
    let sources: Vec<&str> =
        spec.entries().into_iter().map(|(key, _)| key).filter(|key| !BESIDE_SOURCE.contains(key)).collect();
    if sources.is_empty() {
        faults.add(
            Holds::IfWhole,
            spec,
            "a PersistentVolume must specify a volume type.",
            "Add one, such as csi or nfs.",
        );
    }
    faults.at_most_one(spec, &sources);
    for (source, key) in SOURCE_FIELDS.into_iter().filter(|(source, _)| sources.contains(source)) {
        faults.require(&spec.get(source).get(key));
    }
    let export = spec.get("nfs.path");
    if !export.text().is_empty() && !export.text().starts_with('/') {
        faults.wrong(&export, "the path must be an absolute path.", "Start it with \"/\".");
    }
    if spec.get("local").is_set() {
        faults.require(&spec.get("nodeAffinity"));
    }
}

pub fn check_class(class: &Field<'_>, faults: &mut Faults) {
    faults.require_spelled(&class.get("provisioner"), &syntax::PROVISIONER);
    let policy = class.get("reclaimPolicy");
    if policy.text() == "Recycle" {
        faults.unsupported(&policy, &["Delete", "Retain"]);
    }
}

fn check_storage(spec: &Field<'_>, size: &Field<'_>, faults: &mut Faults) {
    let modes = spec.get("accessModes");
    faults.require(&modes);
    let listed = modes.items();
    let exclusive = listed.iter().filter(|mode| mode.text() == "ReadWriteOncePod").count();
    if exclusive > 0 && exclusive < listed.len() {
        faults.wrong(&modes, "ReadWriteOncePod may not be used with other access modes.", "Keep one.");
    }
    faults.spelled(&spec.get("storageClassName"), &syntax::SUBDOMAIN);
    if !size.is_set() {
        faults.require(size);
    } else if quantity::millis(size.value).is_some_and(|size| size <= 0) {
        faults.wrong(size, format!("storage is {}, but must be greater than zero.", size.shown()), "Raise it.");
    }
}
