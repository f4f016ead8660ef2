//! The installs of one cluster, and what each of them sees of the others.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeFrom;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batch::Batch;
use super::command_line::STREAM;
use crate::collect::items::{Assembly, Companions, Item};
use crate::install::{Doubt, Owner};
use crate::k8s::{Object, ObjectKey};

/// For how many of the installs that wait for one it is known that they do.
const MAX_LATER: usize = 500;

#[derive(Default)]
pub struct Cluster {
    pub name: String,
    /// Whether it is known to be another cluster than that of the kubeconfig.
    pub is_remote: bool,
    pub installs: Vec<Assembly>,
    /// The namespaces that its deployers create unless it has them.
    pub namespaces: Vec<Object>,
    /// Why it may get more than the input shows, as a sentence.
    pub gap: Option<&'static str>,
    batches: Vec<Batch>,
    /// The position of the batch that has the plain files of each folder.
    loose: HashMap<(PathBuf, Option<Doubt>), usize>,
    /// The numbers of the installs that nothing applies.
    unapplied: HashSet<usize>,
    companions: Vec<Item>,
    unrendered: BTreeMap<String, String>,
}

/// What some clusters get.
pub struct Contents {
    companions: [Companions; 2],
    namespaces: Vec<Object>,
    unrendered: BTreeMap<String, String>,
}

impl Cluster {
    pub fn new(name: &str, is_remote: bool) -> Self {
        Self { name: name.to_owned(), is_remote, ..Self::default() }
    }

    /// The cluster of one stream of objects.
    #[cfg(feature = "simulation")]
    pub fn of_stream(items: Vec<Item>, with: &Companions) -> Self {
        let mut cluster = Self::default();
        cluster.add(Batch { loose_file: Some(STREAM.into()), items, ..Batch::default() }, Path::new(""));
        cluster.assemble(&mut (0..));
        cluster.share(with, None, &Self::contents(std::iter::empty()));
        cluster
    }

    /// Plain files with the same `folder` make one install.
    pub fn add(&mut self, mut batch: Batch, folder: &Path) {
        self.namespaces.append(&mut batch.namespaces);
        self.companions.append(&mut batch.companions);
        let title = batch.owner.as_ref().map_or("a remote chart or base".to_owned(), Owner::to_string);
        self.unrendered.extend(batch.unrendered.drain(..).map(|namespace| (namespace, title.clone())));
        let mut position = self.batches.len();
        if batch.loose_file.is_some() {
            position = *self.loose.entry((folder.to_owned(), batch.doubt.clone())).or_insert(position);
        }
        match self.batches.get_mut(position) {
            Some(first) => {
                first.items.append(&mut batch.items);
                first.loose_file =
                    batch.loose_file.filter(|path| path == Path::new(STREAM)).or(first.loose_file.take());
            }
            None => self.batches.push(batch),
        }
    }

    /// Makes an install of each batch. `numbers` tell the installs of all clusters apart.
    pub fn assemble(&mut self, numbers: &mut RangeFrom<usize>) {
        let batches: Vec<(Batch, usize)> = std::mem::take(&mut self.batches).into_iter().zip(numbers).collect();
        let mut later = later_installs(&batches);
        for (batch, number) in batches.into_iter().filter(|(batch, _)| !batch.items.is_empty()) {
            let mut assembly = Assembly::of(batch.items, batch.owner);
            let install = &mut assembly.install;
            install.deployer = batch.deployer;
            install.options = batch.options;
            install.doubts.whole = batch.doubt;
            install.doubts.absence = self.gap.map(Doubt::from);
            install.neighbours.own = Some(number);
            install.neighbours.later = later.remove(&number).unwrap_or_default();
            install.neighbours.are_followed = batch.loose_file.is_none_or(|path| path != Path::new(STREAM));
            self.unapplied.extend(batch.is_unapplied.then_some(number));
            self.installs.push(assembly);
        }
    }

    /// False if it is made only of files that nothing applies.
    pub fn is_applied(&self) -> bool {
        self.unapplied.len() < self.installs.len()
    }

    pub fn contents<'a>(clusters: impl Iterator<Item = &'a Self> + Clone) -> Contents {
        let installs = Companions::of(clusters.clone().flat_map(|cluster| &cluster.installs));
        let implied = Companions::of_items(clusters.clone().flat_map(|cluster| &cluster.companions).cloned());
        Contents {
            companions: [installs, implied],
            namespaces: clusters.clone().flat_map(|cluster| &cluster.namespaces).cloned().collect(),
            unrendered: clusters.flat_map(|cluster| cluster.unrendered.clone()).collect(),
        }
    }

    /// Gives each install its companions. Those that nothing applies also get what may be `anywhere`.
    pub fn share(&mut self, with: &Companions, related: Option<&Contents>, anywhere: &Contents) {
        let own = Self::contents(std::iter::once(&*self));
        for is_unapplied in [false, true] {
            let others = || related.into_iter().chain(is_unapplied.then_some(anywhere));
            let unrendered = Arc::new(others().chain([&own]).flat_map(|it| it.unrendered.clone()).collect());
            let is_wanted = |assembly: &&mut Assembly| {
                assembly.install.neighbours.own.is_some_and(|number| self.unapplied.contains(&number)) == is_unapplied
            };
            for assembly in self.installs.iter_mut().filter(is_wanted) {
                let of_others = others().flat_map(|contents| &contents.companions);
                let [installs, implied] = &own.companions;
                [installs, with, implied].into_iter().chain(of_others).for_each(|it| assembly.add_companions(it));
                assembly.install.neighbours.unrendered = Arc::clone(&unrendered);
            }
        }
        let others = related.into_iter().chain((!self.is_applied()).then_some(anywhere));
        let namespaces: Vec<Object> = others.flat_map(|contents| &contents.namespaces).cloned().collect();
        self.namespaces.extend(namespaces);
    }
}

/// For the number of each install, those that wait for it through `dependsOn`, and all that these apply.
fn later_installs(batches: &[(Batch, usize)]) -> HashMap<usize, HashMap<usize, Arc<Owner>>> {
    let mut dependents = HashMap::<&ObjectKey, Vec<_>>::new();
    let mut children = HashMap::<&ObjectKey, Vec<_>>::new();
    for (batch, number) in batches {
        let (Some(key), Some(owner)) = (&batch.deployer, &batch.owner) else { continue };
        let entry = (key, *number, Arc::new(owner.clone()));
        batch.depends_on.iter().for_each(|earlier| dependents.entry(earlier).or_default().push(entry.clone()));
        batch.parent.iter().for_each(|parent| children.entry(parent).or_default().push(entry.clone()));
    }
    let later_than = |key: &ObjectKey| {
        let mut later = HashMap::new();
        let mut open: Vec<_> = dependents.get(key).into_iter().flatten().take(MAX_LATER).collect();
        while let Some((key, number, owner)) = open.pop().filter(|_| later.len() < MAX_LATER) {
            if later.insert(*number, Arc::clone(owner)).is_none() {
                open.extend(
                    [&dependents, &children].iter().filter_map(|edges| edges.get(key)).flatten().take(MAX_LATER),
                );
            }
        }
        later
    };
    batches.iter().filter_map(|(batch, number)| Some((*number, later_than(batch.deployer.as_ref()?)))).collect()
}
