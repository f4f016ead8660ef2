//! Holds a custom resource to the schema of its CRD.

mod cel;
mod format;
mod pattern;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::structure::{shown, wrong_type};
use super::{Faults, Field, Holds};
use crate::finding::{Finding, MAX_FINDINGS};
use crate::formats::json::{Json, Trail};
use crate::formats::wording::{count, did_you_mean, list, quote};
use crate::k8s::schema::{Node, Schema, Type};
use crate::unknown::{Cause, Unknown};

/// A step is one value against one schema. Compiling and running a pattern cost more.
const MAX_STEPS: usize = 2_000_000;

pub struct Options {
    /// When a value that the schema forbids is refused. An update may keep one that an earlier schema allowed.
    pub values_hold: Holds,
    pub types_hold: Holds,
    /// A CEL rule has no limit on its cost here, so only the command line runs them.
    pub runs_cel: bool,
}

struct Walk<'a> {
    options: &'a Options,
    faults: Faults,
    steps: usize,
    /// Whether a check was passed over, so that what seems to match may not.
    is_unsure: bool,
    /// The API server tolerates repeated keys in an update of an object that has any.
    allows_duplicates: bool,
    rules: Vec<cel::Pending<'a>>,
}

/// `old` is the object that it replaces. `Err` says what could not be checked.
pub fn check(
    object: &Value,
    old: Option<&Value>,
    root: Node<'_>,
    options: &Options,
    faults: &mut Faults,
) -> Result<(), Unknown> {
    let allows_duplicates = old.is_some_and(|old| has_duplicates(old, root));
    let mut walk =
        Walk { options, faults: Faults::default(), steps: 0, is_unsure: false, allows_duplicates, rules: Vec::new() };
    walk.check(object, old, root, &Trail::Root);
    if walk.steps > MAX_STEPS {
        return Err(Unknown::new(Cause::TooLarge, "an object takes too long to be held to the schema of its CRD"));
    }
    // As in the API server, CEL rules wait until the types are right.
    let rules = if walk.faults.list.is_empty() { walk.rules } else { Vec::new() };
    faults.list.append(&mut walk.faults.list);
    cel::run(&rules, faults)
}

impl<'a> Walk<'a> {
    fn check(&mut self, value: &'a Value, old: Option<&'a Value>, node: Node<'a>, trail: &Trail<'_>) {
        self.steps += 1;
        // Kubernetes calls it ratcheting: what an update leaves as it was is not validated.
        if old == Some(value) || self.steps > MAX_STEPS || self.faults.list.len() > MAX_FINDINGS {
            return;
        }
        let schema = node.field;
        if value.is_null() && (schema.nullable || node.types().is_any()) {
            return;
        }
        if !node.types().admit(value) {
            let is_fraction = value.is_number() && node.types().has(Type::Integer);
            let holds = if is_fraction || value.is_null() { self.options.values_hold } else { self.options.types_hold };
            return self.faults.push(holds, wrong_type(&Field { value, path: trail.path() }, node.types()));
        }
        match value {
            Value::Object(_) => self.check_map(value, old, node, trail),
            Value::Array(items) => self.check_list(items, old, node, trail),
            _ => {}
        }
        if let Some((problem, remedy)) = self.problem(value, schema) {
            let field = Field { value, path: trail.path() };
            let is_lack = value.is_object() || value.is_array();
            let holds = if is_lack { Holds::IfWhole } else { self.options.values_hold };
            self.faults.add(holds, &field, format!("{} {problem}.", field.described()), remedy);
        }
        for part in &schema.all_of {
            self.check(value, old, node.restricted_by(part), trail);
        }
        self.check_alternatives(value, node, trail);
        if self.options.runs_cel && !schema.validations.is_empty() {
            self.rules.push(cel::Pending { schema, value, old, path: trail.path() });
        }
    }

    fn check_map(&mut self, map: &'a Value, old: Option<&'a Value>, node: Node<'a>, trail: &Trail<'_>) {
        self.steps += node.field.required.len();
        for key in node.field.required.iter().filter(|key| map.get(&***key).is_none()) {
            let field = Field { value: &Value::Null, path: trail.path().key(key) };
            self.faults.add(
                Holds::IfWhole,
                &field,
                format!("{} is required, but is missing.", field.name()),
                "Set it.",
            );
        }
        for (key, inner) in map.entries() {
            if let Some(schema) = node.field.entry(key) {
                self.check(
                    inner,
                    old.and_then(|old| old.get(key)),
                    node.restricted_by(schema),
                    &Trail::Key(trail, key),
                );
            }
        }
    }

    fn check_list(&mut self, items: &'a [Value], old: Option<&'a Value>, node: Node<'a>, trail: &Trail<'_>) {
        // Only the items of a list with keys have an old version.
        let old_items = old.filter(|_| &*node.field.list_type == "map").map_or(&[][..], Json::items);
        let old_items: HashMap<String, &Value> = old_items.iter().map(|it| (node.key_of(it).to_string(), it)).collect();
        let mut seen = HashSet::new();
        for (index, item) in items.iter().enumerate() {
            let trail = Trail::Index(trail, index);
            let key = node.is_keyed_list().then(|| node.key_of(item));
            let text = key.as_ref().map(Value::to_string);
            self.check(item, text.as_ref().and_then(|text| old_items.get(text).copied()), node.item(), &trail);
            if let Some((key, text)) = key.zip(text)
                && !seen.insert(text)
                && !self.allows_duplicates
            {
                let message = format!("the list has duplicate entries for {}.", shown(&key));
                self.faults.push(self.options.values_hold, Finding::new(trail.path(), message, "Keep one."));
            }
        }
    }

    /// What is wrong with the value itself, to follow its name, and what to do.
    fn problem(&mut self, value: &Value, schema: &Schema) -> Option<(String, String)> {
        let is_choice =
            |choice: &Value| choice == value || choice.as_f64().is_some_and(|it| Some(it) == value.as_f64());
        self.steps += schema.choices.len();
        if !schema.choices.is_empty() && !schema.choices.iter().any(is_choice) {
            let hint = did_you_mean(value.text(), schema.choices.iter().filter_map(Value::as_str));
            let choices = list(schema.choices.iter().map(|choice| quote(&choice.printed())));
            return Some(("is an unsupported value".to_owned(), format!("Choose from {choices}.{hint}")));
        }
        let (size, noun, least, most) = match value {
            Value::Number(number) => return out_of_range(number.as_f64()?, schema),
            Value::String(text) => (text.chars().count(), "character", schema.min_length, schema.max_length),
            Value::Array(items) => (items.len(), "item", schema.min_items, schema.max_items),
            Value::Object(map) => (map.len(), "field", schema.min_properties, schema.max_properties),
            Value::Bool(_) | Value::Null => return None,
        };
        let has = format!("has {}", count(size, noun));
        if let Some(least) = least.filter(|least| (size as u64) < *least) {
            return Some((has, format!("Give it at least {least}.")));
        }
        if let Some(most) = most.filter(|most| size as u64 > *most) {
            return Some((has, format!("Give it no more than {most}.")));
        }
        let text = value.as_str()?;
        if format::is_broken(&schema.format, text) {
            return Some((format!("is not a valid {}", schema.format), "Correct it.".to_owned()));
        }
        let matches = pattern::matches(&schema.pattern, text, &mut self.steps);
        self.is_unsure |= matches.is_none() || !schema.format.is_empty();
        let remedy = || format!("It should match {}.", quote(&schema.pattern));
        (matches == Some(false)).then(|| ("does not have the form that its CRD asks for".to_owned(), remedy()))
    }

    fn check_alternatives(&mut self, value: &'a Value, node: Node<'a>, trail: &Trail<'_>) {
        let schema = node.field;
        let was_unsure = std::mem::take(&mut self.is_unsure);
        let mut complaints = |forms: &'a [Schema]| -> Vec<Finding> {
            forms.iter().filter_map(|form| self.complaint(value, node.restricted_by(form), trail)).collect()
        };
        let (of_any, of_one) = (complaints(&schema.any_of), complaints(&schema.one_of));
        let is_excluded = schema.not.as_deref().is_some_and(|not| complaints(std::slice::from_ref(not)).is_empty());
        let unmatched = [(&schema.any_of, &of_any), (&schema.one_of, &of_one)]
            .into_iter()
            .find(|(forms, complaints)| !forms.is_empty() && complaints.len() == forms.len());
        let field = || Field { value, path: trail.path() };
        let holds = if value.is_object() { Holds::IfWhole } else { self.options.values_hold };
        if let Some((_, complaints)) = unmatched {
            let reasons = list(complaints.iter().take(3).map(|it| it.message.trim_end_matches('.')));
            let message = format!("{} has none of the forms that its CRD allows: {reasons}.", field().name());
            self.faults.add(holds, &field(), message, "Give it one of them.");
        } else if !self.is_unsure && (is_excluded || schema.one_of.len() > of_one.len() + 1) {
            let message = format!("{} has a value, or fields together, that its CRD excludes.", field().name());
            self.faults.add(holds, &field(), message, "Keep one of the fields that exclude each other.");
        }
        self.is_unsure |= was_unsure;
    }

    /// The first fault of `value` against one of several forms.
    fn complaint(&mut self, value: &'a Value, form: Node<'a>, trail: &Trail<'_>) -> Option<Finding> {
        let others = std::mem::take(&mut self.faults);
        self.check(value, None, form, trail);
        std::mem::replace(&mut self.faults, others).list.into_iter().next().map(|fault| fault.finding)
    }
}

fn out_of_range(number: f64, schema: &Schema) -> Option<(String, String)> {
    let remedy = match (schema.minimum, schema.maximum, schema.multiple_of) {
        (Some(least), ..) if schema.exclusive_minimum && number <= least => format!("Use more than {least}."),
        (Some(least), ..) if number < least => format!("Use {least} or more."),
        (_, Some(most), _) if schema.exclusive_maximum && number >= most => format!("Use less than {most}."),
        (_, Some(most), _) if number > most => format!("Use {most} or less."),
        // Go allows for rounding where the factor is a fraction.
        (.., Some(factor)) if factor >= 1.0 && factor.fract() == 0.0 && number % factor != 0.0 => {
            format!("Use a multiple of {factor}.")
        }
        _ => return None,
    };
    Some(("is out of range".to_owned(), remedy))
}

fn has_duplicates(value: &Value, node: Node<'_>) -> bool {
    let mut seen = HashSet::new();
    let is_repeated = |item: &Value| node.is_keyed_list() && !seen.insert(node.key_of(item).to_string());
    value.items().iter().any(is_repeated)
        || value.items().iter().any(|item| has_duplicates(item, node.item()))
        || value.entries().any(|(key, inner)| node.child(key).is_some_and(|child| has_duplicates(inner, child)))
}
