//! Looking up a Secret that a controller may have yet to make.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::formats::json::Json;
use crate::formats::placeholder;
use crate::formats::wording::{did_you_mean, quote};
use crate::install::{Member, ObjectSet};
use crate::k8s::{Kind, Object, kind};
use crate::model::producers::operators;
use crate::unknown::Unknown;
use crate::world::{Detail, World};

pub const CERTIFICATE: &Kind = &Kind::new("cert-manager.io/v1", "Certificate", "certificates");
pub const EXTERNAL_SECRET: &Kind = &Kind::new("external-secrets.io/v1", "ExternalSecret", "externalsecrets");
pub const SEALED_SECRET: &Kind = &Kind::new("bitnami.com/v1alpha1", "SealedSecret", "sealedsecrets");

const PRODUCERS: &str = "producers of Secrets";

/// The positions of the producers, by the namespace and the name of their Secret.
type Producers = BTreeMap<String, BTreeMap<String, Vec<usize>>>;

pub enum Found {
    Present(Arc<Object>),
    /// An object of the install will have it made, or its content is still a placeholder.
    Promised,
    Missing,
}

impl<'a> World<'a> {
    pub fn secret(&self, namespace: &str, name: &str) -> Result<Found, Unknown> {
        self.secret_in(Detail::Whole, namespace, name)
    }

    pub fn secret_in(&self, detail: Detail, namespace: &str, name: &str) -> Result<Found, Unknown> {
        if self.is_secret_promised(namespace, name) {
            return Ok(Found::Promised);
        }
        if self.may_hold_placeholders()
            && self.incoming(kind::SECRET, namespace, name)?.is_some_and(|secret| holds_placeholder(&secret))
        {
            return Ok(Found::Promised);
        }
        Ok(self.get_in(detail, kind::SECRET, namespace, name)?.map_or(Found::Missing, Found::Present))
    }

    /// Once an ExternalSecret or the like is applied, its Secret must exist too, so then this is false.
    pub fn is_secret_promised(&self, namespace: &str, name: &str) -> bool {
        self.is_install_pending() && self.secret_producers(namespace, name).any(|producer| producer.timing.is_applied())
    }

    /// Why `key` of that Secret cannot be used, as a sentence.
    pub fn secret_key_problem(&self, namespace: &str, name: &str, key: &str) -> Result<Option<String>, Unknown> {
        Ok(match self.secret(namespace, name)? {
            Found::Missing => Some(format!("there is no Secret {} in namespace {namespace}.", quote(name))),
            Found::Present(secret) if secret.has_data(key) && secret.data(key).is_none() => Some(format!(
                "key {} of Secret {} is not valid base64, and may be an unedited placeholder.",
                quote(key),
                quote(name)
            )),
            Found::Present(secret) if secret.data(key).is_none() => Some(format!(
                "Secret {} has no key {}.{}",
                quote(name),
                quote(key),
                did_you_mean(key, secret.data_keys().filter(|_| self.may_show_keys(kind::SECRET, namespace, name)))
            )),
            Found::Present(secret) if secret.data_text(key).is_empty() => {
                Some(format!("key {} of Secret {} is empty.", quote(key), quote(name)))
            }
            Found::Present(_) | Found::Promised => None,
        })
    }

    /// Whether a message may name other keys of a Secret or ConfigMap. Those of the install are its author's own.
    pub fn may_show_keys(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        let is_incoming = self.is_install_pending() && matches!(self.incoming(kind, namespace, name), Ok(Some(_)));
        is_incoming || self.may_show(kind, namespace, name)
    }

    /// The objects of the install that have that Secret made, or filled in.
    pub fn secret_producers<'k>(
        &self,
        namespace: &'k str,
        name: &'k str,
    ) -> impl Iterator<Item = &'k Member> + use<'a, 'k>
    where
        'a: 'k,
    {
        self.incoming_summaries(PRODUCERS, producers).flat_map(move |(objects, producers)| {
            let positions = producers.get(namespace).and_then(|names| names.get(name)).cloned().unwrap_or_default();
            positions.into_iter().map(move |position| &objects[position])
        })
    }
}

fn producers(objects: &ObjectSet) -> Producers {
    let mut producers = Producers::new();
    for (position, member) in objects.members().iter().enumerate() {
        if let Some(name) = operators::secret_of(member) {
            producers.entry(member.key.namespace.clone()).or_default().entry(name).or_default().push(position);
        }
    }
    producers
}

pub fn promised(objects: &ObjectSet) -> Arc<Producers> {
    objects.summary(PRODUCERS, || producers(objects))
}

fn holds_placeholder(secret: &Object) -> bool {
    let mut values = secret["data"].entries().chain(secret["stringData"].entries());
    values.any(|(_, value)| placeholder::is_in_field(value, secret))
}
