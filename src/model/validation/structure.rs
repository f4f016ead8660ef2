//! What the API server finds in an object before it validates it: unknown fields, wrong types and repeated list keys.

use std::collections::HashSet;

use serde_json::Value;

use super::Field;
use super::suggestion::{self, Suggestion};
use crate::finding::{Finding, MAX_FINDINGS};
use crate::formats::base64;
use crate::formats::json::{Json, Path, Trail};
use crate::formats::wording::{list, quote};
use crate::k8s::quantity;
use crate::k8s::schema::{Node, Type, Types};

/// The search for the field that was meant may go through the whole schema.
const MAX_SUGGESTIONS: usize = 20;

#[derive(Default)]
pub struct Structure {
    pub unknown: Vec<UnknownField>,
    /// What cannot be read into the kind's Go type, however it is sent.
    pub undecodable: Vec<Finding>,
    /// What only a server-side apply refuses.
    pub unmergeable: Vec<Finding>,
}

pub struct UnknownField {
    pub path: Path,
    pub suggestion: Option<Suggestion>,
    /// Whether a server-side apply lets it pass, so that it is only pruned.
    pub passes_apply: bool,
}

impl Structure {
    pub fn of(object: &Value, root: Node<'_>) -> Self {
        let mut structure = Self::default();
        structure.walk(object, root, &Trail::Root, false);
        for field in structure.unknown.iter_mut().take(MAX_SUGGESTIONS) {
            field.suggestion = suggestion::for_field(&field.path, object, root);
        }
        structure
    }

    /// An apply allows any field below one that preserves unknown fields.
    fn walk(&mut self, value: &Value, node: Node<'_>, trail: &Trail<'_>, is_below_open: bool) {
        let is_full = self.unknown.len() + self.undecodable.len() + self.unmergeable.len() > MAX_FINDINGS;
        if value.is_null() || is_full {
            return;
        }
        // A custom resource is held to its types only after the merge.
        if !node.is_custom
            && let Some(finding) = undecodable(value, node, trail)
        {
            return self.undecodable.push(finding);
        }
        let is_below_open = is_below_open || node.schema.preserves_unknown_fields;
        match value {
            Value::Object(map) if node.types().has(Type::Object) => {
                for (key, inner) in map {
                    let trail = Trail::Key(trail, key);
                    match node.child(key) {
                        Some(child) => self.walk(inner, child, &trail, is_below_open && child.is_custom),
                        None if self.unknown.len() > MAX_FINDINGS => break,
                        None => self.unknown.push(UnknownField {
                            path: trail.path(),
                            suggestion: None,
                            passes_apply: is_below_open || node.schema.properties.is_empty(),
                        }),
                    }
                }
            }
            Value::Array(items) if node.types().has(Type::Array) => {
                if node.is_keyed_list() {
                    self.unmergeable.extend(unmergeable_items(items, node, trail));
                }
                for (index, item) in items.iter().enumerate() {
                    self.walk(item, node.item(), &Trail::Index(trail, index), is_below_open);
                }
            }
            _ => {}
        }
    }
}

fn undecodable(value: &Value, node: Node<'_>, trail: &Trail<'_>) -> Option<Finding> {
    let field = || Field { value, path: trail.path() };
    let format = &*node.schema.format;
    let (message, remedy) = match value {
        // Go also reads bytes from a list of numbers.
        Value::Array(items) if format == "byte" && items.iter().all(Value::is_u64) => return None,
        _ if !node.types().admit(value) => return Some(wrong_type(&field(), node.types())),
        Value::String(text) if format == "byte" && base64::decode(text).is_none() => (
            format!("the value of {} is illegal base64 data.", quote(&field().name())),
            "Encode it; in a chart, use `| b64enc`. A Secret takes plain text under stringData.",
        ),
        Value::String(_) if node.is_quantity() && quantity::millis(value).is_none() => (
            format!("{} {} is not a valid quantity.", field().name(), field().shown()),
            "Write a number with a suffix such as m, k, M, G, Ki, Mi or Gi.",
        ),
        Value::Number(number) if format != "int64" && !node.types().has(Type::Number) && !node.types().is_any() => {
            number.as_f64().filter(|number| number.abs() > f64::from(i32::MAX) + 1.0)?;
            (format!("{} is too large for a 32-bit integer.", field().name()), "Lower it.")
        }
        _ => return None,
    };
    Some(Finding::new(trail.path(), message, remedy))
}

/// The value may be secret, so only its type is named.
pub(super) fn wrong_type(field: &Field<'_>, wanted: Types) -> Finding {
    let found = match field.value {
        Value::Null => "null",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
        Value::String(_) => "a string",
        Value::Bool(_) => "a boolean",
        Value::Number(number) if number.is_f64() => "a fraction",
        Value::Number(_) => "a number",
    };
    let is_literal = |text: &str| text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok();
    let remedy = match field.value {
        Value::Bool(_) | Value::Number(_) if wanted.has(Type::String) => "Put it in quotes; in a chart, use `| quote`.",
        Value::String(text) if is_literal(text) && !wanted.has(Type::Array) && !wanted.has(Type::Object) => {
            "Write it without quotes."
        }
        _ => "Correct the value, or its indentation.",
    };
    let message = format!("{} is {found}, but the API server can only unmarshal {wanted} there.", field.name());
    Finding::new(field.path.clone(), message, remedy)
}

fn unmergeable_items(items: &[Value], node: Node<'_>, trail: &Trail<'_>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut findings = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let key = node.key_of(item);
        let path = || trail.path().index(index);
        if item.is_null() || key.as_object().is_some_and(|key| key.is_empty()) && item.is_object() {
            let keys = list(&node.field.list_map_keys);
            let lack = if item.is_null() { "is empty".to_owned() } else { format!("has no {keys}") };
            let message = format!("this item {lack}, which a server-side apply refuses.");
            findings.push(Finding::new(path(), message, "Fill it in, or remove it."));
        } else if !seen.insert(key.to_string()) {
            let message =
                format!("the list has duplicate entries for {}, which a server-side apply refuses.", shown(&key));
            findings.push(Finding::new(path(), message, "Keep one."));
        }
        if findings.len() > MAX_FINDINGS {
            break;
        }
    }
    findings
}

/// What follows a "=" in a variable's name is a value, and so is the item of a set. Either may be secret.
pub(super) fn shown(key: &Value) -> String {
    let of_entry = |(name, value): (&String, &Value)| match value.as_str() {
        Some(text) => format!("{name} {}", quote(text.split('=').next().unwrap_or_default())),
        None => format!("{name} {}", value.printed()),
    };
    if key.is_object() { list(key.entries().map(of_entry)) } else { "this value".to_owned() }
}
