//! `--fix`: writes repairs into a file's own text.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use serde_json::Value;

use super::file::documents;
use crate::finding::{Edit, patch};
use crate::formats::yaml::edit::{apply, splice};
use crate::formats::yaml::outline::outline;

/// The edits for the document in `bytes`.
pub struct Change {
    pub bytes: std::ops::Range<usize>,
    pub edits: Vec<Edit>,
}

/// Whether SOPS has encrypted the file. Its MAC covers every document, and the values that are in plain text too.
pub fn is_sops(text: &str) -> bool {
    if !text.contains("sops") {
        return false;
    }
    // `documents` yields only the items of a List, so there the encrypted MAC has to tell.
    let mut has_metadata = text.contains("ENC[AES256_GCM,");
    documents(text, |document| has_metadata |= document.value["sops"].get("mac").is_some()).ok();
    has_metadata
}

/// Returns the edited text, but only if it parses to the old documents with exactly those edits.
pub fn rewrite(text: &str, changes: &[Change]) -> Option<String> {
    // This character stands for bytes that could not be decoded, and saving the text would destroy them.
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let mut splices = Vec::new();
    for change in changes {
        let root = outline(text, change.bytes.clone())?;
        for edit in &change.edits {
            splices.extend(splice(text, &root, edit)?);
        }
    }
    let edited = apply(text, splices)?;
    // An anchor could carry an edit into another place, and an unusual layout could change its meaning.
    (document_digests(text, changes)? == document_digests(&edited, &[])?).then_some(edited)
}

/// Returns a digest of each document as it is after `changes`.
fn document_digests(text: &str, changes: &[Change]) -> Option<Vec<u64>> {
    let edits: HashMap<usize, &[Edit]> = changes.iter().map(|change| (change.bytes.start, &change.edits[..])).collect();
    let mut digests = Vec::new();
    let digest = |mut value: Value, edits: &[Edit]| {
        patch::apply(&mut value, edits).ok()?;
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Some(hasher.finish())
    };
    documents(text, |document| {
        let edits = edits.get(&document.bytes.start).copied().unwrap_or_default();
        digests.push(digest(document.value, edits));
    })
    .ok()?;
    digests.into_iter().collect()
}

/// Replaces the file in one step, keeping its mode, its owner and any link that leads to it.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only or is not a regular file"));
    }
    if std::fs::read(&path)? != old {
        return Err(io::Error::other("the file has changed since it was read"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(new)?;
    // Only root may change a file's owner, so a failure is expected for everyone else.
    fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
