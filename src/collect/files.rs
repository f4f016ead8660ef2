//! Reads what a file holds as it stands: objects, a chart's values, or a program's config.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::items::Item;
use crate::formats::Version;
use crate::formats::json::tree::{self, Budget, MAX_BYTES, overlay};
use crate::input::{self, FieldSource, File, Origin, Problem, fragment};
use crate::install::{ChartRelease, Content, Tool, Values};
use crate::k8s::Object;
use crate::rules::{Declaration, RuleSet};

/// What the command line says about the files.
pub struct Options<'a> {
    pub rules: &'a RuleSet,
    /// The operator's preconditions.
    pub declarations: &'a [Declaration],
    /// Whether the cluster's webhook is asked, which may have a declaration for any chart.
    pub is_rehearsal: bool,
    /// The namespace of objects that name none.
    pub namespace: &'a str,
    /// Whether the input is said to hold all that the cluster has.
    pub is_complete: bool,
    pub chart_version: Option<Version>,
    pub environment: Arc<BTreeMap<String, String>>,
    /// What aliases may still add to the objects of the whole run.
    pub growth: Budget,
}

/// Something in the input that was not judged.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    pub file: String,
    /// What the summary counts it as.
    pub noun: &'static str,
    pub reason: String,
}

/// Why a file, or a part of it, gave no items.
pub enum Omission {
    Skipped(Skipped),
    Problem(Problem),
}

pub const TEMPLATE: &str = "template";
pub const CHART_TEMPLATE: &str = "chart template";
/// Without aliases, no real document takes this many times as much memory as a tree as it does as text.
const USUAL_GROWTH: usize = 100;
const UNRENDERED: &str = "The chart was not rendered. An Application, a HelmRelease or -f has to give its values.";
const UNRELATED: &str = "unrelated file";

impl Options<'_> {
    /// Charges what aliases have added to a document that takes `written` bytes in its file.
    pub fn admits(&self, document: &Value, written: usize) -> bool {
        let added = tree::cost(document).saturating_sub(written * USUAL_GROWTH);
        added == 0 || self.growth.spend(added).is_ok()
    }
}

impl Skipped {
    pub fn new(file: &str, noun: &'static str, reason: impl Into<String>) -> Self {
        Self { file: file.to_owned(), noun, reason: reason.into() }
    }
}

/// Adds the file's items to `items`. A broken file still gives those before its error.
pub fn read(file: &Rc<File>, options: &Options<'_>, items: &mut Vec<Item>) -> Result<(), Omission> {
    let skipped = |noun, reason: &str| Err(Omission::Skipped(Skipped::new(&file.name, noun, reason)));
    if file.is_in_folder && fragment::is_helm_template(file) {
        return skipped(CHART_TEMPLATE, UNRENDERED);
    }
    if file.is_in_folder && file.path.as_ref().is_some_and(|path| path.ends_with("Chart.yaml")) {
        return skipped("chart", UNRENDERED);
    }
    if file.is_in_folder && fragment::is_ytt_template(file) {
        return skipped(TEMPLATE, "It has ytt's annotations, which start with #@.");
    }
    if let Some(title) = options.rules.recognise_text(&file.text) {
        if fragment::has_actions(file) {
            return skipped(TEMPLATE, "It has template actions, such as {{ ... }}.");
        }
        items.push(text_item(title, file, options));
        return Ok(());
    }
    let before = items.len();
    let mut is_too_large = false;
    let mut misspelt = None;
    let (rest, outcome) = file.read_objects(|value, bytes| {
        if !options.admits(&value, bytes.len()) {
            is_too_large = true;
            return;
        }
        misspelt = misspelt.take().or_else(|| crate::rules::wrong_kind(&value));
        let origin = origin_in(file, bytes);
        // A document can look like an object, and yet not be one for the API server.
        items.push(match options.rules.recognise_values(&value) {
            Some(title) => values_item(title, value, &file.name, origin, options),
            None => Item::object(&Object::new(value, options.namespace), Tool::Files, origin),
        });
    });
    if is_too_large || !options.admits(&rest.values, file.text.len()) {
        let cause = format!("the aliases of all files together expand past the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Omission::Problem(Problem::new(&file.name, cause)));
    }
    if let Some(cause) = misspelt.or_else(|| crate::rules::wrong_kind(&rest.values)) {
        return Err(Omission::Problem(Problem::new(&file.name, cause)));
    }
    if let Some(title) = options.rules.recognise_values(&rest.values) {
        items.push(values_item(title, rest.values, &file.name, Origin::written(file, rest.bytes), options));
    }
    match outcome {
        Err(error) if file.is_in_folder && fragment::looks_templated(file, error.line) => {
            skipped(TEMPLATE, &format!("It has template syntax at line {}, and is not valid YAML there.", error.line))
        }
        Err(error) if file.is_in_folder && !fragment::looks_like_manifest(file) => {
            skipped(UNRELATED, &format!("It has no Kubernetes object, and is not valid YAML at line {}.", error.line))
        }
        Err(error) => Err(Omission::Problem(file.problem(&error))),
        Ok(()) if items.len() == before => {
            skipped(UNRELATED, "It has no Kubernetes object, and no values of a chart that forecheck knows.")
        }
        Ok(()) => Ok(()),
    }
}

pub fn not_text(problem: &Problem) -> Skipped {
    Skipped::new(&problem.file, UNRELATED, "It is not text.")
}

pub fn unknown_values(file: &File) -> Skipped {
    Skipped::new(
        &file.name,
        "values file",
        "The values are not those of a chart that forecheck knows. Name the chart's folder too.",
    )
}

/// For a file that only a kustomization reads. That of a kustomization itself needs no mention.
pub fn accessory(file: &File) -> Option<Skipped> {
    let is_kustomization =
        input::kustomization::FILE_NAMES.iter().any(|name| file.name.rsplit('/').next() == Some(name));
    let reason = "It is a patch or another input of a kustomization that was not built.";
    (!is_kustomization).then(|| Skipped::new(&file.name, "patch file", reason))
}

/// The values of one release, merged in order as Helm does, with the source of each file.
pub fn merged_values(files: &[Rc<File>]) -> Result<(Value, Vec<FieldSource>), Problem> {
    let mut values = Value::Null;
    let mut field_sources = Vec::new();
    for file in files {
        let mut bytes = Vec::new();
        let read = input::documents(&file.text, |document| {
            bytes.push(document.bytes);
            overlay(&mut values, document.value);
        });
        read.map_err(|error| file.problem(&error))?;
        if !values.is_object() && !bytes.is_empty() {
            return Err(Problem::new(&file.name, "a values file has to be a map of keys and values"));
        }
        field_sources.push(FieldSource::new(&Origin::written(file, bytes), ""));
    }
    Ok((values, field_sources))
}

/// Nobody can edit a pipe, so an object that Helm has put into one is traced to its template.
fn origin_in(file: &Rc<File>, bytes: std::ops::Range<usize>) -> Origin {
    let template = input::source_comment(&file.text, bytes.start).filter(|_| file.path.is_none());
    let mut origin = Origin::written(file, vec![bytes]);
    origin.template = template.map(str::to_owned);
    origin
}

fn text_item(title: &'static str, file: &Rc<File>, options: &Options<'_>) -> Item {
    let path = file.path.as_ref().and_then(|path| path.canonicalize().ok());
    let content = Content::Text { text: file.text.clone(), path, environment: options.environment.clone() };
    Item::document(title, &file.name, content, Origin::written(file, std::iter::once(0..file.text.len()).collect()))
}

fn values_item(title: &'static str, values: Value, file: &str, origin: Origin, options: &Options<'_>) -> Item {
    let release = ChartRelease::new(Values::written(values), options.namespace, options.chart_version);
    Item::document(title, file, Content::Values(Arc::new(release)), origin)
}
