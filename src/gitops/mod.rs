//! Works out what the input of `check` would apply, and to which clusters.
//!
//! ```text
//! inventory  ->  entry points  ->  expansion (builds, and the deployers in their output)  ->  clusters
//! ```

mod argocd;
mod base_copy;
mod batch;
mod build;
mod chart_values;
mod cluster;
mod command_line;
mod deployer;
mod discover;
mod expansion;
mod flux;
mod run;
mod sync_faults;
mod unbuilt;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

pub use self::base_copy::BaseCopy;
pub use self::build::capabilities::Target;
pub use self::build::tools::Tools;
pub use self::cluster::Cluster;
use self::discover::inventory::Inventory;
use self::discover::{clusters, entries, external_overlays};
use self::expansion::{Expansion, Use};
use self::run::Run;
#[cfg(any(test, feature = "fuzzing"))]
pub use self::{build::limits::Limits, flux::variables::Variables};
use crate::collect::files::{self, Omission, Options, Skipped};
use crate::collect::items::{Assembly, Companions};
use crate::input::{self, File, FileCache, Home, Origin, Problem, root};

/// What the command line names.
pub struct Input<'a> {
    pub paths: &'a [PathBuf],
    /// Files that count as present but are not judged.
    pub with: &'a [PathBuf],
    /// The values files of one release.
    pub values: &'a [PathBuf],
}

#[derive(Default)]
pub struct Repository {
    pub clusters: Vec<Cluster>,
    /// Files that no build accounts for. They are judged apart, as they stand, and are never denied.
    pub leftovers: Option<Assembly>,
    pub installs: usize,
    /// How many files went into what is judged.
    pub files: usize,
    pub gaps: Vec<Gap>,
    pub skipped: Vec<Skipped>,
    pub problems: Vec<Problem>,
    pub standard_input: Option<Rc<File>>,
    /// The files that `--fix` may edit: they are in the input, and all that applies them was built.
    pub editable: HashSet<String>,
    /// The canonical paths of the input's files.
    paths: BTreeSet<PathBuf>,
    /// What the input's deployers apply.
    uses: Vec<Use>,
    /// The links in the input's folders that were not followed, each with the reason.
    refused_links: Vec<(PathBuf, String)>,
}

/// A build that forecheck could not run, or not in full.
pub struct Gap {
    pub reason: String,
    pub origin: Origin,
}

pub async fn collect(input: &Input<'_>, options: &Options<'_>, cache: &FileCache, tools: &Tools<'_>) -> Repository {
    let mut repository = Repository::default();
    let with = repository.read_companions(input.with, options);
    let (in_folders, named) = repository.read_files(input.paths, cache);
    let inventory = Inventory::of(in_folders, &named, cache);
    let run = Run::new(input.paths, &inventory, options, cache, tools);

    let of_command_line = repository.expand_command_line(input, &named, &inventory, &run).await;
    let mut trees = vec![(PathBuf::new(), of_command_line)];
    let inventory = Inventory { loose: unreached(&inventory.loose, &trees[0].1), ..inventory.clone() };
    trees.extend(
        entries::expand_all(&inventory, &run).await.into_iter().map(|(entry, expansion)| (entry.folder, expansion)),
    );
    let mut trees = repository.account_for_files(trees, &inventory, &run);
    sync_faults::add(&mut trees);
    tools.progress.finish_and_clear();
    let mut links = std::mem::take(&mut repository.refused_links);
    links.extend(run.refused_links.take());
    repository.clusters = clusters::of(trees, &with, !links.is_empty(), cache);
    for (path, reason) in links {
        repository.gaps.push(Gap { reason: format!("the link {reason}"), origin: Home::Whole(path).into() });
    }
    repository.paths = inventory.all.clone();
    repository.skipped.sort();
    repository.skipped.dedup();
    repository
}

fn unreached(paths: &[PathBuf], expansion: &Expansion) -> Vec<PathBuf> {
    let own: HashSet<&PathBuf> = expansion.own.iter().collect();
    paths.iter().filter(|path| !own.contains(path) && !expansion.reached.contains(*path)).cloned().collect()
}

impl Repository {
    pub fn assemblies(&self) -> impl Iterator<Item = &Assembly> {
        self.clusters.iter().flat_map(|cluster| &cluster.installs).chain(&self.leftovers)
    }

    /// How many of the clusters could be that of the kubeconfig.
    pub fn local_clusters(&self) -> usize {
        self.clusters.iter().filter(|cluster| !cluster.is_remote && cluster.is_applied()).count()
    }

    /// The names of the files that the rest of the repository changes or shares. This builds all of it.
    pub async fn shared_files(
        &self,
        input: &Input<'_>,
        options: &Options<'_>,
        cache: &FileCache,
        tools: &Tools<'_>,
    ) -> HashSet<String> {
        // Without Git, the folder around a named file need not be a repository at all.
        let is_in_repository = |path: &&PathBuf| {
            path.is_dir()
                || (path.is_file() && root::folder_of(path).is_some_and(|folder| root::work_tree(&folder).is_some()))
        };
        let in_repositories: Vec<PathBuf> = input.paths.iter().filter(is_in_repository).cloned().collect();
        let root = root::Root::of(&in_repositories);
        let files = root.folders().iter().flat_map(|folder| input::paths_in(folder));
        let files: BTreeSet<PathBuf> = files.filter_map(|path| cache.resolve(&path)).collect();
        let whole = Inventory::of(files.into_iter().collect(), &[], cache);
        let run = Run::new(root.folders(), &whole, options, cache, tools);
        let mut shared = external_overlays::of_deployers(&self.uses, &whole, &run).await;
        if input.paths.iter().any(|path| path.is_dir()) {
            shared.extend(external_overlays::of_overlays(&self.paths, &whole, cache));
        }
        shared
            .iter()
            .filter(|path| self.paths.contains(*path))
            .filter_map(|path| Some(cache.file(path)?.name.clone()))
            .collect()
    }

    fn read_companions(&mut self, paths: &[PathBuf], options: &Options<'_>) -> Companions {
        let mut items = Vec::new();
        for file in input::read(paths) {
            match file.map_err(Omission::Problem).and_then(|file| files::read(&Rc::new(file), options, &mut items)) {
                Err(Omission::Problem(problem)) => self.problems.push(problem),
                Ok(()) | Err(Omission::Skipped(_)) => {}
            }
        }
        Companions::of_items(items)
    }

    /// Returns the files in folders and those that are named, and puts both on the cache.
    fn read_files(&mut self, paths: &[PathBuf], cache: &FileCache) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let mut in_folders = Vec::new();
        let mut named = Vec::new();
        for file in input::read(paths) {
            match file.map(Rc::new) {
                Err(problem) if problem.is_foreign => self.omit(Omission::Skipped(files::not_text(&problem))),
                Err(Problem { is_refused_link: true, file, cause, .. }) => {
                    self.refused_links.push((PathBuf::from(&file), format!("{file} {cause}")));
                }
                Err(problem) => self.problems.push(problem),
                Ok(file) => match &file.path {
                    None => self.standard_input = Some(file),
                    Some(path) => {
                        // A pipe, as of a process substitution, has no canonical path.
                        let path = path.canonicalize().unwrap_or_else(|_| path.clone());
                        if file.is_in_folder { &mut in_folders } else { &mut named }.push(path.clone());
                        cache.add(path, file);
                    }
                },
            }
        }
        (in_folders, named)
    }

    fn omit(&mut self, omission: Omission) {
        match omission {
            Omission::Skipped(skipped) => self.skipped.push(skipped),
            Omission::Problem(problem) => self.problems.push(problem),
        }
    }
}
