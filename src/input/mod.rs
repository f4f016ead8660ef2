//! Files: finding them, reading them, tracing an object back to them, and editing them in place.

mod encoding;
mod file;
pub mod file_cache;
pub mod fix;
pub mod fragment;
pub mod kustomization;
mod locate;
mod origin;
mod patches;
mod place;
pub mod references;
pub mod root;
mod template;
mod walk;

use std::path::PathBuf;

pub use self::file::{File, MAX_FILE_BYTES, Problem, documents, too_large};
pub use self::file_cache::FileCache;
pub use self::locate::Locator;
pub use self::origin::{FieldSource, Home, Layers, Origin, ValueSources};
pub use self::place::Place;
pub use self::template::source_comment;
pub use self::walk::paths_in;

/// Reads the files in `paths` one at a time, those in folders too.
pub fn read(paths: &[PathBuf]) -> impl Iterator<Item = Result<File, Problem>> + use<> {
    walk::files(paths).into_iter().map(|given| given.and_then(File::read))
}
