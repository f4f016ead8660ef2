//! The StorageClass that a claim gets.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::{Catalog, World};

pub const LEGACY_CLASS: &str = "volume.beta.kubernetes.io/storage-class";
const DEFAULT_MARKS: [&str; 2] =
    ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

pub static CLASSES: Catalog = Catalog {
    name: "StorageClasses and their provisioners",
    kind: kind::STORAGE_CLASS,
    selector: "",
    is_watched: true,
    entry,
};

fn entry(class: &Object) -> Option<Object> {
    let marks: Value = DEFAULT_MARKS.into_iter().map(|mark| (mark, class.annotation(mark))).collect();
    let created = class.at("metadata.creationTimestamp");
    let kept = json!({
        "metadata": {"name": class.name(), "creationTimestamp": created, "annotations": marks},
        "provisioner": class["provisioner"],
        "volumeBindingMode": class["volumeBindingMode"],
        "allowedTopologies": class["allowedTopologies"],
    });
    Some(Object::new(kept, ""))
}

/// The class that a claim or volume names. A claim that names none gets the default, and one that names `""` does not.
pub fn named_class(object: &Value) -> Option<&str> {
    object["metadata"]["annotations"][LEGACY_CLASS].as_str().or(object["spec"]["storageClassName"].as_str())
}

/// The name of the class that a claim has once it is stored, or empty.
pub fn class_name(claim: &Value, world: World<'_>) -> Result<String, Unknown> {
    if let Some(name) = named_class(claim) {
        return Ok(name.to_owned());
    }
    let classes = world.look_up(&CLASSES, None, usize::MAX).complete()?;
    // The newest default wins, and of those the first by name. One that is not stored yet is the newest.
    let created = |class: &Object| class.at("metadata.creationTimestamp").text_or("9999").to_owned();
    let defaults = classes.iter().filter(|class| is_default(class));
    let newest = defaults.max_by_key(|class| (created(class), std::cmp::Reverse(class.name())));
    Ok(newest.map(|class| class.name().to_owned()).unwrap_or_default())
}

pub fn class_named(name: &str, world: World<'_>) -> Result<Option<Arc<Object>>, Unknown> {
    let listing = world.look_up(&CLASSES, Some(name), 1);
    match listing.found.first() {
        Some(class) => Ok(Some(class.clone())),
        None => listing.complete().map(|_| None),
    }
}

pub fn is_default(class: &Object) -> bool {
    DEFAULT_MARKS.iter().any(|mark| class.annotation(mark) == "true")
}

pub fn provisions(class: &Object) -> bool {
    class["provisioner"] != "kubernetes.io/no-provisioner"
}
