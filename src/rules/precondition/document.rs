//! The document in which a chart declares its preconditions. Its author is not trusted, and may know a later format.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::format::{Requirement, Severity, WrittenRequirement};
use crate::finding::Finding;
use crate::formats::json::typed::{self, Mistake};
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::formats::{placeholder, yaml};
use crate::k8s::Object;

/// A ConfigMap that holds the document has this label, with [`LABEL_VALUE`].
pub const LABEL: &str = "forecheck.dev/kind";
pub const LABEL_VALUE: &str = "preconditions";
pub const KEY: &str = "preconditions.yaml";

const API_VERSION: &str = "forecheck.dev/v1alpha1";
const KIND: &str = "Preconditions";
const MAX_BYTES: usize = 64 << 10;
const MAX_REQUIREMENTS: usize = 100;

/// What an install needs from the cluster.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "forecheck preconditions")]
struct Written {
    #[serde(rename = "apiVersion")]
    #[schemars(extend("const" = API_VERSION))]
    _api_version: String,
    #[serde(rename = "kind")]
    #[schemars(extend("const" = KIND))]
    _kind: String,
    /// forecheck ignores it.
    #[serde(rename = "metadata")]
    _metadata: Option<Map<String, Value>>,
    /// The action of each requirement that names none.
    action: Option<Severity>,
    #[serde(rename = "requires")]
    #[schemars(with = "Option<Vec<WrittenRequirement>>", length(max = MAX_REQUIREMENTS))]
    _requires: Option<Vec<serde::de::IgnoredAny>>,
}

/// What can be used of a document, and what cannot.
#[derive(Default)]
pub struct Preconditions {
    /// Each with the path to it.
    pub requirements: Vec<(Path, Requirement)>,
    pub mistakes: Vec<Finding>,
    /// The paths of the requirements that a later step has yet to fill in.
    pub unfilled: Vec<Path>,
}

pub fn schema() -> Schema {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Written>()
}

pub fn is_document(value: &Value) -> bool {
    value["kind"] == KIND && value["apiVersion"].text().starts_with("forecheck.dev/")
}

/// Why a document of forecheck's own API group cannot be read. It would else pass for some custom resource.
pub fn wrong_kind(value: &Value) -> Option<String> {
    let is_own = value["apiVersion"].text().starts_with("forecheck.dev/") && !value["requires"].is_null();
    (is_own && !is_document(value))
        .then(|| format!("the kind has to be {KIND}, and not {}", quote(value["kind"].text())))
}

pub fn is_holder(config_map: &Object) -> bool {
    config_map.label(LABEL) == LABEL_VALUE
}

impl Preconditions {
    /// Paths start at the document, and not at the ConfigMap.
    pub fn in_config_map(config_map: &Object, may_hold_placeholders: bool) -> Self {
        let Some(text) = config_map["data"][KEY].as_str() else {
            let other = config_map.data_keys().next().map(|key| format!(" It has {}.", quote(key)));
            return Self::refused(
                "",
                format!("the ConfigMap has no text under the key {KEY}.{}", other.unwrap_or_default()),
            );
        };
        if text.len() > MAX_BYTES {
            return Self::refused("", format!("{KEY} is larger than the limit of {} KiB.", MAX_BYTES >> 10));
        }
        let mut first = None;
        let mut documents = 0;
        let read = yaml::documents(text, |document| {
            documents += 1;
            first.get_or_insert(document.value);
        });
        if let Err(error) = read {
            return Self::refused("", format!("{KEY} is not valid YAML at {error}."));
        }
        let mut preconditions = Self::read(&first.unwrap_or_default(), may_hold_placeholders);
        if documents > 1 {
            let problem = format!("{KEY} holds {documents} YAML documents, and only the first is judged.");
            preconditions.mistakes.push(Finding::new("", problem, "Put all requirements in one list."));
        }
        preconditions
    }

    pub fn read(document: &Value, may_hold_placeholders: bool) -> Self {
        for (field, expected) in [("apiVersion", API_VERSION), ("kind", KIND)] {
            let found = document[field].printed();
            if found.is_empty() {
                return Self::refused(field, format!("the document has no {field}, which has to be {expected}."));
            }
            if found != expected {
                return Self::refused(
                    field,
                    format!("this forecheck knows only {field} {expected}, not {}.", quote(&found)),
                );
            }
        }
        let written = document["requires"].items();
        if written.len() > MAX_REQUIREMENTS {
            let problem =
                format!("the document has {} requirements, and the limit is {MAX_REQUIREMENTS}.", written.len());
            return Self::refused("requires", problem);
        }

        let mut preconditions = Self::default();
        let header = typed::read::<Written>(document);
        if let Err(Mistake { path, problem }) = &header {
            let remedy = "Until that is corrected, the document's requirements only warn.";
            preconditions.mistakes.push(Finding::new(path.clone(), problem, remedy));
        }
        for (index, value) in written.iter().enumerate() {
            let path = Path::from("requires").index(index);
            if may_hold_placeholders && holds_placeholder(value) {
                preconditions.unfilled.push(path);
                continue;
            }
            match Requirement::read(value) {
                Ok(requirement) if requirement.need.is_for_operator() => {
                    let problem = "only the operator's config may read values or the fields of objects. In a chart, use \
                        values.schema.json or the template's `fail`.";
                    preconditions.mistakes.push(Finding::new(path, problem, "The requirement is not judged."));
                }
                Ok(mut requirement) => {
                    requirement.severity = match &header {
                        Ok(header) => requirement.severity.or(header.action),
                        // A key of a later format may limit when the requirements apply.
                        Err(_) => Some(Severity::Warn),
                    };
                    preconditions.requirements.push((path.key(requirement.type_name), requirement));
                }
                Err(mistake) => preconditions.mistakes.push(explained(mistake, value).under(&path)),
            }
        }
        preconditions
    }

    fn refused(path: &str, problem: String) -> Self {
        let mistake = Finding::new(path, problem, "None of the document's requirements is judged.");
        Self { mistakes: vec![mistake], ..Self::default() }
    }
}

fn holds_placeholder(requirement: &Value) -> bool {
    let mut found = false;
    for (_, value) in requirement.entries().filter(|(key, _)| *key != "remedy") {
        value.for_each_text(&mut |text| found |= placeholder::is_in_text(text));
    }
    found
}

fn explained(mistake: Mistake, requirement: &Value) -> Finding {
    let written = mistake.path.value_in(requirement);
    let problem = if written["from"].is_string() {
        "only the operator's config may use `from`. In a chart, let the template fill the value in."
    } else if written.is_null() && mistake.problem.starts_with(typed::WRONG_TYPE) {
        "the value is empty."
    } else {
        &mistake.problem
    };
    let remedy = if problem.starts_with(typed::UNKNOWN_KEY) && !problem.contains("Did you mean") {
        "The requirement is not judged. It may be for a later forecheck."
    } else {
        "The requirement is not judged."
    };
    Finding::new(mistake.path.clone(), problem, remedy)
}
