//! Turns edits into JSON patch operations that are known to apply.
//!
//! A patch that fails gives the user HTTP 500 even under `failurePolicy: Ignore`.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation};
use serde_json::{Value, json};

use super::Edit;
use crate::formats::json::Segment;
use crate::unknown::Unknown;

/// Makes all of the edits or none, and returns the operations that did it.
pub fn apply(object: &mut Value, edits: &[Edit]) -> Result<Vec<PatchOperation>, Unknown> {
    // Planning the later edits first means that none can fail after an earlier one is made.
    edits.iter().skip(1).try_for_each(|edit| plan(object, edit).map(drop))?;
    let mut operations = Vec::new();
    for edit in edits {
        let Some(operation) = plan(object, edit)? else { continue };
        // The variant without an undo log, which a single operation does not need.
        json_patch::patch_unsafe(object, std::slice::from_ref(&operation)).map_err(Unknown::because)?;
        operations.push(operation);
    }
    Ok(operations)
}

/// `None` if the object is already as the edit wants it.
fn plan(object: &Value, edit: &Edit) -> Result<Option<PatchOperation>, Unknown> {
    let (Edit::Set(path, _) | Edit::Remove(path)) = edit;
    let keys: Option<Vec<&str>> = path.segments().iter().map(Segment::as_key).collect();
    let keys = keys.ok_or_else(|| Unknown::because(format!("{path} lies in a list, which is never edited")))?;
    let pointer = |length: usize| PointerBuf::from_tokens(keys[..length].iter().copied());
    let mut node = object;
    for (depth, key) in keys.iter().enumerate() {
        let is_leaf = depth + 1 == keys.len();
        match (node.as_object().map(|map| map.get(*key)), edit) {
            (Some(Some(found)), Edit::Set(_, value)) if is_leaf && found == value => return Ok(None),
            (Some(Some(_)), Edit::Remove(_)) if is_leaf => {
                return Ok(Some(PatchOperation::Remove(RemoveOperation { path: pointer(keys.len()) })));
            }
            (Some(Some(child)), _) if !is_leaf && !child.is_null() => node = child,
            (_, Edit::Remove(_)) => return Ok(None),
            (None, Edit::Set(..)) => {
                return Err(Unknown::because(format!("{path} cannot be set, since its parent is not a map")));
            }
            (Some(_), Edit::Set(_, value)) => {
                let value = keys[depth + 1..].iter().rev().fold(value.clone(), |inner, key| json!({*key: inner}));
                return Ok(Some(PatchOperation::Add(AddOperation { path: pointer(depth + 1), value })));
            }
        }
    }
    Ok(None)
}
