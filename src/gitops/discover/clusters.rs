//! Sorts what is applied into clusters.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::collect::items::{Assembly, Companions, Item};
use crate::gitops::expansion::Batch;
use crate::input::FileCache;
use crate::k8s::ObjectKey;

/// All that one entry point applies.
pub struct Tree {
    /// Empty for the files that the command line names.
    pub folder: PathBuf,
    pub has_flux: bool,
    /// Whether it is one of several files in a folder that define the same deployer.
    pub is_rival: bool,
    /// The kustomizations that its own build includes.
    pub bases: Vec<PathBuf>,
    pub batches: Vec<Batch>,
}

pub struct Cluster {
    pub name: String,
    pub assembly: Assembly,
    /// Whether it is known to be another cluster than that of the kubeconfig.
    pub is_remote: bool,
    /// Why it may get more than the input shows, as a sentence. Nothing is then denied for being absent.
    pub gap: Option<&'static str>,
    pub has_unfetched_charts: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    /// The folder names that set it apart from others. Without any, it is where everything else goes.
    Environment(Vec<String>),
    Flux(PathBuf),
    Destination(String),
}

pub const UNBUILT: &str = "Something that was not built may bring it.";
const UNCLEAR: &str = "Another file or folder may bring it, since the input does not show which share a cluster.";

/// `with` counts as present in each of them.
pub fn of(trees: Vec<Tree>, with: &Companions, cache: &FileCache) -> Vec<Cluster> {
    let marks = environment_names(&trees);
    let mut by_identity: BTreeMap<Identity, Vec<Batch>> = BTreeMap::new();
    let mut of_rivals = BTreeSet::new();
    for tree in trees {
        let own_marks =
            tree.folder.iter().filter(|part| marks.contains(*part)).map(|part| part.to_string_lossy().into_owned());
        let home = if tree.has_flux {
            Identity::Flux(tree.folder.clone())
        } else {
            Identity::Environment(own_marks.collect())
        };
        of_rivals.extend(tree.is_rival.then(|| home.clone()));
        for batch in tree.batches {
            let identity =
                batch.destination.as_ref().map_or(home.clone(), |name| Identity::Destination(name.to_string()));
            by_identity.entry(identity).or_default().push(batch);
        }
    }
    let items_of = |is_wanted: fn(&[String]) -> bool| -> Companions {
        let wanted = by_identity
            .iter()
            .filter(|(identity, _)| matches!(identity, Identity::Environment(marks) if is_wanted(marks)));
        wanted.flat_map(|(_, batches)| batches).flat_map(|batch| batch.items.iter().chain(&batch.companions)).collect()
    };
    let specific = items_of(|marks| !marks.is_empty());
    let common = if marks.is_empty() { Companions::from_iter([]) } else { items_of(<[String]>::is_empty) };
    let is_unclear =
        by_identity.keys().any(|identity| matches!(identity, Identity::Environment(marks) if marks.len() > 1));

    let mut clusters = Vec::new();
    for (identity, batches) in by_identity {
        let own: Companions = batches.iter().flat_map(|batch| &batch.companions).collect();
        let mut companions = vec![with, &own];
        let mut gap = batches.iter().any(|batch| !batch.is_built).then_some(UNBUILT);
        gap = gap.or(of_rivals.contains(&identity).then_some(UNCLEAR));
        let name = match &identity {
            Identity::Environment(marks) => {
                companions.insert(1, if marks.is_empty() { &specific } else { &common });
                gap = gap.or(is_unclear.then_some(UNCLEAR));
                if marks.is_empty() { "default".to_owned() } else { marks.join("/") }
            }
            Identity::Flux(folder) => cache.name(folder),
            Identity::Destination(name) => name.clone(),
        };
        let has_unfetched_charts = batches.iter().any(|batch| batch.is_unfetched);
        let is_remote = matches!(identity, Identity::Destination(_));
        let assembly = Assembly::of(batches.into_iter().flat_map(|batch| batch.items), &companions);
        if assembly.size() > 0 {
            clusters.push(Cluster { name, assembly, is_remote, gap, has_unfetched_charts });
        }
    }
    clusters
}

/// Two folders cannot share a cluster if they build one base, or give one object different content.
///
/// The folder names at which their paths part, such as `staging` and `prod`, then stand for environments.
fn environment_names(trees: &[Tree]) -> HashSet<std::ffi::OsString> {
    let mut names = HashSet::new();
    let mut part = |first: &Path, second: &Path| {
        let shared = first.iter().zip(second).take_while(|(one, other)| one == other).count();
        names.extend([first, second].iter().filter_map(|folder| folder.iter().nth(shared)).map(OsStr::to_owned));
    };
    let mut first_with_base: HashMap<&Path, &Path> = HashMap::new();
    let mut first_with_object: HashMap<&ObjectKey, (&Path, Option<&Arc<str>>)> = HashMap::new();
    for tree in trees.iter().filter(|tree| !tree.has_flux && !tree.folder.as_os_str().is_empty()) {
        for base in &tree.bases {
            part(first_with_base.entry(base).or_insert(&tree.folder), &tree.folder);
        }
        let local = tree.batches.iter().filter(|batch| batch.destination.is_none());
        for member in local.flat_map(|batch| &batch.items).filter_map(Item::member) {
            let (folder, text) = *first_with_object.entry(&member.key).or_insert((&tree.folder, member.text()));
            // Several apps often bring the namespace that they share, each with labels of its own.
            if text != member.text() && !member.key.name.is_empty() && member.key.kind != "Namespace" {
                part(folder, &tree.folder);
            }
        }
    }
    names
}
