//! A chart with its values, whether a values file, an Application or a HelmRelease gives them.

use std::sync::Arc;

use serde_json::Value;

use super::{SecretWords, Values};
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::k8s::Object;
use crate::unknown::Unknown;

/// The name of the cluster that the install itself goes to.
pub const LOCAL: &str = "";

#[derive(Clone)]
pub struct ChartRelease {
    /// The Application or HelmRelease, if it has one.
    pub holder: Option<Arc<Object>>,
    /// The field of the holder that has its settings.
    pub field: Path,
    /// The chart's name. It is empty if it could be any.
    pub chart: String,
    /// `None` for a range, a digest or a branch.
    pub version: Option<Version>,
    /// The field of the holder that gives the version, or that names the object which does.
    pub version_field: Path,
    /// It is empty if only the command line will tell.
    pub name: String,
    pub namespace: String,
    /// Releases that agree in this go to one cluster. `None` if nothing can be said to share its cluster.
    pub cluster: Option<String>,
    pub values: Values,
    /// What came from a `valuesFrom` Secret, which no message may repeat.
    pub secret_words: SecretWords,
}

impl ChartRelease {
    /// A release that no object of the cluster asks for.
    pub fn new(values: Values, namespace: &str, version: Option<Version>) -> Self {
        Self {
            holder: None,
            field: Path::default(),
            chart: String::new(),
            version,
            version_field: Path::default(),
            name: String::new(),
            namespace: namespace.to_owned(),
            cluster: Some(LOCAL.to_owned()),
            values,
            secret_words: SecretWords::default(),
        }
    }

    pub fn is_local(&self) -> bool {
        self.cluster.as_deref() == Some(LOCAL)
    }

    /// What is written under a dotted key, without the chart's defaults.
    pub fn shown(&self, key: &str) -> &Value {
        self.values.shown.at(key)
    }

    pub fn masked(&self, unknown: Unknown) -> Unknown {
        Unknown { reason: self.secret_words.mask(&unknown.reason), ..unknown }
    }
}
