//! The copy of the repository that builds run on. It is made once for a run, of only what they need.
//!
//! Each part is below its own absolute path, in a folder of the scratch space.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::digest::Digest;
use super::failure::Failure;
use super::scratch::create_file;
use super::staged_chart::StagedChart;
use super::staged_kustomization::Staged;
use crate::gitops::Run;
use crate::input::root::normalised;
use crate::input::{MAX_FILE_BYTES, too_large};

const ALIAS: &str = "forecheck-reference-";
const AREA: &str = "/stage-";

#[derive(Default)]
pub struct Stage {
    pub kustomizations: RefCell<HashMap<PathBuf, Result<Rc<Staged>, Failure>>>,
    pub charts: RefCell<HashMap<PathBuf, Result<Rc<StagedChart>, String>>>,
    copies: RefCell<HashMap<PathBuf, (PathBuf, Digest)>>,
    /// The reference that each alias stands for.
    references: RefCell<HashMap<String, String>>,
    last_number: Cell<usize>,
}

impl Stage {
    /// A number that makes a name unique. It is never 0.
    pub fn next_number(&self) -> usize {
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }

    /// A plain file name to take the place of `reference`, the one at `position` in its kustomization.
    ///
    /// It is the same in each run, since a cached output has it.
    pub fn alias(&self, reference: &str, position: usize) -> String {
        let digest = Digest::of(format!("{position} {reference}"));
        let alias = format!("{ALIAS}{}", u64::from_le_bytes(*digest.0.first_chunk().unwrap_or(&[0; 8])));
        self.references.borrow_mut().insert(alias.clone(), reference.to_owned());
        alias
    }

    pub fn reference(&self, alias: &str) -> Option<String> {
        self.references.borrow().get(alias).cloned()
    }

    /// The file that a path of aliases from `folder` stands for. Only its last part may be a name of its own.
    pub fn original(&self, folder: &Path, aliases: &str) -> Option<PathBuf> {
        let mut parts = aliases.split('/');
        let last = parts.next_back()?;
        let mut path = folder.to_owned();
        for alias in parts {
            path.push(self.reference(alias)?);
        }
        Some(normalised(&path.join(self.reference(last).as_deref().unwrap_or(last))))
    }

    /// A program's message, with the repository's paths in place of the stage's.
    pub fn with_original_paths(&self, message: &str, scratch: &Path) -> String {
        let after_numbers = |text: &str, mark: &str, replace: &dyn Fn(&str) -> String| {
            let mut pieces = text.split(mark);
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |restored, piece| {
                let rest = piece.trim_start_matches(|character: char| character.is_ascii_digit());
                restored + &replace(&piece[..piece.len() - rest.len()]) + rest
            })
        };
        let message = after_numbers(message, &format!("{}{AREA}", scratch.display()), &|_| String::new());
        after_numbers(&message, ALIAS, &|number| self.reference(&format!("{ALIAS}{number}")).unwrap_or_default())
    }
}

/// The place of the canonical `path` in one area of the stage.
pub fn place(scratch: &Path, area: usize, path: &Path) -> PathBuf {
    let mut place = scratch.as_os_str().to_owned();
    place.push(format!("{AREA}{area}"));
    place.push(path);
    place.into()
}

/// Puts the file at the canonical `path` in a place on the stage. Only its first place takes a copy.
pub fn add_file(path: &Path, place: &Path, run: &Run<'_>) -> Result<Digest, String> {
    let tools = run.tools;
    let mut copies = tools.stage.copies.borrow_mut();
    if !copies.contains_key(path) {
        let unreadable = |error: io::Error| format!("{} cannot be read: {error}", run.cache.name(path));
        let metadata = path.metadata().map_err(unreadable)?;
        // A device or a pipe might never end.
        if !metadata.is_file() {
            return Err(format!("{} is not a regular file", run.cache.name(path)));
        }
        tools.limits.hold(metadata.len().try_into().unwrap_or(usize::MAX))?;
        if metadata.len() > MAX_FILE_BYTES {
            return Err(unreadable(too_large()));
        }
        let content = std::fs::read(path).map_err(unreadable)?;
        let copy = tools.scratch.write(|scratch| {
            let copy = scratch.join(format!("file-{}", tools.stage.next_number()));
            create_file(&copy)?.write_all(&content).map(|()| copy)
        })?;
        copies.insert(path.to_owned(), (copy, Digest::of(content)));
    }
    let (copy, digest) = &copies[path];
    tools.scratch.write(|_| std::fs::hard_link(copy, place)).map(|()| *digest)
}
