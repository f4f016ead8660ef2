//! Tells which parts of a file a later step has yet to fill in, so that they cannot be judged.

use serde_json::Value;

use crate::formats::json::{Json, Path, Segment};
use crate::formats::placeholder;

/// SOPS adds this field to a file that it encrypts.
pub fn is_encrypted(object: &Value) -> bool {
    object["sops"].is_object()
}

/// Whether a placeholder stands anywhere in `value`.
pub fn is_within(value: &Value) -> bool {
    placeholder::is_within(value, |_| true)
}

/// Whether the field at `path`, or a key on the way there, holds a placeholder or a variable such as `$(NAME)`.
pub fn is_at(path: &Path, object: &Value) -> bool {
    let is_variable = |text: &str| placeholder::is_in_text(text) || text.contains('$') || text.contains("{{");
    let value = path.value_in(object);
    placeholder::is_in_field(value, object)
        || is_within(value)
        || is_variable(value.text())
        || path.segments().iter().filter_map(Segment::as_key).any(is_variable)
}
