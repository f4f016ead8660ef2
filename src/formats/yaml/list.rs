//! The items of a typed List, such as a PodList, which the API server sends without a type of their own.

use serde_json::Value;

use crate::formats::json::Json;

/// Like kubectl, gives an item that has neither an apiVersion nor a kind those that its List implies.
pub fn give_type(item: &mut Value, api_version: &str, list_kind: &str) {
    let kind = list_kind.strip_suffix("List").unwrap_or_default();
    let has_no_type = item["kind"].text().is_empty() && item["apiVersion"].text().is_empty();
    // Each item gets a copy, so a type that no API could have must not multiply.
    let is_type = [api_version, kind].iter().all(|text| (1..=MAX_TYPE_BYTES).contains(&text.len()));
    if has_no_type && is_type && item.is_object() {
        item["apiVersion"] = api_version.into();
        item["kind"] = kind.into();
    }
}

/// A group's name, a slash and a version.
const MAX_TYPE_BYTES: usize = 253 + 1 + 63;
