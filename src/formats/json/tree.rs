//! Reads untrusted JSON into a tree of bounded depth and memory.
//!
//! The API server stores objects nested 10,000 deep, and 3 MB of tiny maps take 260 MiB as a
//! tree, so neither `serde_json`'s own limit nor a limit on bytes is enough.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// Anything nested deeper reads as null. No rule looks that far, and no patch touches it.
pub const MAX_DEPTH: usize = 100;
/// The most memory that the trees of one review or one document may take.
pub const MAX_BYTES: usize = 80 << 20;

/// A B-tree node has room for eleven entries, however few the map holds.
pub const MAP_COST: usize = 700;
pub const VALUE_COST: usize = 100;

/// The memory that is left for trees.
pub struct Budget {
    left: Cell<usize>,
    is_overdrawn: Cell<bool>,
    largest_tree: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("it holds more values than fit in {} MiB", MAX_BYTES >> 20)]
pub struct TooLarge;

impl Default for Budget {
    fn default() -> Self {
        Self::of(MAX_BYTES)
    }
}

impl Budget {
    pub fn of(bytes: usize) -> Self {
        Self { left: Cell::new(bytes), is_overdrawn: Cell::new(false), largest_tree: MAX_BYTES }
    }

    pub fn with_largest_tree(self, largest_tree: usize) -> Self {
        Self { largest_tree, ..self }
    }

    /// A budget apart, for one tree that has to fit in what is left of this one.
    pub fn for_one_tree(&self) -> Self {
        Self::of(if self.is_overdrawn() { 0 } else { self.left().min(self.largest_tree) })
    }

    pub fn overdraw(&self) {
        self.is_overdrawn.set(true);
    }

    pub fn spend(&self, bytes: usize) -> Result<(), TooLarge> {
        let Some(left) = self.left().checked_sub(bytes) else {
            self.overdraw();
            return Err(TooLarge);
        };
        self.left.set(left);
        Ok(())
    }

    pub fn is_overdrawn(&self) -> bool {
        self.is_overdrawn.get()
    }

    pub fn refund(&self, bytes: usize) {
        self.left.set(self.left() + bytes);
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }
}

/// An upper estimate of what [`read`] would spend on `json`.
pub fn estimate(json: &[u8]) -> usize {
    let maps = memchr::memchr_iter(b'{', json).count();
    let values = memchr::memchr_iter(b',', json).count() + memchr::memchr_iter(b'[', json).count();
    json.len() + maps * (MAP_COST + VALUE_COST) + values * VALUE_COST
}

/// What [`read`] would have spent on `value`.
pub fn cost(value: &Value) -> usize {
    VALUE_COST
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(cost).sum(),
            Value::Object(map) => MAP_COST + map.iter().map(|(key, value)| key.len() + cost(value)).sum::<usize>(),
            _ => 0,
        }
}

pub fn read(json: &str, budget: &Budget) -> serde_json::Result<Value> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    let value = deserialize(&mut deserializer, budget)?;
    deserializer.end()?;
    if budget.is_overdrawn() { Err(de::Error::custom(TooLarge)) } else { Ok(value) }
}

/// Once `budget` is overdrawn the rest is skipped, so that what follows the value can still be read.
pub fn deserialize<'de, D: de::Deserializer<'de>>(deserializer: D, budget: &Budget) -> Result<Value, D::Error> {
    Node { budget, depth: 0 }.deserialize(deserializer)
}

/// Lays `over` on `base` as Helm merges values: maps key by key, anything else replaces.
pub fn overlay(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    budget: &'a Budget,
    depth: usize,
}

impl Node<'_> {
    fn child(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn affords(self, bytes: usize) -> bool {
        !self.budget.is_overdrawn() && self.budget.spend(bytes).is_ok()
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        if !self.affords(VALUE_COST) || self.depth >= MAX_DEPTH {
            deserializer.deserialize_ignored_any(IgnoredAny)?;
            return Ok(Value::Null);
        }
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Value, E> {
        Ok(if self.affords(value.len()) { value.into() } else { Value::Null })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.child())? {
            if !self.budget.is_overdrawn() {
                items.push(item);
            }
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        let is_paid = self.affords(MAP_COST);
        while let Some(key) = access.next_key::<String>()? {
            // That is often the larger half of an object, and no rule reads it.
            let is_unread = self.depth == 1 && key == "managedFields";
            if is_unread || !is_paid || !self.affords(key.len()) {
                access.next_value::<IgnoredAny>()?;
                continue;
            }
            map.insert(key, access.next_value_seed(self.child())?);
        }
        Ok(Value::Object(map))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deep_nesting_is_cut_and_the_rest_is_kept() {
        let json = format!(r#"{{"deep":{}1{},"kind":"Kept"}}"#, r#"{"a":"#.repeat(9_990), "}".repeat(9_990));
        assert_eq!(read(&json, &Budget::default()).unwrap()["kind"], "Kept");
    }

    #[test]
    fn a_flood_of_tiny_maps_is_refused() {
        let json = format!("[{}1]", r#"{"a":1},"#.repeat(400_000));
        let error = read(&json, &Budget::default()).unwrap_err();
        assert!(error.to_string().contains("more values than fit in 80 MiB"), "{error}");
    }

    #[test]
    fn the_estimate_covers_what_is_spent() {
        let json = r#"{"a":[[1],{},{"b":"text","c":null}],"d":{"e":{"f":true}}}"#;
        let budget = Budget::default();
        read(json, &budget).unwrap();
        assert!(MAX_BYTES - budget.left() <= estimate(json.as_bytes()));
    }
}
