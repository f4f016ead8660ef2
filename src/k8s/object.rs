//! A Kubernetes object, kept as JSON so that no schema mismatch can make it unreadable.

use std::fmt;
use std::ops::Deref;

use serde_json::{Value, json};

use super::{Kind, kind};
use crate::formats::base64;
use crate::json::Json;

const DATA_FIELDS: [&str; 3] = ["data", "stringData", "binaryData"];

#[derive(Clone, Debug, PartialEq)]
pub struct Object(Value);

/// Names an object in a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectRef {
    pub namespace: String,
    pub kind: String,
    pub name: String,
}

impl Object {
    /// An object that names no namespace is taken to be in `namespace`.
    pub fn new(mut value: Value, namespace: &str) -> Self {
        let belongs = !namespace.is_empty() && !kind::is_cluster_scoped(value["kind"].text());
        if belongs
            && value["metadata"]["namespace"].text().is_empty()
            && let Some(Value::Object(metadata)) = value.get_mut("metadata")
        {
            metadata.insert("namespace".to_owned(), namespace.into());
        }
        Self(value)
    }

    pub fn is_object(document: &Value) -> bool {
        document["apiVersion"].is_string() && document["kind"].is_string()
    }

    pub fn is_list(document: &Value) -> bool {
        document["kind"].text().ends_with("List") && document["items"].is_array()
    }

    pub fn into_value(self) -> Value {
        self.0
    }

    pub fn kind(&self) -> &str {
        self.0["kind"].text()
    }

    pub fn group(&self) -> &str {
        kind::group_of(self.0["apiVersion"].text())
    }

    pub fn is(&self, kind: &Kind) -> bool {
        self.kind() == kind.name && self.group() == kind.group()
    }

    pub fn name(&self) -> &str {
        self.0["metadata"]["name"].text()
    }

    pub fn namespace(&self) -> &str {
        self.0["metadata"]["namespace"].text()
    }

    pub fn labels(&self) -> &Value {
        &self.0["metadata"]["labels"]
    }

    pub fn label(&self, name: &str) -> &str {
        self.labels()[name].text()
    }

    pub fn annotation(&self, name: &str) -> &str {
        self.0["metadata"]["annotations"][name].text()
    }

    pub fn is_terminating(&self) -> bool {
        !self.0["metadata"]["deletionTimestamp"].is_null()
    }

    /// The content under `key` of a Secret or ConfigMap.
    pub fn data(&self, key: &str) -> Option<Vec<u8>> {
        let (plain, encoded) = if self.kind() == "Secret" { ("stringData", "data") } else { ("data", "binaryData") };
        if let Some(text) = self.0[plain].get(key) {
            return Some(text.printed().as_bytes().to_vec());
        }
        base64::decode(self.0[encoded].get(key)?.text())
    }

    /// Like [`Self::data`], as text; a missing key reads as empty.
    pub fn data_text(&self, key: &str) -> String {
        String::from_utf8_lossy(&self.data(key).unwrap_or_default()).into_owned()
    }

    pub fn has_data(&self, key: &str) -> bool {
        DATA_FIELDS.iter().any(|field| self.0[field].get(key).is_some())
    }

    pub fn data_keys(&self) -> impl Iterator<Item = &str> {
        DATA_FIELDS.into_iter().flat_map(|field| self.0[field].entries()).map(|(key, _)| key.as_str())
    }

    /// Its identity and the keys of its data and annotations, with none of their values.
    pub fn keys_only(&self) -> Self {
        let blank = |keys: &mut dyn Iterator<Item = &str>| keys.map(|key| (key, "")).collect::<Value>();
        let annotations = blank(&mut self.0["metadata"]["annotations"].entries().map(|(key, _)| key.as_str()));
        Self(json!({
            "kind": self.kind(), "data": blank(&mut self.data_keys()),
            "metadata": {"name": self.name(), "namespace": self.namespace(), "annotations": annotations},
        }))
    }

    pub fn reference(&self) -> ObjectRef {
        let name = if self.name().is_empty() { self.0["metadata"]["generateName"].text() } else { self.name() };
        ObjectRef { namespace: self.namespace().to_owned(), kind: self.kind().to_owned(), name: name.to_owned() }
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => formatter.write_str(&self.kind),
            ("", name) => write!(formatter, "{} {name}", self.kind),
            (namespace, name) => write!(formatter, "{} {namespace}/{name}", self.kind),
        }
    }
}
