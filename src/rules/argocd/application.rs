//! The view of an Argo CD Application.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::formats::Version;
use crate::formats::url::Url;
use crate::json::{Json, Path};
use crate::k8s::{Kind, Object};
use crate::rules::values::Overrides;
use crate::rules::{Context, Input, Objects, Trigger, View};
use crate::unknown::Unknown;
use crate::yaml;

pub const APPLICATION: &Kind = &Kind::new("argoproj.io/v1alpha1", "Application", "applications");

pub struct Application(pub Arc<Object>);

impl View for Application {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::Object(Objects::of(APPLICATION))]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        input.wrapped(Self)
    }
}

pub struct Source<'a> {
    pub path: Path,
    value: &'a Value,
}

impl Application {
    /// Argo CD ignores `source` when there are `sources`.
    pub fn sources(&self) -> Vec<Source<'_>> {
        let several = self.at("spec.sources").items().iter().enumerate();
        let several: Vec<_> =
            several.map(|(index, value)| Source { path: Path::from("spec.sources").index(index), value }).collect();
        if several.is_empty() {
            vec![Source { path: "spec.source".into(), value: self.at("spec.source") }]
        } else {
            several
        }
    }

    /// Whether it deploys to the cluster that it is in. For any other, a lookup here would be wrong.
    pub fn is_local(&self) -> bool {
        match self.at("spec.destination.server").text() {
            "" => self.at("spec.destination.name") == "in-cluster",
            server => Url::parse(server).is_ok_and(|url| url.host.is_in_cluster()),
        }
    }

    pub fn destination_namespace(&self) -> &str {
        self.at("spec.destination.namespace").text()
    }

    pub fn has_sync_option(&self, option: &str) -> bool {
        self.at("spec.syncPolicy.syncOptions").items().iter().any(|it| it == option)
    }

    pub fn syncs_by_itself(&self) -> bool {
        let automated = self.at("spec.syncPolicy.automated");
        automated.is_object() && automated["enabled"] != false
    }
}

impl Deref for Application {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

impl Source<'_> {
    /// From `chart`, or from the URL of an `oci://` source. A chart in Git could be anything.
    pub fn chart(&self) -> &str {
        let in_url = self.value["repoURL"].text().strip_prefix("oci://").unwrap_or_default();
        self.value["chart"].text_or(in_url).trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// `None` for a range or a branch.
    pub fn version(&self) -> Option<Version> {
        Version::parse(self.value["targetRevision"].text())
    }

    pub fn helm(&self) -> &Value {
        &self.value["helm"]
    }

    /// In Argo CD's order: value files, then `valuesObject` or else `values`, then parameters.
    pub fn overrides(&self) -> Result<Overrides, Unknown> {
        let helm = self.helm();
        let (field, inline) = match &helm["valuesObject"] {
            Value::Null => (
                "values",
                yaml::values(helm["values"].text())
                    .map_err(|it| Unknown::because(format!("{}.helm.values, {it}", self.path)))?,
            ),
            object => ("valuesObject", object.clone()),
        };
        let mut overrides = Overrides::new(self.path.key("helm").key(field));
        if helm["valueFiles"].is_truthy() {
            overrides.hide_all();
        }
        overrides.merge(inline);
        for parameter in helm["parameters"].items() {
            let text = parameter["value"].printed();
            let value = if parameter["forceString"] == true { json!(text) } else { Overrides::typed(&text) };
            overrides.set(parameter["name"].text(), value);
            // Argo CD expands its build environment here, as in $ARGOCD_APP_NAME.
            if text.contains('$') {
                overrides.hide(parameter["name"].text().split('[').next().unwrap_or_default());
            }
        }
        helm["fileParameters"].items().iter().for_each(|parameter| overrides.hide(parameter["name"].text()));
        Ok(overrides)
    }
}
