//! One node of an OpenAPI or JSON schema, with the keywords that Kubernetes knows and without its description.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    #[serde(rename = "type")]
    pub types: Types,
    pub format: Box<str>,
    #[serde(rename = "$ref")]
    pub(super) reference: Box<str>,
    pub properties: BTreeMap<Box<str>, Box<Schema>>,
    pub additional_properties: Additional,
    pub items: Option<Box<Schema>>,
    pub default: Option<Box<Value>>,
    pub nullable: bool,

    pub required: Box<[Box<str>]>,
    #[serde(rename = "enum")]
    pub choices: Box<[Value]>,
    pub pattern: Box<str>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub exclusive_minimum: bool,
    pub exclusive_maximum: bool,
    pub multiple_of: Option<f64>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    pub all_of: Box<[Schema]>,
    pub any_of: Box<[Schema]>,
    pub one_of: Box<[Schema]>,
    pub not: Option<Box<Schema>>,

    #[serde(rename = "x-kubernetes-int-or-string")]
    pub is_int_or_string: bool,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    pub preserves_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-embedded-resource")]
    pub is_embedded_resource: bool,
    #[serde(rename = "x-kubernetes-list-type")]
    pub list_type: Box<str>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    pub list_map_keys: Box<[Box<str>]>,
    #[serde(rename = "x-kubernetes-map-type")]
    pub map_type: Box<str>,
    #[serde(rename = "x-kubernetes-patch-strategy")]
    pub patch_strategy: Box<str>,
    #[serde(rename = "x-kubernetes-patch-merge-key")]
    pub patch_merge_key: Box<str>,
    #[serde(rename = "x-kubernetes-validations")]
    pub validations: Box<[Validation]>,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    pub(super) kinds: Box<[GroupVersionKind]>,

    /// In the shipped schemas, the first and the last minor version of Kubernetes that has it, unless all do.
    pub since: Option<u32>,
    pub until: Option<u32>,
}

/// A CEL rule.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Validation {
    pub rule: String,
    pub message: String,
    pub optional_old_self: bool,
    /// Compiling takes a hundred times as long as running. It is `None` for a rule that does not compile.
    #[serde(skip)]
    pub compiled: OnceLock<Option<Box<kube_cel::CompiledSchema>>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct GroupVersionKind {
    pub group: String,
    pub version: String,
    pub kind: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    Null,
}

/// With none, any value will do. Only JSON Schema lists more than one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Types(u8);

/// What a map may hold beside its `properties`.
#[derive(Debug, Default)]
pub enum Additional {
    #[default]
    Unstated,
    Forbidden,
    Values(Box<Schema>),
}

impl Schema {
    pub fn additional(&self) -> Option<&Self> {
        if let Additional::Values(values) = &self.additional_properties { Some(values) } else { None }
    }

    /// The schema of the value under `key`, if it has one.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).map(|property| &**property).or(self.additional())
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let boxed = self.properties.values().chain(&self.items).chain(&self.not).map(|inner| &**inner);
        let inner = boxed.chain(self.additional()).chain(&self.all_of).chain(&self.any_of).chain(&self.one_of);
        let rules: usize = self.validations.iter().map(|it| it.rule.len() + it.message.len()).sum();
        size_of::<Self>() + self.pattern.len() + rules + inner.map(Self::bytes).sum::<usize>()
    }
}

impl Types {
    pub fn of(types: &[Type]) -> Self {
        Self(types.iter().fold(0, |bits, one| bits | 1 << *one as u8))
    }

    pub fn has(self, one: Type) -> bool {
        self.0 & Self::of(&[one]).0 != 0
    }

    pub fn is_any(self) -> bool {
        self.0 == 0
    }

    /// A number such as 2.0 counts as an integer, as it does for the API server.
    pub fn admit(self, value: &Value) -> bool {
        self.is_any()
            || match value {
                Value::Null => self.has(Type::Null),
                Value::Bool(_) => self.has(Type::Boolean),
                Value::Number(number) => {
                    self.has(Type::Number)
                        || (self.has(Type::Integer) && number.as_f64().is_some_and(|number| number.fract() == 0.0))
                }
                Value::String(_) => self.has(Type::String),
                Value::Array(_) => self.has(Type::Array),
                Value::Object(_) => self.has(Type::Object),
            }
    }
}

/// As in "an integer or a string".
impl fmt::Display for Types {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nouns = [
            (Type::Integer, "an integer"),
            (Type::Number, "a number"),
            (Type::String, "a string"),
            (Type::Boolean, "a boolean"),
            (Type::Array, "a list"),
            (Type::Object, "a map"),
        ];
        let own: Vec<&str> = nouns.into_iter().filter(|(one, _)| self.has(*one)).map(|(_, noun)| noun).collect();
        formatter.write_str(&own.join(" or "))
    }
}

impl<'de> Deserialize<'de> for Types {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMore;

        impl<'de> Visitor<'de> for OneOrMore {
            type Value = Types;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a type or a list of types")
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<Types, E> {
                Type::deserialize(serde::de::value::StrDeserializer::new(name)).map(|one| Types::of(&[one]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Types, A::Error> {
                Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(names)).map(|all| Types::of(&all))
            }
        }

        deserializer.deserialize_any(OneOrMore)
    }
}

/// An untagged enum would copy the whole subtree at each level.
impl<'de> Deserialize<'de> for Additional {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct FlagOrSchema;

        impl<'de> Visitor<'de> for FlagOrSchema {
            type Value = Additional;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a boolean or a schema")
            }

            fn visit_bool<E>(self, is_allowed: bool) -> Result<Additional, E> {
                Ok(if is_allowed { Additional::Values(Box::default()) } else { Additional::Forbidden })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Additional, A::Error> {
                Box::deserialize(MapAccessDeserializer::new(map)).map(Additional::Values)
            }
        }

        deserializer.deserialize_any(FlagOrSchema)
    }
}
