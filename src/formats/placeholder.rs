//! Values that a later step fills in, so that what is written says nothing of what will be applied.

use serde_json::Value;

use crate::json::Json;

/// envsubst, Flux and clusterctl; the Argo CD Vault plugin; SOPS; vals.
const MARKS: [&str; 4] = ["${", "<path:", "ENC[", "ref+"];

/// Whether the text, or any in a list of texts, holds one.
pub fn is_in(value: &Value) -> bool {
    std::iter::once(value).chain(value.items()).any(|text| is_in_text(text.text()))
}

pub fn is_in_text(text: &str) -> bool {
    let [anywhere @ .., at_start] = MARKS;
    anywhere.iter().any(|mark| text.contains(mark)) || text.starts_with(at_start)
}
