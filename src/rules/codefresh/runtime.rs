//! The view of a runtime's values.

use std::ops::Deref;

use serde_json::Value;

use super::chart::{self, Schema};
use crate::formats::Version;
use crate::formats::json::Json;
use crate::formats::json::tree::overlay;
use crate::install::{ChartRelease, Values};
use crate::k8s::names;
use crate::unknown::Unknown;

pub const SKIP_VALIDATION: &str = "installer.skipValidation";
pub const BUNDLED_ARGO_CD: &str = "argo-cd.enabled";

pub struct Runtime {
    pub release: ChartRelease,
    pub schema: Option<Schema>,
    /// The Argo CD versions that the rendered validation Job accepts.
    pub argo_cd_range: Option<String>,
    pub delivery: Delivery,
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

impl Deref for Runtime {
    type Target = ChartRelease;

    fn deref(&self) -> &ChartRelease {
        &self.release
    }
}

impl Runtime {
    pub fn new(values: Values, namespace: &str, version: Option<Version>) -> Self {
        Self::of(ChartRelease::new(values, namespace, version))
    }

    pub fn of(release: ChartRelease) -> Self {
        let schema = release.version.map_or_else(|| Schema::of_values(&release.values.shown), Schema::of_version);
        let delivery = match release.holder {
            None => Delivery::Now,
            // Nothing can be looked up in a namespace that is not given, or whose name is still a placeholder.
            Some(_) if release.is_local() && names::is_dns_label(&release.namespace) => Delivery::Later,
            Some(_) => Delivery::Elsewhere,
        };
        Self { release, schema, argo_cd_range: None, delivery, defaults: chart::defaults(schema) }
    }

    /// Whether Helm has merged the chart's defaults in already, going by a key that hardly anyone sets.
    pub fn is_merged(&self) -> bool {
        self.shown("installer.image.pullPolicy").is_truthy() && self.shown("global.codefresh.apiEventsPath").is_truthy()
    }

    /// The value that the chart will use.
    pub fn value(&self, key: &str) -> Result<&Value, Unknown> {
        Ok(match self.values.get(key)? {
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
        if self.secret_words.occur_in(&text) {
            return Err(Unknown::because("what comes from a valuesFrom Secret is never sent out"));
        }
        Ok(text)
    }

    /// Whether the chart's validation Job is off, or may be for all that can be seen.
    pub fn may_skip_validation(&self) -> bool {
        let may_skip_hooks = self.helm_release().is_some_and(|release| release.disables_hooks());
        may_skip_hooks || self.values.may_change(SKIP_VALIDATION) || self.is_on(SKIP_VALIDATION).unwrap_or(true)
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

    /// Whether the runtime goes to the cluster that lookups reach.
    pub fn is_local(&self) -> bool {
        self.delivery != Delivery::Elsewhere
    }

    /// Whether the chart is known to be older than `version`.
    pub fn is_before(&self, version: Version) -> bool {
        match self.version {
            Some(chart) => chart < version,
            None => self.schema == Some(Schema::External) && version >= chart::INTEGRATIONS_SINCE,
        }
    }

    /// The schema in force, if the runtime uses an Argo CD that is already there.
    pub fn external_argo_cd(&self) -> Result<Option<Schema>, Unknown> {
        // Only a real boolean turns a subchart off.
        if *self.value(BUNDLED_ARGO_CD)? != false {
            return Ok(None);
        }
        if self.schema.is_none() && self.version.is_none() {
            return Err(Unknown::because(
                "Argo CD's default Service names depend on the chart's version, which is not given",
            ));
        }
        Ok(self.schema)
    }
}
