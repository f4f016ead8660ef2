//! What rules may ask about the world. Every fact is present, absent or unknown.
//!
//! Rules are synchronous: a question that has no answer yet is noted in the [`Ledger`] and comes back
//! unknown. The review then fetches what was noted and evaluates again.

mod access;
mod inventory;
mod ledger;
mod probe;
mod query;
mod request;

use std::sync::Arc;

pub use access::{Access, Described, Need, Needs, Right};
pub use inventory::{Entry, Inventory};
pub use ledger::{Ledger, Memory, Recall};
pub use probe::{Channel, Probe, Response};
pub use query::{Answer, Catalog, Detail, Index, Query, Reply};
pub use request::{Origin, Request};

use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, kind, names};
use crate::unknown::Unknown;

/// `Ok(None)` is absent, `Err` is unknown.
pub type Fact = Result<Option<Arc<Object>>, Unknown>;

/// The world as one rule sees it: the objects that arrive with the subject, laid over the cluster.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub ledger: &'a Ledger<'a>,
    /// What the subject's Helm release creates.
    pub release: Option<&'a Inventory>,
    /// The other objects among the input files.
    pub files: Option<&'a Inventory>,
}

/// The objects that were found, which may not be all there are.
pub struct Listing {
    pub found: Vec<Arc<Object>>,
    pub gap: Option<Unknown>,
}

impl Listing {
    /// The list, if nothing can be missing from it.
    pub fn complete(self) -> Result<Vec<Arc<Object>>, Unknown> {
        self.gap.map_or(Ok(self.found), Err)
    }
}

impl<'a> Facts<'a> {
    pub fn get(&self, kind: &'static Kind, namespace: &str, name: &str) -> Fact {
        self.get_in(Detail::Whole, kind, namespace, name)
    }

    pub fn get_in(&self, detail: Detail, kind: &'static Kind, namespace: &str, name: &str) -> Fact {
        if let Some(object) = self.get_local(kind, namespace, name) {
            return Ok(Some(object));
        }
        // No object has such a name, and it must not become part of a URL.
        if !names::is_dns_name(name) || !(kind::is_cluster_scoped(kind.name) || names::is_dns_label(namespace)) {
            return Ok(None);
        }
        let query = Query::Get { kind, namespace: namespace.to_owned(), name: name.to_owned(), detail };
        Ok(self.ledger.ask(query)?.into_objects().pop())
    }

    /// An object that arrives with the subject, whatever the cluster holds.
    pub fn get_local(&self, kind: &'static Kind, namespace: &str, name: &str) -> Option<Arc<Object>> {
        self.inventories().find_map(|inventory| inventory.get(kind, namespace, name))
    }

    /// The same world before the subject and its companions are written.
    pub fn stored(&self) -> Self {
        Self { release: None, files: None, ..*self }
    }

    /// An empty `namespace` stands for all.
    pub fn list(&self, kind: &'static Kind, namespace: &str, selector: Selector) -> Listing {
        let local = self.inventories().flat_map(|inventory| inventory.list(kind, namespace));
        let local = local.filter(|object| selector.matches(object.labels())).collect();
        if !namespace.is_empty() && !names::is_dns_label(namespace) {
            return Listing { found: local, gap: None };
        }
        let stored = self.ledger.ask(Query::List { kind, namespace: namespace.to_owned(), selector });
        self.combine(kind, local, stored.map(Answer::into_objects))
    }

    /// The entries that `catalog` files under `key`, or up to `limit` of them from each place.
    pub fn look_up(&self, catalog: &'static Catalog, key: Option<&str>, limit: usize) -> Listing {
        let pick = |index: &Index| index.entries(key).take(limit).cloned().collect::<Vec<_>>();
        let local = self.inventories().flat_map(|inventory| pick(&inventory.index(catalog))).collect();
        let stored = self.ledger.ask(Query::Catalog(catalog)).map(|answer| match answer {
            Answer::Index(index) => pick(&index),
            _ => Vec::new(),
        });
        self.combine(catalog.kind, local, stored)
    }

    /// A local object takes the place of the stored one of its name.
    fn combine(&self, kind: &Kind, mut found: Vec<Arc<Object>>, stored: Result<Vec<Arc<Object>>, Unknown>) -> Listing {
        let is_replaced = |object: &Object| {
            self.inventories().any(|inventory| inventory.contains(kind.name, object.namespace(), object.name()))
        };
        let gap = stored.map(|stored| found.extend(stored.into_iter().filter(|object| !is_replaced(object)))).err();
        Listing { found, gap }
    }

    /// The objects that arrive with the subject.
    pub fn inventories(&self) -> impl Iterator<Item = &'a Inventory> + use<'a> {
        self.release.into_iter().chain(self.files)
    }
}
