//! The words for what only the way of writing makes a fault.

use serde_json::Value;

use super::Write;
use super::apply::Conflict;
use super::request::Request;
use crate::finding::Finding;
use crate::formats::json::{Path, Segment};
use crate::formats::wording::{count, quote};
use crate::k8s::schema::SchemaSource;
use crate::model::validation::{Fault, Holds, Suggestion, UnknownField};

const MAY_BE_LATER: &str = "A later Kubernetes than forecheck knows may have this field.";

pub fn remedy_for_leftover(path: &Path, request: &Request) -> String {
    let object = &request.sent;
    let command =
        |patch: Value| format!("First run `kubectl patch {} --type merge -p '{patch}'`.", object.key().for_kubectl());
    match path.segments() {
        [_, Segment::Key(strategy), Segment::Key(leftover)] if leftover == "rollingUpdate" => {
            let strategy = strategy.as_str();
            command(
                serde_json::json!({"spec": {strategy: {"type": object["spec"][strategy]["type"], "rollingUpdate": null}}}),
            )
        }
        _ => "First change that field in the live object, or delete the object.".to_owned(),
    }
}

pub fn unknown_field(field: &UnknownField, dropper: Option<&str>, write: &Write<'_>, request: &Request) -> Finding {
    let name = quote(field.path.segments().last().and_then(Segment::as_key).unwrap_or_default());
    let is_of_crd = field.path.segments().first().and_then(Segment::as_key) != Some("metadata");
    let crd = match write.schema.source() {
        SchemaSource::Crd { name, .. } if is_of_crd => Some(name),
        _ => None,
    };
    let holder = crd.map_or(format!("the schema of {}", request.sent.kind()), |name| format!("the CRD {name}"));
    let effect = dropper
        .map_or("the API server refuses the object".to_owned(), |who| format!("{who} drops it without an error"));
    let remedy = match (&field.suggestion, crd) {
        (Some(suggestion @ (Suggestion::Misspelt(_) | Suggestion::Misplaced(_))), _) => suggestion.to_string(),
        (similar, crd) => {
            let newer = if crd.is_some() { ", or first apply a newer CRD that has it" } else { "" };
            format!("Remove it{newer}.{}", similar.as_ref().map(|it| format!(" {it}")).unwrap_or_default())
        }
    };
    let message = format!("{name} is an unknown field, which {holder} does not declare here, so {effect}.");
    let is_slip = matches!(field.suggestion, Some(Suggestion::Misspelt(_) | Suggestion::Misplaced(_)));
    let may_be_later = *write.schema.source() == SchemaSource::Shipped && write.schema.minor.is_none() && !is_slip;
    Finding::new(field.path.clone(), message, remedy).softened(may_be_later.then_some(MAY_BE_LATER))
}

/// A null leaves a live map or list as it is.
pub fn null_fault(path: Path, write: &Write<'_>) -> Fault {
    let node = path.segments().iter().try_fold(write.schema.root(), |node, segment| match segment {
        Segment::Key(key) => node.child(key),
        Segment::Index(_) => Some(node.item()),
    });
    let types = node.map(|node| node.types()).unwrap_or_default();
    let is_collection = types.admit(&Value::Array(Vec::new())) || types.admit(&Value::Object(Default::default()));
    let message = format!(
        "this key is null, as one is that is left empty, and a server-side apply is refused unless it is {types}."
    );
    let finding = Finding::new(path, message, "Give it a value, or leave the key out.");
    Fault { finding, holds: if is_collection { Holds::IfWhole } else { Holds::Always } }
}

/// One for each manager.
pub fn conflict_findings(mut conflicts: Vec<Conflict>, request: &Request) -> Vec<Finding> {
    conflicts.sort_by(|first, second| first.manager.cmp(&second.manager));
    let of_manager = |all: &[Conflict]| {
        let Conflict { path, manager, numbers } = &all[0];
        let (live, new) =
            numbers.map_or_else(Default::default, |(live, new)| (format!(" to {live}"), format!(" of {new}")));
        let more = if all.len() > 1 {
            format!(" The same goes for {}.", count(all.len() - 1, "other field"))
        } else {
            String::new()
        };
        let message = format!(
            "field manager {} has set this field{live}, so a server-side apply{new} stops with a conflict.{more}",
            quote(manager)
        );
        let program = if request.client.is_helm() { "helm" } else { "kubectl" };
        let remedy = format!(
            "Give {program} the flag --force-conflicts, or leave the field to that manager by removing it from the manifest."
        );
        Finding::new(path.clone(), message, remedy).keyed(manager).doubt()
    };
    conflicts.chunk_by(|first, second| first.manager == second.manager).map(of_manager).collect()
}
