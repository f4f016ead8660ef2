//! The view of an AutoscalingRunnerSet.

use std::ops::Deref;
use std::sync::Arc;

use crate::model::Object;

pub const VERSION_LABEL: &str = "app.kubernetes.io/version";
/// Holds the version that admission put into the label, which tells its label from a user's.
pub const INJECTED_MARK: &str = "forecheck.dev/injected-version";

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
