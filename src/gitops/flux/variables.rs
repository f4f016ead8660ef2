//! Flux's `postBuild` substitutions. A variable whose value is not in the repository stays a placeholder.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::finding::Finding;
use crate::formats::json::{Json, Path, Trail, tree};
use crate::formats::wording::did_you_mean;
use crate::formats::yaml;
use crate::gitops::Run;
use crate::gitops::build::limits::Limits;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
const MAX_NESTING: usize = 8;
const MAX_UNDEFINED: usize = 5;
const IF_LENIENT: &str = "This only warns, since the repository shows a Flux before 2.9, which leaves it empty.";

#[derive(Default)]
pub struct Variables {
    /// `None` for a value that is secret.
    pub values: HashMap<String, Option<String>>,
    /// Whether a source is out of sight, so that any variable may be set.
    pub has_hidden_source: bool,
}

enum Source<'a> {
    Variable(&'a str),
    /// It may hold variables itself.
    Default(&'a str),
}

impl Variables {
    /// The error completes "it was not built, because ...".
    pub fn fill(&self, object: &mut Value, limits: &Limits) -> Result<(), String> {
        if is_switched_off(object) { Ok(()) } else { self.fill_value(object, limits) }
    }

    /// The first few variables in `object` that nothing defines, and that have no default.
    pub fn undefined(&self, object: &Value, run: &Run<'_>) -> Vec<Finding> {
        let mut found = Vec::new();
        if !self.has_hidden_source && !is_switched_off(object) {
            self.find_undefined(object, &Trail::Root, &mut found);
        }
        let finding = |(path, name): (Path, &str)| {
            // In a Secret it may be a part of a password.
            let (title, hint) = match object["kind"].text() {
                "Secret" => ("a variable in this Secret".to_owned(), String::new()),
                _ => (format!("the variable ${{{name}}}"), did_you_mean(name, self.values.keys().map(String::as_str))),
            };
            let remedy = "Define it under postBuild, or write $${...} if it is not meant for Flux.";
            let finding =
                Finding::new(path, format!("nothing defines {title}, so Flux fails to substitute it.{hint}"), remedy);
            finding.softened(run.has_lenient_flux().then_some(IF_LENIENT))
        };
        found.into_iter().map(finding).collect()
    }

    fn find_undefined<'v>(&self, value: &'v Value, trail: &Trail<'_>, found: &mut Vec<(Path, &'v str)>) {
        value.entries().for_each(|(key, inner)| self.find_undefined(inner, &Trail::Key(trail, key), found));
        value.items().iter().enumerate().for_each(|(at, it)| self.find_undefined(it, &Trail::Index(trail, at), found));
        let mut rest = value.text();
        while let Some((before, after)) = rest.split_once("${").filter(|_| found.len() < MAX_UNDEFINED) {
            let Some(end) = closing_brace(after) else { break };
            let name = &after[..end];
            let is_name = !name.is_empty() && name.chars().all(is_part_of_name);
            let is_new = || found.iter().all(|(_, other)| *other != name);
            if is_name && !before.ends_with('$') && !self.values.contains_key(name) && is_new() {
                found.push((trail.path(), name));
            }
            rest = &after[end + 1..];
        }
    }

    fn fill_value(&self, value: &mut Value, limits: &Limits) -> Result<(), String> {
        match value {
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill_value(item, limits)),
            Value::Object(map) => {
                if map.keys().any(|key| key.contains("${")) {
                    let expand_key = |(key, inner): (String, Value)| Ok((self.expand(&key, 0, limits)?, inner));
                    *map = std::mem::take(map).into_iter().map(expand_key).collect::<Result<_, String>>()?;
                }
                map.values_mut().try_for_each(|inner| self.fill_value(inner, limits))
            }
            Value::String(text) if text.contains("${") => {
                *value = retyped(text, self.expand(text, 0, limits)?);
                // A list or a map takes much more memory than its text.
                limits.grow(if value.is_array() || value.is_object() { tree::cost(value) } else { 0 })
            }
            _ => Ok(()),
        }
    }

    fn expand(&self, text: &str, nesting: usize, limits: &Limits) -> Result<String, String> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                expanded.extend([before, "${"]);
                rest = after;
                continue;
            }
            let Some(end) = closing_brace(after) else { break };
            expanded += before;
            match self.value_of(&after[..end]) {
                Some(Source::Variable(value)) => limits.grow(value.len()).map(|()| expanded += value)?,
                Some(Source::Default(text)) if nesting < MAX_NESTING => {
                    expanded += &self.expand(text, nesting + 1, limits)?;
                }
                _ => expanded.extend(["${", &after[..=end]]),
            }
            rest = &after[end + 1..];
        }
        Ok(expanded + rest)
    }

    fn value_of<'a>(&'a self, expression: &'a str) -> Option<Source<'a>> {
        let operation = expression.trim_start_matches(is_part_of_name);
        let name = &expression[..expression.len() - operation.len()];
        if operation.is_empty() {
            return self.values.get(name)?.as_deref().map(Source::Variable);
        }
        let default = operation.strip_prefix(':').unwrap_or(operation).strip_prefix(['=', '-'])?;
        match self.values.get(name) {
            Some(value) if value.as_deref() != Some("") => value.as_deref().map(Source::Variable),
            None if self.has_hidden_source => None,
            _ => Some(Source::Default(default)),
        }
    }
}

/// Whether a file installs a Flux before 2.9, or switches the strict substitutions off.
pub fn shows_lenient_flux(text: &str) -> bool {
    static SIGN: LazyLock<Regex> = LazyLock::new(|| {
        let before_version =
            r"Flux Version: |flux2/\S*(ref=|download/)|(flux-manifests|distribution:)(.*\n){1,5}?.*(tag|version): .?";
        Regex::new(&format!(r"({before_version})v?(0\.|2\.[0-8]\b)|StrictPostBuildSubstitutions=false"))
            .expect("it is valid")
    });
    text.contains("flux") && SIGN.is_match(text)
}

fn is_switched_off(object: &Value) -> bool {
    ["labels", "annotations"].iter().any(|field| object["metadata"][field][SWITCH] == "disabled")
}

fn is_part_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 1;
    text.find(|character| {
        open += i32::from(character == '{') - i32::from(character == '}');
        open == 0
    })
}

/// Flux substitutes in the YAML that kustomize prints, in which a text has no quotes unless it needs them.
fn retyped(written: &str, expanded: String) -> Value {
    let was_plain = written.starts_with(|first: char| first == '$' || first.is_alphanumeric())
        && ![": ", " #", "\n"].iter().any(|mark| written.contains(mark));
    let parsed = was_plain.then(|| yaml::first_document(&format!("value: {expanded}")).ok()).flatten();
    parsed.filter(|_| !expanded.contains("${")).map_or(Value::String(expanded), |parsed| parsed.at("value").clone())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn known_variables_are_filled_in_and_the_others_stay_placeholders() {
        let values = [("N", Some("3")), ("APP", Some("shop")), ("EMPTY", Some("")), ("TOKEN", None)];
        let values = values.map(|(name, value)| (name.to_owned(), value.map(str::to_owned))).into();
        let mut variables = Variables { values, has_hidden_source: false };
        let filled = |variables: &Variables, text: &str| {
            let mut object = json!({"field": text});
            variables.fill(&mut object, &Limits::new(std::time::Duration::MAX)).unwrap();
            object["field"].take()
        };
        for (text, expected) in [
            ("${N}", json!(3)),
            ("${APP}-${N}", json!("shop-3")),
            ("${OTHER:=${APP}}", json!("shop")),
            ("${EMPTY:-a}", json!("a")),
            ("$${APP} $APP", json!("${APP} $APP")),
            ("a: ${N}", json!("a: 3")),
            ("${TOKEN:=a} ${OTHER} ${APP/s/t} ${N", json!("${TOKEN:=a} ${OTHER} ${APP/s/t} ${N")),
        ] {
            assert_eq!(filled(&variables, text), expected, "{text}");
        }
        variables.has_hidden_source = true;
        assert_eq!(filled(&variables, "${OTHER:=a}"), "${OTHER:=a}");
    }
}
