//! Objects that arrive together, in a Helm release or in files, and count as present for each other.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Catalog, Index};
use crate::json::tree::{self, Budget};
use crate::k8s::{Kind, Object, ObjectRef};

#[derive(Default)]
pub struct Inventory {
    entries: Vec<Entry>,
    /// Positions by kind, then by namespace and name. A later object replaces an earlier one.
    by_kind: HashMap<String, BTreeMap<(String, String), usize>>,
    indexes: Mutex<HashMap<&'static str, Arc<Index>>>,
    summaries: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// Kept as JSON text, a tenth of its size as a tree, until a rule looks it up.
pub struct Entry {
    pub reference: ObjectRef,
    json: Box<str>,
    tree: OnceLock<Arc<Object>>,
}

impl Entry {
    /// The object, for one pass over it.
    pub fn read(&self) -> Arc<Object> {
        let parse = || Object::new(tree::read(&self.json, &Budget::default()).unwrap_or_default(), "");
        self.tree.get().cloned().unwrap_or_else(|| Arc::new(parse()))
    }

    /// Whether `text` occurs anywhere in it: a cheap test before [`Self::read`].
    pub fn mentions(&self, text: &str) -> bool {
        self.json.contains(text)
    }

    fn keep(&self) -> Arc<Object> {
        self.tree.get_or_init(|| self.read()).clone()
    }
}

impl Inventory {
    /// Returns the object's position.
    pub fn add(&mut self, object: &Object) -> usize {
        let (reference, position) = (object.reference(), self.entries.len());
        let names = self.by_kind.entry(reference.kind.clone()).or_default();
        names.insert((reference.namespace.clone(), reference.name.clone()), position);
        let json = serde_json::to_string(&**object).unwrap_or_default().into();
        self.entries.push(Entry { reference, json, tree: OnceLock::new() });
        position
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn contains(&self, kind: &str, namespace: &str, name: &str) -> bool {
        self.find(kind, namespace, name).is_some()
    }

    /// The object, for one pass over it.
    pub fn read(&self, reference: &ObjectRef) -> Option<Arc<Object>> {
        self.find(&reference.kind, &reference.namespace, &reference.name).map(Entry::read)
    }

    pub fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Option<Arc<Object>> {
        self.find(kind.name, namespace, name).map(Entry::keep).filter(|object| object.is(kind))
    }

    /// An empty `namespace` stands for all.
    pub fn list(&self, kind: &Kind, namespace: &str) -> Vec<Arc<Object>> {
        self.of_kind_in(kind.name, namespace).map(Entry::keep).filter(|object| object.is(kind)).collect()
    }

    pub fn index(&self, catalog: &'static Catalog) -> Arc<Index> {
        let build = || {
            let mut index = Index::default();
            let objects = self.of_kind_in(catalog.kind.name, "").map(Entry::read);
            objects.filter(|object| object.is(catalog.kind)).for_each(|object| index.file(catalog, &object));
            Arc::new(index)
        };
        self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry(catalog.name).or_insert_with(build).clone()
    }

    /// What `summarise` makes of all the objects, worked out once for each type.
    pub fn summary<T: Any + Send + Sync>(&self, summarise: fn(&Self) -> T) -> Arc<T> {
        let mut summaries = self.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        let summary = summaries.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(summarise(self))).clone();
        summary.downcast().unwrap_or_else(|_| Arc::new(summarise(self)))
    }

    /// An empty `namespace` stands for all.
    pub fn of_kind_in<'a>(&'a self, kind: &str, namespace: &'a str) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let from_there =
            self.by_kind.get(kind).into_iter().flat_map(|names| names.range((namespace.to_owned(), String::new())..));
        from_there
            .take_while(move |((found, _), _)| namespace.is_empty() || found == namespace)
            .map(|(_, &position)| &self.entries[position])
    }

    fn find(&self, kind: &str, namespace: &str, name: &str) -> Option<&Entry> {
        let position = self.by_kind.get(kind)?.get(&(namespace.to_owned(), name.to_owned()))?;
        self.entries.get(*position)
    }
}
