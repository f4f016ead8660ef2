//! The fields of built-in kinds that an update cannot change, and whether a write changes them.

mod claim;
mod difference;
mod fields;

use serde_json::Value;

use self::difference::Versions;
use self::fields::Fixed;
pub use self::fields::kinds;
use super::validation::{decoding, unfilled};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::World;

pub struct Update<'a> {
    pub new: &'a Object,
    /// What the installer sent the last time. It removes the fields that only this version has.
    pub previous: Option<&'a Object>,
    pub live: &'a Object,
    pub is_file: bool,
}

/// Whether the live object is worth a lookup.
pub fn may_change(new: &Object, previous: Option<&Object>, is_file: bool) -> bool {
    // Most ConfigMaps and Secrets of a release change freely.
    let may_be_sealed = is_file || new["immutable"] == true || previous.is_some_and(|old| old["immutable"] == true);
    let fixed = fields::of(new).iter().filter(|fixed| may_be_sealed || !fields::is_sealed_content(fixed));
    let mut paths = fixed.flat_map(|fixed| fixed.paths);
    paths.any(|path| new.at(path) != previous.map_or(&Value::Null, |old| old.at(path)))
        || (new.is(kind::CLAIM) && previous.is_none_or(|old| old.at(claim::SIZE) != new.at(claim::SIZE)))
}

impl Update<'_> {
    pub fn refusals(&self, world: World<'_>) -> Result<Vec<Finding>, Unknown> {
        let (Some(new), Some(live)) = (comparable(self.new), comparable(self.live)) else { return Ok(Vec::new()) };
        let mut previous = self.previous.and_then(comparable).unwrap_or_default();
        // A key that is dropped from a Secret's stringData stays in its data.
        if let (Some(old), Some(Value::Object(data))) = (self.previous, previous.get_mut("data")) {
            data.retain(|key, _| old["data"].get(key).is_some() || self.new.has_data(key));
        }
        let mut findings = Vec::new();
        for fixed in fields::of(self.new) {
            for path in fixed.paths.iter().filter(|path| (fixed.applies)(path, &new, &live)) {
                let versions = Versions { new: new.at(path), previous: previous.at(path), live: live.at(path) };
                if self.is_file || versions.new != versions.previous {
                    let changed = versions.first_change(&Path::from(*path), fixed.free_keys);
                    findings.extend(changed.and_then(|change| self.finding(fixed, path, change)));
                }
            }
        }
        if self.new.is(kind::CLAIM) {
            findings.extend(claim::refused_resize(self, world)?);
        }
        Ok(findings)
    }

    fn finding(&self, fixed: &Fixed, field: &str, change: difference::Change<'_>) -> Option<Finding> {
        let is_unfilled = |path: &Path| unfilled::is_at(path, self.new);
        if self.is_file && [&field.into(), &"stringData".into(), &change.path].into_iter().any(is_unfilled) {
            return None;
        }
        let kind = self.new.kind();
        if fields::is_sealed_content(fixed) && field != "immutable" {
            let message = format!("{field} is immutable, since the live {kind} has immutable: true, and would change.");
            return Some(Finding::new(field, message, fixed.remedy));
        }
        // The arguments and the environment of a container can hold secrets.
        let may_be_secret = change.path.segments().iter().any(|segment| {
            segment
                .as_key()
                .is_some_and(|key| ["args", "command", "env", "parameters", "volumeAttributes"].contains(&key))
        });
        let detail = match (shown(change.live), shown(change.new)) {
            (Some(live), Some(new)) if !may_be_secret => format!(" from {live} to {new}"),
            _ => String::new(),
        };
        let subject = if change.path == Path::from(field) { "it".to_owned() } else { change.path.to_string() };
        let message = format!("{field} of a {kind} is immutable, and this would change {subject}{detail}.");
        Some(Finding::new(change.path, message, fixed.remedy))
    }
}

/// The object in the form in which the API server compares it. `None` if it cannot be decoded.
fn comparable(object: &Object) -> Option<Value> {
    let mut value = decoding::known_fields(object)?;
    if object.is(kind::CONFIG_MAP) && object["binaryData"].is_object() {
        value.as_object_mut()?.insert(
            "binaryData".to_owned(),
            decoded(object, object["binaryData"].entries().map(|(key, _)| key.as_str())),
        );
    }
    if object.is(kind::SECRET) {
        value.as_object_mut()?.insert("data".to_owned(), decoded(object, object.data_keys()));
    }
    Some(value)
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
