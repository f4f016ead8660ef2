//! Files: finding them, reading them, locating a field in them, and editing them in place.

mod encoding;
mod file;
pub mod fix;
pub mod fragment;
mod place;
mod walk;

use std::path::PathBuf;

pub use file::{File, Problem, documents};
pub use place::{Locator, Place};

/// Reads the files in `paths` one at a time, those in folders too.
pub fn read(paths: &[PathBuf]) -> impl Iterator<Item = Result<File, Problem>> + use<> {
    walk::files(paths).into_iter().map(|origin| origin.and_then(File::read))
}
