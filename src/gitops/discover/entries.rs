//! Finds the entry points: the kustomizations and files that nothing else in the repository applies.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use futures_util::future::join_all;

use super::root_charts;
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::KUSTOMIZATION;
use crate::gitops::build::chart::CHART_FILE;
use crate::gitops::build::job::{Job, Recipe};
use crate::gitops::build::kustomize::Overlay;
use crate::gitops::deployer::{self, Plan};
use crate::gitops::expansion::{Expander, Expansion};
use crate::gitops::{Inventory, Run};
use crate::input::{Home, fragment};
use crate::k8s::{Object, ObjectKey};
use serde_json::Value;

/// Later rounds drop no entry point, so that Kustomizations which apply each other cannot keep the search going.
const ROUNDS_WITH_DROPS: usize = 20;

#[derive(Clone)]
pub struct Entry {
    pub folder: PathBuf,
    /// Empty if the entry point is the folder's kustomization.
    pub files: Vec<PathBuf>,
    /// The files that may hold a deployer, or else the kustomization's folder.
    keys: Vec<PathBuf>,
    has_deployers: bool,
    /// Whether its files have Flux Kustomizations, and their folder has a kustomization that does not list them.
    is_beside_kustomization: bool,
    is_rival: bool,
    /// A chart that makes Applications. Its `files` are the values.
    chart: Option<PathBuf>,
}

/// Expands entry points until everything is reached. Those that are likeliest to apply the others go first.
pub async fn expand_all(inventory: &Inventory, run: &Run<'_>) -> Vec<(Entry, Expansion)> {
    let all = candidates(inventory, run);
    let named = named_folders(inventory, run);
    let rank = |entry: &Entry| {
        let is_named = entry.has_deployers && entry.folder.ancestors().any(|folder| named.contains(folder));
        (!entry.has_deployers, entry.chart.is_some(), if is_named { entry.folder.components().count() } else { 0 })
    };
    let mut live: Vec<(Entry, Expansion)> = Vec::new();
    for round in 0.. {
        let mut taken: HashSet<&PathBuf> = HashSet::new();
        for (entry, expansion) in &live {
            taken.extend(expansion.reached.iter().chain(&entry.files).chain(&entry.keys));
        }
        let mut open: Vec<Entry> = all.iter().filter_map(|entry| entry.without(&taken)).collect();
        open.retain(|entry| !entry.is_unlisted_in(|folder| taken.contains(folder)));
        let Some(best) = open.iter().map(rank).min() else { break };
        open.retain(|entry| rank(entry) == best);
        let expansions = join_all(open.iter().map(|entry| entry.expand(run))).await;
        live.extend(open.into_iter().zip(expansions));
        if round < ROUNDS_WITH_DROPS {
            drop_those_that_others_apply(&mut live);
        }
    }
    live.sort_by(|(first, _), (second, _)| first.folder.cmp(&second.folder));
    live
}

impl Entry {
    /// Each file that defines this deployer is one cluster. All share the folder's other files.
    fn of_rival(rival: PathBuf, shared: &[PathBuf]) -> Self {
        Self {
            folder: rival.with_extension(""),
            files: shared.iter().cloned().chain([rival.clone()]).collect(),
            keys: vec![rival],
            has_deployers: true,
            is_beside_kustomization: false,
            is_rival: true,
            chart: None,
        }
    }

    fn without(&self, taken: &HashSet<&PathBuf>) -> Option<Self> {
        let left = |paths: &[PathBuf]| paths.iter().filter(|path| !taken.contains(path)).cloned().collect::<Vec<_>>();
        let (files, keys) = (left(&self.files), left(&self.keys));
        let is_open = !keys.is_empty() || (!files.is_empty() && self.chart.is_none());
        is_open.then(|| Self {
            folder: self.folder.clone(),
            has_deployers: self.has_deployers && !keys.is_empty(),
            is_beside_kustomization: self.is_beside_kustomization,
            is_rival: self.is_rival,
            chart: self.chart.clone(),
            files,
            keys,
        })
    }

    /// Whether it is made of Flux Kustomizations that their folder's kustomization leaves out, though that is applied.
    fn is_unlisted_in(&self, is_applied: impl Fn(&PathBuf) -> bool) -> bool {
        self.is_beside_kustomization && is_applied(&self.folder)
    }

    async fn expand(&self, run: &Run<'_>) -> Expansion {
        let mut expander = Expander::new(&self.folder, run);
        if let Some(chart) = &self.chart {
            let plan = root_charts::plan(chart, &self.files, run);
            let mut expansion = expander.finish(Some(plan)).await;
            expansion.reached.extend(expansion.own.iter().cloned());
            return Expansion { is_rival: self.is_rival, ..expansion };
        }
        if let Some(kustomization) = run.cache.kustomization(&self.folder).filter(|_| self.files.is_empty()) {
            let title = format!("the kustomization {}", run.cache.name(&self.folder));
            let recipe = Recipe::Kustomize(Overlay::of(&self.folder));
            let job = Job::new(title, &Home::Whole(kustomization.path.clone()).into(), recipe);
            let mut plan = Plan { jobs: vec![job], ..Plan::default() };
            // A kustomization's `namespace` plays the part of -n, which --complete takes for granted too.
            for layer in kustomization.closure(run.cache).into_iter().filter(|_| run.options.is_complete) {
                layer.value["namespace"].as_str().inspect(|name| plan.batch.create_namespace(name, &Value::Null));
            }
            return expander.finish(Some(plan)).await;
        }
        for (path, file) in self.files.iter().filter_map(|path| Some((path, run.cache.file(path)?))) {
            expander.add_file(path, run.read(path, &file));
        }
        Expansion { is_rival: self.is_rival, ..expander.finish(None).await }
    }
}

fn candidates(inventory: &Inventory, run: &Run<'_>) -> Vec<Entry> {
    let has_deployer = |path: &PathBuf| {
        run.cache.file(path).is_some_and(|file| deployer::may_be_in(&file) && !fragment::is_helm_template(&file))
    };
    let mut entries = Vec::new();
    for root in &inventory.roots {
        let has_deployers = root.closure(run.cache).iter().flat_map(|layer| &layer.resources).any(has_deployer);
        entries.push(Entry {
            folder: root.folder.clone(),
            files: Vec::new(),
            keys: vec![root.folder.clone()],
            has_deployers,
            is_beside_kustomization: false,
            is_rival: false,
            chart: None,
        });
    }
    for (chart, values) in root_charts::find(inventory, run) {
        entries.push(Entry {
            folder: values.as_ref().map_or(chart.clone(), |values| values.with_extension("")),
            keys: vec![chart.join(CHART_FILE)],
            is_rival: values.is_some(),
            files: values.into_iter().collect(),
            has_deployers: true,
            is_beside_kustomization: false,
            chart: Some(chart),
        });
    }

    let folder_of = |path: &PathBuf| path.parent().unwrap_or(path).to_owned();
    let with_deployers: HashSet<&PathBuf> = inventory.loose.iter().filter(|path| has_deployer(path)).collect();
    let flux_clusters = flux_clusters(&with_deployers, run);
    let mut by_folder: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in &inventory.loose {
        let cluster = path.ancestors().skip(1).find_map(|above| flux_clusters.get(above));
        by_folder
            .entry(cluster.map_or_else(|| folder_of(path), |folder| folder.to_path_buf()))
            .or_default()
            .push(path.clone());
    }
    for (folder, mut files) in by_folder {
        let rivals = rivals(files.iter().filter(|path| with_deployers.contains(path)), run);
        if !rivals.is_empty() {
            files.retain(|path| !rivals.contains(path));
            entries.extend(rivals.into_iter().map(|rival| Entry::of_rival(rival, &files)));
            continue;
        }
        let keys: Vec<PathBuf> = files.iter().filter(|path| with_deployers.contains(path)).cloned().collect();
        let is_beside_kustomization =
            flux_clusters.contains_key(&*folder) && run.cache.kustomization(&folder).is_some();
        entries.push(Entry {
            folder,
            files,
            has_deployers: !keys.is_empty(),
            keys,
            is_beside_kustomization,
            is_rival: false,
            chart: None,
        });
    }
    entries
}

/// The files that define the same Application or Flux Kustomization as another, and so are each for a cluster of its own.
fn rivals<'a>(files: impl Iterator<Item = &'a PathBuf>, run: &Run<'_>) -> BTreeSet<PathBuf> {
    let mut definers: HashMap<ObjectKey, BTreeSet<PathBuf>> = HashMap::new();
    for path in files {
        let documents = run.cache.documents(path);
        let keys = documents.iter().map(|document| Object::new(document.value.clone(), "").key());
        for key in keys.filter(|key| key.is(APPLICATION) || key.is(KUSTOMIZATION)) {
            definers.entry(key).or_default().insert(path.clone());
        }
    }
    definers.into_values().filter(|paths| paths.len() > 1).flatten().collect()
}

/// The cluster's folder for each folder that has Flux Kustomizations.
///
/// Flux applies a cluster's folder with all that is below it, unless the same names come up twice down there.
fn flux_clusters<'a>(files: &HashSet<&'a PathBuf>, run: &Run<'_>) -> HashMap<&'a Path, &'a Path> {
    let mut names: BTreeMap<&Path, Vec<String>> = BTreeMap::new();
    for path in
        files.iter().filter(|path| run.cache.file(path).is_some_and(|file| file.text.contains(KUSTOMIZATION.group())))
    {
        let objects = run.cache.documents(path);
        let keys = objects.iter().map(|document| Object::new(document.value.clone(), "").key());
        for key in keys.filter(|key| key.is(KUSTOMIZATION)) {
            names.entry(path.parent().unwrap_or(path)).or_default().push(key.to_string());
        }
    }
    let mut clusters = HashMap::new();
    for &folder in names.keys() {
        if clusters.contains_key(folder) {
            continue;
        }
        let below = names.range(folder..).take_while(|(other, _)| other.starts_with(folder));
        let mut seen = HashSet::new();
        let is_one =
            !folder.join(".git").exists() && below.clone().flat_map(|(_, names)| names).all(|name| seen.insert(name));
        clusters.extend(below.take(if is_one { usize::MAX } else { 1 }).map(|(other, _)| (*other, folder)));
    }
    clusters
}

/// The folders that some `path:` seems to name. A wrong guess costs a build, and changes no result.
fn named_folders(inventory: &Inventory, run: &Run<'_>) -> HashSet<PathBuf> {
    let mut paths = HashSet::new();
    for file in inventory.all.iter().filter_map(|path| run.cache.file(path)).filter(|file| deployer::may_be_in(file)) {
        let values = file.text.lines().filter_map(|line| line.trim_start_matches([' ', '-']).strip_prefix("path:"));
        paths.extend(values.map(|path| PathBuf::from(path.trim_matches([' ', '"', '\'']).trim_start_matches("./"))));
    }
    let is_named = |folder: &&Path| {
        folder.ancestors().skip(1).any(|root| folder.strip_prefix(root).is_ok_and(|rest| paths.contains(rest)))
    };
    let folders: HashSet<&Path> = inventory.all.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    folders.into_iter().filter(is_named).map(Path::to_owned).collect()
}

fn drop_those_that_others_apply(live: &mut Vec<(Entry, Expansion)>) {
    let mut reachers: HashMap<&PathBuf, Vec<usize>> = HashMap::new();
    for (position, (_, expansion)) in live.iter().enumerate() {
        for path in &expansion.reached {
            reachers.entry(path).or_default().push(position);
        }
    }
    let mut is_kept = vec![true; live.len()];
    for (position, (entry, _)) in live.iter().enumerate() {
        // Each environment of a chart may have an Application for the chart itself.
        let is_other =
            |other: usize| other != position && (entry.chart.is_none() || live[other].0.chart != entry.chart);
        let is_applied =
            |key: &PathBuf| reachers.get(key).into_iter().flatten().any(|other| is_other(*other) && is_kept[*other]);
        let is_dropped =
            !entry.keys.is_empty() && (entry.keys.iter().all(is_applied) || entry.is_unlisted_in(is_applied));
        is_kept[position] = !is_dropped;
    }
    let mut is_kept = is_kept.into_iter();
    live.retain(|_| is_kept.next().unwrap_or(true));
}
