//! The clusters that are registered in one namespace, found by name or by server. No credential is kept.

use std::collections::HashSet;
use std::sync::Arc;

use super::clusters::{ClusterSecret, TYPE_LABEL};
use crate::formats::json::{Json, tree};
use crate::formats::placeholder;
use crate::install::{ObjectSet, Owner};
use crate::k8s::{Object, kind};
use crate::model::secrets::{EXTERNAL_SECRET, SEALED_SECRET};
use crate::unknown::Unknown;
use crate::world::{Catalog, Record, Section, World};

pub static CLUSTERS: Catalog<Registration> = Catalog {
    name: "secrets",
    kind: kind::SECRET,
    selector: "argocd.argoproj.io/secret-type=cluster",
    is_watched: false,
    entry,
};

/// Argo CD 2 marks the objects of an Application with this label alone.
pub const INSTANCE_LABEL: &str = "app.kubernetes.io/instance";

/// What a destination can name its cluster by.
const FIELDS: [&str; 2] = ["name", "server"];

/// What is kept of one cluster Secret.
#[derive(Debug, PartialEq)]
pub struct Registration {
    pub secret: String,
    pub owner: Owner,
    /// The value of [`INSTANCE_LABEL`].
    pub instance: String,
    pub server: String,
    name: String,
    namespaces: Vec<String>,
    /// Those of [`FIELDS`] that have yet to be filled in.
    unfilled: Vec<&'static str>,
    is_terminating: bool,
}

fn entry(object: &Object) -> Option<Registration> {
    let secret = (object.label(TYPE_LABEL) == "cluster").then(|| ClusterSecret(object.clone().into()))?;
    let is_unfilled = |field: &&str| placeholder::is_in_field(&object.data_text(field).into(), object);
    Some(Registration {
        secret: object.name().to_owned(),
        owner: Owner::of(object),
        instance: object.label(INSTANCE_LABEL).to_owned(),
        server: secret.server(),
        name: secret.cluster_name(),
        namespaces: secret.namespaces(),
        unfilled: FIELDS.into_iter().filter(is_unfilled).collect(),
        is_terminating: object.is_terminating(),
    })
}

impl Record for Registration {
    fn heap_bytes(&self) -> usize {
        let texts = [&self.secret, &self.owner.namespace, &self.owner.name, &self.instance, &self.server, &self.name];
        texts.into_iter().chain(&self.namespaces).map(|text| tree::VALUE_COST + text.len()).sum()
    }

    /// A field that holds a placeholder is also a key by itself.
    fn keys(&self) -> Vec<String> {
        let unfilled = self.unfilled.iter().map(|&field| field.to_owned());
        unfilled.chain([key("name", &self.name), key("server", &self.server)]).collect()
    }
}

fn key(field: &str, value: &str) -> String {
    format!("{field}={value}")
}

impl Registration {
    pub fn manages(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.iter().any(|listed| listed == namespace)
    }
}

pub struct Registrations<'a>(Section<'a, Registration>);

impl<'a> Registrations<'a> {
    pub fn of(namespace: &str, world: World<'a>) -> Self {
        Self(world.section(&CLUSTERS, namespace))
    }

    /// Up to `limit` of those whose `name` or `server` is `wanted`.
    pub fn having(&self, field: &str, wanted: &str, limit: usize) -> Vec<Arc<Registration>> {
        self.0.having(&key(field, wanted)).take(limit).collect()
    }

    /// The first beside `secret` that has `wanted` in its `field`, and for which `clashes` holds.
    pub fn find_other(
        &self,
        secret: &ClusterSecret,
        (field, wanted): (&str, &str),
        clashes: impl Fn(&Registration) -> bool,
    ) -> Result<Option<Arc<Registration>>, Unknown> {
        let is_other = |other: &Registration| other.secret != secret.0.name() && !other.is_terminating;
        match self.0.having(&key(field, wanted)).find(|other| clashes(other) && is_other(other)) {
            None => self.0.gap.clone().map_or(Ok(None), Err),
            found => Ok(found),
        }
    }

    pub fn has_placeholder_in(&self, field: &str) -> bool {
        self.0.having(field).next().is_some()
    }

    /// It is unknown unless all could be read.
    pub fn is_empty(&self) -> Result<bool, Unknown> {
        self.0.gap.clone().map_or(Ok(self.0.is_empty()), Err)
    }
}

/// Whether the install has a controller make a cluster Secret whose `field` is, or may turn out to be, `wanted`.
pub fn is_promised(namespace: &str, field: &'static str, wanted: &str, world: World<'_>) -> bool {
    world.incoming_summaries("promised clusters", promises).any(|(_, promises)| {
        [None, Some(wanted.to_owned())]
            .into_iter()
            .any(|value| promises.contains(&(namespace.to_owned(), field, value)))
    })
}

/// Each promise as a namespace, a field and its value, which is `None` if it cannot be seen.
fn promises(objects: &ObjectSet) -> HashSet<(String, &'static str, Option<String>)> {
    let mut promises = HashSet::new();
    for (kind, path) in [(EXTERNAL_SECRET, "spec.target.template"), (SEALED_SECRET, "spec.template")] {
        for producer in
            objects.of_kind(kind, "").filter(|producer| producer.timing.is_applied()).map(|producer| producer.read())
        {
            let template = producer.at(path);
            // An ExternalSecret without a template passes its own labels on.
            let inherits_labels = kind == EXTERNAL_SECRET && template.is_null();
            let metadata = if inherits_labels { &producer["metadata"] } else { &template["metadata"] };
            for field in FIELDS.into_iter().filter(|_| metadata["labels"][TYPE_LABEL] == "cluster") {
                let value = template["data"][field].text();
                let is_hidden = value.is_empty() || placeholder::is_in_text(value);
                let value = (!is_hidden).then(|| value.trim_end_matches('/').to_owned());
                promises.insert((producer.namespace().to_owned(), field, value));
            }
        }
    }
    promises
}
