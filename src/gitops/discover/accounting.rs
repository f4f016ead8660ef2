//! Sees to it that no file of the input goes unmentioned.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::clusters::Tree;
use crate::collect::files::{self, Omission, Skipped};
use crate::collect::items::{Assembly, Item};
use crate::gitops::batch::Batch;
use crate::gitops::deployer;
use crate::gitops::expansion::Expansion;
use crate::gitops::{Inventory, Repository, Run};
use crate::install::Tool;

const UNBUILT: &str = "This is the file as it stands: its build did not run, and may change it.";
const CHANGED: &str = "An ApplicationSet that was not followed may change this object.";
const UNAPPLIED: &str = "No Application or Flux Kustomization that forecheck has followed applies this file.";
const PINNED: &str =
    "It is applied as it is at a pinned revision, so the release-* rules did not judge its working copy.";
const UNLISTED: &str = "No kustomization lists this file, though one lists others of its folder.";
const UNLISTED_AND_BROKEN: &str = "It cannot be read, and no kustomization lists it. Check it by name to see why.";

impl Repository {
    /// Every file of the input ends up as built, judged as it stands, skipped or refused.
    pub fn account_for_files(
        &mut self,
        expansions: Vec<(PathBuf, Expansion)>,
        inventory: &Inventory,
        run: &Run<'_>,
    ) -> Vec<Tree> {
        let all = || expansions.iter().map(|(_, expansion)| expansion);
        let reached: HashSet<PathBuf> = all().flat_map(|expansion| &expansion.reached).cloned().collect();
        let mut judged: HashSet<PathBuf> = all().flat_map(|expansion| &expansion.built).cloned().collect();
        let mut with_unseen_uses: HashSet<PathBuf> = all().flat_map(|expansion| &expansion.unbuilt).cloned().collect();
        let unknown = all().flat_map(|expansion| &expansion.uses).filter(|one| !one.is_known);
        with_unseen_uses.extend(unknown.flat_map(|one| &one.files).cloned());
        let changed: Vec<PathBuf> = all().flat_map(|expansion| &expansion.changed_folders).cloned().collect();
        let left_out: HashSet<PathBuf> = all().flat_map(|expansion| &expansion.left_out).cloned().collect();
        let mut uses = all().flat_map(|expansion| &expansion.uses);
        let has_deployers = !left_out.is_empty() || uses.any(|one| one.tool != Tool::Helm && !one.files.is_empty());
        let generated: Vec<PathBuf> = all().flat_map(|expansion| &expansion.generated_folders).cloned().collect();
        let has_deployers = has_deployers || !generated.is_empty();
        let mut omissions = run.omissions.take();
        omissions.retain(|path, _| !reached.contains(path));

        let mut trees = Vec::new();
        for (folder, mut expansion) in expansions {
            expansion.batches.retain(|batch| batch.loose_file.as_ref().is_none_or(|path| !reached.contains(path)));
            let is_named = folder.as_os_str().is_empty();
            let is_changed = !expansion.has_deployers && changed.iter().any(|changed| folder.starts_with(changed));
            // An entry point below a kustomization that another one applies has been left out of that.
            let is_of_another = |above: &Path| reached.contains(above) && !expansion.reached.contains(above);
            let may_be_generated = generated.iter().any(|generated| folder.starts_with(generated));
            let is_unapplied = has_deployers
                && !is_named
                && !may_be_generated
                && (!expansion.has_deployers || folder.ancestors().any(is_of_another));
            let mut unapplied_deployers = HashSet::new();
            for batch in &mut expansion.batches {
                let is_left_out = batch.loose_file.as_ref().is_some_and(|path| left_out.contains(path))
                    || batch.deployer.as_ref().is_some_and(|key| unapplied_deployers.contains(key));
                batch.is_unapplied = is_unapplied || is_left_out;
                let keys = batch.items.iter().filter_map(Item::member).map(|member| &member.key);
                unapplied_deployers.extend(keys.filter(|key| is_left_out && deployer::is_deployer(key)).cloned());
                if is_changed || batch.is_unapplied {
                    batch.doubt(if is_changed { CHANGED } else { UNAPPLIED });
                }
            }
            let filled = || expansion.batches.iter().filter(|batch| !batch.items.is_empty());
            judged.extend(filled().filter_map(|batch| batch.loose_file.clone()));
            self.installs += filled()
                .filter(|batch| {
                    batch.loose_file.is_none()
                        && batch
                            .items
                            .iter()
                            .any(|it| !it.is_build_fault() && (it.doubt.is_none() || !batch.is_incomplete))
                })
                .count();
            self.gaps.extend(expansion.gaps);
            self.skipped.extend(expansion.skipped);
            self.uses.extend(expansion.uses);
            let is_base = |path: &PathBuf| run.cache.kustomization(path).is_some_and(|base| !base.is_component());
            let bases = expansion.own.into_iter().filter(|path| path.is_dir() && is_base(path)).collect();
            trees.push(Tree {
                folder,
                has_flux: expansion.has_flux,
                is_rival: expansion.is_rival,
                may_reach_any_cluster: expansion.may_reach_any_cluster,
                bases,
                batches: expansion.batches,
            });
        }
        let is_loose = |batch: &Batch| batch.loose_file.is_some() && !batch.items.is_empty();
        self.installs += usize::from(trees.iter().flat_map(|tree| &tree.batches).any(is_loose));
        let editable = inventory.all.iter().filter(|path| judged.contains(*path) && !with_unseen_uses.contains(*path));
        // A file that the command line names is read wherever it leads, as /dev/stdin has to be.
        let editable = editable.filter(|path| run.cache.resolve(path).is_some());
        self.editable.extend(editable.filter_map(|path| Some(run.cache.file(path)?.name.clone())));

        let mut leftovers: Vec<Item> = Vec::new();
        for path in inventory.all.iter().filter(|path| !judged.contains(*path) && !omissions.contains_key(*path)) {
            let Some(file) = run.cache.file(path) else { continue };
            if inventory.accessories.contains(path) {
                self.skipped.extend(files::accessory(&file));
                continue;
            }
            let mut items = run.read(path, &file);
            let is_claimed = reached.contains(path) || inventory.resources.contains(path);
            if !is_claimed && let Some(omission @ Omission::Problem(_)) = run.omissions.borrow_mut().get_mut(path) {
                *omission = Omission::Skipped(Skipped::new(&file.name, "unlisted file", UNLISTED_AND_BROKEN));
            }
            let doubt = match is_claimed {
                _ if left_out.contains(path) => {
                    self.skipped.push(Skipped::new(&file.name, "pinned file", PINNED));
                    UNAPPLIED
                }
                true => UNBUILT,
                false => UNLISTED,
            };
            items.iter_mut().for_each(|item| item.doubt = Some(doubt.into()));
            self.files += usize::from(!items.is_empty());
            leftovers.extend(items);
        }
        self.leftovers = (!leftovers.is_empty()).then(|| Assembly::of(leftovers, None));
        self.files += judged.iter().filter(|path| path.is_file() || path.is_relative()).count();
        omissions.extend(run.omissions.take());
        omissions.into_values().for_each(|omission| self.omit(omission));
        trees
    }
}
