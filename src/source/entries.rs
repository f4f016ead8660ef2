//! The entries of a catalog across the cluster, within bounds that no tenant can push another's entries out of.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::payload::Item;
use crate::world::{AnyCatalog, Entry, Index};

/// The most that is kept of one namespace, and of all together.
const MAX_NAMESPACE_BYTES: usize = 4 << 20;
const MAX_BYTES: usize = 12 << 20;

#[derive(Default)]
pub struct Entries {
    namespaces: BTreeMap<String, Namespace>,
    pub bytes: usize,
    pub has_overflowed: bool,
    /// The index is built on the first lookup after a change.
    index: Option<Arc<Index>>,
}

#[derive(Default)]
struct Namespace {
    /// By the name of their object.
    entries: BTreeMap<String, Entry>,
    bytes: usize,
    /// Its entries were dropped, since they did not fit.
    has_overflowed: bool,
}

impl Entries {
    /// It is partial if a namespace was dropped.
    pub fn index(&mut self) -> Arc<Index> {
        let kept = self.namespaces.values().flat_map(|namespace| namespace.entries.values()).cloned();
        let dropped = self.has_overflowed.then_some(Entry::TooLarge);
        self.index.get_or_insert_with(|| Arc::new(kept.chain(dropped).collect())).clone()
    }

    /// `None` if the namespace was dropped.
    pub fn excerpt(&self, namespace: &str) -> Option<Arc<Index>> {
        match self.namespaces.get(namespace) {
            Some(Namespace { has_overflowed: true, .. }) => None,
            kept => Some(Arc::new(kept.into_iter().flat_map(|kept| kept.entries.values()).cloned().collect())),
        }
    }

    pub fn update(&mut self, catalog: &AnyCatalog, item: &Item, exists: bool) {
        let object = item.object();
        let entry = item.entry_in(catalog).filter(|_| exists);
        let known = self.namespaces.get(object.namespace());
        let is_dropped = known.is_some_and(|namespace| namespace.has_overflowed);
        // Most events change only the status, which no catalog keeps.
        if is_dropped || known.and_then(|namespace| namespace.entries.get(object.name())) == entry.as_ref() {
            return;
        }
        self.index = None;
        let namespace = self.namespaces.entry(object.namespace().to_owned()).or_default();
        self.bytes -= namespace.bytes;
        namespace.bytes -= namespace.entries.remove(object.name()).map_or(0, |old| old.bytes());
        if let Some(entry) = entry {
            namespace.bytes += entry.bytes();
            namespace.entries.insert(object.name().to_owned(), entry);
        }
        self.bytes += namespace.bytes;
        let fits = namespace.bytes <= MAX_NAMESPACE_BYTES && self.bytes <= MAX_BYTES;
        if namespace.entries.is_empty() {
            self.namespaces.remove(object.namespace());
        }
        // Only the cluster's admins can store what is in no namespace.
        if !fits && !catalog.kind.is_cluster_scoped() {
            self.drop_largest();
        }
    }

    fn drop_largest(&mut self) {
        if let Some(largest) = self.namespaces.values_mut().max_by_key(|namespace| namespace.bytes) {
            self.bytes -= largest.bytes;
            *largest = Namespace { has_overflowed: true, ..Namespace::default() };
            self.has_overflowed = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::{Object, kind};
    use crate::world::Catalog;

    static WHOLE: Catalog =
        Catalog { name: "pods", kind: kind::POD, selector: "", is_watched: true, entry: |pod| Some(pod.clone()) };

    fn pod(namespace: &str, name: usize, kibibytes: usize) -> Item {
        let pod = json!({"metadata": {"name": name.to_string()}, "spec": "x".repeat(kibibytes << 10)});
        Item::Whole(Object::new(pod, namespace))
    }

    #[test]
    fn only_a_change_to_what_is_kept_makes_a_new_index() {
        let mut state = Entries::default();
        let [first, same, changed] = [1, 1, 2].map(|kibibytes| {
            state.update(&WHOLE, &pod("modest", 0, kibibytes), true);
            state.index()
        });
        assert!(Arc::ptr_eq(&first, &same) && !Arc::ptr_eq(&same, &changed));
    }

    #[test]
    fn a_namespace_that_stores_too_much_is_dropped_and_the_others_are_kept() {
        let mut state = Entries::default();
        state.update(&WHOLE, &pod("modest", 0, 1), true);
        state.update(&WHOLE, &pod("modest", 1, 300), true);
        assert!(state.namespaces["modest"].entries["1"] == Entry::TooLarge);
        let modest = state.bytes;
        for name in 0..100 {
            state.update(&WHOLE, &pod("greedy", name, 200), true);
            assert!(state.bytes <= modest + MAX_NAMESPACE_BYTES);
        }
        assert!(state.has_overflowed && state.bytes == modest && !state.namespaces["modest"].has_overflowed);
        assert_eq!(state.index().rows(None).len(), 1);
        (0..2).for_each(|name| state.update(&WHOLE, &pod("modest", name, 1), false));
        assert_eq!(state.bytes, 0);
    }
}
