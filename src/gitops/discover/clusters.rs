//! Sorts what is applied into clusters.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::collect::items::{Companions, Item};
use crate::formats::url::Url;
use crate::gitops::batch::Batch;
use crate::gitops::cluster::Cluster;
use crate::input::FileCache;
use crate::install::Tool;
use crate::k8s::{Object, ObjectKey, kind};

/// All that one entry point applies.
pub struct Tree {
    /// Empty for the files that the command line names.
    pub folder: PathBuf,
    pub has_flux: bool,
    /// Whether it is one of several files in a folder that define the same deployer.
    pub is_rival: bool,
    pub may_reach_any_cluster: bool,
    /// The kustomizations that its own build includes.
    pub bases: Vec<PathBuf>,
    pub batches: Vec<Batch>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Identity {
    /// The folder names that set it apart from others. Without any, it is where everything else goes.
    Environment(Vec<String>),
    Flux(PathBuf),
    /// Its server, or its name if no cluster Secret tells the server.
    Destination(String),
}

const UNBUILT: &str = "Something that was not built, or not as it will be applied, may bring it.";
const UNCLEAR: &str = "Another file or folder may bring it, since the input does not show which share a cluster.";
const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";
/// With how many clusters a file that nothing applies is compared.
const MAX_CLUSTERS_FOR_UNAPPLIED: usize = 50;

/// `with` counts as present in each of them.
pub fn of(trees: Vec<Tree>, with: &Companions, has_refused_links: bool, cache: &FileCache) -> Vec<Cluster> {
    let marks = environment_names(&trees);
    let servers = servers_by_name(&trees);
    let is_any_incomplete = has_refused_links || trees.iter().any(|tree| tree.may_reach_any_cluster);
    let has_deployers = trees.iter().flat_map(|tree| &tree.batches).any(|batch| batch.is_unapplied);
    let mut clusters: BTreeMap<Identity, Cluster> = BTreeMap::new();
    let mut with_local_applications = HashSet::new();
    let mut numbers = 0..;
    for tree in trees {
        let own_marks = tree.folder.iter().filter(|part| marks.contains(*part));
        let own_marks: Vec<String> = own_marks.map(|part| part.to_string_lossy().into_owned()).collect();
        let (home, home_name) = match own_marks.join("/") {
            _ if tree.has_flux => (Identity::Flux(tree.folder.clone()), cache.name(&tree.folder)),
            name if name.is_empty() => (Identity::Environment(own_marks), "default".to_owned()),
            name => (Identity::Environment(own_marks), name),
        };
        for batch in tree.batches {
            let remote =
                batch.destination.as_deref().map(|name| (servers.get(name).map_or(name, String::as_str), name));
            let remote = remote.filter(|(server, _)| !Url::parse(server).is_ok_and(|url| url.host.is_in_cluster()));
            let (identity, name) = remote
                .map_or((home.clone(), &*home_name), |(server, name)| (Identity::Destination(server.to_owned()), name));
            let cluster = clusters.entry(identity).or_insert_with(|| Cluster::new(name, remote.is_some()));
            if batch.tool() == Tool::ArgoCd && remote.is_none() {
                with_local_applications.insert(home.clone());
            }
            if is_any_incomplete || batch.may_bring_more() {
                cluster.gap = Some(UNBUILT);
            }
            cluster.gap = cluster.gap.or((tree.is_rival && remote.is_none()).then_some(UNCLEAR));
            // Without deployers, one command applies all plain files. With them, each folder has its own way.
            cluster.add(batch, if has_deployers { &tree.folder } else { Path::new("") });
        }
    }
    let is_environment = |identity: &Identity, length: fn(usize) -> bool| matches!(identity, Identity::Environment(marks) if length(marks.len()));
    let is_unclear = clusters.keys().any(|identity| is_environment(identity, |length| length > 1));
    let registered: HashSet<&String> = servers.values().collect();
    let unregistered = |identity: &Identity| match identity {
        Identity::Destination(name) if !registered.contains(name) => Some(name.contains("://")),
        _ => with_local_applications.contains(identity).then_some(true),
    };
    let has_names_and_servers = clusters.keys().filter_map(unregistered).collect::<HashSet<bool>>().len() > 1;
    for (identity, cluster) in &mut clusters {
        if (is_unclear && is_environment(identity, |_| true))
            || (has_names_and_servers && unregistered(identity).is_some())
        {
            cluster.gap = cluster.gap.or(Some(UNCLEAR));
        }
        cluster.assemble(&mut numbers);
    }

    let of_environments = |length: fn(usize) -> bool| {
        let wanted = clusters.iter().filter(|(identity, _)| !marks.is_empty() && is_environment(identity, length));
        Cluster::contents(wanted.map(|(_, cluster)| cluster))
    };
    let (common, specific) = (of_environments(|length| length == 0), of_environments(|length| length > 0));
    let applied = clusters.values().filter(|cluster| has_deployers && cluster.is_applied());
    let anywhere = Cluster::contents(applied.take(MAX_CLUSTERS_FOR_UNAPPLIED));
    for (identity, cluster) in &mut clusters {
        let related = match identity {
            Identity::Environment(marks) => Some(if marks.is_empty() { &specific } else { &common }),
            Identity::Flux(_) | Identity::Destination(_) => None,
        };
        cluster.share(with, related, &anywhere);
    }
    clusters.into_values().filter(|cluster| !cluster.installs.is_empty()).collect()
}

/// What Argo CD's cluster Secrets say.
fn servers_by_name(trees: &[Tree]) -> HashMap<String, String> {
    let members = trees.iter().flat_map(|tree| &tree.batches).flat_map(|batch| &batch.items).filter_map(Item::member);
    let secrets = members.filter(|member| member.key.is(kind::SECRET) && member.may_mention(SECRET_TYPE));
    let secrets = secrets.map(|member| member.read()).filter(|secret| secret.label(SECRET_TYPE) == "cluster");
    let entry = |secret: Arc<Object>| {
        let server = secret.data_text("server").trim().trim_end_matches('/').to_owned();
        server.contains("://").then(|| (secret.data_text("name").trim().to_owned(), server))
    };
    secrets.filter_map(entry).collect()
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
