//! The fields of built-in kinds that an update cannot change, and whether a write changes them.

mod claim;
mod difference;
mod fields;
mod stateful_set;

use std::borrow::Cow;

use serde_json::Value;

pub use self::claim::Resize;
use self::difference::{Change, Comparison};
use self::fields::Fixed;
use crate::finding::Finding;
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::schema::{Node, built_in};
use crate::k8s::{Object, kind};

/// A finding for each immutable field in which `new`, as it would be stored, differs from `live`.
pub fn changes(new: &Object, live: &Object, root: Node<'_>, version: Option<Version>) -> Vec<Finding> {
    let may_be_dropped = |path: &Path| built_in::may_be_gated(new["apiVersion"].text(), new.kind(), path);
    let new = &*without_image_volumes(new, live);
    let mut findings = Vec::new();
    for fixed in fields::of(new, version) {
        let comparison = Comparison { free_keys: fixed.free_keys, may_be_dropped: &may_be_dropped };
        for field in fixed.paths.iter().filter(|path| (fixed.applies)(path, new, live)) {
            let node = field.split('.').try_fold(root, Node::child).unwrap_or(root.any());
            let (new_value, live_value) = (comparable(new, field), comparable(live, field));
            let change = comparison.first_change(&new_value, &live_value, node, &Path::from(*field));
            findings.extend(change.map(|change| finding(new.kind(), fixed, field, change)));
        }
    }
    if new.is(kind::STATEFUL_SET) {
        findings.iter_mut().for_each(|finding| finding.remedy = stateful_set::remedy(new, live));
    }
    findings
}

/// Where their gate is off, the API server drops the image volumes of a pod template whole, with their mounts.
fn without_image_volumes<'a>(new: &'a Object, live: &Object) -> Cow<'a, Object> {
    let of = |object: &Object| -> Vec<Value> {
        let volumes = object.at("spec.template.spec.volumes").items().iter();
        volumes.filter(|volume| volume["image"].is_object()).map(|volume| volume["name"].clone()).collect()
    };
    let names = of(new);
    if names.is_empty() || !of(live).is_empty() {
        return Cow::Borrowed(new);
    }
    let drop_named = |list: Option<&mut Value>| {
        list.and_then(Value::as_array_mut)
            .into_iter()
            .for_each(|list| list.retain(|item| !names.contains(&item["name"])));
    };
    let mut kept = Value::clone(new);
    let pod = &mut kept["spec"]["template"]["spec"];
    drop_named(pod.get_mut("volumes"));
    for list in ["initContainers", "containers"] {
        let containers = pod.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        containers.for_each(|container| drop_named(container.get_mut("volumeMounts")));
    }
    Cow::Owned(Object::new(kept, ""))
}

fn finding(kind: &str, fixed: &Fixed, field: &str, change: Change<'_>) -> Finding {
    if fields::is_sealed_content(fixed) && field != "immutable" {
        let message = format!("{field} is immutable, since the live {kind} has immutable: true, and would change.");
        return Finding::new(field, message, fixed.remedy);
    }
    // The arguments and the environment of a container can hold secrets.
    let keys = change.path.segments().iter().filter_map(|segment| segment.as_key());
    let mut fields = keys.take_while(|key| !["labels", "matchLabels", "selector", "nodeSelector"].contains(key));
    let may_be_secret = fields.any(|key| ["args", "command", "env", "parameters", "volumeAttributes"].contains(&key));
    let detail = match (shown(change.live), shown(change.new)) {
        (Some(live), Some(new)) if !may_be_secret => format!(" from {live} to {new}"),
        _ => String::new(),
    };
    let subject = if change.path == Path::from(field) { "it".to_owned() } else { change.path.to_string() };
    let message = format!("{field} of a {kind} is immutable, and this would change {subject}{detail}.");
    Finding::new(change.path, message, fixed.remedy)
}

/// The field in the form in which the API server compares it.
fn comparable<'a>(object: &'a Object, field: &str) -> Cow<'a, Value> {
    match field {
        "binaryData" => Cow::Owned(decoded(object, object[field].entries().map(|(key, _)| key.as_str()))),
        "data" if object.is(kind::SECRET) => Cow::Owned(decoded(object, object.data_keys())),
        _ => Cow::Borrowed(object.at(field)),
    }
}

/// Each byte becomes one character, so that two encodings of the same bytes are equal.
fn decoded<'a>(object: &Object, keys: impl Iterator<Item = &'a str>) -> Value {
    let content = |key| object.data(key).unwrap_or_default().into_iter().map(char::from).collect::<String>();
    keys.map(|key| (key, content(key))).collect()
}

fn shown(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some("unset".to_owned()),
        Value::String(text) => Some(quote(text)),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}
