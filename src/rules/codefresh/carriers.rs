//! Finds a runtime's values in the objects that Helm makes of them.
//!
//! An umbrella chart's alias erases the chart's name, so a runtime is recognised by content.

use std::sync::Arc;

use serde_json::{Value, json};

use super::chart::{Schema, nested};
use super::{Runtime, gitops};
use crate::formats::Version;
use crate::helm::Release;
use crate::json::tree::overlay;
use crate::json::{Json, Path};
use crate::k8s::{Object, kind};
use crate::rules::argocd::Application;
use crate::rules::values::Overrides;
use crate::unknown::Unknown;
use crate::world::Facts;
use crate::yaml;

/// The pre-install hook that holds the merged values. It was renamed in 0.20.0.
const HOOK_NAMES: [&str; 2] = ["helm-values-config", "validate-values-config"];
pub const CHART: &str = "gitops-runtime";
pub const VALUES_FILE: &str = "runtime values";
const HOOK_KEY: &str = "values.yaml";
const APP_PROXY_CONFIG: &str = "cap-app-proxy-cm";
/// What tends to be kept in a second values file.
const OFTEN_APART: [&str; 4] =
    ["global.codefresh.url", "global.codefresh.userToken", "global.codefresh.accountId", "global.runtime.name"];

pub fn in_object(object: &Arc<Object>, facts: Facts<'_>) -> Result<Vec<Runtime>, Unknown> {
    if object.kind() == VALUES_FILE {
        let version = Version::parse(object["chartVersion"].text());
        let (values, mut overrides) = (&object["values"], Overrides::new(Path::default()));
        // With neither a user nor a name it is one of several files.
        if values.at("global.codefresh").is_null() && values.at("global.runtime").is_null() {
            overrides.hide("global.codefresh");
            overrides.hide("global.runtime");
        }
        // Its token must not go to the default platform if the rest of the values name another.
        if values.at("global.runtime").is_null() && values.at("global.codefresh.url").is_null() {
            overrides.hide("global.codefresh.url");
        }
        for key in OFTEN_APART.into_iter().filter(|key| values.at(key).is_null() && is_in_another_file(key, facts)) {
            overrides.hide(key);
        }
        overrides.merge(values.clone());
        return Ok(vec![Runtime::new(overrides, object.namespace(), version)]);
    }
    match () {
        () if object.is(kind::APPLICATION) => gitops::in_application(&Application(object.clone())),
        () if object.is(kind::HELM_RELEASES[0]) => Ok(gitops::in_helm_release(object, facts)?.into_iter().collect()),
        () => Ok(in_hook(object, facts, None)?.into_iter().collect()),
    }
}

fn is_in_another_file(key: &str, facts: Facts<'_>) -> bool {
    let entries = facts.files.iter().flat_map(|files| files.entries());
    entries.filter(|it| it.reference.kind == VALUES_FILE).any(|it| !it.read()["values"].at(key).is_null())
}

/// Dresses a runtime's values file as an object, so that it is reviewed like one.
pub fn values_file(values: Value, chart_version: Option<Version>, namespace: &str) -> Option<Object> {
    let codefresh = values.at("global.codefresh");
    if !is_runtime_values(&values) && codefresh["userToken"].is_null() && codefresh["accountId"].is_null() {
        return None;
    }
    let version = chart_version.map(|version| version.to_string());
    Some(Object::new(
        json!({"kind": VALUES_FILE, "metadata": {}, "chartVersion": version, "values": values}),
        namespace,
    ))
}

pub fn in_release(release: &Release, facts: Facts<'_>) -> Result<Vec<Runtime>, Unknown> {
    let is_top_chart = release.chart_name == CHART;
    let version = Version::parse(&release.chart_version).filter(|_| is_top_chart);
    for hook in HOOK_NAMES.iter().filter_map(|name| release.objects.get(kind::CONFIG_MAP, &release.namespace, name)) {
        if let Some(mut runtime) = in_hook(&hook, facts, version)? {
            runtime.overrides.within = Path::default();
            return Ok(vec![runtime]);
        }
    }
    let version = version.or_else(|| rendered_version(&release.namespace, facts));
    Ok(without_hook(release, version, is_top_chart).into_iter().collect())
}

pub fn is_runtime_values(values: &Value) -> bool {
    let global = &values["global"];
    global["codefresh"].is_object() && global["runtime"].is_object() || Schema::of_values(values).is_some()
}

fn in_hook(hook: &Object, facts: Facts<'_>, version: Option<Version>) -> Result<Option<Runtime>, Unknown> {
    if !hook.is(kind::CONFIG_MAP) || !HOOK_NAMES.contains(&hook.name()) {
        return Ok(None);
    }
    let text = hook["data"][HOOK_KEY].text();
    let values = match yaml::values(text) {
        Ok(values) if is_runtime_values(&values) => values,
        Err(error) if text.contains("codefresh") => {
            return Err(Unknown::because(format!("{HOOK_KEY} cannot be read at {error}")));
        }
        _ => return Ok(None),
    };
    let version = version.or_else(|| rendered_version(hook.namespace(), facts));
    Ok(Some(Runtime::new(Overrides::of(values, Path::from("data").key(HOOK_KEY)), hook.namespace(), version)))
}

/// The chart's version, from the objects that were rendered beside the hook.
fn rendered_version(namespace: &str, facts: Facts<'_>) -> Option<Version> {
    let from_label = || {
        let config = facts.get_local(kind::CONFIG_MAP, namespace, APP_PROXY_CONFIG)?;
        Version::of_chart_label(config.label("helm.sh/chart"))
    };
    from_label().or_else(|| Version::parse(&validation_setting(namespace, facts, "CHART_VERSION")?))
}

/// An environment variable of the chart's validation Job, if that arrives with the values.
pub fn validation_setting(namespace: &str, facts: Facts<'_>, name: &str) -> Option<String> {
    let job = facts.get_local(kind::JOB, namespace, "validate-values")?;
    let (_, variable) = job.at("spec.template.spec.containers")[0]["env"].named(name)?;
    Some(variable["value"].printed().into_owned())
}

/// With validation skipped there is no hook, and Helm's merge has to be retraced.
fn without_hook(release: &Release, version: Option<Version>, is_top_chart: bool) -> Option<Runtime> {
    let entries = release.objects.entries();
    let position =
        entries.iter().position(|it| it.reference.kind == "ConfigMap" && it.reference.name == APP_PROXY_CONFIG);
    let source = position.map_or("", |position| &release.sources[position]);
    let aliases: Vec<&str> = source.split("/charts/").skip(1).filter_map(|rest| rest.split('/').next()).collect();
    if aliases.is_empty() {
        let is_runtime = (is_top_chart || position.is_some()) && is_runtime_values(&release.values);
        return is_runtime.then(|| {
            Runtime::new(Overrides::of(release.values.clone(), Path::default()), &release.namespace, version)
        });
    }
    let scopes: Vec<&Value> = aliases
        .iter()
        .scan(&release.values, |scope, alias| {
            *scope = &scope[alias];
            Some(*scope)
        })
        .collect();
    let mut values = json!({});
    overlay(&mut values, scopes.last().filter(|it| it.is_object()).map_or(json!({}), |it| (*it).clone()));
    // A parent's `global` beats its subchart's.
    for parent in scopes.iter().rev().skip(1).chain([&&release.values]).filter(|it| it["global"].is_object()) {
        overlay(&mut values, json!({"global": parent["global"]}));
    }
    overlay(&mut values, rendered_values(release, version.and_then(Schema::of_version)));
    Some(Runtime::new(Overrides::of(values, Path::default()), &release.namespace, version))
}

/// A release does not store a subchart's defaults, but its ConfigMaps show what came of them.
fn rendered_values(release: &Release, schema: Option<Schema>) -> Value {
    let mut values = json!({});
    let mut block = json!({});
    for config in release.objects.list(kind::CONFIG_MAP, &release.namespace) {
        let data = &config["data"];
        if config.name() == APP_PROXY_CONFIG && !data["isExternalArgoCD"].is_null() {
            values["argo-cd"] = json!({"enabled": data["isExternalArgoCD"].printed() != "true"});
        } else if config.name().ends_with("event-reporter-cmd-params-cm") {
            for (key, role) in [("argocd.server", "server"), ("repo.server", "repoServer"), ("redis.server", "redis")] {
                let Some((service, rest)) = data[key].text().split_once(':') else { continue };
                let (port, rootpath) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                if port.parse::<u16>().is_ok() {
                    block[role] = json!({"svc": service, "port": port, "rootpath": rootpath});
                }
            }
        }
    }
    if let Some(schema) = schema {
        overlay(&mut values, nested(schema.root(), block));
    }
    values
}
