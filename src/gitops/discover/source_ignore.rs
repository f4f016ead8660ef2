//! The files that keep parts of a repository from Flux, or parts of a chart from helm.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::input::FileCache;

/// Each folder's `.sourceignore`, once it has been looked for.
#[derive(Default)]
pub struct SourceIgnores(HashMap<PathBuf, Gitignore>);

impl SourceIgnores {
    /// `resource` is a file or a kustomization's folder. Unlike Git, Flux lets `!` bring back a file of an ignored folder.
    pub fn hides(&mut self, resource: &Path, cache: &FileCache) -> bool {
        let file = if resource.is_dir() { resource.join("kustomization.yaml") } else { resource.to_owned() };
        for folder in file.ancestors().skip(1) {
            let own = || read(folder, ".sourceignore", cache);
            let verdict = self.0.entry(folder.to_owned()).or_insert_with(own).matched_path_or_any_parents(&file, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// The patterns of the file `name` in `folder`, but for those that are not valid.
pub fn read(folder: &Path, name: &str, cache: &FileCache) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in cache.file(&folder.join(name)).iter().flat_map(|file| file.text.lines()) {
        builder.add_line(None, line).ok();
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
