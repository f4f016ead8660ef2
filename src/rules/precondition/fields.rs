//! The values that a requirement's fields take. Each is checked when it is read, since names go into URLs.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::formats::VersionRange;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::{names, quantity};

/// The most keys, labels or tolerations that one requirement may have.
pub const MAX_ITEMS: usize = 32;
/// Stands for any name, namespace or value.
pub const ANY: &str = "*";

const NAME_PATTERN: &str = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
const RANGE_PATTERN: &str = "^[ ,]*([<>!]=|[<>=~^])? *v*[0-9xX*][-.+*0-9A-Za-z]*([ ,|]+(- +)?(([<>!]=|[<>=~^]) *)?v*[0-9xX*][-.+*0-9A-Za-z]*)*[ ,]*$";

/// Defines a type of text that `is_valid` accepts. `what` completes "is not a valid".
///
/// `pattern` is for the schemas, and matches at least all that is valid.
macro_rules! checked_text {
    ($name:ident, $what:literal, $pattern:expr, $is_valid:expr) => {
        #[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
        #[serde(try_from = "String")]
        #[schemars(inline, extend("pattern" = $pattern))]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let is_valid: fn(&str) -> bool = $is_valid;
                if is_valid(&text) {
                    Ok(Self(text))
                } else {
                    Err(format!("{} is not a valid {}.", quote(&text), $what))
                }
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }
    };
}

checked_text!(Name, "name, which has only lower-case letters, digits, '-' and '.'", NAME_PATTERN, names::is_dns_name);
checked_text!(
    ServiceName,
    "Service name, which has only lower-case letters, digits and '-'",
    NAME_PATTERN,
    names::is_dns_label
);
// Roles have names such as system:auth-delegator.
checked_text!(ObjectName, "name of an object", "^([-.:a-z0-9]+|[*])$", |text| text == ANY
    || (text.len() <= 253 && text.split(':').all(names::is_dns_name)));
checked_text!(CrdName, "name of a CRD, which is PLURAL.GROUP", NAME_PATTERN, |text| names::is_dns_name(text)
    && text.contains('.'));
checked_text!(Namespace, "namespace", "^[-a-z0-9]*$", |text| text.is_empty() || names::is_dns_label(text));
checked_text!(AnyNamespace, "namespace", "^([-a-z0-9]*|[*])$", |text| matches!(text, "" | ANY)
    || names::is_dns_label(text));
checked_text!(
    ApiVersion,
    "apiVersion, such as v1 or cert-manager.io/v1",
    "^([-.a-z0-9]+/)?v[-a-z0-9]*$",
    is_api_version
);
checked_text!(KindName, "kind, such as Issuer", "^[A-Z][A-Za-z0-9]*$", is_kind);
checked_text!(DataKey, "key of a Secret or ConfigMap", "^[-._A-Za-z0-9]+$", |text| is_word(text, "-._"));
checked_text!(ConditionType, "condition, such as Ready", "^[-._/A-Za-z0-9]+$", |text| is_word(text, "-._/"));

fn is_api_version(text: &str) -> bool {
    let (group, version) = text.split_once('/').unwrap_or(("core", text));
    names::is_dns_name(group) && names::is_dns_label(version) && version.starts_with('v')
}

fn is_kind(text: &str) -> bool {
    is_word(text, "") && text.starts_with(|first: char| first.is_ascii_uppercase())
}

fn is_word(text: &str, punctuation: &str) -> bool {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || punctuation.contains(character);
    (1..=253).contains(&text.len()) && text.chars().all(is_allowed)
}

/// A range of versions as Helm writes it, such as ">=1.30" or ">=1.15 <2".
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String", extend("pattern" = RANGE_PATTERN))]
pub struct Versions(pub VersionRange);

impl TryFrom<String> for Versions {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let invalid = |_| format!("{} is not a valid range of versions, such as \">=1.15 <2\".", quote(&text));
        text.parse().map(Self).map_err(invalid)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum Port {
    Number(u16),
    Name(String),
}

impl TryFrom<Value> for Port {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value.printed();
        let has_letter = text.contains(|character: char| character.is_ascii_lowercase());
        match text.parse() {
            Ok(number @ 1..) => Ok(Self::Number(number)),
            _ if value.is_string() && has_letter && names::is_dns_label(&text) => Ok(Self::Name(text.into_owned())),
            _ => Err(format!("{} is not a valid port, which is a number from 1 to 65535 or a name.", quote(&text))),
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Name(name) => formatter.write_str(&quote(name)),
        }
    }
}

/// A Kubernetes quantity, in thousandths.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Amount(pub i128);

impl TryFrom<Value> for Amount {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let millis = quantity::millis(&value).filter(|millis| *millis >= 0);
        millis
            .map(Self)
            .ok_or_else(|| format!("{} is not a valid quantity, such as 2, 500m or 8Gi.", quote(&value.printed())))
    }
}

/// A label's value. YAML makes a number or a boolean of one that is not in quotes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct LabelValue(pub String);

impl TryFrom<Value> for LabelValue {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let text = value.printed();
        if value.is_array() || value.is_object() {
            return Err("a label takes one value, and this is a list or a map. Use anyOf, or architectures.".to_owned());
        }
        if !names::is_label_value(&text) {
            return Err(format!("{} is not a valid label value.", quote(&text)));
        }
        Ok(Self(text.into_owned()))
    }
}

/// Gives a type that is read from one of several scalars its schema.
macro_rules! scalar_schema {
    ($name:ident, $types:expr) => {
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": $types})
            }
        }
    };
}

scalar_schema!(Port, ["integer", "string"]);
scalar_schema!(Amount, ["number", "string"]);
scalar_schema!(LabelValue, ["string", "number", "boolean"]);
