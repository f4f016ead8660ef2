//! What an `object` asks of the fields of an object with `has`, and of several objects with the name `*`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Inquiry, Judgement, Target, Unmet};
use crate::formats::json::Json;
use crate::formats::wording::{list, quote};
use crate::k8s::Object;
use crate::k8s::selector::Selector;
use crate::rules::precondition::fields::ANY;
use crate::rules::precondition::format::NamedObject;
use crate::rules::precondition::value_path::{ValuePath, is_one_of};

impl Inquiry<'_> {
    /// Holds if any object of the kind in the namespace has the labels and the fields.
    pub(super) fn any_object(&self, wanted: &NamedObject, target: &Target<'_>) -> Judgement {
        let labels = wanted.labels.iter().flatten().map(|(label, value)| (label.clone(), value.0.clone()));
        let listing = self.world.list(&target.kind, target.listed_namespace(), &labels.collect::<Selector>());
        if listing.found.iter().any(|object| lacks(object, wanted).is_none()) {
            return Ok(None);
        }
        let found = listing.complete()?;
        let place = if target.listed_namespace().is_empty() {
            String::new()
        } else {
            format!(" in namespace {}", target.namespace)
        };
        let with_labels = if wanted.labels.is_some() { " with those labels" } else { "" };
        let fields = conditions(wanted.has.iter().flatten().collect());
        let what = if fields.is_empty() { "exists".to_owned() } else { format!("has {fields}") };
        let message = format!("no {}{with_labels}{place} {what}.", target.kind.name);
        let unmet = Unmet {
            is_about_detail: wanted.labels.is_some(),
            ..Unmet::new(&message, message.clone(), "Create one, or correct it.")
        };
        // Labels that select nothing are often meant for what an operator makes.
        if wanted.labels.is_some() && found.is_empty() {
            return Ok(Some(unmet.may_come_if(true)));
        }
        self.missing_object(unmet, &target.kind, target.namespace, "").map(Some)
    }
}

/// The entries of `has` that `object` does not meet. Those that walk one list have to hold for one item of it.
pub fn lacks(object: &Object, wanted: &NamedObject) -> Option<String> {
    let mut by_list = BTreeMap::<ValuePath, Vec<_>>::new();
    wanted.has.iter().flatten().for_each(|entry| by_list.entry(entry.0.walk()).or_default().push(entry));
    let is_met = |(walk, entries): &(ValuePath, Vec<(&ValuePath, &Value)>)| {
        let holds = |turn: &Vec<usize>| {
            entries.iter().all(|(path, value)| *value == ANY || is_one_of(path.in_turn(turn).value_in(object), value))
        };
        entries.iter().all(|(_, value)| *value == ANY) || walk.turns(object).iter().any(holds)
    };
    by_list.into_iter().find(|group| !is_met(group)).map(|(_, entries)| conditions(entries))
}

fn conditions(entries: Vec<(&ValuePath, &Value)>) -> String {
    let named: Vec<_> = entries.into_iter().filter(|(_, value)| *value != ANY).collect();
    if named.is_empty() {
        return String::new();
    }
    list(named.into_iter().map(|(path, value)| format!("{path} = {}", describe(value))))
}

/// A value, or the values of a list, as in `"All" or "Selector"`.
pub fn describe(wanted: &Value) -> String {
    match wanted {
        Value::Array(_) => wanted.items().iter().map(describe).collect::<Vec<_>>().join(" or "),
        Value::Null => "unset".to_owned(),
        Value::String(text) => quote(text),
        other => other.printed().into_owned(),
    }
}
