//! Looking up a Secret by name, on behalf of the requester.

use std::sync::Arc;

use super::Context;
use crate::formats::placeholder;
use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::unknown::{Cause, Unknown};
use crate::wording::{did_you_mean, quote};
use crate::world::{Access, Detail, Inventory, Need, Needs, Origin};

static READ_SECRET: Needs = Needs("read a Secret", &[Need { group: "", resource: "secrets", verbs: &["get"] }]);

/// The kinds whose controllers make a Secret, and the field that names it if it is not named after them.
pub const MAKERS: [(&str, &str); 3] = [
    ("Certificate", "spec.secretName"),
    ("ExternalSecret", "spec.target.name"),
    ("SealedSecret", "spec.template.metadata.name"),
];

pub enum Found {
    Present(Arc<Object>),
    /// An object that arrives with the subject will have it made, or its content is still a placeholder.
    Promised,
    Missing,
}

impl Context<'_> {
    /// Outside the request's namespace, only a requester who may read the Secret learns anything of it.
    pub fn secret(&self, namespace: &str, name: &str) -> Result<Found, Unknown> {
        self.secret_in(Detail::Whole, namespace, name)
    }

    pub fn secret_in(&self, detail: Detail, namespace: &str, name: &str) -> Result<Found, Unknown> {
        if self.secret_maker(namespace, name).is_some() {
            return Ok(Found::Promised);
        }
        if let Some(secret) = self.facts.get_local(kind::SECRET, namespace, name) {
            let is_filled_later = self.request.origin == Origin::File
                && ["data", "stringData"]
                    .iter()
                    .flat_map(|it| secret[it].entries())
                    .any(|(_, it)| placeholder::is_in(it));
            return Ok(if is_filled_later { Found::Promised } else { Found::Present(secret) });
        }
        if namespace != self.request.namespace {
            self.require_reader(namespace, name)?;
        }
        Ok(self.facts.get_in(detail, kind::SECRET, namespace, name)?.map_or(Found::Missing, Found::Present))
    }

    pub fn require_reader(&self, namespace: &str, name: &str) -> Result<(), Unknown> {
        let Some(user) = &self.request.requester else { return Ok(()) };
        let access = Access {
            user: Some(user.clone()),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            needs: &READ_SECRET,
        };
        match self.facts.stored().missing_rights(access)?[..] {
            [] => Ok(()),
            _ => Err(Unknown::new(Cause::Forbidden, format!("the requester may not read Secret {namespace}/{name}"))),
        }
    }

    /// Why `key` of that Secret cannot be used, as a sentence.
    pub fn secret_key_problem(&self, namespace: &str, name: &str, key: &str) -> Result<Option<String>, Unknown> {
        Ok(match self.secret(namespace, name)? {
            Found::Missing => Some(format!("there is no Secret {} in namespace {namespace}.", quote(name))),
            Found::Present(secret) if secret.data(key).is_none() => Some(format!(
                "Secret {} has no key {}.{}",
                quote(name),
                quote(key),
                did_you_mean(key, secret.data_keys())
            )),
            Found::Present(secret) if secret.data_text(key).is_empty() => {
                Some(format!("key {} of Secret {} is empty.", quote(key), quote(name)))
            }
            Found::Present(_) | Found::Promised => None,
        })
    }

    /// The object that arrives with the subject and has that Secret made, or filled in.
    pub fn secret_maker(&self, namespace: &str, name: &str) -> Option<Arc<Object>> {
        let in_inventory = |inventory: &Inventory| {
            MAKERS.iter().find_map(|(kind, field)| {
                let makers = inventory.of_kind_in(kind, namespace).filter(|entry| entry.mentions(name));
                makers.map(|entry| entry.read()).find(|maker| maker.at(field).text_or(maker.name()) == name)
            })
        };
        self.facts.inventories().find_map(in_inventory)
    }
}
