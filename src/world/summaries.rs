//! Look-ups whose cost does not grow with a catalog, since what they need is worked out once and kept with it.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Catalog, Index, Read, World};
use crate::install::ObjectSet;
use crate::k8s::Object;
use crate::unknown::Unknown;

/// What was derived from several sources at once, with those sources.
struct Merged<T>(Mutex<Option<(Sources, Arc<T>)>>);

type Sources = Vec<Arc<Index>>;

/// The entries of one object set in each namespace, and the reason if one is left out.
struct ByNamespace(HashMap<String, (Arc<Index>, Option<Unknown>)>);

/// The entries of a catalog in one namespace, to be searched by their fields.
pub struct Section<'a> {
    world: World<'a>,
    catalog: &'static Catalog,
    /// The entries of each object set with its depth, and then those of the cluster.
    sources: Vec<(Arc<Index>, Option<usize>)>,
    pub gap: Option<Unknown>,
}

impl<'a> World<'a> {
    /// What `derive` makes of all entries of a catalog, and the reason if some may be missing.
    pub fn derived<T: Any + Send + Sync>(
        &self,
        catalog: &'static Catalog,
        derive: fn(Vec<Arc<Object>>) -> T,
    ) -> (Arc<T>, Option<Unknown>) {
        self.assert_declared(|| Read::Catalog(catalog));
        let mut sources = Vec::new();
        let mut gap = None;
        for objects in self.object_sets().filter(|objects| objects.has_kind(catalog.kind)) {
            let (index, ambiguity) = &*catalog.index_of(objects);
            sources.push(index.clone());
            gap = gap.or(ambiguity.clone());
        }
        match self.index(catalog) {
            Ok(index) => {
                gap = gap.or(index.gap(catalog));
                sources.extend(Some(index).filter(|index| !index.is_empty()));
            }
            Err(unknown) => gap = gap.or(Some(unknown)),
        }
        let of_all = || derive(self.look_up(catalog, None, usize::MAX).found);
        let removes_any = self.install.is_some_and(|it| it.previous.removed.iter().any(|key| key.is(catalog.kind)));
        let derived = match (&sources[..], self.install) {
            ([only], _) if !removes_any => only.summary(of_all),
            ([], _) | (_, None) => Arc::new(of_all()),
            (_, Some(install)) => {
                install.members.summary(catalog.name, || Merged(Mutex::default())).of(sources, of_all)
            }
        };
        (derived, gap)
    }

    /// Only that namespace is read live.
    pub fn section(&self, catalog: &'static Catalog, namespace: &str) -> Section<'a> {
        self.assert_declared(|| Read::Catalog(catalog));
        let mut section = Section { world: *self, catalog, sources: Vec::new(), gap: None };
        for (depth, objects) in self.object_sets().enumerate().filter(|(_, objects)| objects.has_kind(catalog.kind)) {
            let incoming = objects.summary(catalog.name, || ByNamespace::of(catalog, objects));
            if let Some((index, ambiguity)) = incoming.0.get(namespace) {
                section.sources.push((index.clone(), Some(depth)));
                section.gap = section.gap.or(ambiguity.clone());
            }
        }
        match self.excerpt(catalog, namespace, "") {
            Ok(index) => section.sources.push((index, None)),
            Err(unknown) => section.gap = section.gap.or(Some(unknown)),
        }
        section
    }
}

impl<T> Merged<T> {
    fn of(&self, sources: Sources, derive: impl FnOnce() -> T) -> Arc<T> {
        let mut last = self.0.lock();
        last.take_if(|(kept, _)| !kept.iter().map(Arc::as_ptr).eq(sources.iter().map(Arc::as_ptr)));
        last.get_or_insert_with(|| (sources, Arc::new(derive()))).1.clone()
    }
}

impl ByNamespace {
    fn of(catalog: &Catalog, objects: &ObjectSet) -> Self {
        let namespaces: HashSet<_> = objects.of_kind(catalog.kind, "").map(|member| &member.key.namespace).collect();
        Self(namespaces.into_iter().map(|name| (name.clone(), catalog.index_in(objects, name))).collect())
    }
}

impl Section<'_> {
    pub fn is_empty(&self) -> bool {
        self.sources.iter().all(|(index, depth)| !index.entries(None).any(|entry| self.shows(entry, *depth)))
    }

    /// The entries that have `value` under `field` in their `keys`.
    pub fn having<'s>(&'s self, field: &'s str, value: &'s str) -> impl Iterator<Item = &'s Arc<Object>> {
        self.sources.iter().flat_map(move |(index, depth)| {
            index.having(field, value).iter().filter(move |entry| self.shows(entry, *depth))
        })
    }

    fn shows(&self, entry: &Object, depth: Option<usize>) -> bool {
        match depth {
            Some(depth) => !self.world.hides(self.catalog.kind, entry, depth),
            None => self.world.leaves(self.catalog.kind, entry),
        }
    }
}
