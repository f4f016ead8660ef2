//! The clusters that are registered in one namespace, found by name or by server. No credential is kept.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::clusters::{ClusterSecret, TYPE_LABEL};
use crate::formats::json::Json;
use crate::formats::placeholder;
use crate::install::release::KEEP_ANNOTATION;
use crate::install::{ObjectSet, Owner};
use crate::k8s::{Object, kind};
use crate::model::secrets::{EXTERNAL_SECRET, SEALED_SECRET};
use crate::unknown::Unknown;
use crate::world::{Catalog, Section, World};

pub static CLUSTERS: Catalog = Catalog {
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

fn entry(object: &Object) -> Option<(String, Object)> {
    if object.label(TYPE_LABEL) != "cluster" {
        return None;
    }
    let metadata = &object["metadata"];
    let marks = |field: &str| -> Value {
        let names = Owner::MARKS.into_iter().chain([INSTANCE_LABEL, KEEP_ANNOTATION]);
        names.filter_map(|name| Some((name, metadata[field].get(name)?.clone()))).collect()
    };
    let secret = ClusterSecret(object.clone().into());
    let mut keys = json!({"name": secret.cluster_name(), "server": secret.server()});
    for field in FIELDS.into_iter().filter(|field| placeholder::is_in_field(&object.data_text(field).into(), object)) {
        keys[placeholder_key(field)] = "".into();
    }
    let kept = json!({
        "metadata": {
            "name": object.name(), "namespace": object.namespace(), "deletionTimestamp": metadata["deletionTimestamp"],
            "labels": marks("labels"), "annotations": marks("annotations"),
        },
        "keys": keys,
        "namespaces": secret.namespaces(),
    });
    Some((String::new(), Object::new(kept, "")))
}

fn placeholder_key(field: &str) -> String {
    format!("{field} with a placeholder")
}

/// What is kept of one cluster Secret.
#[derive(Clone, Copy)]
pub struct Registration<'a>(pub &'a Object);

impl<'a> Registration<'a> {
    pub fn server(self) -> &'a str {
        self.0["keys"]["server"].text()
    }

    pub fn manages(self, namespace: &str) -> bool {
        let managed = self.0["namespaces"].items();
        managed.is_empty() || managed.iter().any(|listed| listed == namespace)
    }
}

pub struct Registrations<'a>(Section<'a>);

impl<'a> Registrations<'a> {
    pub fn of(namespace: &str, world: World<'a>) -> Self {
        Self(world.section(&CLUSTERS, namespace))
    }

    /// Those whose `name` or `server` is `wanted`.
    pub fn having<'s>(&'s self, field: &'s str, wanted: &'s str) -> impl Iterator<Item = Registration<'s>> {
        self.0.having(field, wanted).map(|entry| Registration(entry))
    }

    /// The first beside `secret` that has `wanted` in its `field`, and for which `clashes` holds.
    pub fn find_other<'s>(
        &'s self,
        secret: &ClusterSecret,
        (field, wanted): (&'s str, &'s str),
        clashes: impl Fn(Registration<'_>) -> bool,
    ) -> Result<Option<Registration<'s>>, Unknown> {
        let is_other = |other: &Object| other.name() != secret.0.name() && !other.is_terminating();
        match self.having(field, wanted).find(|other| clashes(*other) && is_other(other.0)) {
            None => self.0.gap.clone().map_or(Ok(None), Err),
            found => Ok(found),
        }
    }

    pub fn has_placeholder_in(&self, field: &str) -> bool {
        self.0.having(&placeholder_key(field), "").next().is_some()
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
