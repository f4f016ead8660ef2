//! Finds a runtime's values: in a Helm release, its hook ConfigMap, a values file, an Application or a HelmRelease.
//!
//! An umbrella chart's alias erases the chart's name, so a runtime is recognised by content.

use std::sync::Arc;

use serde_json::{Value, json};

use super::chart::{Schema, nested};
use super::runtime::BUNDLED_ARGO_CD;
use super::{Runtime, gitops};
use crate::deploy::argocd::{APPLICATION, Application};
use crate::deploy::flux::{HELM_RELEASE, HelmRelease};
use crate::formats::json::tree::overlay;
use crate::formats::json::{Json, Path};
use crate::formats::{Version, yaml};
use crate::install::Values;
use crate::install::{Content, Document, Extent, Release};
use crate::k8s::{Kind, Object, kind};
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::world::Read;

/// The pre-install hook that holds the merged values. It was renamed in 0.20.0.
const HOOK_NAMES: [&str; 2] = ["helm-values-config", "validate-values-config"];
pub const CHART: &str = "gitops-runtime";
pub const VALUES: &str = "runtime values";
const HOOK_KEY: &str = "values.yaml";
const APP_PROXY_CONFIG: &str = "cap-app-proxy-cm";
/// These keys are often kept in a second values file.
const OFTEN_APART: [&str; 4] =
    ["global.codefresh.url", "global.codefresh.userToken", "global.codefresh.accountId", "global.runtime.name"];

/// Finds an object that the chart has rendered beside its values, by kind and name.
type Rendered<'a> = &'a dyn Fn(&Kind, &str) -> Option<Arc<Object>>;

impl View for Runtime {
    fn triggers() -> Vec<Trigger> {
        vec![
            Trigger::Chart,
            Trigger::Values { title: VALUES, recognises: is_values_file },
            Trigger::Object(Objects::of(kind::CONFIG_MAP).when(|config_map| HOOK_NAMES.contains(&config_map.name()))),
            Trigger::Object(Objects::of(APPLICATION)),
            Trigger::Object(Objects::of(HELM_RELEASE)),
        ]
    }

    fn reads() -> Vec<Read> {
        HelmRelease::reads().into()
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let install = context.install;
        let runtime = match input {
            Input::Object(object) if object.is(APPLICATION) => {
                let releases = Application(object.clone()).releases(|chart| chart == CHART, install);
                return Ok(releases.into_iter().map(Runtime::of).collect());
            }
            Input::Object(object) if object.is(HELM_RELEASE) => {
                gitops::in_helm_release(&HelmRelease(object), context.world)
            }
            // The chart of a whole release has the same values as its hook, and is judged in its place.
            Input::Object(_) if install.release.is_some() && install.extent == Extent::Whole => None,
            Input::Object(hook) => {
                in_hook(hook, None, &|kind, name| context.world.incoming(kind, hook.namespace(), name).ok()?)?
            }
            Input::Chart(release) => in_release(release)?,
            Input::Document(document) => in_values_file(document, &install.documents),
            Input::Whole => None,
        };
        Ok(runtime.into_iter().collect())
    }

    fn skipped_rules(&self) -> &Value {
        self.shown("forecheck.skip")
    }

    fn takes_skips_from_values(&self) -> bool {
        true
    }

    fn masked(&self, unknown: Unknown) -> Unknown {
        self.release.masked(unknown)
    }
}

fn is_values_file(values: &Value) -> bool {
    let codefresh = values.at("global.codefresh");
    is_runtime_values(values) || !codefresh["userToken"].is_null() || !codefresh["accountId"].is_null()
}

fn in_values_file(document: &Document, all: &[Document]) -> Option<Runtime> {
    let Content::Values(release) = &document.content else { return None };
    let values = &release.values.shown;
    let mut overrides = Values::new(Path::default());
    // A file with neither a user nor a name is one of several files.
    let is_one_of_several = values.at("global.codefresh").is_null() && values.at("global.runtime").is_null();
    if is_one_of_several {
        overrides.hide("global.codefresh");
        overrides.hide("global.runtime");
    }
    // The file's token must not go to the default platform if the rest of the values name another.
    if values.at("global.runtime").is_null() && values.at("global.codefresh.url").is_null() {
        overrides.hide("global.codefresh.url");
    }
    let is_in_another_file = |key: &str| all.iter().filter_map(Document::values).any(|other| !other.at(key).is_null());
    for key in OFTEN_APART.into_iter().filter(|key| values.at(key).is_null() && is_in_another_file(key)) {
        overrides.hide(key);
    }
    // A file with nothing but the block for an external Argo CD is taken to be for one.
    let has_block = [Schema::External, Schema::Integrations].iter().any(|schema| values.at(schema.root()).is_truthy());
    if is_one_of_several && has_block && values.at(BUNDLED_ARGO_CD).is_null() && !is_in_another_file(BUNDLED_ARGO_CD) {
        overrides.merge(nested(BUNDLED_ARGO_CD, false.into()));
        overrides.unsettle();
    }
    overrides.merge(values.clone());
    Some(Runtime::new(overrides, &release.namespace, release.version))
}

fn in_release(release: &Release) -> Result<Option<Runtime>, Unknown> {
    let rendered: Rendered<'_> =
        &|kind, name| release.objects.named(kind, &release.owner.namespace, name).last().map(|member| member.keep());
    let is_top_chart = release.chart_name == CHART;
    let version = Version::parse(&release.chart_version).filter(|_| is_top_chart);
    for hook in HOOK_NAMES.iter().filter_map(|name| rendered(kind::CONFIG_MAP, name)) {
        if let Some(mut runtime) = in_hook(&hook, version, rendered)? {
            runtime.release.values.within = Path::default();
            return Ok(Some(runtime));
        }
    }
    let mut runtime = without_hook(release, version.or_else(|| rendered_version(rendered)), is_top_chart)?;
    if let Some(runtime) = &mut runtime {
        runtime.argo_cd_range = validation_setting(rendered, "REQUIRED_VERSION_CONSTRAINT");
    }
    Ok(runtime)
}

pub fn is_runtime_values(values: &Value) -> bool {
    let global = &values["global"];
    global["codefresh"].is_object() && global["runtime"].is_object() || Schema::of_values(values).is_some()
}

fn in_hook(hook: &Object, version: Option<Version>, rendered: Rendered<'_>) -> Result<Option<Runtime>, Unknown> {
    let text = hook["data"][HOOK_KEY].text();
    let values = match yaml::values(text) {
        Ok(values) if is_runtime_values(&values) => values,
        Err(error) if text.contains("codefresh") => {
            return Err(Unknown::because(format!("{HOOK_KEY} cannot be read at {error}")));
        }
        _ => return Ok(None),
    };
    let version = version.or_else(|| rendered_version(rendered));
    let mut runtime = Runtime::new(Values::of(values, Path::from("data").key(HOOK_KEY)), hook.namespace(), version);
    runtime.argo_cd_range = validation_setting(rendered, "REQUIRED_VERSION_CONSTRAINT");
    Ok(Some(runtime))
}

/// The chart's version, as the rendered objects state it.
fn rendered_version(rendered: Rendered<'_>) -> Option<Version> {
    let config = rendered(kind::CONFIG_MAP, APP_PROXY_CONFIG);
    let from_label =
        config.and_then(|config| Version::parse(Version::split_chart_label(config.label("helm.sh/chart"))?.1));
    from_label.or_else(|| Version::parse(&validation_setting(rendered, "CHART_VERSION")?))
}

/// An environment variable of the chart's validation Job.
fn validation_setting(rendered: Rendered<'_>, name: &str) -> Option<String> {
    let job = rendered(kind::JOB, "validate-values")?;
    let (_, variable) = job.at("spec.template.spec.containers")[0]["env"].named(name)?;
    Some(variable["value"].printed().into_owned())
}

/// With validation skipped there is no hook, and Helm's merge has to be retraced.
fn without_hook(release: &Release, version: Option<Version>, is_top_chart: bool) -> Result<Option<Runtime>, Unknown> {
    let mut members = release.objects.members().iter();
    let position = members.position(|member| member.key.is(kind::CONFIG_MAP) && member.key.name == APP_PROXY_CONFIG);
    let source = position.map_or("", |position| &release.templates[position]);
    // Only the comment that names a template tells which subchart is the runtime, and a post-renderer drops it.
    if position.is_some() && !is_top_chart && !source.contains("/templates/") {
        return Err(Unknown::because("the release was post-rendered, so the runtime's values cannot be found in it"));
    }
    let aliases: Vec<&str> = source.split("/charts/").skip(1).filter_map(|rest| rest.split('/').next()).collect();
    if aliases.is_empty() {
        let is_runtime = (is_top_chart || position.is_some()) && is_runtime_values(&release.values);
        return Ok(is_runtime.then(|| {
            Runtime::new(Values::of(release.values.clone(), Path::default()), &release.owner.namespace, version)
        }));
    }
    let scopes: Vec<&Value> = aliases
        .iter()
        .scan(&release.values, |scope, alias| {
            *scope = &scope[alias];
            Some(*scope)
        })
        .collect();
    let mut values = scopes.last().copied().filter(|scope| scope.is_object()).cloned().unwrap_or(json!({}));
    // A parent's `global` beats its subchart's.
    for parent in scopes.iter().rev().skip(1).chain([&&release.values]).filter(|scope| scope["global"].is_object()) {
        overlay(&mut values, json!({"global": parent["global"]}));
    }
    overlay(&mut values, rendered_values(release, version.and_then(Schema::of_version)));
    Ok(Some(Runtime::new(Values::of(values, Path::default()), &release.owner.namespace, version)))
}

/// A release does not store a subchart's defaults, but its ConfigMaps show what came of them.
fn rendered_values(release: &Release, schema: Option<Schema>) -> Value {
    let mut values = json!({});
    let mut block = json!({});
    for config in release.objects.of_kind(kind::CONFIG_MAP, &release.owner.namespace).map(|member| member.read()) {
        let data = &config["data"];
        if config.name() == APP_PROXY_CONFIG && !data["isExternalArgoCD"].is_null() {
            values["argo-cd"] = json!({"enabled": data["isExternalArgoCD"].printed() != "true"});
        } else if config.name().ends_with("event-reporter-cmd-params-cm") {
            for (key, component) in
                [("argocd.server", "server"), ("repo.server", "repoServer"), ("redis.server", "redis")]
            {
                let Some((service, rest)) = data[key].text().split_once(':') else { continue };
                let (port, rootpath) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                if port.parse::<u16>().is_ok() {
                    block[component] = json!({"svc": service, "port": port, "rootpath": rootpath});
                }
            }
        }
    }
    if let Some(schema) = schema {
        overlay(&mut values, nested(schema.root(), block));
    }
    values
}
