//! Helm values as one object or file shows them, which may be only a part of those that the chart gets.

use serde_json::{Value, json};

use crate::formats::json::tree::{MAX_DEPTH, overlay};
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::unknown::Unknown;

/// Helm's own limit is 65,536; no chart has a list of this length.
const MAX_INDEX: usize = 100;
/// How many maps and list items single keys may create together.
const MAX_SET_NODES: usize = 10_000;
const OUT_OF_SIGHT: &str = "some of the chart's values are in files that cannot be seen from here";

#[derive(Clone)]
pub struct Values {
    pub shown: Value,
    /// The field of the object that holds the values.
    pub within: Path,
    /// The keys that [`Self::set`] has given a whole number. In any file, Helm would read that as a float.
    pub integers: Vec<(String, i64)>,
    /// What was shown before values that cannot be seen were laid over it.
    covered: Value,
    /// Why more values, of lower precedence, cannot be seen, if there are any.
    hidden_base: Option<Unknown>,
    /// Keys whose value is unknown, each with the reason.
    hidden_keys: Vec<(String, Unknown)>,
    /// Whether Helm has the values already, so that nothing in them is a placeholder.
    is_final: bool,
    /// If a source of values may yet change, this holds the values that were merged after it, and so beat it.
    settled: Option<Value>,
    /// The maps and list items that [`Self::set`] has created.
    set_nodes: usize,
}

impl Values {
    pub fn new(within: Path) -> Self {
        Self {
            shown: json!({}),
            within,
            integers: Vec::new(),
            covered: json!({}),
            hidden_base: None,
            hidden_keys: Vec::new(),
            is_final: false,
            settled: None,
            set_nodes: 0,
        }
    }

    /// Values as their author has written them.
    pub fn written(values: Value) -> Self {
        let mut written = Self::new(Path::default());
        written.merge(values);
        written
    }

    /// The values that Helm renders with.
    pub fn of(values: Value, within: Path) -> Self {
        Self { shown: values, is_final: true, ..Self::new(within) }
    }

    /// The value under a dotted key, or null if the chart's default applies.
    pub fn get(&self, key: &str) -> Result<&Value, Unknown> {
        let overlaps = |hidden: &str| is_within(key, hidden) || is_within(hidden, key);
        if let Some((_, unknown)) = self.hidden_keys.iter().find(|(hidden, _)| overlaps(hidden)) {
            return Err(unknown.clone());
        }
        let value = self.shown.at(key);
        if let Some(unknown) = self.hidden_base.as_ref().filter(|_| value.is_null()) {
            return Err(unknown.clone());
        }
        if !self.is_final && placeholder::is_in(value) {
            return Err(Unknown::because(format!("{key} holds a placeholder")));
        }
        Ok(value)
    }

    pub fn merge(&mut self, values: Value) {
        if !values.is_object() {
            return;
        }
        if let Some(settled) = &mut self.settled {
            overlay(settled, values.clone());
        }
        self.integers.retain(|(key, _)| values.at(&map_keys(key).join(".")).is_null());
        overlay(&mut self.shown, values);
    }

    /// Records that a source which goes over all values so far may yet appear or change.
    pub fn unsettle(&mut self) {
        self.settled = Some(json!({}));
    }

    /// Whether such a source could change the value under a dotted key. It can add to any map.
    pub fn may_change(&self, key: &str) -> bool {
        self.settled.as_ref().is_some_and(|settled| matches!(settled.at(key), Value::Null | Value::Object(_)))
    }

    /// Whether all that the chart gets is shown.
    pub fn is_whole(&self) -> bool {
        self.hidden_base.is_none() && self.hidden_keys.is_empty()
    }

    pub fn is_final(&self) -> bool {
        self.is_final
    }

    /// Lays values that cannot be seen over all that were merged so far.
    pub fn hide_all(&mut self) {
        self.hide_all_because(Unknown::because(OUT_OF_SIGHT));
    }

    pub fn hide_all_because(&mut self, unknown: Unknown) {
        overlay(&mut self.covered, std::mem::replace(&mut self.shown, json!({})));
        self.hidden_base = Some(unknown);
    }

    /// All values that were seen, as if those that cannot be seen changed nothing.
    pub fn likely(&self) -> Value {
        let mut likely = self.covered.clone();
        overlay(&mut likely, self.shown.clone());
        likely
    }

    /// What a subchart gets: the values under its alias, and the global ones.
    pub fn of_subchart(&self, alias: &str) -> Self {
        let mut own = Self::new(self.within.key(alias));
        own.merge(self.shown[alias].clone());
        if self.shown["global"].is_object() {
            own.merge(json!({"global": self.shown["global"]}));
        }
        own
    }

    /// Makes a key unknown. It is written as for [`Self::set`], and an item of a list hides the whole list.
    pub fn hide(&mut self, key: &str) {
        self.hide_because(key, Unknown::because(OUT_OF_SIGHT));
    }

    pub fn hide_because(&mut self, key: &str, unknown: Unknown) {
        self.hidden_keys.push((map_keys(key).join("."), unknown));
    }

    /// Sets a key that is written as for `helm --set`: `a.b[0]`, with `\.` for a dot in a key.
    pub fn set(&mut self, key: &str, value: Value) {
        if self.set_nodes > MAX_SET_NODES {
            return self.hide_because(key, Unknown::because("too many single values are set"));
        }
        // An index edits a list that the hidden values may hold, so the rest of that list is unknown.
        if self.hidden_base.is_some() && key.contains('[') && self.shown.at(&map_keys(key).join(".")).is_null() {
            self.hide(key);
        }
        self.integers.retain(|(other, _)| other != key);
        self.integers.extend(value.as_i64().map(|integer| (key.to_owned(), integer)));
        let mut node = &mut self.shown;
        for segment in key.replace("\\.", "\0").split('.').take(MAX_DEPTH / 2) {
            let (name, index) =
                segment.strip_suffix(']').and_then(|rest| rest.split_once('[')).unwrap_or((segment, ""));
            if !node.is_object() {
                *node = json!({});
                self.set_nodes += 1;
            }
            node = &mut node[name.replace('\0', ".")];
            if let Some(index) = index.parse().ok().filter(|index: &usize| *index < MAX_INDEX) {
                let mut items = node.as_array_mut().map(std::mem::take).unwrap_or_default();
                self.set_nodes += (index + 1).saturating_sub(items.len());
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

/// The map keys in a key that is written as for `helm --set`, up to its first list.
pub fn map_keys(key: &str) -> Vec<String> {
    let before_list = key.split('[').next().unwrap_or_default();
    before_list.replace("\\.", "\0").split('.').map(|name| name.replace('\0', ".")).collect()
}

fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
