//! The `config` of a cluster Secret, decoded as Go's `encoding/json` decodes Argo CD's `ClusterConfig`.
//!
//! Go ignores the case of keys, skips unknown ones, takes null for any type, and lets a repeated key overwrite.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::base64;

#[derive(Clone, Copy)]
pub enum FieldType {
    Text,
    Boolean,
    Bytes,
    TextList,
    TextMap,
    Struct(Fields),
    /// A pointer to a struct, which null resets.
    Optional(Fields),
}

type Fields = &'static [(&'static str, FieldType)];

const CONFIG: Fields = &[
    ("username", FieldType::Text),
    ("password", FieldType::Text),
    ("bearerToken", FieldType::Text),
    ("tlsClientConfig", FieldType::Struct(TLS)),
    ("awsAuthConfig", FieldType::Optional(AWS)),
    ("execProviderConfig", FieldType::Optional(EXEC)),
    ("disableCompression", FieldType::Boolean),
    ("proxyUrl", FieldType::Text),
];
const TLS: Fields = &[
    ("insecure", FieldType::Boolean),
    ("serverName", FieldType::Text),
    ("certData", FieldType::Bytes),
    ("keyData", FieldType::Bytes),
    ("caData", FieldType::Bytes),
];
const AWS: Fields = &[("clusterName", FieldType::Text), ("roleARN", FieldType::Text), ("profile", FieldType::Text)];
/// Its field `config` takes any JSON, and so is left out.
const EXEC: Fields = &[
    ("command", FieldType::Text),
    ("args", FieldType::TextList),
    ("env", FieldType::TextMap),
    ("apiVersion", FieldType::Text),
    ("installHint", FieldType::Text),
    ("provideClusterInfo", FieldType::Boolean),
];

/// Fields are named by their dotted path, in Argo CD's spelling.
#[derive(Default)]
pub struct ClusterConfig {
    /// The content of each string and byte field, and an empty entry for each true boolean and optional struct.
    values: BTreeMap<String, Vec<u8>>,
    /// The fields that Go cannot decode, each with the type that it should have. One is enough to lose the cluster.
    pub mistyped: BTreeMap<String, FieldType>,
    /// The fields of `tlsClientConfig` that are set at the top level, where nothing reads them.
    pub misplaced: Vec<&'static str>,
}

pub enum Unreadable {
    Syntax(serde_json::Error),
    NotAnObject,
}

impl ClusterConfig {
    pub fn decode(json: &str) -> Result<Self, Unreadable> {
        let mut config = Self::default();
        if json.is_empty() {
            return Ok(config);
        }
        let root: &RawValue = serde_json::from_str(json).map_err(Unreadable::Syntax)?;
        if is_null(root) {
            return Ok(config);
        }
        let entries = entries(root).ok_or(Unreadable::NotAnObject)?;
        config.decode_struct("", CONFIG, &entries);
        for (name, _) in TLS {
            let is_set = |value: &RawValue| !["null", "false", "\"\""].contains(&value.get());
            if entries.iter().any(|(key, value)| key.eq_ignore_ascii_case(name) && is_set(value)) {
                config.misplaced.push(name);
            }
        }
        Ok(config)
    }

    /// The content of a string or byte field. It is empty if the field is not set.
    pub fn bytes(&self, path: &str) -> &[u8] {
        self.values.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, path: &str) -> &str {
        str::from_utf8(self.bytes(path)).unwrap_or_default()
    }

    /// Whether a boolean is true, or an optional struct is there.
    pub fn has(&self, path: &str) -> bool {
        self.values.contains_key(path)
    }

    fn decode_struct(&mut self, prefix: &str, fields: Fields, entries: &[(String, &RawValue)]) {
        for (key, value) in entries {
            let Some((name, field_type)) = fields.iter().find(|(name, _)| key.eq_ignore_ascii_case(name)) else {
                continue;
            };
            let path = format!("{prefix}{name}");
            if self.decode_field(&path, *field_type, value).is_none() {
                self.mistyped.insert(path, *field_type);
            }
        }
    }

    /// Returns `None` if `value` does not have that type.
    fn decode_field(&mut self, path: &str, field_type: FieldType, value: &RawValue) -> Option<()> {
        if is_null(value) {
            if matches!(field_type, FieldType::Bytes | FieldType::Optional(_)) {
                self.values.retain(|other, _| !other.starts_with(path));
            }
            return Some(());
        }
        let is_text_or_null = |item: &RawValue| is_null(item) || text(item).is_some();
        let content = match field_type {
            FieldType::Text => Some(text(value)?.into_bytes()),
            FieldType::Boolean => serde_json::from_str::<bool>(value.get()).ok()?.then(Vec::new),
            FieldType::Bytes => match text(value) {
                Some(encoded) => Some(base64::decode(&encoded)?),
                None => Some(serde_json::from_str(value.get()).ok()?),
            },
            FieldType::TextList => {
                let items: Vec<&RawValue> = serde_json::from_str(value.get()).ok()?;
                return items.into_iter().all(is_text_or_null).then_some(());
            }
            FieldType::TextMap => return entries(value)?.iter().all(|(_, item)| is_text_or_null(item)).then_some(()),
            FieldType::Struct(fields) | FieldType::Optional(fields) => {
                self.decode_struct(&format!("{path}."), fields, &entries(value)?);
                Some(Vec::new())
            }
        };
        match content {
            Some(content) => self.values.insert(path.to_owned(), content),
            None => self.values.remove(path),
        };
        Some(())
    }
}

fn is_null(value: &RawValue) -> bool {
    value.get() == "null"
}

/// Returns `None` unless `value` is a string. Go takes half a surrogate pair, so such a string is kept as written.
fn text(value: &RawValue) -> Option<String> {
    let written = value.get();
    written.starts_with('"').then(|| serde_json::from_str(written).unwrap_or_else(|_| written.to_owned()))
}

/// The entries of an object in the order written, with repeated keys. Returns `None` for any other value.
fn entries(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    serde_json::Deserializer::from_str(value.get()).deserialize_map(EntriesVisitor).ok()
}

struct EntriesVisitor;

impl<'de> Visitor<'de> for EntriesVisitor {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            entries.push((text(key).unwrap_or_default(), value));
        }
        Ok(entries)
    }
}
