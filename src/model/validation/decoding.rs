//! Reads an object into its Kubernetes type, as the API server does before anything else.

use k8s_openapi::api::{admissionregistration, apps, autoscaling, batch, core, networking, policy, rbac};
use k8s_openapi::api::{scheduling, storage};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Faults, Field, Holds};
use crate::formats::json::{Json, Path, Segment};
use crate::k8s::Object;

/// Each wrong type costs another pass over the object.
const MAX_PASSES: usize = 10;

type Decoder = fn(&Value) -> Option<serde_json::Error>;

#[derive(Deserialize)]
struct AnyKind {
    #[serde(rename = "metadata")]
    _metadata: Option<ObjectMeta>,
}

pub(super) fn check(object: &Object, faults: &mut Faults) {
    let decode = decoder(object["apiVersion"].text(), object.kind());
    let mut rest = without_nulls(if decode.is_some() { object } else { &object["metadata"] });
    if decode.is_none() {
        rest = Value::from_iter([("metadata", rest)]);
    }
    let decode = decode.unwrap_or(error_as::<AnyKind>);
    for _ in 0..MAX_PASSES {
        let Some(error) = decode(&rest) else { return };
        let (path, error) = narrowed(&rest, Path::default(), error, decode);
        report(&Field { value: path.value_in(object), path: path.clone() }, &error.to_string(), faults);
        if remove(&mut rest, &path).is_none() {
            return;
        }
    }
}

/// The object without the fields that Kubernetes does not know, and so drops. `None` if it cannot be decoded.
pub fn known_fields(object: &Object) -> Option<Value> {
    let value = without_nulls(object);
    match object.kind() {
        "Job" => round_trip::<batch::v1::Job>(&value),
        "StatefulSet" => round_trip::<apps::v1::StatefulSet>(&value),
        "Pod" => round_trip::<core::v1::Pod>(&value),
        "PersistentVolume" => round_trip::<core::v1::PersistentVolume>(&value),
        _ => Some(value),
    }
}

fn round_trip<T: DeserializeOwned + Serialize>(value: &Value) -> Option<Value> {
    serde_json::to_value(T::deserialize(value).ok()?).ok()
}

fn decoder(api_version: &str, kind: &str) -> Option<Decoder> {
    Some(match (api_version, kind) {
        ("v1", "ConfigMap") => error_as::<core::v1::ConfigMap>,
        ("v1", "PersistentVolume") => error_as::<core::v1::PersistentVolume>,
        ("v1", "PersistentVolumeClaim") => error_as::<core::v1::PersistentVolumeClaim>,
        ("v1", "Pod") => error_as::<core::v1::Pod>,
        ("v1", "Secret") => error_as::<core::v1::Secret>,
        ("v1", "Service") => error_as::<core::v1::Service>,
        ("v1", "ServiceAccount") => error_as::<core::v1::ServiceAccount>,
        ("apps/v1", "DaemonSet") => error_as::<apps::v1::DaemonSet>,
        ("apps/v1", "Deployment") => error_as::<apps::v1::Deployment>,
        ("apps/v1", "ReplicaSet") => error_as::<apps::v1::ReplicaSet>,
        ("apps/v1", "StatefulSet") => error_as::<apps::v1::StatefulSet>,
        ("autoscaling/v2", "HorizontalPodAutoscaler") => error_as::<autoscaling::v2::HorizontalPodAutoscaler>,
        ("batch/v1", "CronJob") => error_as::<batch::v1::CronJob>,
        ("batch/v1", "Job") => error_as::<batch::v1::Job>,
        ("networking.k8s.io/v1", "Ingress") => error_as::<networking::v1::Ingress>,
        ("networking.k8s.io/v1", "NetworkPolicy") => error_as::<networking::v1::NetworkPolicy>,
        ("policy/v1", "PodDisruptionBudget") => error_as::<policy::v1::PodDisruptionBudget>,
        ("rbac.authorization.k8s.io/v1", "ClusterRole") => error_as::<rbac::v1::ClusterRole>,
        ("rbac.authorization.k8s.io/v1", "ClusterRoleBinding") => error_as::<rbac::v1::ClusterRoleBinding>,
        ("rbac.authorization.k8s.io/v1", "Role") => error_as::<rbac::v1::Role>,
        ("rbac.authorization.k8s.io/v1", "RoleBinding") => error_as::<rbac::v1::RoleBinding>,
        ("scheduling.k8s.io/v1", "PriorityClass") => error_as::<scheduling::v1::PriorityClass>,
        ("storage.k8s.io/v1", "StorageClass") => error_as::<storage::v1::StorageClass>,
        ("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration") => {
            error_as::<admissionregistration::v1::MutatingWebhookConfiguration>
        }
        ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration") => {
            error_as::<admissionregistration::v1::ValidatingWebhookConfiguration>
        }
        _ => return None,
    })
}

fn error_as<T: DeserializeOwned>(value: &Value) -> Option<serde_json::Error> {
    T::deserialize(value).err()
}

/// Go reads null as the zero value of any type.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            set.map(|(key, value)| (key.clone(), without_nulls(value))).collect()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        scalar => scalar.clone(),
    }
}

/// The innermost part of `value` that cannot be decoded, found by decoding each part alone in its place.
/// serde_path_to_error would tell the same, but takes many minutes to compile for all of Kubernetes' types.
fn narrowed(value: &Value, path: Path, error: serde_json::Error, decode: Decoder) -> (Path, serde_json::Error) {
    let emptied = match value {
        Value::Object(_) => json!({}),
        Value::Array(_) => json!([]),
        _ => return (path, error),
    };
    if decode(&alone_at(&path, emptied)).is_some() {
        return (path, error);
    }
    let entries = value.entries().map(|(key, part)| (path.key(key), part));
    let items = value.items().iter().enumerate().map(|(index, part)| (path.index(index), part));
    for (part_path, part) in entries.chain(items) {
        if let Some(error) = decode(&alone_at(&part_path, part.clone())) {
            return narrowed(part, part_path, error, decode);
        }
    }
    (path, error)
}

/// An object that has nothing but `value` at `path`. Kubernetes' types decode without any of their fields.
fn alone_at(path: &Path, value: Value) -> Value {
    path.segments().iter().rev().fold(value, |inner, segment| match segment {
        Segment::Key(key) => Value::from_iter([(key.to_string(), inner)]),
        Segment::Index(_) => Value::Array(vec![inner]),
    })
}

/// Removes the innermost map entry on `path`. Removing a list's item would shift the paths of the others.
fn remove(root: &mut Value, path: &Path) -> Option<Value> {
    let last_key = path.segments().iter().rposition(|segment| segment.as_key().is_some())?;
    let parent = path.segments()[..last_key].iter().try_fold(root, |value, segment| match segment {
        Segment::Key(key) => value.get_mut(key),
        Segment::Index(index) => value.get_mut(index),
    })?;
    parent.as_object_mut()?.remove(path.segments()[last_key].as_key()?)
}

/// The decoder's `error` quotes the value, which may be secret, so only the type that it expected is used.
fn report(field: &Field<'_>, error: &str, faults: &mut Faults) {
    let expected = error.rsplit_once(", expected ").filter(|_| error.starts_with("invalid "));
    let Some((_, expected)) = expected else { return };
    let found = match field.value {
        Value::Null => return,
        // Go also reads bytes from a list of numbers.
        Value::Array(_) if expected.contains("base64") => return,
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
        Value::String(_) => "a string",
        Value::Bool(_) => "a boolean",
        Value::Number(number) if number.is_f64() => "a fraction",
        Value::Number(_) if error.starts_with("invalid value") => "too large a number",
        Value::Number(_) => "a number",
    };
    let wanted = match expected {
        "a string" | "a boolean" | "a base64-encoded string" => expected,
        "a sequence" => "a list",
        "i32" | "a 32-bit integer" => "a 32-bit integer",
        "i64" => "an integer",
        "IntOrString" => "an integer or a string",
        "Quantity" => "a quantity",
        _ if field.path.segments().last().and_then(Segment::as_key).is_some_and(|key| key.contains("Time")) => return,
        _ => "a map",
    };
    let is_collection = field.value.is_array() || field.value.is_object();
    let remedy = match wanted {
        "a string" if !is_collection => "Put it in quotes; in a chart, use `| quote`.",
        "a 32-bit integer" | "an integer" | "a boolean" if field.value.is_string() => "Write it without quotes.",
        _ => "Correct the value, or its indentation.",
    };
    let message = format!("{} is {found}, but the API server can only unmarshal {wanted} there.", field.name());
    faults.add(Holds::BeforeMutation, field, message, remedy);
}
