//! The view of a runtime's values.

use serde_json::Value;

use super::chart::{self, Schema};
use crate::model::{Finding, Json, Path, Unknown, Version};

pub struct Runtime {
    pub namespace: String,
    pub chart_version: Option<Version>,
    pub schema: Option<Schema>,
    /// The field of the carrier that holds the values.
    pub within: Path,
    shown: Value,
    defaults: Value,
}

impl Runtime {
    pub fn new(shown: Value, namespace: &str, chart_version: Option<Version>) -> Self {
        let schema = chart_version.map_or_else(|| Schema::of_values(&shown), Schema::of_version);
        let (namespace, defaults) = (namespace.to_owned(), chart::defaults(schema));
        Self { namespace, chart_version, schema, within: Path::default(), shown, defaults }
    }

    /// What the carrier itself holds under a dotted key.
    pub fn shown(&self, key: &str) -> &Value {
        self.shown.at(key)
    }

    /// The value that the chart will use.
    pub fn value(&self, key: &str) -> Result<&Value, Unknown> {
        Ok(match self.shown(key) {
            Value::Null => self.defaults.at(key),
            shown => shown,
        })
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

    pub fn finding(&self, key: &str, message: impl Into<String>, remedy: impl Into<String>) -> Finding {
        Finding::new(key, message, remedy).within(self.within.clone())
    }
}
