//! Cluster-wide lists that are cut down to the fields that rules need, so that they are cheap to keep and to watch.

use std::any::Any;
use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::formats::json::tree;
use crate::install::release::KEEP_ANNOTATION;
use crate::install::{ObjectSet, Summaries};
use crate::k8s::{Kind, Object};
use crate::unknown::{Cause, Unknown};

/// The most that the entry of one stored object in a namespace may take. Any tenant can store such an object.
const MAX_ENTRY_BYTES: usize = 256 << 10;

/// A catalog that keeps a `T` of each object.
pub type Catalog<T = Object> = CatalogOf<fn(&Object) -> Option<T>>;
/// Any `&Catalog<T>` coerces to this, for the code that lists and watches it.
pub type AnyCatalog = CatalogOf<dyn Extract>;

#[derive(Debug)]
pub struct CatalogOf<F: ?Sized> {
    /// Completes "the ..." in a message, and tells one catalog from another.
    pub name: &'static str,
    pub kind: &'static Kind,
    /// A label selector that narrows what the API server sends.
    pub selector: &'static str,
    /// Whether the webhook keeps it up to date, since nearly every review of some kind asks for it.
    pub is_watched: bool,
    /// What to keep of an object. `None` leaves the object out.
    pub entry: F,
}

/// What a catalog keeps of one object.
pub trait Record: Any + Debug + Send + Sync {
    /// The memory that it holds beyond its own size.
    fn heap_bytes(&self) -> usize;

    /// The keys under which it can be looked up.
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A cut-down object is found by its name.
impl Record for Object {
    fn heap_bytes(&self) -> usize {
        tree::cost(self)
    }

    fn keys(&self) -> Vec<String> {
        vec![self.name().to_owned()]
    }
}

pub trait Extract: Debug + Sync {
    fn row(&self, object: &Object) -> Option<Row>;
}

impl<T: Record + PartialEq> Extract for fn(&Object) -> Option<T> {
    fn row(&self, object: &Object) -> Option<Row> {
        Some(Row {
            record: Arc::new(self(object)?),
            equals: |one, other| one.downcast_ref::<T>() == other.downcast_ref::<T>(),
            namespace: object.namespace().into(),
            name: object.name().into(),
            is_kept_by_helm: object["metadata"]["annotations"].get(KEEP_ANNOTATION).is_some(),
        })
    }
}

/// A record, with what tells whether an install replaces or deletes its object.
#[derive(Debug)]
pub struct Row {
    record: Arc<dyn Record>,
    equals: fn(&dyn Any, &dyn Any) -> bool,
    pub(super) namespace: Box<str>,
    pub(super) name: Box<str>,
    pub(super) is_kept_by_helm: bool,
}

#[derive(Clone, PartialEq)]
pub enum Entry {
    Kept { row: Arc<Row>, bytes: usize },
    TooLarge,
}

/// The rows of a catalog, or of a part of it.
#[derive(Debug, Default)]
pub struct Index {
    rows: Vec<Arc<Row>>,
    by_key: OnceLock<HashMap<String, Vec<Arc<Row>>>>,
    pub(super) summaries: Summaries,
    /// Whether an entry was too large to be kept.
    is_partial: bool,
}

impl Row {
    pub(super) fn record<T: Record>(&self) -> Option<Arc<T>> {
        let record: Arc<dyn Any + Send + Sync> = self.record.clone();
        record.downcast().ok()
    }

    fn bytes(&self) -> usize {
        let record = size_of_val(&*self.record) + self.record.heap_bytes();
        tree::VALUE_COST + size_of::<Self>() + self.namespace.len() + self.name.len() + record
    }
}

/// Only versions of one object are compared, so their names agree.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.is_kept_by_helm == other.is_kept_by_helm && (self.equals)(&*self.record, &*other.record)
    }
}

impl Entry {
    pub fn bytes(&self) -> usize {
        if let Self::Kept { bytes, .. } = self { *bytes } else { tree::MAP_COST }
    }
}

impl AnyCatalog {
    /// `None` if the object does not belong in the catalog.
    pub fn entry_of(&self, stored: &Object) -> Option<Entry> {
        let row = self.entry.row(stored)?;
        let bytes = row.bytes();
        let is_too_large = bytes > MAX_ENTRY_BYTES && !self.kind.is_cluster_scoped();
        Some(if is_too_large { Entry::TooLarge } else { Entry::Kept { row: Arc::new(row), bytes } })
    }

    /// The rows of `objects`, and the reason if one is left out because its definitions disagree.
    ///
    /// An empty `namespace` stands for all.
    pub(super) fn index_of(&self, objects: &ObjectSet, namespace: &str) -> (Arc<Index>, Option<Unknown>) {
        let listing = objects.list(self.kind, namespace, |member| self.entry.row(&member.read()).map(Arc::new));
        (Arc::new(Index { rows: listing.found, ..Index::default() }), listing.gap)
    }
}

impl Index {
    /// Why an entry is missing, if one is.
    pub(super) fn gap(&self, catalog: &AnyCatalog) -> Option<Unknown> {
        let reason = || format!("the {}: some take more memory than the limit", catalog.name);
        self.is_partial.then(|| Unknown::new(Cause::TooLarge, reason()))
    }

    /// The rows under `key`, or all.
    pub fn rows(&self, key: Option<&str>) -> &[Arc<Row>] {
        let Some(key) = key else { return &self.rows };
        let by_key = self.by_key.get_or_init(|| {
            let mut by_key = HashMap::<_, Vec<_>>::new();
            for row in &self.rows {
                row.record.keys().into_iter().for_each(|key| by_key.entry(key).or_default().push(row.clone()));
            }
            by_key
        });
        by_key.get(key).map_or(&[], Vec::as_slice)
    }
}

impl FromIterator<Entry> for Index {
    fn from_iter<Entries: IntoIterator<Item = Entry>>(entries: Entries) -> Self {
        let mut index = Self::default();
        for entry in entries {
            match entry {
                Entry::Kept { row, .. } => index.rows.push(row),
                Entry::TooLarge => index.is_partial = true,
            }
        }
        index
    }
}

impl PartialEq for AnyCatalog {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for AnyCatalog {}

impl Hash for AnyCatalog {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
