//! Finds what a three-way merge would change in a live object, once the API server has filled in its defaults.

use std::collections::HashMap;

use serde_json::Value;

use crate::formats::json::{Json, Path, Segment};
use crate::k8s::quantity;

/// The lists that are merged item by item, each with the key of its items. Any other list is replaced.
const MERGE_KEYS: [(&str, &str); 10] = [
    ("containers", "name"),
    ("env", "name"),
    ("hostAliases", "ip"),
    ("imagePullSecrets", "name"),
    ("initContainers", "name"),
    ("ports", "containerPort"),
    ("topologySpreadConstraints", "topologyKey"),
    ("volumeDevices", "devicePath"),
    ("volumeMounts", "mountPath"),
    ("volumes", "name"),
];

/// What the API server puts back when a field is removed.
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
    ("protocol", "TCP"),
    ("reclaimPolicy", "Delete"),
    ("restartPolicy", "Always"),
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
    "job-name",
    "schedulerName",
    "serviceAccountName",
    "terminationMessagePath",
    "terminationMessagePolicy",
    "volumeLifecycleModes",
];

/// One field in the three versions of an object. Each is null where that version lacks the field.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub new: &'a Value,
    pub previous: &'a Value,
    pub live: &'a Value,
}

pub struct Change<'a> {
    pub path: Path,
    pub new: &'a Value,
    pub live: &'a Value,
}

impl<'a> Versions<'a> {
    pub fn first_change(self, path: &Path, free_keys: &[&str]) -> Option<Change<'a>> {
        let name = path.segments().last().and_then(Segment::as_key).unwrap_or_default();
        let is_left_alone = self.new.is_null() && self.previous.is_null();
        if is_left_alone || free_keys.contains(&name) || is_gated_in_pod(path) {
            return None;
        }
        if !self.new.is_truthy() && OTHER_DEFAULTED.contains(&name) {
            return None;
        }
        match if self.new.is_null() { self.previous } else { self.new } {
            Value::Object(_) => self.in_map(path, free_keys),
            Value::Array(_) => match MERGE_KEYS.iter().find(|(list, _)| *list == name) {
                Some((_, key)) => self.in_merged_list(path, key, free_keys),
                None => self.in_replaced_list(path, free_keys),
            },
            _ if self.is_same_scalar(path, name) => None,
            _ => Some(self.change(path)),
        }
    }

    fn change(self, path: &Path) -> Change<'a> {
        Change { path: path.clone(), new: self.new, live: self.live }
    }

    fn in_map(self, path: &Path, free_keys: &[&str]) -> Option<Change<'a>> {
        let removed = self.previous.entries().filter(|(key, _)| self.new.get(key).is_none());
        self.new.entries().chain(removed).find_map(|(key, _)| {
            let inner = Self { new: &self.new[key], previous: &self.previous[key], live: &self.live[key] };
            inner.first_change(&path.key(key), free_keys)
        })
    }

    fn in_replaced_list(self, path: &Path, free_keys: &[&str]) -> Option<Change<'a>> {
        if self.new.items().len() != self.live.items().len() {
            return Some(self.change(path));
        }
        let mut pairs = self.new.items().iter().zip(self.live.items()).enumerate();
        pairs.find_map(|(index, (new, live))| {
            Self { new, previous: live, live }.first_change(&path.index(index), free_keys)
        })
    }

    /// How duplicate keys merge depends on the installer, so a list that has some is not judged.
    fn in_merged_list(self, path: &Path, key: &str, free_keys: &[&str]) -> Option<Change<'a>> {
        let new = by_key(self.new, key)?;
        let previous = by_key(self.previous, key)?;
        let live = by_key(self.live, key)?;
        if previous.keys().any(|name| !new.contains_key(name) && live.contains_key(name)) {
            return Some(self.change(path));
        }
        self.new.items().iter().enumerate().find_map(|(index, new)| {
            let name = new[key].printed();
            let find = |items: &HashMap<String, &'a Value>| items.get(&*name).copied().unwrap_or(&Value::Null);
            Self { new, previous: find(&previous), live: find(&live) }.first_change(&path.index(index), free_keys)
        })
    }

    fn is_same_scalar(self, path: &Path, name: &str) -> bool {
        if self.new.printed() == self.live.printed() {
            return true;
        }
        if !self.new.is_truthy() {
            // Go does not tell most zero values from missing ones, but a boolean with a default is a pointer.
            let is_default = DEFAULTS.contains(&(name, &*self.live.printed()));
            return !self.live.is_truthy() || (is_default && !self.new.is_boolean());
        }
        let is_amount = |key: &str| ["requests", "limits", "overhead", "sizeLimit", "divisor"].contains(&key);
        path.segments().iter().filter_map(Segment::as_key).any(is_amount)
            && quantity::millis(self.new).is_none_or(|amount| Some(amount) == quantity::millis(self.live))
    }
}

fn by_key<'a>(list: &'a Value, key: &str) -> Option<HashMap<String, &'a Value>> {
    let items: HashMap<_, _> = list.items().iter().map(|item| (item[key].printed().into_owned(), item)).collect();
    (items.len() == list.items().len()).then_some(items)
}

/// A feature gate decides on a whole pod's resources. Their key is also that of a container's, which are compared.
fn is_gated_in_pod(path: &Path) -> bool {
    *path == Path::from("spec.template.spec.resources")
}
