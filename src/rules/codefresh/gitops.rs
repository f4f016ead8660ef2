//! Finds a runtime's values in an Argo CD Application or a Flux HelmRelease. These show only overrides.

use std::collections::HashSet;

use serde_json::Value;

use super::Runtime;
use super::runtime::{Delivery, is_word_end};
use super::values_source::{CHART, is_runtime_values};
use crate::formats::Version;
use crate::json::Json;
use crate::k8s::{Object, kind};
use crate::rules::argocd::Application;
use crate::rules::values::Overrides;
use crate::unknown::Unknown;
use crate::world::World;
use crate::yaml;

pub fn in_application(application: &Application) -> Result<Vec<Runtime>, Unknown> {
    let sources = application.sources();
    let runtimes = sources.iter().filter(|source| source.chart() == CHART).map(|source| {
        let namespace = source.helm()["namespace"].text_or(application.destination_namespace());
        let mut runtime = Runtime::new(source.overrides()?, namespace, source.version());
        runtime.delivery =
            if application.is_local() && !namespace.is_empty() { Delivery::Later } else { Delivery::Elsewhere };
        Ok(runtime)
    });
    runtimes.collect()
}

pub fn in_helm_release(release: &Object, world: World<'_>) -> Result<Option<Runtime>, Unknown> {
    let (spec, chart) = (&release["spec"], release.at("spec.chart.spec"));
    let is_named = chart["chart"].text().trim_end_matches('/').rsplit('/').next() == Some(CHART);
    let is_referenced = !spec["chartRef"].is_null()
        && (spec["chartRef"]["name"].text().contains(CHART) || is_runtime_values(&spec["values"]));
    if !is_named && !is_referenced {
        return Ok(None);
    }
    let (mut overrides, mut secret_words) = (Overrides::new("spec.values".into()), HashSet::new());
    // A chart from Git or behind a reference may have been given other defaults.
    if is_referenced || chart["valuesFiles"].is_truthy() || chart["sourceRef"]["kind"] == "GitRepository" {
        overrides.hide_all();
    }
    let sources: Vec<_> =
        spec["valuesFrom"].items().iter().map(|source| (source, content(source, release.namespace(), world))).collect();
    // Flux's order: whole documents, then inline values, then single keys.
    for is_targeted in [false, true] {
        for (source, content) in sources.iter().filter(|(source, _)| source["targetPath"].is_truthy() == is_targeted) {
            let target = source["targetPath"].text();
            let value = content.clone()?.and_then(|text| {
                if is_targeted {
                    Some(Overrides::typed(&text))
                } else {
                    yaml::values(&text).ok().filter(|it| !it.is_string())
                }
            });
            if let Some(value) = value.as_ref().filter(|_| source["kind"] == "Secret") {
                collect_words(value, &mut secret_words);
            }
            match (value, is_targeted) {
                (Some(value), true) => overrides.set(target, value),
                (Some(value), false) => overrides.merge(value),
                (None, _) if source["optional"] == true => overrides.may_grow = true,
                (None, true) => overrides.hide(target),
                (None, false) => overrides.hide_all(),
            }
        }
        if !is_targeted {
            overrides.merge(spec["values"].clone());
        }
    }
    let mut runtime = Runtime::new(
        overrides,
        spec["targetNamespace"].text_or(release.namespace()),
        Version::parse(chart["version"].text()),
    );
    runtime.delivery = if spec["kubeConfig"].is_null() { Delivery::Later } else { Delivery::Elsewhere };
    runtime.secret_words = secret_words;
    Ok(Some(runtime))
}

/// A `valuesFrom` entry can only name an object in the HelmRelease's own namespace.
fn content(source: &Value, namespace: &str, world: World<'_>) -> Result<Option<String>, Unknown> {
    let kind = if source["kind"] == "Secret" { kind::SECRET } else { kind::CONFIG_MAP };
    let data = world
        .get(kind, namespace, source["name"].text())?
        .and_then(|it| it.data(source["valuesKey"].text_or("values.yaml")));
    Ok(data.map(|data| String::from_utf8_lossy(&data).into_owned()))
}

fn collect_words(value: &Value, words: &mut HashSet<String>) {
    if !value.is_boolean() {
        words.extend(value.printed().split(is_word_end).filter(|word| !word.is_empty()).map(str::to_lowercase));
    }
    value.items().iter().chain(value.entries().map(|(_, inner)| inner)).for_each(|inner| collect_words(inner, words));
}
