//! Cluster-wide lists that are cut down to the fields that rules need, so that they are cheap to keep and to watch.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::install::ObjectSet;
use crate::k8s::{Kind, Object};
use crate::unknown::Unknown;

#[derive(Debug)]
pub struct Catalog {
    /// Completes "the ..." in a message, and tells one catalog from another.
    pub name: &'static str,
    pub kind: &'static Kind,
    /// A label selector that narrows what the API server sends.
    pub selector: &'static str,
    /// Whether the webhook keeps it up to date, since nearly every review of some kind asks for it.
    pub is_watched: bool,
    /// The key to file an object under, and the fields of it to keep. `None` leaves the object out.
    pub entry: fn(&Object) -> Option<(String, Object)>,
}

/// A catalog's entries by key.
#[derive(Debug, Default)]
pub struct Index(BTreeMap<String, Vec<Arc<Object>>>);

impl Catalog {
    /// The entries of `objects`, and the reason if one is left out because its definitions disagree.
    pub(super) fn index_of(&self, objects: &ObjectSet) -> (Index, Option<Unknown>) {
        let listing = objects.list(self.kind, "", |member| (self.entry)(&member.read()));
        let mut index = Index::default();
        for (key, entry) in listing.found {
            index.insert(key, Arc::new(entry));
        }
        (index, listing.gap)
    }
}

impl Index {
    pub fn insert(&mut self, key: String, entry: Arc<Object>) {
        self.0.entry(key).or_default().push(entry);
    }

    /// Files `object` if it belongs in `catalog`.
    pub fn file(&mut self, catalog: &Catalog, object: &Object) {
        if let Some((key, entry)) = (catalog.entry)(object) {
            self.insert(key, Arc::new(entry));
        }
    }

    /// The entries under `key`, or all.
    pub fn entries(&self, key: Option<&str>) -> impl Iterator<Item = &Arc<Object>> {
        let all = key.is_none().then(|| self.0.values()).into_iter().flatten();
        key.and_then(|key| self.0.get(key)).into_iter().chain(all).flatten()
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Catalog {}

impl Hash for Catalog {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
