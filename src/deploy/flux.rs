//! A Flux HelmRelease: its chart, and the values that Flux merges for it.

use serde_json::Value;

use super::flux_chart::{HELM_CHART, OCI_REPOSITORY};
use super::secret_words::SecretWords;
use super::values::{Overrides, map_keys};
use crate::formats::json::Json;
use crate::formats::yaml;
use crate::k8s::{Kind, Object, kind};
use crate::unknown::Unknown;
use crate::world::{Read, World};

pub const HELM_RELEASE: &Kind = &Kind::new("helm.toolkit.fluxcd.io/v2", "HelmRelease", "helmreleases");

pub struct HelmRelease<'a>(pub &'a Object);

pub struct MergedValues {
    pub overrides: Overrides,
    /// What came from a `valuesFrom` Secret, which no message may repeat.
    pub secret_words: SecretWords,
}

impl HelmRelease<'_> {
    /// What [`Self::values_over`] and [`Self::resolved_chart`] look up.
    pub fn reads() -> [Read; 4] {
        [kind::SECRET, kind::CONFIG_MAP, OCI_REPOSITORY, HELM_CHART].map(Read::get)
    }

    /// The name of the OCIRepository or HelmChart that supplies the chart, if there is one.
    pub fn chart_ref(&self) -> Option<&str> {
        self.0.at("spec.chartRef.name").as_str()
    }

    /// The name of its Helm release, before Flux shortens one of more than 53 characters.
    pub fn release_name(&self) -> String {
        match (self.0.at("spec.releaseName").text(), self.0.at("spec.targetNamespace").text()) {
            ("", "") => self.0.name().to_owned(),
            ("", namespace) => format!("{namespace}-{}", self.0.name()),
            (name, _) => name.to_owned(),
        }
    }

    pub fn target_namespace(&self) -> &str {
        self.0.at("spec.targetNamespace").text_or(self.0.namespace())
    }

    /// Whether it installs into the cluster that it is in.
    pub fn is_local(&self) -> bool {
        self.0.at("spec.kubeConfig").is_null()
    }

    /// Whether an install or an upgrade leaves the chart's hooks out.
    pub fn disables_hooks(&self) -> bool {
        self.0.at("spec.install.disableHooks") == true || self.0.at("spec.upgrade.disableHooks") == true
    }

    pub fn inline_values(&self) -> &Value {
        self.0.at("spec.values")
    }

    /// Merges the entries of `valuesFrom` in their order, and then the inline values.
    pub fn values_over(&self, has_published_defaults: bool, world: World<'_>) -> MergedValues {
        let mut merged =
            MergedValues { overrides: Overrides::new("spec.values".into()), secret_words: SecretWords::default() };
        if !has_published_defaults {
            merged.overrides.hide_all();
        }
        let references = self.0.at("spec.valuesFrom").items();
        for reference in references {
            let target = reference["targetPath"].text();
            match self.content(reference, world) {
                Ok(Some(text)) if target.is_empty() => merged.add_document(reference, &text),
                Ok(Some(text)) => merged.add_key(reference, &text, self.inline_values()),
                Ok(None) if reference["optional"] == true => merged.overrides.unsettle(),
                Ok(None) if target.is_empty() => merged.overrides.hide_all(),
                Ok(None) => merged.overrides.hide(target),
                // A repository seldom holds its Secrets, and many rules do not need them.
                Err(unknown) if target.is_empty() => merged.overrides.hide_all_because(unknown),
                Err(unknown) => merged.overrides.hide_because(target, unknown),
            }
        }
        // Flux dry-runs all objects of a stage before it applies any, so the sources are still the last commit's.
        if world.request.dry_run && !references.is_empty() {
            merged.overrides.unsettle();
        }
        merged.overrides.merge(self.inline_values().clone());
        merged
    }

    /// A `valuesFrom` entry can only name an object in the HelmRelease's own namespace.
    fn content(&self, reference: &Value, world: World<'_>) -> Result<Option<String>, Unknown> {
        let kind = if is_secret(reference) { kind::SECRET } else { kind::CONFIG_MAP };
        let Some(holder) = world.get(kind, self.0.namespace(), reference["name"].text())? else { return Ok(None) };
        let key = reference["valuesKey"].text_or("values.yaml");
        // Flux does not read a ConfigMap's binaryData.
        let data = holder.data(key).filter(|_| holder["binaryData"].get(key).is_none());
        Ok(data.map(|data| String::from_utf8_lossy(&data).into_owned()))
    }
}

impl MergedValues {
    /// Flux reads only the first YAML document, where Helm's own command line merges them all.
    fn add_document(&mut self, reference: &Value, text: &str) {
        match yaml::first_document(text) {
            Ok(values @ (Value::Object(_) | Value::Null)) => {
                if is_secret(reference) {
                    self.secret_words.add(&values);
                }
                self.overrides.merge(values);
            }
            _ => self.overrides.hide_all(),
        }
    }

    fn add_key(&mut self, reference: &Value, text: &str, inline: &Value) {
        let target = reference["targetPath"].text();
        let value = if reference["literal"] == true { Some(text.into()) } else { set_value(text) };
        let Some(value) = value else { return self.overrides.hide_all() };
        if is_secret(reference) {
            self.secret_words.add(&value);
        }
        // Flux documents that a targetPath beats an inline value, but its code merges the inline values last. The
        // targetPath then wins only where it happened to write into a map that the two share.
        let rival = map_keys(target).iter().fold(inline, |values, key| &values[key]);
        if !rival.is_null() && *rival != value {
            let unknown = Unknown::because("spec.values and a targetPath set the same key, and either may win");
            self.overrides.hide_because(target, unknown);
        }
        self.overrides.set(target, value);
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
    let scalar = |text: String| if is_quoted || text.starts_with('{') { text.into() } else { Overrides::typed(&text) };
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
