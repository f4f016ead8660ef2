//! The view of a runtime's values.

use std::collections::HashSet;

use serde_json::Value;

use super::chart::{self, Schema};
use crate::finding::Finding;
use crate::formats::Version;
use crate::json::Json;
use crate::json::tree::overlay;
use crate::rules::Context;
use crate::rules::secrets::Found;
use crate::rules::values::Overrides;
use crate::unknown::{Cause, Unknown};

/// The runtime writes this Secret for itself once it is installed.
pub const RUNTIME_TOKEN: &str = "codefresh-token";

pub struct Runtime {
    pub namespace: String,
    pub chart_version: Option<Version>,
    pub schema: Option<Schema>,
    /// The Argo CD versions that the rendered validation Job accepts.
    pub argo_cd_range: Option<String>,
    pub delivery: Delivery,
    pub overrides: Overrides,
    /// The words of the values that came from a Secret, which no finding may repeat.
    pub secret_words: HashSet<String>,
    defaults: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// Helm is installing these values now, or is about to.
    Now,
    /// A controller will install them in this cluster, and retry until it works.
    Later,
    /// They are for another cluster, of which nothing can be looked up.
    Elsewhere,
}

/// A token or password, wherever the values put it.
pub enum Credential<'a> {
    Inline(String),
    Reference { key: String, name: &'a str, field: &'a str },
    None,
}

impl Runtime {
    pub fn new(overrides: Overrides, namespace: &str, chart_version: Option<Version>) -> Self {
        let schema = chart_version.map_or_else(|| Schema::of_values(&overrides.shown), Schema::of_version);
        let (namespace, defaults) = (namespace.to_owned(), chart::defaults(schema));
        Self {
            namespace,
            chart_version,
            schema,
            argo_cd_range: None,
            delivery: Delivery::Now,
            overrides,
            secret_words: HashSet::new(),
            defaults,
        }
    }

    /// What the carrier itself holds under a dotted key.
    pub fn shown(&self, key: &str) -> &Value {
        self.overrides.shown.at(key)
    }

    /// Whether Helm has merged the chart's defaults in already, going by a key that hardly anyone sets.
    pub fn is_merged(&self) -> bool {
        self.shown("installer.image.pullPolicy").is_truthy() && self.shown("global.codefresh.apiEventsPath").is_truthy()
    }

    /// The value that the chart will use.
    pub fn value(&self, key: &str) -> Result<&Value, Unknown> {
        Ok(match self.overrides.get(key)? {
            Value::Null => self.defaults.at(key),
            shown => shown,
        })
    }

    pub fn text(&self, key: &str) -> Result<String, Unknown> {
        Ok(self.value(key)?.printed().into_owned())
    }

    /// Like [`Self::text`], for a value that is to leave the process.
    pub fn public_text(&self, key: &str) -> Result<String, Unknown> {
        self.unless_secret(self.text(key)?)
    }

    pub fn unless_secret(&self, text: String) -> Result<String, Unknown> {
        match text.split(is_word_end).any(|word| self.secret_words.contains(&word.to_lowercase())) {
            true => Err(Unknown::because("what comes from a valuesFrom Secret is never sent out")),
            false => Ok(text),
        }
    }

    /// Whether the chart's validation Job is off, or may be for all that can be seen.
    pub fn may_skip_validation(&self) -> bool {
        self.is_on("installer.skipValidation").unwrap_or(true)
    }

    pub fn is_on(&self, key: &str) -> Result<bool, Unknown> {
        Ok(self.value(key)?.is_truthy())
    }

    /// A map, with the chart's defaults merged in.
    pub fn merged(&self, key: &str) -> Result<Value, Unknown> {
        let mut merged = self.defaults.at(key).clone();
        overlay(&mut merged, self.value(key)?.clone());
        Ok(merged)
    }

    /// The value under `inline` if there is one, else the `secretKeyRef` under `reference`.
    pub fn credential(&self, inline: &str, reference: &str) -> Result<Credential<'_>, Unknown> {
        match self.text(inline)? {
            inline if inline.is_empty() => self.reference(reference),
            inline => Ok(Credential::Inline(inline)),
        }
    }

    pub fn reference(&self, key: &str) -> Result<Credential<'_>, Unknown> {
        Ok(match (self.value(&format!("{key}.name"))?.text(), self.value(&format!("{key}.key"))?.text()) {
            ("", "") => Credential::None,
            (name, field) => Credential::Reference { key: key.to_owned(), name, field },
        })
    }

    pub fn user_token(&self) -> Result<Credential<'_>, Unknown> {
        self.credential("global.codefresh.userToken.token", "global.codefresh.userToken.secretKeyRef")
    }

    pub fn git_password(&self) -> Result<Credential<'_>, Unknown> {
        self.credential(
            "global.runtime.gitCredentials.password.value",
            "global.runtime.gitCredentials.password.secretKeyRef",
        )
    }

    /// A finding if `credential` is a reference that does not resolve.
    pub fn unresolved(&self, credential: &Credential<'_>, context: &Context<'_>) -> Result<Option<Finding>, Unknown> {
        let Credential::Reference { key, name, field } = credential else { return Ok(None) };
        if name.is_empty() || field.is_empty() {
            return Ok(Some(self.finding(key, "it needs both a name and a key.", "Give both.")));
        }
        let problem =
            if self.is_local() { context.world.secret_key_problem(&self.namespace, name, field)? } else { None };
        Ok(problem.map(|problem| {
            self.absence(key, problem, "Put the Secret in the runtime's namespace first, or correct the reference.")
        }))
    }

    pub fn is_local(&self) -> bool {
        self.delivery != Delivery::Elsewhere
    }

    /// Whether this is an upgrade or a sync, for which the chart no longer checks the user or the name.
    pub fn is_installed(&self, context: &Context<'_>) -> Result<bool, Unknown> {
        let is_token = |secret| match secret {
            Found::Present(secret) => !secret.data_text("token").is_empty(),
            Found::Promised => true,
            Found::Missing => false,
        };
        Ok(self.is_local() && is_token(context.world.secret(&self.namespace, RUNTIME_TOKEN)?))
    }

    /// Softens a finding that only stops a first install. A file with no cluster behind it is taken for one.
    pub fn unless_installed(&self, finding: Finding, context: &Context<'_>) -> Finding {
        finding.doubt_if(
            !self.is_local() || self.is_installed(context).unwrap_or_else(|unknown| unknown.cause != Cause::NotInInput),
        )
    }

    /// The schema in force, if the runtime uses an Argo CD that is already there.
    pub fn external_argo_cd(&self) -> Result<Option<Schema>, Unknown> {
        // Only a real boolean turns a subchart off.
        if *self.value("argo-cd.enabled")? != false {
            return Ok(None);
        }
        if self.schema.is_none() && self.chart_version.is_none() {
            return Err(Unknown::because(
                "Argo CD's default Service names depend on the chart's version, which is not given",
            ));
        }
        Ok(self.schema)
    }

    pub fn finding(&self, key: &str, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        Finding::new(key, self.without_secret_words(message.as_ref()), self.without_secret_words(remedy.as_ref()))
            .within(self.overrides.within.clone())
            .keyed(self.value(key).ok())
            .doubt_if(self.overrides.may_grow && !self.shown(key).is_truthy())
    }

    /// A finding of something missing, which a controller would wait for.
    pub fn absence(&self, key: &str, message: impl AsRef<str>, remedy: impl AsRef<str>) -> Finding {
        self.finding(key, message, remedy).absence().doubt_if(self.delivery != Delivery::Now)
    }

    pub fn without_secret_words(&self, text: &str) -> String {
        if self.secret_words.is_empty() {
            return text.to_owned();
        }
        let is_secret = |word: &str| {
            let word = word.to_lowercase();
            // In quotes, an escaped line break runs into the next word.
            let unescaped = word.strip_prefix(['n', 'r', 't']).filter(|rest| rest.len() > 3);
            self.secret_words.contains(&word)
                || unescaped.is_some_and(|rest| self.secret_words.contains(rest))
                // A long value is quoted cut short.
                || (word.len() > 20 && self.secret_words.iter().any(|it| it.starts_with(&word)))
        };
        let pieces =
            text.split_inclusive(is_word_end).map(|piece| piece.split_at(piece.trim_end_matches(is_word_end).len()));
        pieces.flat_map(|(word, end)| [if is_secret(word) { "***" } else { word }, end]).collect()
    }
}

pub fn is_word_end(character: char) -> bool {
    !character.is_alphanumeric() && !"-_".contains(character)
}
