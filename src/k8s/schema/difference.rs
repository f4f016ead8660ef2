//! What one edition of a CRD allows and another does not.

use std::fmt;

use super::{Schema, Schemas};
use crate::formats::json::Json;
use crate::formats::wording::quote;

/// Each names a field as `spec.ports[].name`. Its display completes "the other edition ...".
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Version(String),
    Type(String),
    Field(String),
    Value(String, String),
}

impl Schemas {
    /// What this CRD has and `other` lacks or types otherwise, the gravest first.
    pub fn beyond(&self, other: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        for (name, schema) in &self.types {
            let (version, root) = name.split_once('/').unwrap_or((name, ""));
            match other.types.get(name) {
                Some(other) => compare(schema, other, root, &mut found),
                None if root.is_empty() && !other.types.is_empty() => {
                    found.push(Difference::Version(version.to_owned()))
                }
                None => {}
            }
        }
        found.sort();
        found.dedup();
        found
    }
}

fn compare(own: &Schema, other: &Schema, path: &str, found: &mut Vec<Difference>) {
    if own.types.is_any() || other.types.is_any() {
        return;
    }
    if own.types != other.types {
        return found.push(Difference::Type(path.to_owned()));
    }
    let new_value = own.choices.iter().find(|value| !other.choices.is_empty() && !other.choices.contains(value));
    found.extend(new_value.map(|value| Difference::Value(path.to_owned(), value.printed().into_owned())));
    for (key, field) in &own.properties {
        let path = if path.is_empty() { key.to_string() } else { format!("{path}.{key}") };
        match other.entry(key) {
            Some(other) => compare(field, other, &path, found),
            None if other.preserves_unknown_fields || ["apiVersion", "kind", "metadata"].contains(&&*path) => {}
            None => found.push(Difference::Field(path)),
        }
    }
    for (own, other) in [own.items.as_deref().zip(other.items.as_deref()), own.additional().zip(other.additional())]
        .into_iter()
        .flatten()
    {
        compare(own, other, &format!("{path}[]"), found);
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(version) => write!(formatter, "lacks version {}", quote(version)),
            Self::Type(path) => write!(formatter, "has another type for {}", quote(path)),
            Self::Field(path) => write!(formatter, "lacks the field {}", quote(path)),
            Self::Value(path, value) => write!(formatter, "refuses {} for {}", quote(value), quote(path)),
        }
    }
}
