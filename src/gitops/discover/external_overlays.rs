//! Finds the files of the input that an overlay or a deployer elsewhere in the repository changes or shares.
//!
//! A repair in one of these may be wrong for a cluster that was not judged.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::entries;
use crate::formats::json::Json;
use crate::gitops::expansion::{Expander, Use};
use crate::gitops::{Inventory, Run, deployer};
use crate::input::FileCache;

/// A kustomization with only these keys only gathers objects.
const HARMLESS_KEYS: [&str; 6] = ["apiVersion", "kind", "metadata", "resources", "bases", "namespace"];

/// `input` holds the files that were judged, and `whole` those of the whole repository.
pub fn of_overlays(input: &BTreeSet<PathBuf>, whole: &Inventory, cache: &FileCache) -> Vec<PathBuf> {
    let folders: BTreeSet<_> = whole.all.iter().filter_map(|path| path.parent()).collect();
    let all: Vec<_> = folders.into_iter().filter_map(|folder| cache.kustomization(folder)).collect();
    let mut includers: HashMap<&PathBuf, usize> = HashMap::new();
    for folder in all.iter().flat_map(|kustomization| &kustomization.included) {
        *includers.entry(folder).or_default() += 1;
    }
    let mut files = Vec::new();
    for overlay in all.iter().filter(|kustomization| !input.contains(&kustomization.path)) {
        let has_settings = overlay.value.entries().any(|(key, _)| !HARMLESS_KEYS.contains(&key.as_str()));
        // A base that is included twice is for two clusters, whose controllers may differ.
        if has_settings || overlay.included.iter().any(|folder| includers[folder] > 1) {
            files.extend(overlay.closure(cache).iter().flat_map(|layer| layer.resources.iter().cloned()));
        }
    }
    files
}

/// Follows all deployers of the repository. `judged` are the uses that the input itself has shown.
pub async fn of_deployers(judged: &[Use], whole: &Inventory, run: &Run<'_>) -> Vec<PathBuf> {
    if !whole.all.iter().filter_map(|path| run.cache.file(path)).any(|file| deployer::may_be_in(&file)) {
        return Vec::new();
    }
    let entries = entries::expand_all(whole, run).await;
    let mut expansions: Vec<_> = entries.into_iter().map(|(_, expansion)| expansion).collect();
    let built: HashSet<&PathBuf> = expansions.iter().flat_map(|expansion| &expansion.built).collect();
    let unbuilt = expansions.iter().flat_map(|expansion| &expansion.unbuilt).filter(|path| !built.contains(path));
    // A deployer still applies its folder if forecheck cannot build the kustomization around it.
    for path in unbuilt.cloned().collect::<BTreeSet<_>>() {
        let Some(file) = run.cache.file(&path).filter(|file| deployer::may_be_in(file)) else { continue };
        let mut expander = Expander::new(path.parent().unwrap_or(&path), run);
        expander.add_file(&path, run.read(&path, &file));
        expansions.push(expander.finish(None).await);
    }

    let judged = by_file(judged.iter());
    let mut files = Vec::new();
    for (path, uses) in by_file(expansions.iter().flat_map(|expansion| &expansion.uses)) {
        let judged = judged.get(path).map_or(&[][..], Vec::as_slice);
        let is_unseen = |one: &&Use| {
            !one.is_known || (one.changes.is_some() && judged.iter().all(|seen| seen.changes != one.changes))
        };
        // A file that is applied twice is for two clusters, whose controllers may differ.
        if uses.iter().any(is_unseen) || uses.len() > judged.len().max(1) {
            files.push(path.clone());
        }
    }
    let changed = expansions.iter().flat_map(|expansion| &expansion.changed_folders);
    files.extend(changed.flat_map(|folder| run.files_in(folder)));
    files
}

fn by_file<'a>(uses: impl Iterator<Item = &'a Use>) -> HashMap<&'a PathBuf, Vec<&'a Use>> {
    let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
    for one in uses {
        for path in one.files.iter().collect::<HashSet<_>>() {
            by_file.entry(path).or_default().push(one);
        }
    }
    by_file
}
