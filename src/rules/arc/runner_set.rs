//! The view of an AutoscalingRunnerSet.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::{Controller, command};
use crate::finding::Key;
use crate::formats::Version;
use crate::formats::json::Json;
use crate::install::{Extent, Install, OldObjects, Tool};
use crate::k8s::{Kind, Object, OnDemand, PodExtractor};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::world::{Catalog, Record, World};

pub const RUNNER_SET: &Kind =
    &Kind::new("actions.github.com/v1alpha1", "AutoscalingRunnerSet", "autoscalingrunnersets");
pub const VERSION_LABEL: &str = "app.kubernetes.io/version";
/// Holds the version that admission put into the label, which tells its label from a user's.
pub const INJECTED_MARK: &str = "forecheck.dev/injected-version";
/// Holds the version of an upgrade in which the user lets sets be deleted. It goes on a controller or on a set.
pub const ACCEPT_DELETION: &str = "forecheck.dev/accept-deletion";

pub static RUNNER_SETS: Catalog<ListedSet> =
    Catalog { name: "runner sets", kind: RUNNER_SET, selector: "", is_watched: true, entry };

/// A set's name and version label, found by its [`identity`].
#[derive(Debug, PartialEq)]
pub struct ListedSet {
    pub namespace: String,
    pub name: String,
    pub version: String,
    identity: String,
}

fn entry(set: &Object) -> Option<ListedSet> {
    let [namespace, name, version] = [set.namespace(), set.name(), set.label(VERSION_LABEL)].map(str::to_owned);
    (!set.is_terminating()).then(|| ListedSet { namespace, name, version, identity: identity(set) })
}

impl Record for ListedSet {
    fn heap_bytes(&self) -> usize {
        self.namespace.len() + self.name.len() + self.version.len() + self.identity.len()
    }

    fn keys(&self) -> Vec<String> {
        vec![self.identity.clone()]
    }
}

impl ListedSet {
    pub fn title(&self) -> String {
        let version = if self.version.is_empty() { "no label" } else { &self.version };
        format!("{}/{} ({version})", self.namespace, self.name)
    }
}

/// Sets that agree in this share one scale set on GitHub, which ignores case. It is a digest, to keep entries small.
pub fn identity(set: &Object) -> String {
    let spec = &set["spec"];
    let group = spec["runnerGroup"].text_or("default");
    let name = spec["runnerScaleSetName"].text_or(set.name());
    let parts = [spec["githubConfigUrl"].text().trim_end_matches('/'), group, name];
    format!("{:?}", Key::of(parts.map(str::to_ascii_lowercase)))
}

/// The sets for whose namespace and label `is_doomed` holds, each with its label.
///
/// With `as_stored`, a set also counts by the label that it has in the cluster even if the install relabels it.
pub fn sets_deleted_by(
    is_doomed: impl Fn(&str, &str) -> bool,
    as_stored: bool,
    world: World<'_>,
) -> Result<BTreeSet<String>, Unknown> {
    let mut sets = world.look_up(&RUNNER_SETS, None, usize::MAX);
    if as_stored {
        sets.found.extend(world.stored().look_up(&RUNNER_SETS, None, usize::MAX).found);
    }
    let doomed = sets.found.iter().filter(|set| is_doomed(&set.namespace, &set.version));
    let doomed: BTreeSet<_> = doomed.map(|set| set.title()).collect();
    sets.gap.filter(|_| doomed.is_empty()).map_or(Ok(doomed), Err)
}

pub const RUNNER_PODS: PodExtractor = PodExtractor {
    kind: RUNNER_SET,
    template_path: "spec.template",
    replicas: least_runners,
    on_demand: Some(OnDemand { min_replicas: "spec.minRunners", current_replicas: "status.currentRunners" }),
    has_own_admission_rules: true,
};

/// At least one runner has to be able to run, even if none is kept idle.
fn least_runners(set: &Object) -> u32 {
    let least = set.at("spec.minRunners").as_u64().and_then(|least| least.try_into().ok()).unwrap_or(0);
    if set.at("spec.maxRunners") == 0 { 0 } else { u32::max(least, 1) }
}

pub struct RunnerSet {
    object: Arc<Object>,
    /// Whether it is worked out from a chart's values. By the time it is applied, the controller may have changed.
    pub is_model: bool,
}

impl View for RunnerSet {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::Object(Objects::of(RUNNER_SET).when(|set| !set.is_terminating()))]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        input.wrapped(Self::new)
    }

    /// When Helm's creation of a set is denied, Helm has already made the chart's other objects.
    fn note_on_denial(&self, install: &Install) -> Option<String> {
        let is_lone_creation =
            install.extent == Extent::Partial && matches!(install.previous.objects, OldObjects::None);
        if !is_lone_creation || install.owner.tool != Tool::Helm {
            return None;
        }
        let release = &install.owner.name;
        let retry = if command::can_hold(&[release]) {
            format!("run `helm upgrade --install {release}` with your chart and values")
        } else {
            "upgrade the release".to_owned()
        };
        Some(format!(
            "Helm has already created this release's Secret and RBAC, with finalizers that only a runner set releases. \
             Fix the above and {retry}. If you uninstall it instead, remove the finalizer \
             actions.github.com/cleanup-protection from those objects."
        ))
    }
}

impl RunnerSet {
    pub fn new(object: Arc<Object>) -> Self {
        Self { object, is_model: false }
    }

    pub fn modelled(object: Arc<Object>) -> Self {
        Self { object, is_model: true }
    }

    /// The controllers that watch its namespace.
    pub fn controllers(&self, context: &Context<'_>) -> Result<Vec<Controller>, Unknown> {
        if self.is_model && !self.has_namespace() {
            return Err(Unknown::because("the set's controller cannot be seen from here"));
        }
        Controller::covering(self.namespace(), context)
    }

    pub fn version(&self) -> &str {
        self.label(VERSION_LABEL)
    }

    /// The ARC release that the set is written for.
    pub fn release(&self) -> Option<Version> {
        Version::parse(self.version())
    }

    /// A set without `metadata` is in no namespace, so nothing can be looked up for it. `arc-name` reports it.
    pub fn has_namespace(&self) -> bool {
        !self.namespace().is_empty()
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
        &self.object
    }
}
