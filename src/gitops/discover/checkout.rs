//! Finds the folder that a path in a Flux source or an Application stands for.

use std::path::{Component, Path, PathBuf};

use super::revisions;
use crate::formats::placeholder;
use crate::formats::wording::quote;
use crate::gitops::Run;
use crate::gitops::build::failure::Failure;
use crate::input::Origin;
use crate::input::root::Root;

pub const FOREIGN: &str = "Its source names another repository than any Git remote does, so its files may differ.";

/// The working tree that a file is in.
#[derive(Clone)]
pub struct Checkout<'a> {
    /// The top of the Git working tree.
    top: Option<PathBuf>,
    root: &'a Root,
    /// Where its root may be, the likeliest first. Without a `.git`, that can be any folder above the file.
    roots: Vec<PathBuf>,
    /// The owner and the name of each remote.
    remotes: Vec<(String, String)>,
}

impl<'a> Checkout<'a> {
    /// `given` is the folder of the command line that `folder` is in.
    pub fn around(folder: &Path, given: &Path, root: &'a Root) -> Self {
        let top = folder.ancestors().find(|above| above.join(".git").exists());
        let config = top.and_then(git_config).unwrap_or_default();
        let urls = config.lines().filter_map(|line| line.trim().strip_prefix("url")?.trim_start().strip_prefix('='));
        // An OCI artifact or a nested example has its root in a subfolder.
        let mut below: Vec<&Path> =
            folder.ancestors().take_while(|above| above.starts_with(top.unwrap_or(given))).collect();
        below.reverse();
        let above = given.ancestors().skip(1).filter(|above| top.is_none() && above.parent().is_some());
        Self {
            top: top.map(Path::to_owned),
            root,
            roots: below.into_iter().chain(above).map(Path::to_owned).collect(),
            remotes: urls.map(owner_and_name).collect(),
        }
    }

    /// The same repository at a revision. The error says why that cannot be read, and completes "because ...".
    pub fn at(&self, revision: &str, run: &Run<'_>) -> Result<Self, String> {
        let (Some(folder), Some(top)) = (revisions::folder_of(revision, self.top.as_deref(), run)?, &self.top) else {
            return Ok(self.clone());
        };
        let moved = |root: &PathBuf| Some(folder.iter().chain(root.strip_prefix(top).ok()?).collect());
        Ok(Self { roots: self.roots.iter().filter_map(moved).collect(), ..self.clone() })
    }

    /// Whether `url` is that of one of its remotes.
    pub fn is_at(&self, url: &str) -> bool {
        self.remotes.contains(&owner_and_name(url))
    }

    pub fn has_remote(&self) -> bool {
        !self.remotes.is_empty()
    }

    /// Whether `url` shows that a source is another repository, or else a fork or a mirror under another name.
    pub fn is_foreign(&self, url: &str) -> bool {
        let (_, name) = owner_and_name(url);
        !url.is_empty() && self.has_remote() && self.remotes.iter().all(|(_, own)| *own != name)
    }

    /// For a path that this repository is said to have, and has not. `origin` is where it is named.
    pub fn missing(&self, path: &str, origin: Origin, run: &Run<'_>) -> Failure {
        if placeholder::is_in_text(path) {
            return format!("its path {} has a variable whose value forecheck does not know", quote(path)).into();
        }
        let reason = format!("its path {} is not in the repository", quote(path));
        let relative = path.trim_start_matches('/');
        let has_start = |root: &&PathBuf| {
            let first = Path::new(relative).components().find(|part| matches!(part, Component::Normal(_)));
            first.is_some_and(|first| run.cache.resolve(&root.join(first)).is_some())
        };
        // Without Git, only the start of the path shows where the repository begins.
        match self.roots.iter().find(has_start).or(self.top.as_ref().and(self.roots.first())) {
            Some(root) if self.root.resolve(&root.join(relative)) == Ok(None) => {
                Failure::missing(reason, &root.join(relative), origin, run)
            }
            _ => reason.into(),
        }
    }

    /// Where `path` is written, if it leaves the repository. Reading it then fails with its name.
    pub fn refused(&self, path: &str) -> Option<PathBuf> {
        let written = self.roots.first()?.join(path.trim_start_matches('/'));
        self.root.resolve(&written).is_err().then_some(written)
    }

    /// The file or folder at `path`, unless `url` shows that it is in another repository. An empty URL shows nothing.
    pub fn resolve(&self, url: &str, path: &str) -> Option<PathBuf> {
        let path = Path::new(path.trim_start_matches('/'));
        let depth = path.components().filter(|part| matches!(part, Component::Normal(_))).count();
        // A deep path is unlikely to exist by chance, so that source is followed, though with doubt.
        if self.is_foreign(url) && depth < 2 {
            return None;
        }
        // A root is in every repository, so only one that is known to be this one is taken.
        if depth == 0 && !url.is_empty() && !self.has_remote() {
            return None;
        }
        let inside = |root: &PathBuf| self.root.resolve(&root.join(path)).ok()?.filter(|found| found.starts_with(root));
        self.roots.iter().find_map(inside)
    }
}

/// The `.git` of a submodule or a linked work tree is a file that says where its config is.
fn git_config(top: &Path) -> Option<String> {
    let read = |path: PathBuf| path.is_file().then(|| std::fs::read_to_string(path).ok())?;
    let pointer = read(top.join(".git"));
    let own = top.join(pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:")).map_or(".git", str::trim));
    let common = read(own.join("commondir")).unwrap_or_default();
    read(own.join(common.trim()).join("config"))
}

fn owner_and_name(url: &str) -> (String, String) {
    let url = url.trim().trim_end_matches('/').trim_end_matches(".git").to_lowercase();
    let mut parts = url.rsplit(['/', ':']).map(str::to_owned);
    let name = parts.next().unwrap_or_default();
    (parts.next().unwrap_or_default(), name)
}
