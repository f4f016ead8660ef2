//! Cluster-wide lists that are cut down to the fields that rules need, so that they are cheap to keep and to watch.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::formats::json::{Json, tree};
use crate::install::{ObjectSet, Summaries};
use crate::k8s::{Kind, Object};
use crate::unknown::{Cause, Unknown};

/// The most that the entry of one stored object in a namespace may take. Any tenant can store such an object.
const MAX_ENTRY_BYTES: usize = 256 << 10;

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

/// What a catalog keeps of one stored object.
#[derive(Clone, PartialEq)]
pub enum Entry {
    Kept { key: String, object: Arc<Object>, bytes: usize },
    TooLarge,
}

/// A catalog's entries by key.
#[derive(Debug, Default)]
pub struct Index {
    by_key: BTreeMap<String, Vec<Arc<Object>>>,
    /// By each field under an entry's `keys`, and then by its text.
    by_field: OnceLock<HashMap<String, ByText>>,
    summaries: Summaries,
    /// Whether an entry was too large to be kept.
    is_partial: bool,
}

type ByText = HashMap<String, Vec<Arc<Object>>>;

impl Entry {
    pub fn bytes(&self) -> usize {
        if let Self::Kept { bytes, .. } = self { *bytes } else { tree::MAP_COST }
    }
}

impl Catalog {
    /// `None` if the object does not belong in the catalog.
    pub fn entry_of(&self, stored: &Object) -> Option<Entry> {
        let (key, object) = (self.entry)(stored)?;
        let bytes = key.len() + tree::cost(&object);
        let is_too_large = bytes > MAX_ENTRY_BYTES && !self.kind.is_cluster_scoped();
        Some(if is_too_large { Entry::TooLarge } else { Entry::Kept { key, object: Arc::new(object), bytes } })
    }

    /// The entries of `objects`, and the reason if one is left out because its definitions disagree.
    pub(super) fn index_of(&self, objects: &ObjectSet) -> Arc<(Arc<Index>, Option<Unknown>)> {
        objects.summary(self.name, || self.index_in(objects, ""))
    }

    /// Like [`Self::index_of`] for one namespace, and not kept.
    pub(super) fn index_in(&self, objects: &ObjectSet, namespace: &str) -> (Arc<Index>, Option<Unknown>) {
        let listing = objects.list(self.kind, namespace, |member| (self.entry)(&member.read()));
        let mut index = Index::default();
        for (key, entry) in listing.found {
            index.insert(key, Arc::new(entry));
        }
        (Arc::new(index), listing.gap)
    }
}

impl Index {
    fn insert(&mut self, key: String, entry: Arc<Object>) {
        self.by_key.entry(key).or_default().push(entry);
    }

    /// Why an entry is missing, if one is.
    pub(super) fn gap(&self, catalog: &Catalog) -> Option<Unknown> {
        let reason = || format!("the {}: some take more memory than the limit", catalog.name);
        self.is_partial.then(|| Unknown::new(Cause::TooLarge, reason()))
    }

    /// The entries under `key`, or all.
    pub fn entries(&self, key: Option<&str>) -> impl Iterator<Item = &Arc<Object>> {
        let all = key.is_none().then(|| self.by_key.values()).into_iter().flatten();
        key.and_then(|key| self.by_key.get(key)).into_iter().chain(all).flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub(super) fn having(&self, field: &str, text: &str) -> &[Arc<Object>] {
        let by_field = self.by_field.get_or_init(|| {
            let mut by_field = HashMap::<String, ByText>::new();
            for entry in self.entries(None) {
                for (field, value) in entry["keys"].entries() {
                    let by_text = by_field.entry(field.clone()).or_default();
                    by_text.entry(value.text().to_owned()).or_default().push(entry.clone());
                }
            }
            by_field
        });
        by_field.get(field).and_then(|by_text| by_text.get(text)).map_or(&[], Vec::as_slice)
    }

    /// What `summarise` makes of the entries, worked out once for each type.
    pub(super) fn summary<T: Any + Send + Sync>(&self, summarise: impl FnOnce() -> T) -> Arc<T> {
        self.summaries.get("", summarise)
    }
}

impl FromIterator<Entry> for Index {
    fn from_iter<Entries: IntoIterator<Item = Entry>>(entries: Entries) -> Self {
        let mut index = Self::default();
        for entry in entries {
            match entry {
                Entry::Kept { key, object, .. } => index.insert(key, object),
                Entry::TooLarge => index.is_partial = true,
            }
        }
        index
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
