//! The view of an AutoscalingRunnerSet.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::json;

use crate::facts::Catalog;
use crate::model::{Json, Object, kind};

pub const VERSION_LABEL: &str = "app.kubernetes.io/version";
/// Holds the version that admission put into the label, which tells its label from a user's.
pub const INJECTED_MARK: &str = "forecheck.dev/injected-version";

/// Every set's name and version label, filed under its [`identity`].
pub static RUNNER_SETS: Catalog = Catalog { name: "runner sets", kind: kind::RUNNER_SET, selector: "", entry };

fn entry(set: &Object) -> Option<(String, Object)> {
    let metadata = json!({"name": set.name(), "namespace": set.namespace(), "version": set.label(VERSION_LABEL)});
    (!set.is_terminating()).then(|| (identity(set), Object::new(json!({"metadata": metadata}), "")))
}

/// Sets that agree in this share one scale set on GitHub, which ignores case.
pub fn identity(set: &Object) -> String {
    let spec = &set["spec"];
    let (group, name) = (spec["runnerGroup"].text_or("default"), spec["runnerScaleSetName"].text_or(set.name()));
    [spec["githubConfigUrl"].text().trim_end_matches('/'), group, name].join("\n").to_ascii_lowercase()
}

pub struct RunnerSet(pub Arc<Object>);

impl RunnerSet {
    pub fn version(&self) -> &str {
        self.label(VERSION_LABEL)
    }

    /// Whether one of ARC's charts rendered it.
    pub fn is_from_chart(&self) -> bool {
        self.label("helm.sh/chart").starts_with("gha-r")
            || !self.annotation("actions.github.com/values-hash").is_empty()
    }
}

impl Deref for RunnerSet {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}
