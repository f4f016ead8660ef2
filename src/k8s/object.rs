//! A Kubernetes object, kept as JSON so that no schema mismatch can make it unreadable.

use std::fmt;
use std::ops::Deref;

use serde_json::{Value, json};

use super::{Kind, kind};
use crate::formats::base64;
use crate::formats::json::Json;

const DATA_FIELDS: [&str; 3] = ["data", "stringData", "binaryData"];

#[derive(Clone, Debug, PartialEq)]
pub struct Object(Value);

/// The identity of an object. The group is part of it, since many groups have a kind named Service or Secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectKey {
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub kind: String,
    pub name: String,
    pub group: String,
}

impl Object {
    /// An object that names no namespace is taken to be in `namespace`.
    pub fn new(mut value: Value, namespace: &str) -> Self {
        let lacks_namespace = !namespace.is_empty() && value["metadata"]["namespace"].text().is_empty();
        if lacks_namespace
            && !kind::is_cluster_scoped(kind::group_of(value["apiVersion"].text()), value["kind"].text())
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

    /// Whether a controller made it from another object, which is the one that a user wrote.
    pub fn is_controlled(&self) -> bool {
        self.0["metadata"]["ownerReferences"].items().iter().any(|owner| owner["controller"] == true)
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
            "apiVersion": self.0["apiVersion"], "kind": self.kind(), "data": blank(&mut self.data_keys()),
            "metadata": {"name": self.name(), "namespace": self.namespace(), "annotations": annotations},
        }))
    }

    /// Its identity, labels, short annotations and conditions.
    pub fn status_only(&self) -> Self {
        let annotations = self.0["metadata"]["annotations"].entries().filter(|(_, value)| value.text().len() < 100);
        let annotations: Value = annotations.map(|(key, value)| (key.as_str(), value.clone())).collect();
        Self(json!({
            "apiVersion": self.0["apiVersion"], "kind": self.kind(),
            "metadata": {"name": self.name(), "namespace": self.namespace(), "labels": self.labels(), "annotations": annotations},
            "status": {"conditions": self.0["status"]["conditions"]},
        }))
    }

    pub fn name_only(&self) -> Self {
        Self(json!({"metadata": {"name": self.name(), "namespace": self.namespace()}}))
    }

    /// An object that has no name yet goes by its `generateName`.
    pub fn key(&self) -> ObjectKey {
        ObjectKey {
            namespace: self.namespace().to_owned(),
            kind: self.kind().to_owned(),
            name: self.0["metadata"]["name"].text_or(self.0["metadata"]["generateName"].text()).to_owned(),
            group: self.group().to_owned(),
        }
    }
}

impl Deref for Object {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

impl ObjectKey {
    pub fn new(kind: &Kind, namespace: &str, name: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            kind: kind.name.to_string(),
            name: name.to_owned(),
            group: kind.group().to_owned(),
        }
    }

    pub fn is(&self, kind: &Kind) -> bool {
        self.kind == kind.name && self.group == kind.group()
    }

    /// The arguments that name it in a command that is printed. Nothing in them means anything to a shell.
    pub fn for_kubectl(&self) -> String {
        let plain = |text: &str| text.replace(|it: char| !it.is_ascii_alphanumeric() && !"-_.:".contains(it), "");
        let group = if kind::is_custom_group(&self.group) { format!(".{}", plain(&self.group)) } else { String::new() };
        let namespace =
            if self.namespace.is_empty() { String::new() } else { format!(" -n {}", plain(&self.namespace)) };
        format!("{}{group} {}{namespace}", plain(&self.kind).to_lowercase(), plain(&self.name))
    }
}

impl fmt::Display for ObjectKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.namespace.as_str(), self.name.as_str()) {
            (_, "") => formatter.write_str(&self.kind),
            ("", name) => write!(formatter, "{} {name}", self.kind),
            (namespace, name) => write!(formatter, "{} {namespace}/{name}", self.kind),
        }
    }
}
