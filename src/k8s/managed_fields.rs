//! Which client has set which fields of a stored object, as its `metadata.managedFields` say.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Manager {
    #[serde(rename = "manager", default)]
    pub name: String,
    #[serde(default)]
    operation: String,
    #[serde(default)]
    pub subresource: String,
    #[serde(rename = "fieldsV1", default)]
    pub fields: FieldSet,
}

/// The part of a manager's fields that lies at or below one place.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, FieldSet>")]
pub struct FieldSet {
    /// Whether the manager has the place itself, and not just something below it.
    pub is_member: bool,
    /// Sorted by their keys, which are as [`field_key`] and [`item_key`] give them.
    children: Box<[(String, FieldSet)]>,
}

/// `json` is a whole object.
pub fn managers(json: &str) -> serde_json::Result<Vec<Manager>> {
    #[derive(Deserialize)]
    struct Stored {
        metadata: Metadata,
    }

    #[derive(Deserialize)]
    struct Metadata {
        #[serde(rename = "managedFields", default)]
        managers: Vec<Manager>,
    }

    serde_json::from_str(json).map(|stored: Stored| stored.metadata.managers)
}

pub fn field_key(name: &str) -> String {
    ["f:", name].concat()
}

/// `key` is what tells an item of a list from the others.
pub fn item_key(key: &Value) -> String {
    format!("i:{key}")
}

impl Manager {
    pub fn is_applier(&self) -> bool {
        self.operation == "Apply"
    }

    pub fn has_annotation(&self, name: &str) -> bool {
        let mut keys = ["metadata", "annotations", name].into_iter();
        keys.try_fold(&self.fields, |fields, key| fields.child(&field_key(key))).is_some()
    }
}

impl FieldSet {
    pub fn child(&self, key: &str) -> Option<&Self> {
        let position = self.children.binary_search_by(|(own, _)| own.as_str().cmp(key)).ok()?;
        Some(&self.children[position].1)
    }

    pub fn size(&self) -> usize {
        1 + self.children.iter().map(|(_, child)| child.size()).sum::<usize>()
    }
}

impl From<BTreeMap<String, FieldSet>> for FieldSet {
    fn from(mut written: BTreeMap<String, FieldSet>) -> Self {
        let is_member = written.is_empty() || written.remove(".").is_some();
        // Go escapes more characters in JSON than serde does.
        let normal = |key: String| match key.split_at_checked(2) {
            Some(("k:" | "v:", json)) => item_key(&serde_json::from_str(json).unwrap_or_default()),
            _ => key,
        };
        let mut children: Box<[_]> = written.into_iter().map(|(key, child)| (normal(key), child)).collect();
        children.sort_by(|(first, _), (second, _)| first.cmp(second));
        Self { is_member, children }
    }
}
