//! A Flux HelmRelease: its chart, and the values that Flux merges for it.

use serde_json::Value;

use super::secret_words::SecretWords;
use super::values::Overrides;
use crate::formats::Version;
use crate::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::unknown::Unknown;
use crate::world::{Read, World};
use crate::yaml;

pub const HELM_RELEASE: &Kind = &Kind::new("helm.toolkit.fluxcd.io/v2", "HelmRelease", "helmreleases");

pub struct HelmRelease<'a>(pub &'a Object);

pub struct MergedValues {
    pub overrides: Overrides,
    /// What came from a `valuesFrom` Secret, which no message may repeat.
    pub secret_words: SecretWords,
}

impl HelmRelease<'_> {
    /// What [`Self::values`] looks up.
    pub fn reads() -> [Read; 2] {
        [Read::get(kind::SECRET), Read::get(kind::CONFIG_MAP)]
    }

    /// The chart's name. It is empty if the chart is behind a `chartRef`.
    pub fn chart(&self) -> &str {
        let path = self.0.at("spec.chart.spec.chart").text();
        path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// The name of the OCIRepository or HelmChart that supplies the chart, if there is one.
    pub fn chart_ref(&self) -> Option<&str> {
        self.0.at("spec.chartRef.name").as_str()
    }

    /// The chart's version. It is `None` for a range.
    pub fn version(&self) -> Option<Version> {
        Version::parse(self.0.at("spec.chart.spec.version").text())
    }

    pub fn target_namespace(&self) -> &str {
        self.0.at("spec.targetNamespace").text_or(self.0.namespace())
    }

    /// Whether it installs into the cluster that it is in.
    pub fn is_local(&self) -> bool {
        self.0.at("spec.kubeConfig").is_null()
    }

    pub fn inline_values(&self) -> &Value {
        self.0.at("spec.values")
    }

    pub fn values(&self, world: World<'_>) -> Result<MergedValues, Unknown> {
        let mut merged =
            MergedValues { overrides: Overrides::new("spec.values".into()), secret_words: SecretWords::default() };
        if self.may_have_other_defaults() {
            merged.overrides.hide_all();
        }
        let references = self.0.at("spec.valuesFrom").items();
        // All references are looked up before a gap ends the merge, so that one round fetches them.
        let contents: Vec<_> = references.iter().map(|reference| self.content(reference, world)).collect();
        let (single_keys, documents): (Vec<_>, Vec<_>) =
            references.iter().zip(contents).partition(|(reference, _)| reference["targetPath"].is_truthy());
        for (reference, content) in documents {
            merged.add(reference, content?);
        }
        merged.overrides.merge(self.inline_values().clone());
        for (reference, content) in single_keys {
            merged.add(reference, content?);
        }
        Ok(merged)
    }

    /// A chart from Git or behind a reference may have been given other defaults than the published one.
    fn may_have_other_defaults(&self) -> bool {
        let chart = self.0.at("spec.chart.spec");
        self.chart_ref().is_some() || chart["valuesFiles"].is_truthy() || chart["sourceRef"]["kind"] == "GitRepository"
    }

    /// A `valuesFrom` entry can only name an object in the HelmRelease's own namespace.
    fn content(&self, reference: &Value, world: World<'_>) -> Result<Option<String>, Unknown> {
        let kind = if reference["kind"] == "Secret" { kind::SECRET } else { kind::CONFIG_MAP };
        let Some(holder) = world.get(kind, self.0.namespace(), reference["name"].text())? else { return Ok(None) };
        let data = holder.data(reference["valuesKey"].text_or("values.yaml"));
        Ok(data.map(|data| String::from_utf8_lossy(&data).into_owned()))
    }
}

impl MergedValues {
    fn add(&mut self, reference: &Value, content: Option<String>) {
        let target = reference["targetPath"].text();
        let value = match content {
            Some(text) if target.is_empty() => yaml::values(&text).ok().filter(|values| !values.is_string()),
            Some(text) => Some(Overrides::typed(&text)),
            None => None,
        };
        if let Some(value) = &value
            && reference["kind"] == "Secret"
        {
            self.secret_words.add(value);
        }
        match value {
            Some(values) if target.is_empty() => self.overrides.merge(values),
            Some(value) => self.overrides.set(target, value),
            None if reference["optional"] == true => self.overrides.may_grow = true,
            None if target.is_empty() => self.overrides.hide_all(),
            None => self.overrides.hide(target),
        }
    }
}
