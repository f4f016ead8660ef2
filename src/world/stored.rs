//! Questions about the cluster as it is, each with the type of its answer.

use std::sync::Arc;

use super::{Answer, AnyCatalog, Detail, Fact, Index, Query, World};
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, kind, names};
use crate::unknown::Unknown;

impl World<'_> {
    /// The metadata of the stored objects that have `labels`.
    pub fn headers(&self, kind: &Kind, namespace: &str, labels: &Selector) -> Result<Vec<Arc<Object>>, Unknown> {
        self.stored_objects(Detail::Metadata, kind, namespace, labels)
    }

    pub(super) fn stored_object(&self, detail: Detail, kind: &Kind, namespace: &str, name: &str) -> Fact {
        if !can_exist(kind, namespace, name) {
            return Ok(None);
        }
        // The rules about refusals read each member anyway.
        if self.written.is_some_and(|members| members.creates(kind, namespace, name)) {
            let live = self.live(kind, namespace, name)?;
            return live.map(|live| Ok(Arc::new(detail.of(live.read()?)))).transpose();
        }
        self.document(Query::Get { kind: kind.clone(), namespace: namespace.to_owned(), name: name.to_owned(), detail })
    }

    pub(super) fn document(&self, query: Query) -> Fact {
        match self.ask(query)? {
            Answer::Object(object) => Ok(object),
            _ => Err(mismatch()),
        }
    }

    /// An empty `namespace` stands for all.
    pub(super) fn stored_objects(
        &self,
        detail: Detail,
        kind: &Kind,
        namespace: &str,
        labels: &Selector,
    ) -> Result<Vec<Arc<Object>>, Unknown> {
        if !namespace.is_empty() && !names::is_dns_label(namespace) {
            return Ok(Vec::new());
        }
        let query =
            Query::List { kind: kind.clone(), namespace: namespace.to_owned(), selector: labels.to_string(), detail };
        match self.ask(query)? {
            Answer::Objects(objects) => Ok(objects),
            _ => Err(mismatch()),
        }
    }

    pub(super) fn index(&self, catalog: &'static AnyCatalog) -> Result<Arc<Index>, Unknown> {
        self.index_for(Query::Catalog(catalog))
    }

    /// Unknown if an entry was too large to be kept.
    pub(super) fn excerpt(
        &self,
        catalog: &'static AnyCatalog,
        namespace: &str,
        fields: &str,
    ) -> Result<Arc<Index>, Unknown> {
        if !namespace.is_empty() && !names::is_dns_label(namespace) {
            return Ok(Arc::default());
        }
        let index =
            self.index_for(Query::Excerpt { catalog, namespace: namespace.to_owned(), fields: fields.to_owned() })?;
        index.gap(catalog).map_or(Ok(index), Err)
    }

    fn index_for(&self, query: Query) -> Result<Arc<Index>, Unknown> {
        match self.ask(query)? {
            Answer::Index(index) => Ok(index),
            _ => Err(mismatch()),
        }
    }
}

/// No object has any other name, and it must not become part of a URL.
pub(super) fn can_exist(kind: &Kind, namespace: &str, name: &str) -> bool {
    // Roles and their bindings have names such as system:auth-delegator.
    let is_role_name = || kind.group() == kind::RBAC_GROUP && name.split(':').all(names::is_label_value);
    let is_cluster_scoped = kind.is_cluster_scoped() || (kind.is_custom() && namespace.is_empty());
    (names::is_dns_name(name) || (!name.is_empty() && is_role_name()))
        && (is_cluster_scoped || names::is_dns_label(namespace))
}

pub(super) fn mismatch() -> Unknown {
    Unknown::because("the lookup got the answer to another question")
}
