//! Sorts the files of the input by who would apply them, before anything is built.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::gitops::deployer;
use crate::input::FileCache;
use crate::input::kustomization::Kustomization;

/// How many folders above a file a kustomization is looked for that is not in the input itself.
const MAX_LEVELS: usize = 3;

#[derive(Clone)]
pub struct Inventory {
    /// Every file, as a canonical path.
    pub all: BTreeSet<PathBuf>,
    /// The kustomizations that no other includes.
    pub roots: Vec<Rc<Kustomization>>,
    /// The files in folders that no kustomization has a claim on.
    pub loose: Vec<PathBuf>,
    /// The files that kustomizations take objects from.
    pub resources: HashSet<PathBuf>,
    /// The kustomizations' own files, their patches, and what else they read.
    pub accessories: HashSet<PathBuf>,
}

impl Inventory {
    /// `named` are the files that the command line names.
    pub fn of(in_folders: Vec<PathBuf>, named: &[PathBuf], cache: &FileCache) -> Self {
        let all: BTreeSet<PathBuf> = in_folders.iter().chain(named).cloned().collect();
        let folders: BTreeSet<_> = all.iter().flat_map(|path| path.ancestors().skip(1).take(MAX_LEVELS)).collect();
        let near: Vec<Rc<Kustomization>> =
            folders.into_iter().filter_map(|folder| cache.kustomization(folder)).collect();
        let own: Vec<_> = near.iter().filter(|kustomization| all.contains(&kustomization.path)).collect();

        let included: HashSet<&PathBuf> = own.iter().flat_map(|kustomization| &kustomization.included).collect();
        let roots = own.iter().filter(|root| !included.contains(&root.folder) && !root.is_component());
        let roots = roots.map(|root| Rc::clone(root)).collect();
        let resources: HashSet<PathBuf> =
            own.iter().flat_map(|kustomization| &kustomization.resources).cloned().collect();
        let accessories =
            near.iter().flat_map(|kustomization| kustomization.accessories.iter().chain([&kustomization.path]));
        let accessories: HashSet<PathBuf> = accessories.filter(|path| !resources.contains(*path)).cloned().collect();

        let claimed = resources.iter().chain(&accessories);
        let claimed_folders: HashSet<&Path> = claimed.filter_map(|path| path.parent()).collect();
        let is_unlisted = |path: &PathBuf| {
            let levels = if is_named_like_patch(path) { MAX_LEVELS } else { 1 };
            let is_among_claimed = path.ancestors().skip(1).take(levels).any(|folder| claimed_folders.contains(folder));
            // The file that makes Flux or Argo CD apply a folder is often kept in that folder.
            is_among_claimed && !cache.file(path).is_some_and(|file| deployer::may_be_in(&file))
        };
        let mut loose = in_folders;
        loose.retain(|path| !resources.contains(path) && !accessories.contains(path) && !is_unlisted(path));
        Self { all, roots, loose, resources, accessories }
    }
}

/// Overlays often keep their patches in subfolders, where one that is no longer used stays behind.
fn is_named_like_patch(path: &Path) -> bool {
    let names = path.iter().rev().take(2).map(|name| name.to_string_lossy());
    names.into_iter().any(|name| name.split(['-', '_', '.']).any(|word| matches!(word, "patch" | "patches")))
}
