//! The view of an AutoscalingRunnerSet.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::{Catalog, Facts};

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

/// The sets for whose namespace and label `is_doomed` holds, each with its label.
///
/// With `as_stored`, a set also counts by the label that it has in the cluster when it is rewritten with the subject.
pub fn sets_deleted_by(
    is_doomed: impl Fn(&str, &str) -> bool,
    as_stored: bool,
    facts: Facts<'_>,
) -> Result<BTreeSet<String>, Unknown> {
    let mut sets = facts.look_up(&RUNNER_SETS, None, usize::MAX);
    if as_stored {
        sets.found.extend(facts.stored().look_up(&RUNNER_SETS, None, usize::MAX).found);
    }
    let doomed = sets.found.iter().filter(|set| is_doomed(set.namespace(), set["metadata"]["version"].text()));
    let doomed: BTreeSet<_> = doomed
        .map(|set| format!("{}/{} ({})", set.namespace(), set.name(), set["metadata"]["version"].text_or("no label")))
        .collect();
    sets.gap.filter(|_| doomed.is_empty()).map_or(Ok(doomed), Err)
}

/// What to do after Helm's creation of a set was denied, when it has already made the chart's other objects.
pub fn recovery_note(object: &Object) -> Option<String> {
    let release = Some(object.annotation("meta.helm.sh/release-name"))
        .filter(|it| !it.is_empty() && object.is(kind::RUNNER_SET))?;
    Some(format!(
        "Helm has already created this release's Secret and RBAC, with finalizers that only a runner set releases. Fix \
         the above and run `helm upgrade --install {release}`. If you uninstall it instead, remove the finalizer \
         actions.github.com/cleanup-protection from those objects."
    ))
}

pub struct RunnerSet(pub Arc<Object>);

impl RunnerSet {
    pub fn version(&self) -> &str {
        self.label(VERSION_LABEL)
    }

    /// The `spec` of its runner pods.
    pub fn pod(&self) -> &Value {
        &self["spec"]["template"]["spec"]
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
