//! Look-ups in a catalog, in which the objects of the install stand in front of those of the cluster.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;
use std::sync::Arc;

use parking_lot::Mutex;

use super::catalog::Row;
use super::{AnyCatalog, Catalog, Index, Read, Record, World};
use crate::install::{Listing, ObjectSet, Step};
use crate::k8s::{Kind, Object};
use crate::unknown::{Cause, Unknown};

/// The records of a catalog in one namespace, or in all.
pub struct Section<'a, T> {
    world: World<'a>,
    kind: &'static Kind,
    /// The rows of each object set with its depth, and then those of the cluster.
    sources: Vec<(Arc<Index>, Option<usize>)>,
    pub gap: Option<Unknown>,
    records: PhantomData<T>,
}

/// The rows of one object set in each namespace, and the reason if one is left out.
struct ByNamespace(HashMap<String, (Arc<Index>, Option<Unknown>)>);

/// What was derived from several sources at once, with those sources.
struct Merged<T>(Mutex<Option<(Sources, Arc<T>)>>);

type Sources = Vec<Arc<Index>>;

impl<'a> World<'a> {
    /// The records that have `key`, or all. At most `limit` come from each object set and the cluster.
    pub fn look_up<T: Record + PartialEq>(
        &self,
        catalog: &'static Catalog<T>,
        key: Option<&str>,
        limit: usize,
    ) -> Listing<Arc<T>> {
        Section::new(*self, catalog, None).listing(key, limit)
    }

    /// The records of one namespace. Only that namespace is read live.
    pub fn look_up_in<T: Record + PartialEq>(&self, catalog: &'static Catalog<T>, namespace: &str) -> Listing<Arc<T>> {
        self.section(catalog, namespace).listing(None, usize::MAX)
    }

    /// Like [`Self::look_up_in`], to be searched by key.
    pub fn section<T: Record + PartialEq>(&self, catalog: &'static Catalog<T>, namespace: &str) -> Section<'a, T> {
        Section::new(*self, catalog, Some(namespace))
    }

    /// Like [`Self::look_up_in`], at one step of the install. Until an object's turn comes, its stored version holds.
    pub fn look_up_at(
        &self,
        catalog: &'static Catalog,
        namespace: &str,
        step: &Step,
    ) -> Result<Vec<Arc<Object>>, Unknown> {
        let section = self.section(catalog, namespace);
        section.gap.clone().map_or(Ok(()), Err)?;
        let incoming = self.incoming_of_kind(catalog.kind, namespace);
        let absent: HashSet<&str> = incoming.filter(|it| !it.timing.exists_at(step)).map(|it| &*it.key.name).collect();
        let is_absent = |row: &Row| absent.contains(&*row.name);
        let stored =
            section.sources.iter().filter(|(_, depth)| depth.is_none()).flat_map(|(index, _)| index.rows(None));
        let lingering = stored.filter(|row| is_absent(row) || (*step < Step::Main && section.is_removed(row)));
        let present = section.rows(None, usize::MAX).filter(|row| !is_absent(row));
        Ok(present.chain(lingering).filter_map(|row| row.record()).collect())
    }

    /// The stored objects of all namespaces that match a field selector, such as the pods of one node.
    pub fn look_up_stored(&self, catalog: &'static Catalog, fields: &str) -> Result<Vec<Arc<Object>>, Unknown> {
        self.assert_declared(|| Read::Catalog(catalog));
        Ok(self.excerpt(catalog, "", fields)?.rows(None).iter().filter_map(|row| row.record()).collect())
    }

    /// Whether a catalog is known to have that object.
    pub fn is_listed(&self, catalog: &'static AnyCatalog, namespace: &str, name: &str) -> bool {
        let all = Section::<()>::new(*self, catalog, None);
        all.rows(None, usize::MAX).any(|row| *row.namespace == *namespace && *row.name == *name)
    }

    /// What `derive` makes of all records, and the reason if some may be missing. It is kept until they change.
    pub fn derived<T: Record + PartialEq, D: Any + Send + Sync>(
        &self,
        catalog: &'static Catalog<T>,
        derive: fn(Vec<Arc<T>>) -> D,
    ) -> (Arc<D>, Option<Unknown>) {
        let all = Section::new(*self, catalog, None);
        let sources = all.sources.iter().filter(|(index, depth)| depth.is_some() || !index.rows(None).is_empty());
        let sources: Sources = sources.map(|(index, _)| index.clone()).collect();
        let of_all = || derive(all.listing(None, usize::MAX).found);
        let removes_any = self.install.is_some_and(|it| it.previous.removed.iter().any(|key| key.is(catalog.kind)));
        let derived = match (&sources[..], self.install) {
            ([only], _) if !removes_any => only.summaries.get("", of_all),
            ([], _) | (_, None) => Arc::new(of_all()),
            (_, Some(install)) => {
                install.members.summary(catalog.name, || Merged(Mutex::default())).of(sources, of_all)
            }
        };
        (derived, all.gap)
    }
}

impl<'a, T> Section<'a, T> {
    fn new(world: World<'a>, catalog: &'static AnyCatalog, namespace: Option<&str>) -> Self {
        world.assert_declared(|| Read::Catalog(catalog));
        let mut section = Self { world, kind: catalog.kind, sources: Vec::new(), gap: None, records: PhantomData };
        for (depth, objects) in world.object_sets().enumerate().filter(|(_, objects)| objects.has_kind(catalog.kind)) {
            let incoming = match namespace {
                None => Some(objects.summary(catalog.name, || catalog.index_of(objects, "")).as_ref().clone()),
                Some(name) => objects.summary(catalog.name, || ByNamespace::of(catalog, objects)).0.get(name).cloned(),
            };
            if let Some((index, ambiguity)) = incoming {
                section.sources.push((index, Some(depth)));
                section.gap = section.gap.or(ambiguity);
            }
        }
        let stored = match namespace.map_or_else(|| world.index(catalog), |name| world.excerpt(catalog, name, "")) {
            // The request's own namespace may still be open to its audience.
            Err(unknown)
                if unknown.cause == Cause::Withheld && namespace.is_none() && !catalog.kind.is_cluster_scoped() =>
            {
                section.gap = section.gap.or(Some(unknown));
                world.excerpt(catalog, &world.request.namespace, "")
            }
            stored => stored,
        };
        match stored {
            Ok(index) => {
                section.gap = section.gap.or(index.gap(catalog));
                section.sources.push((index, None));
            }
            Err(unknown) => section.gap = section.gap.or(Some(unknown)),
        }
        section
    }

    /// The rows that the install neither replaces nor deletes.
    fn rows<'s>(&'s self, key: Option<&'s str>, limit: usize) -> impl Iterator<Item = &'s Arc<Row>> {
        self.sources.iter().flat_map(move |(index, depth)| {
            let is_shown = move |row: &&Arc<Row>| {
                let is_hidden = self.world.hides(self.kind, &row.namespace, &row.name, depth.unwrap_or(usize::MAX));
                !is_hidden && (depth.is_some() || !self.is_removed(row))
            };
            index.rows(key).iter().filter(is_shown).take(limit)
        })
    }

    fn is_removed(&self, stored: &Row) -> bool {
        !stored.is_kept_by_helm && self.world.is_removed(self.kind, &stored.namespace, &stored.name)
    }
}

impl<T: Record> Section<'_, T> {
    pub fn is_empty(&self) -> bool {
        self.rows(None, 1).next().is_none()
    }

    pub fn having<'s>(&'s self, key: &'s str) -> impl Iterator<Item = Arc<T>> {
        self.rows(Some(key), usize::MAX).filter_map(|row| row.record())
    }

    fn listing(&self, key: Option<&str>, limit: usize) -> Listing<Arc<T>> {
        Listing { found: self.rows(key, limit).filter_map(|row| row.record()).collect(), gap: self.gap.clone() }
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
    fn of(catalog: &AnyCatalog, objects: &ObjectSet) -> Self {
        let namespaces: HashSet<_> = objects.of_kind(catalog.kind, "").map(|member| &member.key.namespace).collect();
        Self(namespaces.into_iter().map(|name| (name.clone(), catalog.index_of(objects, name))).collect())
    }
}
