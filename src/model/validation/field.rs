//! A value in an object, together with its path.

use serde_json::Value;

use crate::formats::json::{Json, Path, Segment};
use crate::formats::wording::quote;

/// A custom resource may hold a credential below a key with one of these words in it.
const SECRET_WORDS: [&str; 12] =
    ["auth", "cert", "connection", "credential", "data", "dsn", "env", "key", "pass", "secret", "token", "webhook"];

pub struct Field<'a> {
    pub value: &'a Value,
    pub path: Path,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: Path::default() }
    }

    /// The field under a dotted path of map keys.
    pub fn get(&self, dotted: &str) -> Self {
        Self { value: self.value.at(dotted), path: self.path.keys(dotted) }
    }

    /// The field under one key, which may itself hold dots.
    pub fn entry(&self, key: &str) -> Self {
        Self { value: &self.value[key], path: self.path.key(key) }
    }

    /// The items of a list, without those that are null.
    pub fn items(&self) -> Vec<Self> {
        let items = self.value.items().iter().enumerate().filter(|(_, value)| !value.is_null());
        items.map(|(index, value)| Self { value, path: self.path.index(index) }).collect()
    }

    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        self.value.entries().map(|(key, value)| (key.as_str(), Self { value, path: self.path.key(key) })).collect()
    }

    /// Those of `keys` under which something is set.
    pub fn set_among<'k>(&self, keys: &[&'k str]) -> Vec<&'k str> {
        keys.iter().copied().filter(|key| !self.value[key].is_null()).collect()
    }

    pub fn text(&self) -> &'a str {
        self.value.text()
    }

    pub fn number(&self) -> Option<i64> {
        self.value.as_i64()
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// What a message calls the field: its path from the last key, or from the last two if one would say too little.
    pub fn name(&self) -> String {
        let mut keys = self.path.segments().iter().rev().filter_map(Segment::as_key);
        let last = keys.next().unwrap_or_default();
        match keys.next() {
            Some(parent) if ["key", "kind", "name", "number", "path", "type", "value"].contains(&last) => {
                format!("{parent}.{last}")
            }
            _ => last.to_owned(),
        }
    }

    /// Its name, with its value unless that is a collection or may be secret.
    pub fn described(&self) -> String {
        let keys = self.path.segments().iter().filter_map(Segment::as_key);
        let may_be_secret = keys.map(str::to_lowercase).any(|key| SECRET_WORDS.iter().any(|word| key.contains(word)));
        if may_be_secret || self.value.is_object() || self.value.is_array() {
            return self.name();
        }
        format!("{} {}", self.name(), self.shown())
    }

    /// The scalar, for a message.
    pub fn shown(&self) -> String {
        if self.value.is_string() { quote(self.text()) } else { self.value.printed().into_owned() }
    }
}
