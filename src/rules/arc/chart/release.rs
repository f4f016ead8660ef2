//! Finds the releases of one of ARC's charts.

use std::sync::Arc;

use serde_json::Value;

use crate::deploy::argocd::{APPLICATION, Application};
use crate::deploy::flux::{HELM_RELEASE, HelmRelease};
use crate::formats::Version;
use crate::formats::json::{Json, Path};
use crate::install::{ChartRelease, Content, Document, Values};
use crate::k8s::{Kind, Object, names};
use crate::rules::{Context, Input, Objects, Trigger};
use crate::unknown::Unknown;

const EXPERIMENTAL: &str = "-experimental";
const NAMESPACE_OVERRIDE_SINCE: Version = Version(0, 11, 0);

/// How to tell that a release is of one chart.
pub struct Chart {
    pub name: &'static str,
    pub values_title: &'static str,
    pub recognises: fn(&Value) -> bool,
}

impl Chart {
    pub fn triggers(&self) -> Vec<Trigger> {
        vec![
            Trigger::Values { title: self.values_title, recognises: self.recognises },
            Trigger::Object(Objects::of(APPLICATION)),
            Trigger::Object(Objects::of(HELM_RELEASE)),
        ]
    }

    pub fn releases(&self, input: Input<'_>, context: &Context<'_>) -> Vec<ChartRelease> {
        match input {
            Input::Object(object) if object.is(APPLICATION) => {
                Application(object.clone()).releases(|chart| self.is_named(chart), context.install)
            }
            Input::Object(object) => self.in_helm_release(object, context).into_iter().collect(),
            Input::Document(Document { content: Content::Values(release), .. }) => vec![as_one_of_several(release)],
            Input::Document(_) | Input::Chart(_) | Input::Whole => Vec::new(),
        }
    }

    fn is_named(&self, name: &str) -> bool {
        name.trim_end_matches(EXPERIMENTAL) == self.name
    }

    fn in_helm_release(&self, object: &Arc<Object>, context: &Context<'_>) -> Option<ChartRelease> {
        let release = HelmRelease(object);
        let chart = release.resolved_chart(context.world);
        // Without its source, a chart can only be told by the source's name and by its values.
        let is_this_chart = match release.chart_ref() {
            Some(source) if chart.name.is_empty() => {
                self.is_named(source) || (self.recognises)(release.inline_values())
            }
            _ => self.is_named(&chart.name),
        };
        is_this_chart.then(|| release.release_in(chart, context.world))
    }
}

/// A values file may be one of several.
fn as_one_of_several(release: &ChartRelease) -> ChartRelease {
    if release.holder.is_some() {
        return release.clone();
    }
    let mut values = Values::new(Path::default());
    values.unsettle();
    values.merge(release.values.shown.clone());
    ChartRelease { values, ..release.clone() }
}

/// The experimental charts have the same versions, but other values.
pub fn is_experimental(release: &ChartRelease) -> bool {
    release.chart.ends_with(EXPERIMENTAL)
}

/// Whether the chart is known to be older than `version`.
pub fn is_before(release: &ChartRelease, version: Version) -> bool {
    release.version.is_some_and(|own| own < version)
}

/// The namespace of the chart's objects.
pub fn namespace_of(release: &ChartRelease) -> Result<&str, Unknown> {
    let mut namespace = release.namespace.as_str();
    if !is_before(release, NAMESPACE_OVERRIDE_SINCE) {
        namespace = release.values.get("namespaceOverride")?.text_or(namespace);
    }
    if !names::is_dns_label(namespace) {
        return Err(Unknown::because("the namespace of the chart's objects is not given"));
    }
    Ok(namespace)
}

/// Fails if the objects of that kind may not be applied as the chart renders them.
pub fn require_unpatched(release: &ChartRelease, kind: &Kind) -> Result<(), Unknown> {
    if release.helm_release().is_some_and(|release| release.may_patch(kind)) {
        return Err(Unknown::because(format!("a post-renderer may change the chart's {}", kind.name)));
    }
    Ok(())
}
