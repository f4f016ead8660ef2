//! Why admission refuses a pod whose template is valid. Paths start at the pod's `spec`.

use serde_json::Value;

use super::containers;
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::selector::Selector;
use crate::k8s::{Object, is_stored_as, kind};
use crate::unknown::Unknown;
use crate::world::World;

/// Only a pod is held to this, and not its template.
pub fn padded_images(spec: &Value) -> Vec<Finding> {
    let padded = containers(spec).filter(|it| it.value["image"].text().contains(char::is_whitespace));
    let finding = |container: super::Container<'_>| {
        let image = quote(container.value["image"].text());
        let message = format!("the image {image} has white space in it, so no pod can start.");
        Finding::new(container.path().key("image"), message, "Remove the white space.").doubt()
    };
    padded.map(finding).collect()
}

/// The fields that the Priority plugin fills in itself, and that the pod sets otherwise.
pub fn priority_conflicts(spec: &Value, world: World<'_>) -> Result<Vec<Finding>, Unknown> {
    if spec["priority"].is_null() && spec["preemptionPolicy"].is_null() {
        return Ok(Vec::new());
    }
    let (name, classes) =
        (spec["priorityClassName"].text(), world.list(kind::PRIORITY_CLASS, "", &Selector::default()));
    let classes = classes.complete()?;
    let is_its = |class: &&Object| if name.is_empty() { class["globalDefault"] == true } else { class.name() == name };
    let class = classes.iter().map(|class| &**class).filter(is_its).min_by_key(|class| class["value"].as_i64());
    if class.is_none() && !name.is_empty() {
        return Ok(Vec::new());
    }
    let source =
        class.map_or("a pod without a PriorityClass".to_owned(), |it| format!("PriorityClass {}", quote(it.name())));
    let class: &Value = class.map_or(&Value::Null, |class| class);
    let due = [
        ("priority", Value::from(class["value"].as_i64().unwrap_or(0))),
        ("preemptionPolicy", class["preemptionPolicy"].text_or("PreemptLowerPriority").into()),
    ];
    let conflicts = due.into_iter().filter(|(field, due)| !spec[field].is_null() && spec[field] != *due);
    let finding = |(field, due): (&str, Value)| {
        let (own, due) = (quote(&spec[field].printed()), quote(&due.printed()));
        let message = format!("{field} is {own}, but {source} has {due}, so no pod can be created.");
        Finding::new(field, message, format!("Remove {field}, and name a PriorityClass that has the value."))
    };
    Ok(conflicts.map(finding).collect())
}

pub fn runtime_conflicts(spec: &Value, world: World<'_>) -> Result<Vec<Finding>, Unknown> {
    let name = spec["runtimeClassName"].text();
    let class = if name.is_empty() { None } else { world.get(kind::RUNTIME_CLASS, "", name)? };
    let Some(class) = class else { return Ok(Vec::new()) };
    let mut findings = Vec::new();
    for (label, due) in class.at("scheduling.nodeSelector").entries() {
        if let Some(own) = spec["nodeSelector"].get(label).filter(|own| *own != due) {
            let (own, name, due) = (quote(&own.printed()), quote(name), quote(&due.printed()));
            let message =
                format!("the pod selects {own}, but RuntimeClass {name} selects {due}, so no pod can be created.");
            findings.push(Finding::new(
                Path::from("nodeSelector").key(label),
                message,
                "Remove the label from nodeSelector.",
            ));
        }
    }
    let (own, due) = (&spec["overhead"], class.at("overhead.podFixed"));
    if own.is_truthy() && !(is_stored_as(own, due) && is_stored_as(due, own)) {
        let message = format!("overhead differs from that of RuntimeClass {}, so no pod can be created.", quote(name));
        findings.push(Finding::new("overhead", message, "Remove it, since the API server fills it in."));
    }
    Ok(findings)
}
