//! The Applications that an ApplicationSet makes from a list, or from the folders of the repository.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::directory_generator;
use crate::formats::json::{Json, tree};
use crate::gitops::build::limits::Limits;
use crate::gitops::discover::checkout::Checkout;
use crate::k8s::Object;

/// Hands over those that can be worked out, and returns why there may be more. The reason completes "it was not
/// followed, because ...".
pub fn applications(
    set: &Object,
    checkout: &Checkout<'_>,
    limits: &Limits,
    mut visit: impl FnMut(Value),
) -> Result<(), String> {
    let spec = &set["spec"];
    if spec["templatePatch"].is_truthy() {
        return Err("it has a templatePatch".to_owned());
    }
    let template = json!({
        "apiVersion": set["apiVersion"], "kind": "Application",
        "metadata": spec.at("template.metadata"), "spec": spec.at("template.spec"),
    });
    let cost = tree::cost(&template);
    let mut outcome = Ok(());
    for generator in spec["generators"].items() {
        limits.check()?;
        let Some(elements) = elements(generator, checkout) else {
            outcome = Err("it has a generator other than a plain list or the directories of this repository");
            continue;
        };
        for element in &elements {
            limits.grow(cost)?;
            let mut application = template.clone();
            fill(&mut application, element, limits)?;
            if is_unresolved(&application) {
                outcome = Err("its template does more than insert the generator's values");
                continue;
            }
            application["metadata"]["namespace"] = set.namespace().into();
            visit(application);
        }
    }
    outcome.map_err(str::to_owned)
}

/// The folders below which a set that was not followed may apply patches or settings of its own.
pub fn changed_folders(set: &Object, checkout: &Checkout<'_>) -> Vec<PathBuf> {
    let spec = set.at("spec.template.spec");
    let changes = |source: &&Value| {
        source["kustomize"].is_truthy() || source["plugin"].is_object() || set.at("spec.templatePatch").is_truthy()
    };
    sources(spec)
        .filter(changes)
        .filter_map(|source| fixed_folder(source, source["path"].as_str()?, checkout))
        .collect()
}

/// The folders below which a set that was not followed looks for what it applies.
pub fn generated_folders(set: &Object, checkout: &Checkout<'_>) -> Vec<PathBuf> {
    let of_template = sources(set.at("spec.template.spec")).map(|source| (source, source));
    let generators = set.at("spec.generators").items().iter().map(|generator| &generator["git"]);
    let patterns = generators.flat_map(|git| git["directories"].items().iter().map(move |entry| (git, entry)));
    let named = of_template.chain(patterns).filter(|(_, entry)| entry["exclude"] != true);
    let paths =
        named.filter_map(|(source, entry)| Some((source, entry["path"].as_str().filter(|it| !it.starts_with('{'))?)));
    paths.filter_map(|(source, path)| fixed_folder(source, path, checkout)).collect()
}

/// The start of `path` that is neither a template nor a pattern.
fn fixed_folder(source: &Value, path: &str, checkout: &Checkout<'_>) -> Option<PathBuf> {
    let fixed = match path.split_once(['{', '*']) {
        Some((before, _)) => before.rsplit_once('/').map_or("", |(folder, _)| folder),
        None => path,
    };
    // A path that is all template could be anywhere.
    checkout.resolve(if fixed.is_empty() { "" } else { source["repoURL"].text() }, fixed)
}

/// The values for each Application, or `None` if they cannot be worked out.
fn elements(generator: &Value, checkout: &Checkout<'_>) -> Option<Vec<Value>> {
    if generator.entries().count() != 1 {
        return None;
    }
    if let Some(git) = generator.get("git") {
        return directory_generator::elements(git, checkout);
    }
    let list = generator["list"].as_object()?;
    list.keys().all(|key| key == "elements").then(|| generator.at("list.elements").items().to_vec())
}

fn sources(spec: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(&spec["source"]).chain(spec["sources"].items())
}

/// Alerts and other text in inline values may have braces of their own, so only what decides the build counts.
fn is_unresolved(application: &Value) -> bool {
    let spec = &application["spec"];
    let of_sources = sources(spec)
        .flat_map(|source| ["path", "chart", "targetRevision", "helm", "kustomize"].map(|key| &source[key]));
    let mut is_found = !application.at("metadata.name").is_string();
    for value in of_sources.chain([&spec["destination"], application.at("metadata.name")]) {
        value.for_each_text(&mut |text| is_found |= text.contains("{{"));
    }
    is_found
}

fn fill(value: &mut Value, element: &Value, limits: &Limits) -> Result<(), String> {
    match value {
        Value::String(text) if text.contains("{{") => filled(text, element, limits).map(|filled| *text = filled),
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, element, limits)),
        Value::Object(map) => map.values_mut().try_for_each(|inner| fill(inner, element, limits)),
        _ => Ok(()),
    }
}

/// Replaces `{{name}}`, and a Go template's `{{ .name }}`.
fn filled(text: &str, element: &Value, limits: &Limits) -> Result<String, String> {
    let mut pieces = text.split("{{");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once("}}").and_then(|(action, after)| {
            let key = action.trim().trim_start_matches('.');
            let value = element.get(key).unwrap_or_else(|| element.at(key));
            (value.is_string() || value.is_number() || value.is_boolean()).then(|| (value.printed(), after))
        });
        let (inserted, rest) = known.unwrap_or(("{{".into(), piece));
        limits.grow(inserted.len())?;
        result.extend([&*inserted, rest]);
    }
    Ok(result)
}
