//! The schema that the API server will hold an object to.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;

use super::{Answer, FactSource, Query, Read, Served, World, stored};
use crate::install::{Member, ObjectSet, Step};
use crate::k8s::kind;
use crate::k8s::schema::{Crd, KindSchema, Schemas, built_in};
use crate::unknown::{Cause, Unknown};

/// The schemas of the CRDs of one object set, by name. A CRD that cannot be read has none.
type Compiled = Mutex<HashMap<String, Option<Arc<Schemas>>>>;

impl World<'_> {
    /// The schema of a kind at one step: that of a CRD of the install, or the cluster's, or else the shipped one.
    pub fn schema(&self, Served { kind, .. }: &Served, step: &Step) -> Result<KindSchema, Unknown> {
        self.assert_declared(|| Read::Schemas);
        let of_kind = |schemas: Option<Arc<Schemas>>| schemas?.kind(&kind.api_version, &kind.name);
        let root = if kind.group().is_empty() { "api" } else { "apis" };
        let published = || self.schemas(Query::OpenApi { path: format!("{root}/{}", kind.api_version) });
        let found = if kind.is_custom() {
            let name = kind.resource();
            of_kind(match self.incoming_schemas(&name, step) {
                Some(incoming) => incoming,
                None if self.request.fact_source != FactSource::Cluster => self.request.schema_folders.of(kind),
                None => match self.schemas(Query::CrdSchemas { name }) {
                    // Everyone may read the OpenAPI documents.
                    Err(unknown) if unknown.is_refusal() => published()?,
                    stored => stored?,
                },
            })
        } else {
            let published = match published() {
                Err(unknown) if unknown.cause == Cause::TimedOut => return Err(unknown),
                published => of_kind(published.unwrap_or_default()),
            };
            let minor = || self.version().ok()?.map(|it| it.1).filter(|minor| built_in::MINORS.contains(minor));
            published.or_else(|| built_in::kind(&kind.api_version, &kind.name, minor()))
        };
        Ok(found.unwrap_or_else(built_in::missing))
    }

    /// The schemas of a CRD that the cluster has now.
    pub fn stored_crd(&self, name: &str) -> Result<Option<Arc<Schemas>>, Unknown> {
        self.assert_declared(|| Read::Schemas);
        if stored::can_exist(kind::CRD, "", name) {
            self.schemas(Query::CrdSchemas { name: name.to_owned() })
        } else {
            Ok(None)
        }
    }

    fn schemas(&self, query: Query) -> Result<Option<Arc<Schemas>>, Unknown> {
        if self.request.fact_source != FactSource::Cluster {
            return Ok(None);
        }
        match self.ask(query)? {
            Answer::Schemas(schemas) => Ok(schemas),
            _ => Err(stored::mismatch()),
        }
    }

    /// `None` if the install has not written that CRD by `step`.
    fn incoming_schemas(&self, name: &str, step: &Step) -> Option<Option<Arc<Schemas>>> {
        let is_there = |member: &&Member| {
            member.timing.is_created_by(step) && !self.install.is_some_and(|install| install.repeats(member))
        };
        self.object_sets().find_map(|objects| {
            let copies: Vec<&Member> = objects.named(kind::CRD, "", name).filter(is_there).collect();
            Some(
                compiled(objects, name, copies.first()?)
                    .filter(|_| copies.iter().all(|it| it.text() == copies[0].text())),
            )
        })
    }
}

fn compiled(objects: &ObjectSet, name: &str, crd: &Member) -> Option<Arc<Schemas>> {
    let compile = || Some(Arc::new(Schemas::of_crd(Crd::deserialize(&**crd.read()).ok()?, false)));
    objects.summary("schemas", Compiled::default).lock().entry(name.to_owned()).or_insert_with(compile).clone()
}
