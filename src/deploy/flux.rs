//! Flux's Kustomizations and HelmReleases, and the values that Flux merges for a chart.

use std::sync::Arc;

use serde_json::Value;

use super::flux_chart::{FluxChart, HELM_CHART, OCI_REPOSITORY};
use crate::formats::json::Json;
use crate::formats::yaml;
use crate::install::{ApplyMethod, ApplyOptions, ChartRelease, LOCAL, Values, map_keys};
use crate::k8s::{Kind, Object, ObjectKey, User, kind};
use crate::unknown::Unknown;
use crate::world::{Fact, Read, World};

pub const HELM_RELEASE: &Kind = &Kind::new("helm.toolkit.fluxcd.io/v2", "HelmRelease", "helmreleases");

pub const KUSTOMIZATION: &Kind = &Kind::new("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomizations");
/// Helm's limit for the name of a release.
const MAX_RELEASE_NAME: usize = 53;

/// The name and the namespace of the source and the Kustomization that `flux bootstrap` makes for the repository itself.
pub const OWN_SOURCE: &str = "flux-system";

pub struct HelmRelease<'a>(pub &'a Arc<Object>);

pub fn apply_options(kustomization: &Object) -> ApplyOptions {
    let spec = &kustomization["spec"];
    let ignored = |rule: &Value| -> Vec<_> {
        rule["paths"]
            .items()
            .iter()
            .map(|pointer| super::ignored_field(&rule["target"], pointer.text(), true))
            .collect()
    };
    ApplyOptions {
        method: ApplyMethod::ServerSide,
        installer: installer(kustomization),
        forces: spec["force"] == true,
        waits: spec["wait"] == true,
        prunes: spec["prune"] == true,
        ignored: spec["ignore"].items().iter().flat_map(ignored).collect(),
        ..ApplyOptions::default()
    }
}

/// With a kubeConfig the account is one of the other cluster.
pub fn installer(deployer: &Object) -> Option<Arc<User>> {
    let name = deployer.at("spec.serviceAccountName").text();
    (!name.is_empty() && deployer.at("spec.kubeConfig").is_null())
        .then(|| Arc::new(User::service_account(deployer.namespace(), name)))
}

/// The objects that a live Kustomization has last applied.
pub fn inventory(kustomization: &Object) -> impl Iterator<Item = ObjectKey> {
    kustomization.at("status.inventory.entries").items().iter().filter_map(|entry| {
        let (namespace, rest) = entry["id"].text().split_once('_')?;
        let [kind, group, name] = rest.rsplitn(3, '_').map(str::to_owned).collect::<Vec<_>>().try_into().ok()?;
        Some(ObjectKey { group, kind, namespace: namespace.to_owned(), name: name.replace("__", ":") })
    })
}

impl HelmRelease<'_> {
    /// What [`Self::release_in`] and [`Self::resolved_chart`] look up.
    pub fn reads() -> [Read; 4] {
        [kind::SECRET, kind::CONFIG_MAP, OCI_REPOSITORY, HELM_CHART].map(Read::get)
    }

    /// The name of the OCIRepository or HelmChart that supplies the chart, if there is one.
    pub fn chart_ref(&self) -> Option<&str> {
        self.0.at("spec.chartRef.name").as_str()
    }

    pub fn release_name(&self) -> String {
        let name = match (self.0.at("spec.releaseName").text(), self.0.at("spec.targetNamespace").text()) {
            ("", "") => self.0.name().to_owned(),
            ("", namespace) => format!("{namespace}-{}", self.0.name()),
            (name, _) => name.to_owned(),
        };
        if name.len() <= MAX_RELEASE_NAME {
            return name;
        }
        let digest = ring::digest::digest(&ring::digest::SHA256, name.as_bytes());
        let ending: String = digest.as_ref()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{}-{ending}", name.chars().take(MAX_RELEASE_NAME - 13).collect::<String>())
    }

    pub fn target_namespace(&self) -> &str {
        self.0.at("spec.targetNamespace").text_or(self.0.namespace())
    }

    pub fn apply_options(&self) -> ApplyOptions {
        let spec = &self.0["spec"];
        let is_client_side =
            spec.at("install.serverSideApply") == false || spec.at("upgrade.serverSideApply") == "disabled";
        ApplyOptions {
            method: if is_client_side { ApplyMethod::ClientSide } else { ApplyMethod::ServerSide },
            installer: installer(self.0),
            waits: spec.at("install.disableWait") != true,
            ..ApplyOptions::default()
        }
    }

    /// Whether an install or an upgrade leaves the chart's hooks out.
    pub fn disables_hooks(&self) -> bool {
        self.0.at("spec.install.disableHooks") == true || self.0.at("spec.upgrade.disableHooks") == true
    }

    pub fn inline_values(&self) -> &Value {
        self.0.at("spec.values")
    }

    pub fn release_in(&self, chart: FluxChart, world: World<'_>) -> ChartRelease {
        let files = if chart.has_published_defaults { Vec::new() } else { vec![None] };
        let get = |kind: &Kind, name: &str| world.get(kind, self.0.namespace(), name);
        // Flux dry-runs all objects of a stage before it applies any, so the sources are still the last commit's.
        self.release(chart, files, world.request.dry_run, get)
    }

    /// Merges `files`, of which `None` cannot be read, then the entries of `valuesFrom`, and then the inline values.
    ///
    /// `get` looks in the HelmRelease's own namespace, which is all that `valuesFrom` can name.
    pub fn release(
        &self,
        chart: FluxChart,
        files: Vec<Option<Value>>,
        may_sources_change: bool,
        get: impl Fn(&Kind, &str) -> Fact,
    ) -> ChartRelease {
        let mut release = ChartRelease {
            holder: Some(self.0.clone()),
            field: "spec".into(),
            chart: chart.name,
            version_field: if self.chart_ref().is_some() { "spec.chartRef" } else { "spec.chart.spec.version" }.into(),
            name: self.release_name(),
            cluster: self.0.at("spec.kubeConfig").is_null().then(|| LOCAL.to_owned()),
            ..ChartRelease::new(Values::new("spec.values".into()), self.target_namespace(), chart.version)
        };
        for file in files {
            match file {
                Some(file) => release.values.merge(file),
                None => release.values.hide_all(),
            }
        }
        let references = self.0.at("spec.valuesFrom").items();
        for reference in references {
            let kind = if is_secret(reference) { kind::SECRET } else { kind::CONFIG_MAP };
            let content = get(kind, reference["name"].text()).map(|holder| content(reference, &*holder?));
            let target = reference["targetPath"].text();
            match content {
                Ok(Some(text)) if target.is_empty() => release.add_document(reference, &text),
                Ok(Some(text)) => release.add_key(reference, &text, self.inline_values()),
                Ok(None) if reference["optional"] == true => release.values.unsettle(),
                Ok(None) if target.is_empty() => release.values.hide_all(),
                Ok(None) => release.values.hide(target),
                // A repository seldom holds its Secrets, and many rules do not need them.
                Err(unknown) if target.is_empty() => release.values.hide_all_because(unknown),
                Err(unknown) => release.values.hide_because(target, unknown),
            }
        }
        if may_sources_change && !references.is_empty() {
            release.values.unsettle();
        }
        release.values.merge(self.inline_values().clone());
        release
    }
}

pub fn values_key(reference: &Value) -> &str {
    reference["valuesKey"].text_or("values.yaml")
}

/// Flux does not read a ConfigMap's binaryData.
fn content(reference: &Value, holder: &Object) -> Option<String> {
    let key = values_key(reference);
    let data = holder.data(key).filter(|_| holder["binaryData"].get(key).is_none())?;
    Some(String::from_utf8_lossy(&data).into_owned())
}

impl ChartRelease {
    pub fn helm_release(&self) -> Option<HelmRelease<'_>> {
        self.holder.as_ref().filter(|holder| holder.is(HELM_RELEASE)).map(HelmRelease)
    }

    /// Flux reads only the first YAML document, where Helm's own command line merges them all.
    fn add_document(&mut self, reference: &Value, text: &str) {
        match yaml::first_document(text) {
            Ok(values @ (Value::Object(_) | Value::Null)) => {
                if is_secret(reference) {
                    self.secret_words.add(&values);
                }
                self.values.merge(values);
            }
            _ => self.values.hide_all(),
        }
    }

    fn add_key(&mut self, reference: &Value, text: &str, inline: &Value) {
        let target = reference["targetPath"].text();
        let value = if reference["literal"] == true { Some(text.into()) } else { set_value(text) };
        let Some(value) = value else { return self.values.hide_all() };
        if is_secret(reference) {
            self.secret_words.add(&value);
        }
        // Flux documents that a targetPath beats an inline value, but its code merges the inline values last. The
        // targetPath then wins only where it happened to write into a map that the two share.
        let rival = map_keys(target).iter().fold(inline, |values, key| &values[key]);
        if !rival.is_null() && *rival != value {
            let unknown = Unknown::because("spec.values and a targetPath set the same key, and either may win");
            self.values.hide_because(target, unknown);
        }
        self.values.set(target, value);
    }
}

fn is_secret(reference: &Value) -> bool {
    reference["kind"] == "Secret"
}

/// Reads `text` as `helm --set` does, or as `--set-string` if it is in quotes.
///
/// Returns `None` if a comma ends the value, since what follows may set any other key.
fn set_value(text: &str) -> Option<Value> {
    const QUOTES: [char; 2] = ['"', '\''];
    let is_quoted = QUOTES.iter().any(|quote| text.starts_with(*quote) && text.ends_with(*quote));
    let text = if is_quoted { text.trim_matches(QUOTES) } else { text };
    let scalar = |text: String| if is_quoted || text.starts_with('{') { text.into() } else { Values::typed(&text) };
    let Some(list) = text.strip_prefix('{') else {
        let [only] = split_at_commas(text).try_into().ok()?;
        return Some(scalar(only));
    };
    let items = list.strip_suffix('}').filter(|items| !items.contains('}'))?;
    Some(split_at_commas(items).into_iter().map(scalar).collect())
}

/// A backslash makes the next character a plain one.
fn split_at_commas(text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut piece = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => piece.extend(characters.next()),
            ',' => pieces.push(std::mem::take(&mut piece)),
            plain => piece.push(plain),
        }
    }
    pieces.push(piece);
    pieces
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_target_path_s_value_is_read_as_helm_set_reads_it() {
        for (text, expected) in [
            ("80", Some(json!(80))),
            ("080", Some(json!("080"))),
            ("False", Some(json!(false))),
            ("'false'", Some(json!("false"))),
            ("\"'demo'\"", Some(json!("demo"))),
            ("\"demo\"\n", Some(json!("\"demo\"\n"))),
            ("{a,1}", Some(json!(["a", 1]))),
            ("'{a,1}'", Some(json!(["a", "1"]))),
            (r"a\,b", Some(json!("a,b"))),
            (r"\{a}", Some(json!("{a}"))),
            ("a,b=c", None),
            ("{a},b={c}", None),
        ] {
            assert_eq!(set_value(text), expected, "{text}");
        }
    }
}
