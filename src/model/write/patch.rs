//! Client-side apply: a patch from the previous manifest, the new one and the live object.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::lists::{Pair, paired};
use crate::formats::json::Json;
use crate::k8s::schema::Node;

/// One field in the three versions of an object. Each is null where that version lacks the field.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub sent: &'a Value,
    pub previous: &'a Value,
    pub live: &'a Value,
    /// Whether the patch has only what differs between the two manifests, as Helm's does for a custom resource.
    pub ignores_drift: bool,
}

impl Versions<'_> {
    /// The field once the patch is applied, or null if it is removed.
    pub fn patched(self, node: Node<'_>) -> Value {
        match (self.sent, self.live) {
            _ if self.ignores_drift && self.sent == self.previous => self.live.clone(),
            _ if node.is_patched_by("replace") => self.sent.clone(),
            (Value::Object(_), Value::Object(_)) => self.patched_map(node, node.is_patched_by("retainKeys")),
            (Value::Array(sent), Value::Array(live)) if node.is_patched_by("merge") => {
                // How duplicate keys merge depends on the client.
                let whole = || if self.sent == self.previous { self.live.clone() } else { self.sent.clone() };
                self.patched_list(sent, live, node).unwrap_or_else(whole)
            }
            _ => self.sent.clone(),
        }
    }

    /// With `retains_keys`, the patch also removes all that the manifest lacks.
    fn patched_map(self, node: Node<'_>, retains_keys: bool) -> Value {
        let retains_keys = retains_keys && self.sent.entries().any(|(_, value)| !value.is_null());
        let is_kept = |key: &String| !retains_keys && self.sent.get(key).is_none() && self.previous.get(key).is_none();
        let mut patched: Map<_, _> = self
            .live
            .entries()
            .filter(|(key, _)| is_kept(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        for (key, sent) in self.sent.entries() {
            let inner = Self { sent, previous: &self.previous[key], live: &self.live[key], ..self };
            let is_cleared = sent.is_null() && !(self.ignores_drift && self.previous.get(key) == Some(sent));
            let value = if is_cleared { Value::Null } else { inner.patched(node.child(key).unwrap_or(node.any())) };
            patched.extend((!value.is_null()).then(|| (key.clone(), value)));
        }
        patched.into()
    }

    fn patched_list(self, sent: &[Value], live: &[Value], node: Node<'_>) -> Option<Value> {
        let merge_key = &*node.field.patch_merge_key;
        let key =
            |item: &Value| if merge_key.is_empty() { item.to_string() } else { item[merge_key].printed().into_owned() };
        let previous: HashMap<String, &Value> = self.previous.items().iter().map(|item| (key(item), item)).collect();
        let patched = |Pair { key, sent, live }: Pair<'_>| {
            let previous = previous.get(&key).copied();
            let Some((_, sent)) = sent else { return live.filter(|_| previous.is_none()).cloned() };
            let Some(live) = live.filter(|live| live.is_object() && sent.is_object()) else {
                return Some(sent.clone());
            };
            let inner = Versions { sent, previous: previous.unwrap_or(&Value::Null), live, ignores_drift: false };
            Some(inner.patched_map(node.item(), node.is_patched_by("retainKeys")))
        };
        Some(paired(sent, live, key)?.into_iter().filter_map(patched).collect())
    }
}

/// The JSON merge patch that turns `live` into `new`.
pub fn merge_patch(live: &Value, new: &Value) -> Value {
    if !live.is_object() || !new.is_object() {
        return new.clone();
    }
    let removed = live.entries().filter(|(key, _)| new.get(key).is_none()).map(|(key, _)| (key.clone(), Value::Null));
    let changed = new.entries().filter(|(key, value)| live[key] != **value);
    changed.map(|(key, value)| (key.clone(), merge_patch(&live[key], value))).chain(removed).collect()
}
