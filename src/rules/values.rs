//! Helm values as one object or file shows them, which may be only a part of those that the chart gets.

use serde_json::{Value, json};

use crate::formats::placeholder;
use crate::json::tree::{MAX_DEPTH, overlay};
use crate::json::{Json, Path};
use crate::unknown::Unknown;

/// Helm's own limit is 65,536; no chart has a list of this length.
const MAX_INDEX: usize = 100;

pub struct Overrides {
    pub shown: Value,
    /// The field of the object that holds the values.
    pub within: Path,
    /// Whether there are more values, of lower precedence, that cannot be seen.
    has_hidden_base: bool,
    /// Keys whose value comes from a place that cannot be seen.
    hidden_keys: Vec<String>,
    /// Whether Helm has the values already, so that nothing in them is a placeholder.
    is_final: bool,
    /// Whether an optional source is missing, which may yet come.
    pub may_grow: bool,
}

impl Overrides {
    pub fn new(within: Path) -> Self {
        Self {
            shown: json!({}),
            within,
            has_hidden_base: false,
            hidden_keys: Vec::new(),
            is_final: false,
            may_grow: false,
        }
    }

    /// The values that Helm renders with.
    pub fn of(values: Value, within: Path) -> Self {
        Self { shown: values, is_final: true, ..Self::new(within) }
    }

    /// The value under a dotted key, or null if the chart's default applies.
    pub fn get(&self, key: &str) -> Result<&Value, Unknown> {
        let is_under = |hidden: &String| {
            key.strip_prefix(hidden.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let value = self.shown.at(key);
        if self.hidden_keys.iter().any(is_under) || (self.has_hidden_base && value.is_null()) {
            return Err(Unknown::because("some of the chart's values are in files that cannot be seen from here"));
        }
        if !self.is_final && placeholder::is_in(value) {
            return Err(Unknown::because(format!("{key} holds a placeholder")));
        }
        Ok(value)
    }

    pub fn merge(&mut self, values: Value) {
        if values.is_object() {
            overlay(&mut self.shown, values);
        }
    }

    /// Lays values that cannot be seen over all that were merged so far.
    pub fn hide_all(&mut self) {
        self.shown = json!({});
        self.has_hidden_base = true;
    }

    pub fn hide(&mut self, key: &str) {
        self.hidden_keys.push(key.to_owned());
    }

    /// Sets a key that is written as for `helm --set`: `a.b[0]`, with `\.` for a dot in a key.
    pub fn set(&mut self, key: &str, value: Value) {
        let mut node = &mut self.shown;
        for segment in key.replace("\\.", "\0").split('.').take(MAX_DEPTH / 2) {
            let (name, index) =
                segment.strip_suffix(']').and_then(|rest| rest.split_once('[')).unwrap_or((segment, ""));
            if !node.is_object() {
                *node = json!({});
            }
            node = &mut node[name.replace('\0', ".")];
            if let Some(index) = index.parse().ok().filter(|index: &usize| *index < MAX_INDEX) {
                let mut items = node.items().to_vec();
                items.resize(items.len().max(index + 1), Value::Null);
                *node = items.into();
                node = &mut node[index];
            }
        }
        *node = value;
    }

    /// What `helm --set` makes of a value.
    pub fn typed(text: &str) -> Value {
        if let Some(items) =
            text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|items| !items.contains('{'))
        {
            return items.split(',').map(Self::typed).collect();
        }
        match text.to_ascii_lowercase().as_str() {
            "true" => true.into(),
            "false" => false.into(),
            "null" => Value::Null,
            _ => text
                .parse::<i64>()
                .ok()
                .filter(|_| text == "0" || !text.starts_with('0'))
                .map_or(text.into(), Value::from),
        }
    }
}
