//! The files that keep parts of a repository from Flux, or parts of a chart from helm.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::input::FileCache;

pub struct SourceIgnores {
    /// The source's own `spec.ignore`, which beats the files.
    of_source: Gitignore,
    /// Each folder's `.sourceignore`, once it has been looked for.
    by_folder: HashMap<PathBuf, Gitignore>,
}

impl SourceIgnores {
    pub fn with(root: &Path, patterns: &str) -> Self {
        Self { of_source: parse(root, patterns), by_folder: HashMap::new() }
    }

    /// `resource` is a file or a kustomization's folder. Unlike Git, Flux lets `!` bring back a file of an ignored folder.
    pub fn hides(&mut self, resource: &Path, cache: &FileCache) -> bool {
        let file = if resource.is_dir() { resource.join("kustomization.yaml") } else { resource.to_owned() };
        if file.starts_with(self.of_source.path()) {
            let verdict = self.of_source.matched_path_or_any_parents(&file, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        for folder in file.ancestors().skip(1) {
            let own = || read(folder, ".sourceignore", cache);
            let verdict =
                self.by_folder.entry(folder.to_owned()).or_insert_with(own).matched_path_or_any_parents(&file, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// The patterns of the file `name` in `folder`, but for those that are not valid.
pub fn read(folder: &Path, name: &str, cache: &FileCache) -> Gitignore {
    parse(folder, cache.file(&folder.join(name)).as_ref().map_or("", |file| &file.text))
}

fn parse(folder: &Path, patterns: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    for line in patterns.lines() {
        builder.add_line(None, line).ok();
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
