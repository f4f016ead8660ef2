//! Canned answers to dry runs.

use serde::Deserialize;

use crate::world::{DryRun, DryRunResult};

/// The first whose `kind` and `body` match is given. Where none does, the object is accepted as a new one.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CannedResult {
    kind: String,
    /// Some text in the object, as JSON.
    body: String,
    status: u16,
    message: String,
}

pub fn answer(write: &DryRun, canned: &[CannedResult]) -> DryRunResult {
    match canned.iter().find(|result| result.kind == write.kind.name && write.body.contains(&result.body)) {
        Some(result) => DryRunResult { status: result.status, message: result.message.clone(), warnings: Vec::new() },
        None => DryRunResult { status: 201, message: String::new(), warnings: Vec::new() },
    }
}
