//! Compares what a user writes with what the API server stores, which has defaults added and quantities rewritten.

use serde_json::Value;

use super::quantity;
use crate::formats::json::Json;

/// Whether `stored` is `written` but for the defaults that the API server has added.
pub fn is_stored_as(written: &Value, stored: &Value) -> bool {
    match written {
        Value::Object(fields) => fields.iter().all(|(field, value)| is_stored_as(value, &stored[field])),
        Value::Array(items) => {
            items.len() == stored.items().len()
                && items.iter().zip(stored.items()).all(|(item, other)| is_stored_as(item, other))
        }
        Value::Null => true,
        _ if written == stored || written == "" => true,
        _ if stored.is_null() => !written.is_truthy(),
        _ => quantity::millis(written).is_some_and(|amount| quantity::millis(stored) == Some(amount)),
    }
}
