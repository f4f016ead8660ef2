//! Finds what a write changes in a live object, once the API server has filled in its defaults.

use serde_json::Value;

use crate::formats::json::{Json, Path, Segment};
use crate::k8s::quantity;
use crate::k8s::schema::Node;

/// What the API server puts back when a field is removed, where the schema does not say so.
const DEFAULTS: [(&str, &str); 21] = [
    ("apiVersion", "v1"),
    ("attachRequired", "true"),
    ("completionMode", "NonIndexed"),
    ("defaultMode", "420"),
    ("dnsPolicy", "ClusterFirst"),
    ("expirationSeconds", "3600"),
    ("failureThreshold", "3"),
    ("path", "/"),
    ("periodSeconds", "10"),
    ("podManagementPolicy", "OrderedReady"),
    ("preemptionPolicy", "PreemptLowerPriority"),
    ("reclaimPolicy", "Delete"),
    ("restartPolicy", "Always"),
    ("revisionHistoryLimit", "10"),
    ("scheme", "HTTP"),
    ("successThreshold", "1"),
    ("terminationGracePeriodSeconds", "30"),
    ("timeoutSeconds", "1"),
    ("type", "Opaque"),
    ("volumeBindingMode", "Immediate"),
    ("volumeMode", "Filesystem"),
];

/// Fields whose default depends on other fields, or is not worth knowing. Their removal counts as no change.
const OTHER_DEFAULTED: [&str; 9] = [
    "divisor",
    "hostPort",
    "imagePullPolicy",
    "pullPolicy",
    "schedulerName",
    "serviceAccountName",
    "terminationMessagePath",
    "terminationMessagePolicy",
    "volumeLifecycleModes",
];

pub struct Change<'a> {
    pub path: Path,
    pub new: &'a Value,
    pub live: &'a Value,
}

pub struct Comparison<'a> {
    /// Keys at any depth that may change.
    pub free_keys: &'a [&'a str],
    /// Whether the API server may drop the field at a path.
    pub may_be_dropped: &'a dyn Fn(&Path) -> bool,
}

impl Comparison<'_> {
    /// `new` and `live` are null where that version lacks the field.
    pub fn first_change<'v>(&self, new: &'v Value, live: &'v Value, node: Node<'_>, path: &Path) -> Option<Change<'v>> {
        let name = path.segments().last().and_then(Segment::as_key).unwrap_or_default();
        let is_defaulted = !new.is_truthy() && OTHER_DEFAULTED.contains(&name);
        if new == live
            || is_defaulted
            || self.free_keys.contains(&name)
            || (live.is_null() && (self.may_be_dropped)(path))
        {
            return None;
        }
        let change = || Some(Change { path: path.clone(), new, live });
        match if new.is_null() { live } else { new } {
            Value::Object(_) => {
                let removed = live.entries().filter(|(key, _)| new.get(key).is_none());
                new.entries().chain(removed).find_map(|(key, _)| {
                    self.first_change(&new[key], &live[key], node.child(key).unwrap_or(node.any()), &path.key(key))
                })
            }
            Value::Array(_) if new.items().len() != live.items().len() => change(),
            Value::Array(_) => {
                let mut pairs = new.items().iter().zip(live.items()).enumerate();
                pairs.find_map(|(index, (new, live))| self.first_change(new, live, node.item(), &path.index(index)))
            }
            _ if is_same_scalar(new, live, node, name) => None,
            _ => change(),
        }
    }
}

fn is_same_scalar(new: &Value, live: &Value, node: Node<'_>, name: &str) -> bool {
    // An empty class asks for no class at all, and a missing one for the default.
    if name == "storageClassName" {
        return false;
    }
    let is_default =
        |value: &Value| DEFAULTS.contains(&(name, &*value.printed())) || node.field.default.as_deref() == Some(value);
    // Go does not tell most zero values from missing ones, but a boolean with a default is a pointer.
    let is_unset = |one: &Value, other: &Value| {
        !one.is_truthy() && (!other.is_truthy() || (is_default(other) && !one.is_boolean()))
    };
    is_unset(new, live)
        || is_unset(live, new)
        || (node.is_quantity() && quantity::millis(new) == quantity::millis(live))
}
