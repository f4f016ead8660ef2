//! The fields of built-in kinds whose schema lists the values that they may have.

use serde_json::Value;

use super::{Faults, Field};
use crate::formats::json::{Json, Trail};
use crate::k8s::schema::{Node, built_in};

/// Kubernetes has added these since the newest shipped schemas.
const LATER_VALUES: [(&str, &str); 3] =
    [("Toleration", "Lt"), ("Toleration", "Gt"), ("StatefulSetUpdateStrategy", "Recreate")];
/// In these fields Go tells an empty string from none, so it gets no default. No schema says so.
const NOT_DEFAULTED: [&str; 10] = [
    "completionMode",
    "failurePolicy",
    "fsGroupChangePolicy",
    "internalTrafficPolicy",
    "ipFamilyPolicy",
    "mountPropagation",
    "preemptionPolicy",
    "unhealthyPodEvictionPolicy",
    "volumeBindingMode",
    "volumeMode",
];

pub fn check(object: &Value, root: Node<'_>, is_shipped: bool, faults: &mut Faults) {
    walk(object, root, root.type_name, &Trail::Root, is_shipped, faults);
}

/// By the shipped schemas, since no cluster publishes one for the pod in a custom resource.
pub fn check_pod(spec: &Value, faults: &mut Faults) {
    walk(spec, built_in::pod_spec(), "", &Trail::Key(&Trail::Root, "spec"), true, faults);
}

/// `holder` is the name of the type that has the field.
fn walk(value: &Value, node: Node<'_>, holder: &str, trail: &Trail<'_>, is_shipped: bool, faults: &mut Faults) {
    match value {
        Value::Object(map) => {
            for (key, inner) in map.iter().filter(|(key, _)| *key != "status") {
                if let Some(child) = node.child(key) {
                    walk(inner, child, node.type_name, &Trail::Key(trail, key), is_shipped, faults);
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                walk(item, node.item(), holder, &Trail::Index(trail, index), is_shipped, faults);
            }
        }
        Value::String(text) if !node.schema.choices.is_empty() && !node.schema.choices.contains(value) => {
            let is_default = text.is_empty() && matches!(trail, Trail::Key(_, key) if !NOT_DEFAULTED.contains(key));
            let is_later = LATER_VALUES.iter().any(|(name, later)| holder.ends_with(name) && later == text);
            if !(is_default || (is_later && is_shipped)) {
                let supported: Vec<&str> =
                    node.schema.choices.iter().map(Json::text).filter(|it| !it.is_empty()).collect();
                faults.unsupported(&Field { value, path: trail.path() }, &supported);
            }
        }
        _ => {}
    }
}
