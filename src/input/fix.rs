//! `--fix`: writes repairs into a file's own text.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use serde_json::Value;

use super::file::documents;
use crate::engine::patch;
use crate::finding::Edit;
use crate::yaml::edit::{apply, splice};
use crate::yaml::outline::outline;

/// The edits for the document in `bytes`.
pub struct Change {
    pub bytes: std::ops::Range<usize>,
    pub edits: Vec<Edit>,
}

/// The edited text, if it is certain to mean the old one with just those edits.
pub fn rewrite(text: &str, changes: &[Change]) -> Option<String> {
    let mut splices = Vec::new();
    for change in changes {
        let root = outline(text, change.bytes.clone())?;
        for edit in &change.edits {
            splices.extend(splice(text, &root, edit)?);
        }
    }
    let edited = apply(text, splices)?;
    // An anchor could carry an edit into another place, and an odd layout could swallow it.
    (meaning(text, changes)? == meaning(&edited, &[])?).then_some(edited)
}

/// A digest of each document after `changes`.
fn meaning(text: &str, changes: &[Change]) -> Option<Vec<u64>> {
    let edits: HashMap<usize, &[Edit]> = changes.iter().map(|change| (change.bytes.start, &change.edits[..])).collect();
    let mut digests = Vec::new();
    let digest = |mut value: Value, edits: &[Edit]| {
        patch::apply(&mut value, edits).ok()?;
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Some(hasher.finish())
    };
    documents(text, |it| digests.push(digest(it.value, edits.get(&it.bytes.start).copied().unwrap_or_default())))
        .ok()?;
    digests.into_iter().collect()
}

/// Replaces the file in one step, keeping its mode, its owner and any link that leads to it.
pub fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only or no regular file"));
    }
    if std::fs::read(&path)? != old {
        return Err(io::Error::other("it has changed since it was read"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(new)?;
    // Only root may give a file away; anyone else was replacing their own.
    fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid())).ok();
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
