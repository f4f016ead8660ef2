//! Finds a runtime's values in an Argo CD Application or a Flux HelmRelease. These show only overrides.

use super::Runtime;
use super::runtime::Delivery;
use super::values_source::{CHART, is_runtime_values};
use crate::deploy::argocd::Application;
use crate::deploy::flux::HelmRelease;
use crate::formats::json::Json;
use crate::k8s::names;
use crate::unknown::Unknown;
use crate::world::World;

pub fn in_application(application: &Application) -> Result<Vec<Runtime>, Unknown> {
    let sources = application.sources();
    let runtimes = sources.iter().filter(|source| source.chart() == CHART).map(|source| {
        let namespace = source.helm()["namespace"].text_or(application.destination_namespace());
        let mut runtime = Runtime::new(source.overrides()?, namespace, source.version());
        runtime.delivery = delivery(application.is_local(), namespace);
        Ok(runtime)
    });
    runtimes.collect()
}

pub fn in_helm_release(release: &HelmRelease<'_>, world: World<'_>) -> Option<Runtime> {
    let chart = release.resolved_chart(world);
    let is_named = chart.name == CHART;
    let looks_alike = |source: &str| source.contains(CHART) || is_runtime_values(release.inline_values());
    if !is_named && !release.chart_ref().is_some_and(looks_alike) {
        return None;
    }
    // The defaults change with the version, which a stored source may be about to leave.
    let is_settled = is_named && !chart.is_from_stored_source;
    let values = release.values_over(is_settled && chart.has_published_defaults, world);
    let mut runtime = Runtime::new(values.overrides, release.target_namespace(), chart.version.filter(|_| is_settled));
    runtime.delivery = delivery(release.is_local(), release.target_namespace());
    runtime.may_skip_hooks = release.disables_hooks();
    runtime.secret_words = values.secret_words;
    Some(runtime)
}

/// Nothing can be looked up in a namespace that is not given, or whose name is still a placeholder.
fn delivery(is_local: bool, namespace: &str) -> Delivery {
    if is_local && names::is_dns_label(namespace) { Delivery::Later } else { Delivery::Elsewhere }
}
