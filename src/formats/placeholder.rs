//! Recognizes placeholders. A later step fills them in, so they say nothing about the value that will be applied.

use serde_json::Value;

use crate::json::Json;

/// These mark the placeholders of envsubst, Flux and clusterctl; of the Argo CD Vault plugin; and of SOPS.
const MARKS: [&str; 3] = ["${", "<path:", "ENC["];
/// A reference of the tool vals starts with this.
const VALS_PREFIX: &str = "ref+";

/// Whether a string, or any string in a list, holds a placeholder.
pub fn is_in(value: &Value) -> bool {
    std::iter::once(value).chain(value.items()).any(|text| is_in_text(text.text()))
}

pub fn is_in_text(text: &str) -> bool {
    MARKS.iter().any(|mark| text.contains(mark)) || text.starts_with(VALS_PREFIX)
}
