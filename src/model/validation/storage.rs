//! Claims, volumes and StorageClasses.

use super::{Faults, Field, syntax};
use crate::k8s::quantity;

const ACCESS_MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];

pub fn check_claim(spec: &Field<'_>, faults: &mut Faults) {
    check_storage(spec, &spec.get("resources.requests.storage"), faults);
}

pub fn check_volume(spec: &Field<'_>, faults: &mut Faults) {
    check_storage(spec, &spec.get("capacity.storage"), faults);
    faults.one_of(&spec.get("persistentVolumeReclaimPolicy"), &["Retain", "Delete", "Recycle"]);
    if spec.get("local").is_set() {
        faults.require(&spec.get("nodeAffinity"));
    }
}

pub fn check_class(class: &Field<'_>, faults: &mut Faults) {
    faults.require(&class.get("provisioner"));
    faults.one_of(&class.get("reclaimPolicy"), &["Retain", "Delete"]);
    faults.one_of(&class.get("volumeBindingMode"), &["Immediate", "WaitForFirstConsumer"]);
}

fn check_storage(spec: &Field<'_>, size: &Field<'_>, faults: &mut Faults) {
    let modes = spec.get("accessModes");
    faults.require(&modes);
    let listed = modes.items();
    for mode in &listed {
        faults.one_of(mode, &ACCESS_MODES);
    }
    let exclusive = listed.iter().filter(|mode| mode.text() == "ReadWriteOncePod").count();
    if exclusive > 0 && exclusive < listed.len() {
        faults.wrong(&modes, "ReadWriteOncePod may not be used with other access modes.", "Keep one.");
    }
    faults.one_of(&spec.get("volumeMode"), &["Filesystem", "Block"]);
    faults.spelled(&spec.get("storageClassName"), &syntax::SUBDOMAIN);
    faults.quantity(size);
    if !size.is_set() {
        faults.require(size);
    } else if quantity::millis(size.value).is_some_and(|size| size <= 0) {
        faults.wrong(size, format!("storage is {}, but must be greater than zero.", size.shown()), "Raise it.");
    }
}
