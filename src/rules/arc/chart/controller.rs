//! The view of the gha-runner-scale-set-controller chart.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use super::release::{Chart, is_experimental, require_unpatched};
use super::{CONTROLLER_CHART, CONTROLLER_VALUES};
use crate::deploy::flux::HelmRelease;
use crate::formats::json::{Json, Path};
use crate::install::{ChartRelease, Phase};
use crate::k8s::{Image, kind};
use crate::rules::arc::runner_set::ACCEPT_DELETION;
use crate::rules::arc::{Build, RUNNER_SET, RUNNER_SETS};
use crate::rules::{Context, Input, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

pub const CHART: Chart =
    Chart { name: CONTROLLER_CHART, values_title: CONTROLLER_VALUES, recognises: is_controller_values };

/// With the name of its values file, if it has no holder.
pub struct ControllerChart(pub ChartRelease, String);

fn is_controller_values(values: &Value) -> bool {
    const OWN_FLAGS: [&str; 3] =
        ["watchSingleNamespace", "excludeLabelPropagationPrefixes", "runnerMaxConcurrentReconciles"];
    let flags = &values["flags"];
    let has_own_flag = OWN_FLAGS.iter().any(|flag| flags.get(flag).is_some())
        || matches!(flags["updateStrategy"].text(), "immediate" | "eventual");
    let has_own_image = values.at("image.repository").text().ends_with(CONTROLLER_CHART);
    values.get("kind").is_none() && (has_own_flag || has_own_image)
}

impl View for ControllerChart {
    fn triggers() -> Vec<Trigger> {
        CHART.triggers()
    }

    fn reads() -> Vec<Read> {
        HelmRelease::reads().into()
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        // An audit judges each set by the controller that runs.
        if context.install.phase == Phase::Running {
            return Ok(Vec::new());
        }
        let file = if let Input::Document(document) = input { document.file.as_str() } else { "" };
        Ok(CHART.releases(input, context).into_iter().map(|release| Self(release, file.to_owned())).collect())
    }

    fn skipped_rules(&self) -> &Value {
        self.0.shown("forecheck.skip")
    }

    fn masked(&self, unknown: Unknown) -> Unknown {
        self.0.masked(unknown)
    }
}

impl ControllerChart {
    /// The build that it installs: that of the image's tag if the values give one, and else the chart's.
    pub fn build(&self) -> Result<Build, Unknown> {
        let release = &self.0;
        require_unpatched(release, kind::DEPLOYMENT)?;
        if release.helm_release().is_some_and(|release| release.replaces_images()) {
            return Err(Unknown::because("a post-renderer may change the controller's image"));
        }
        let image = release.values.get(self.image_key())?.printed();
        let build = if image.is_empty() {
            release.version.map(Build::published)
        } else if release.secret_words.occur_in(&image) {
            None
        } else if is_experimental(release) {
            Image::parse(&image).tag.and_then(Build::of_official_tag)
        } else {
            image.split('@').next().and_then(Build::of_official_tag)
        };
        build.ok_or_else(|| Unknown::because(format!("the controller's version is not stated in {self}")))
    }

    /// Its chart's build, if only values that cannot be seen could give it another one. They seldom do.
    pub fn likely_build(&self) -> Option<Build> {
        let is_hidden = self.0.values.get(self.image_key()).is_err() && self.0.shown(self.image_key()).is_null();
        self.0.version.filter(|_| is_hidden).map(Build::published)
    }

    /// The field that decides its build.
    pub fn version_field(&self) -> Path {
        if self.0.shown(self.image_key()).is_truthy() {
            return self.0.values.within.join(self.image_key());
        }
        self.0.version_field.clone()
    }

    /// The one namespace whose sets it acts on. It is empty for all.
    pub fn scope(&self) -> Result<&str, Unknown> {
        Ok(self.0.values.get(self.scope_key())?.text())
    }

    /// Whether values that may yet come could give it another build or scope.
    pub fn may_change(&self) -> bool {
        match self.0.holder {
            Some(_) => [self.image_key(), self.scope_key()].iter().any(|key| self.0.values.may_change(key)),
            // Only `--chart-version` says that a values file is meant for this install.
            None => self.0.version.is_none(),
        }
    }

    pub fn accepts_deletion(&self, build: &Build) -> bool {
        let key = if is_experimental(&self.0) { "controller.pod.metadata.annotations" } else { "podAnnotations" };
        self.0.shown(key)[ACCEPT_DELETION].text() == build.version
    }

    /// Its build and the sets that it would delete, if there are any. A set that is judged reports that by itself.
    pub fn deletions(&self, context: &Context<'_>) -> Result<Option<(Build, BTreeSet<String>)>, Unknown> {
        let stated = self.build().or_else(|unknown| self.0.version.map(Build::published).ok_or(unknown));
        let Some(build) = stated.ok().filter(|_| self.0.is_local()) else { return Ok(None) };
        let scope = self.0.shown(self.scope_key()).text();
        let sets = context.world.look_up(&RUNNER_SETS, None, usize::MAX);
        let in_scope = sets.found.iter().filter(|set| scope.is_empty() || scope == set.namespace);
        let doomed: BTreeSet<String> = in_scope
            .filter(|set| !build.keeps(&set.version))
            .filter(|set| context.install.copies(RUNNER_SET, &set.namespace, &set.name).is_empty())
            .map(|set| set.title())
            .collect();
        if doomed.is_empty() {
            return sets.gap.map_or(Ok(None), Err);
        }
        // What is hidden matters only once there is something to report.
        self.scope()?;
        Ok(Some((self.build()?, doomed)))
    }

    fn image_key(&self) -> &'static str {
        if is_experimental(&self.0) { "controller.manager.container.image" } else { "image.tag" }
    }

    fn scope_key(&self) -> &'static str {
        if is_experimental(&self.0) {
            "controller.manager.config.watchSingleNamespace"
        } else {
            "flags.watchSingleNamespace"
        }
    }
}

impl fmt::Display for ControllerChart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.holder {
            Some(holder) => holder.key().fmt(formatter),
            None => formatter.write_str(&self.1),
        }
    }
}
