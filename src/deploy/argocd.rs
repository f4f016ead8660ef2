//! An Argo CD Application.

use std::ops::Deref;
use std::sync::Arc;

use serde_json::{Value, json};

use super::values::Overrides;
use crate::formats::json::{Json, Path};
use crate::formats::url::Url;
use crate::formats::{Version, placeholder, yaml};
use crate::k8s::{Kind, Object};
use crate::unknown::Unknown;

pub const APPLICATION: &Kind = &Kind::new("argoproj.io/v1alpha1", "Application", "applications");

pub struct Application(pub Arc<Object>);

pub struct ApplicationSource<'a> {
    pub path: Path,
    value: &'a Value,
}

impl Application {
    /// Argo CD ignores `source` when there are `sources`.
    pub fn sources(&self) -> Vec<ApplicationSource<'_>> {
        let listed = self.at("spec.sources").items();
        if listed.is_empty() {
            return vec![ApplicationSource { path: "spec.source".into(), value: self.at("spec.source") }];
        }
        let source = |(index, value)| ApplicationSource { path: Path::from("spec.sources").index(index), value };
        listed.iter().enumerate().map(source).collect()
    }

    /// Whether the Application deploys to its own cluster. Lookups say nothing about any other cluster.
    pub fn is_local(&self) -> bool {
        match self.at("spec.destination.server").text() {
            "" => self.at("spec.destination.name") == "in-cluster",
            server => Url::parse(server).is_ok_and(|url| url.host.is_in_cluster()),
        }
    }

    /// Its destination's server or name, if that is filled in.
    pub fn remote_cluster(&self) -> Option<String> {
        let cluster = self.at("spec.destination.server").text_or(self.at("spec.destination.name").text());
        (!cluster.is_empty() && !placeholder::is_in_text(cluster)).then(|| cluster.trim_end_matches('/').to_owned())
    }

    /// Whether a field of a resource that differs from Git is left out of the comparison.
    pub fn ignores_difference(&self, kind: &Kind, field: &str) -> bool {
        // A server-side diff compares with what admission makes of the manifest.
        if self.annotation("argocd.argoproj.io/compare-options").contains("ServerSideDiff=true") {
            return true;
        }
        self.at("spec.ignoreDifferences").items().iter().any(|entry| {
            let is_for_kind = [kind.group(), "*"].contains(&entry["group"].text())
                && [&*kind.name, "*"].contains(&entry["kind"].text());
            let paths = entry["jsonPointers"].items().iter().chain(entry["jqPathExpressions"].items());
            let mut fields = paths.map(|path| path.text().trim_start_matches(['/', '.']).replace('/', "."));
            is_for_kind
                && fields.any(|ignored| Path::from(field).segments().starts_with(Path::from(&*ignored).segments()))
        })
    }

    pub fn destination_namespace(&self) -> &str {
        self.at("spec.destination.namespace").text()
    }

    pub fn has_sync_option(&self, option: &str) -> bool {
        self.at("spec.syncPolicy.syncOptions").items().iter().any(|given| given == option)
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

impl ApplicationSource<'_> {
    /// The chart's name, from `chart`, an `oci://` URL or a release tag of ARC. Otherwise it is empty: it could be any chart.
    pub fn chart(&self) -> &str {
        if let Some((name, _)) = self.release_tag() {
            return name;
        }
        let in_url = self.value["repoURL"].text().strip_prefix("oci://").unwrap_or_default();
        self.value["chart"].text_or(in_url).trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// The chart's version, or `None` for a range or a branch.
    pub fn version(&self) -> Option<Version> {
        Version::parse(self.value["targetRevision"].text()).or_else(|| Some(self.release_tag()?.1))
    }

    /// The name and the version of a chart in ARC's own repository, which releases all its charts under one tag.
    fn release_tag(&self) -> Option<(&str, Version)> {
        let repository = self.value["repoURL"].text().trim_end_matches('/').trim_end_matches(".git");
        let version = self.value["targetRevision"].text().strip_prefix("gha-runner-scale-set-")?;
        let folder = self.value["path"].text().trim_end_matches('/').rsplit('/').next()?;
        Some((folder, Version::parse(version)?)).filter(|_| repository.ends_with("/actions-runner-controller"))
    }

    pub fn helm(&self) -> &Value {
        &self.value["helm"]
    }

    /// The Helm values, merged in Argo CD's order: value files, then `valuesObject` or else `values`, then parameters.
    pub fn overrides(&self) -> Result<Overrides, Unknown> {
        let helm = self.helm();
        let (field, inline) = match &helm["valuesObject"] {
            Value::Null => (
                "values",
                yaml::values(helm["values"].text())
                    .map_err(|error| Unknown::because(format!("{}.helm.values, {error}", self.path)))?,
            ),
            object => ("valuesObject", object.clone()),
        };
        let mut overrides = Overrides::new(self.path.key("helm").key(field));
        if helm["valueFiles"].is_truthy() || self.value["plugin"].is_object() {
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
        for parameter in helm["fileParameters"].items() {
            overrides.hide(parameter["name"].text());
        }
        Ok(overrides)
    }
}
