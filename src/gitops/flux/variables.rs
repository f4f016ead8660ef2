//! Flux's `postBuild` substitutions. A variable whose value is not in the repository stays a placeholder.

use std::collections::HashMap;

use serde_json::Value;

use crate::formats::json::{Json, tree};
use crate::formats::yaml;
use crate::gitops::build::limits::Limits;

const SWITCH: &str = "kustomize.toolkit.fluxcd.io/substitute";
const MAX_NESTING: usize = 8;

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
        if ["labels", "annotations"].iter().any(|field| object["metadata"][field][SWITCH] == "disabled") {
            return Ok(());
        }
        self.fill_value(object, limits)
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
        let is_part_of_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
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
