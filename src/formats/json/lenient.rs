//! Lenient reading of JSON: a missing or mistyped field reads as empty.

use std::borrow::Cow;

use serde_json::Value;

pub trait Json {
    /// The value under a dotted path of map keys, or null.
    fn at(&self, dotted: &str) -> &Value;
    /// The string, or `""` for anything else.
    fn text(&self) -> &str;
    /// The string, unless it is empty.
    fn text_or<'a>(&'a self, default: &'a str) -> &'a str {
        if self.text().is_empty() { default } else { self.text() }
    }
    /// A scalar as a Go template prints it, or `""` for anything else.
    fn printed(&self) -> Cow<'_, str>;
    fn items(&self) -> &[Value];
    fn entries(&self) -> impl Iterator<Item = (&String, &Value)>;
    /// Whether a Go template's `if` would treat the value as true.
    fn is_truthy(&self) -> bool;
    /// Calls `visit` with every string in the value, at any depth.
    fn for_each_text<'a>(&'a self, visit: &mut dyn FnMut(&'a str));
    /// The first item of a list whose `name` is `name`, with its index.
    fn named(&self, name: &str) -> Option<(usize, &Value)>;
}

impl Json for Value {
    fn at(&self, dotted: &str) -> &Value {
        // For keys this short, a closure is faster than the search for a character.
        #[expect(clippy::manual_pattern_char_comparison)]
        let mut keys = dotted.split(|character| character == '.');
        keys.try_fold(self, |value, key| value.get(key)).unwrap_or(&Value::Null)
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn printed(&self) -> Cow<'_, str> {
        match self {
            Value::Bool(_) | Value::Number(_) => self.to_string().into(),
            _ => self.text().into(),
        }
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn is_truthy(&self) -> bool {
        match self {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(map) => !map.is_empty(),
        }
    }

    fn for_each_text<'a>(&'a self, visit: &mut dyn FnMut(&'a str)) {
        match self {
            Value::String(text) => visit(text),
            Value::Array(items) => items.iter().for_each(|item| item.for_each_text(visit)),
            Value::Object(map) => map.values().for_each(|value| value.for_each_text(visit)),
            _ => {}
        }
    }

    fn named(&self, name: &str) -> Option<(usize, &Value)> {
        self.items().iter().enumerate().find(|(_, item)| item["name"] == name)
    }
}
