//! What the operator, or the library, declares for a chart or for a kind that someone else wrote.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::fields::{ApiVersion, KindName, Name, Versions};
use super::format::{Severity, WrittenRequirement};
use super::template::{Template, Templated};
use crate::formats::json::Path;
use crate::formats::json::typed::Mistake;
use crate::formats::wording::quote;
use crate::formats::{Pattern, Version};
use crate::k8s::{Kind, ObjectKey, kind};
use crate::rules::{Objects, Trigger};

/// Preconditions for a chart, or for the objects of a kind.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WrittenDeclaration {
    /// Messages call it by this name.
    name: Name,
    #[serde(rename = "match")]
    selection: WrittenMatch,
    /// The action of each requirement that names none.
    action: Option<Severity>,
    #[schemars(with = "Vec<WrittenRequirement<Templated>>")]
    requires: Vec<Value>,
}

/// Either chart, or apiVersion and kind.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenMatch {
    /// The name of a release's chart. `*` stands for any text.
    chart: Option<String>,
    /// The versions of that chart, such as ">=2".
    versions: Option<Versions>,
    /// Objects in any version of this group match.
    api_version: Option<ApiVersion>,
    kind: Option<KindName>,
    /// `*` stands for any text. Without any, all namespaces match.
    namespaces: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    pub severity: Option<Severity>,
    pub templates: Vec<Template>,
    selection: Selection,
    namespaces: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq)]
enum Selection {
    Chart(Pattern, Option<Versions>),
    Kind(Kind),
}

impl Declaration {
    /// Reads the list under the key `preconditions`.
    pub fn read_all(written: Vec<WrittenDeclaration>) -> Result<Vec<Self>, Mistake> {
        let mut all: Vec<Self> = Vec::new();
        for (index, written) in written.into_iter().enumerate() {
            let path = Path::from("preconditions").index(index);
            if all.iter().any(|earlier| *earlier.name == *written.name) {
                let problem = format!("an earlier precondition is named {} too.", quote(&written.name));
                return Err(Mistake::at(path.key("name"), problem));
            }
            all.push(Self::read(written).map_err(|mistake| mistake.under(&path))?);
        }
        Ok(all)
    }

    fn read(written: WrittenDeclaration) -> Result<Self, Mistake> {
        let WrittenMatch { chart, versions, api_version, kind, namespaces } = written.selection;
        let selection = match (chart, api_version, kind) {
            (Some(chart), None, None) => Selection::Chart(Pattern::new(&chart), versions),
            (None, Some(_), Some(_)) if versions.is_some() => {
                return Err(Mistake::at("match.versions", "versions is for a chart. A kind matches in every version."));
            }
            (None, Some(api_version), Some(kind)) => Selection::Kind(Kind::guessed(&api_version, &kind)),
            _ => return Err(Mistake::at("match", "give either chart, or both apiVersion and kind.")),
        };
        let is_for_secrets = matches!(&selection, Selection::Kind(own) if own == kind::SECRET);
        let mut templates = Vec::new();
        for (index, value) in written.requires.iter().enumerate() {
            let path = Path::from("requires").index(index);
            let template = Template::read(value).map_err(|mistake| mistake.under(&path))?;
            if is_for_secrets && reads_secret_data(&template) {
                return Err(Mistake::at(path, "a path may read only the metadata and the type of a Secret."));
            }
            templates.push(template);
        }
        let namespaces = namespaces.iter().flatten().map(|text| Pattern::new(text)).collect();
        Ok(Self { name: written.name.to_string(), severity: written.action, templates, selection, namespaces })
    }

    pub fn kind(&self) -> Option<&Kind> {
        if let Selection::Kind(kind) = &self.selection { Some(kind) } else { None }
    }

    pub fn trigger(&self) -> Option<Trigger> {
        self.kind().map(|kind| Trigger::Whole(Objects::of(kind)))
    }

    pub fn matches_object(&self, key: &ObjectKey) -> bool {
        self.kind().is_some_and(|kind| key.is(kind)) && self.covers(&key.namespace)
    }

    pub fn matches_chart(&self, name: &str, version: &str, namespace: &str) -> bool {
        let Selection::Chart(chart, versions) = &self.selection else { return false };
        let allows = |Versions(range): &Versions| Version::parse_partial(version).is_some_and(|own| range.allows(own));
        chart.matches(name) && versions.as_ref().is_none_or(allows) && self.covers(namespace)
    }

    fn covers(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.iter().any(|pattern| pattern.matches(namespace))
    }
}

fn reads_secret_data(template: &Template) -> bool {
    template.paths.iter().any(|path| match path.keys()[..] {
        // kubectl keeps a copy of the data in an annotation.
        ["metadata"] | ["metadata", "annotations"] => true,
        ["metadata", "annotations", name] => name == "kubectl.kubernetes.io/last-applied-configuration",
        ["metadata", ..] | ["type"] => false,
        _ => true,
    })
}
