//! Finds a runtime's values in a Flux HelmRelease, which shows only overrides.

use super::Runtime;
use super::values_source::{CHART, is_runtime_values};
use crate::deploy::flux::HelmRelease;
use crate::world::World;

pub fn in_helm_release(release: &HelmRelease<'_>, world: World<'_>) -> Option<Runtime> {
    let mut chart = release.resolved_chart(world);
    let is_named = chart.name == CHART;
    let looks_alike = |source: &str| source.contains(CHART) || is_runtime_values(release.inline_values());
    if !is_named && !release.chart_ref().is_some_and(looks_alike) {
        return None;
    }
    // The defaults change with the version, which a stored source may be about to leave.
    if !is_named || chart.is_from_stored_source {
        chart.version = None;
        chart.has_published_defaults = false;
    }
    Some(Runtime::of(release.release_in(chart, world)))
}
