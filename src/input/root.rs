//! The part of the file system that a run may read and write, since a repository may come from a stranger.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use super::kustomization::FILE_NAMES;

/// The repositories that the paths of the command line are in.
#[derive(Default)]
pub struct Root {
    folders: Vec<PathBuf>,
    /// Without Git nothing shows where a repository ends, so a base beside it is read, as `kustomize build` does.
    is_guessed: bool,
    revisions: RefCell<Vec<Revision>>,
}

/// A copy of a working tree as it is at a tag, a branch or a commit.
struct Revision {
    folder: PathBuf,
    top: PathBuf,
    name: String,
}

/// Each completes a sentence that starts with the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("leads outside the repository")]
    Outside,
    #[error("leads outside the input. Without Git, run forecheck in a folder that holds both")]
    OutsideInput,
    #[error("leads into .git")]
    InGit,
}

impl Root {
    pub fn of(paths: &[PathBuf]) -> Self {
        let places: Vec<PathBuf> = paths.iter().filter_map(|path| folder_of(path)).collect();
        // The home folder and those above it are where people stand, and not what they work on.
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_else(|| "/".into());
        let here = Path::new(".").canonicalize().ok().filter(|here| !home.starts_with(here));
        let around = |place: &PathBuf| {
            let here = here.as_deref().filter(|here| place.starts_with(here));
            work_tree(place).or(here).unwrap_or(place).to_owned()
        };
        let mut folders: Vec<PathBuf> = places.iter().map(around).collect();
        folders.sort();
        folders.dedup();
        Self { folders, is_guessed: places.iter().all(|place| work_tree(place).is_none()), ..Self::default() }
    }

    /// Refuses a path of the command line if a repository's link takes it elsewhere, as a shell's `*` would let it.
    pub fn check_named(path: &Path) -> Result<(), Refusal> {
        // This drops a final slash, with which a link would be followed.
        let path: PathBuf = path.components().collect();
        for link in path.ancestors().filter(|above| above.is_symlink()) {
            if let Some(top) = parent_of(link).as_deref().and_then(work_tree) {
                Self { folders: vec![top.to_owned()], ..Self::default() }.resolve(link)?;
            }
        }
        Ok(())
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn add_revision(&self, folder: &Path, top: &Path, name: &str) {
        self.revisions.borrow_mut().push(Revision {
            folder: folder.to_owned(),
            top: top.to_owned(),
            name: name.to_owned(),
        });
    }

    /// For a path in a revision, its place in the working tree and the revision's name.
    pub fn working_copy(&self, path: &Path) -> Option<(PathBuf, String)> {
        let place =
            |it: &Revision| Some((it.top.iter().chain(path.strip_prefix(&it.folder).ok()?).collect(), it.name.clone()));
        self.revisions.borrow().iter().find_map(place)
    }

    /// The canonical path, or `None` if nothing is there.
    pub fn resolve(&self, path: &Path) -> Result<Option<PathBuf>, Refusal> {
        let found = path.canonicalize().ok();
        // A refusal does not tell whether there is such a file.
        let place = found.clone().unwrap_or_else(|| normalised(path));
        let is_base = |folder: &&Path| FILE_NAMES.iter().any(|name| folder.join(name).is_file());
        let revisions = self.revisions.borrow();
        let folders = revisions.iter().map(|revision| &revision.folder).chain(&self.folders);
        let folder = folders.map(PathBuf::as_path).find(|folder| place.starts_with(folder));
        let folder = folder.or_else(|| place.ancestors().filter(|_| self.is_guessed).find(is_base));
        match folder.and_then(|folder| place.strip_prefix(folder).ok()) {
            None if self.is_guessed => Err(Refusal::OutsideInput),
            None => Err(Refusal::Outside),
            Some(rest) if rest.iter().any(|part| part.eq_ignore_ascii_case(".git")) => Err(Refusal::InGit),
            Some(_) => Ok(found),
        }
    }
}

/// The top of the Git working tree that `folder` is in. That of a submodule is its superproject's.
pub fn work_tree(folder: &Path) -> Option<&Path> {
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let pointer = top.join(".git");
    let is_submodule =
        pointer.is_file() && std::fs::read_to_string(pointer).is_ok_and(|text| text.contains("/modules/"));
    let superproject = top.parent().filter(|_| is_submodule).and_then(work_tree);
    superproject.or(Some(top))
}

/// Takes out each `..` without looking at the file system.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The folder that `path` is, or that it is written in.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    if path.is_dir() { path.canonicalize().ok() } else { parent_of(path) }
}

fn parent_of(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path.parent()?).canonicalize().ok()
}
