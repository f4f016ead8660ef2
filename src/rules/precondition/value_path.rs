//! A path into a chart's values or into an object, in which `[*]` walks a list.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;

/// A path such as database.host, spec.rules[*].name or metadata.labels["example.com/team"].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String")]
pub struct ValuePath(Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Key(String),
    Index(usize),
    EachItem,
}

impl ValuePath {
    /// The map keys in it, in their order.
    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None }).collect()
    }

    /// The part of the path that ends with its last `[*]`.
    pub fn walk(&self) -> Self {
        let length = self.0.iter().rposition(|step| *step == Step::EachItem).map_or(0, |last| last + 1);
        Self(self.0[..length].to_vec())
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// Each way to put an index in the place of every `[*]`, so that the path leads to an item of `root`.
    pub fn turns(&self, root: &Value) -> Vec<Vec<usize>> {
        let mut reached = vec![(Vec::new(), root)];
        for step in &self.0 {
            let mut next = Vec::new();
            for (indices, value) in reached {
                match step {
                    Step::Key(key) => next.push((indices, &value[key])),
                    Step::Index(index) => next.push((indices, &value[index])),
                    Step::EachItem => {
                        let items = value.items().iter().enumerate();
                        next.extend(items.map(|(index, item)| ([&indices[..], &[index]].concat(), item)));
                    }
                }
            }
            reached = next;
        }
        reached.into_iter().map(|(indices, _)| indices).collect()
    }

    /// The field that the path names in one of the [`Self::turns`].
    pub fn in_turn(&self, turn: &[usize]) -> Path {
        let mut indices = turn.iter().copied();
        self.0.iter().fold(Path::default(), |path, step| match step {
            Step::Key(key) => path.key(key),
            Step::Index(index) => path.index(*index),
            Step::EachItem => path.index(indices.next().unwrap_or_default()),
        })
    }
}

/// Whether `found` is `wanted`, or one of them if that is a list. null stands for not set.
pub fn is_one_of(found: &Value, wanted: &Value) -> bool {
    let is_it = |choice: &Value| is_set(choice) == is_set(found) && choice.printed() == found.printed();
    if wanted.is_array() { wanted.items().iter().any(is_it) } else { is_it(wanted) }
}

pub fn is_set(value: &Value) -> bool {
    !value.is_null() && value != ""
}

impl fmt::Display for ValuePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marks = vec![usize::MAX; self.0.len()];
        formatter.write_str(&self.in_turn(&marks).to_string().replace(&usize::MAX.to_string(), "*"))
    }
}

impl TryFrom<String> for ValuePath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let invalid = || format!("{} is not a valid path, such as database.host or spec.rules[*].name.", quote(&text));
        steps(&text).map(Self).ok_or_else(invalid)
    }
}

fn steps(text: &str) -> Option<Vec<Step>> {
    // People bring a leading dot along from Helm and from JSONPath.
    let mut rest = text.strip_prefix(".Values.").or(text.strip_prefix('.')).unwrap_or(text);
    let mut steps = Vec::new();
    loop {
        if let Some(bracketed) = rest.strip_prefix('[') {
            let (inside, after) = bracketed.split_once(']')?;
            steps.push(bracketed_step(inside)?);
            rest = after;
        } else {
            let (key, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
            if key.is_empty() || key.contains([']', '*', '{', '$', ' ']) {
                return None;
            }
            steps.push(Step::Key(key.to_owned()));
            rest = after;
        }
        if rest.is_empty() {
            return Some(steps);
        }
        if !rest.starts_with('[') {
            rest = rest.strip_prefix('.')?;
        }
    }
}

fn bracketed_step(inside: &str) -> Option<Step> {
    if inside == "*" {
        return Some(Step::EachItem);
    }
    let key = ['"', '\''].into_iter().find_map(|quote| inside.strip_prefix(quote)?.strip_suffix(quote));
    key.map(|key| Step::Key(key.to_owned())).or_else(|| inside.parse().ok().map(Step::Index))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nested_lists_are_walked_item_by_item() {
        let root = json!({"rules": [{"to": [{"a.b": 1}, {}]}, {}, {"to": [{"a.b": 3}]}]});
        let path = ValuePath::try_from(r#".rules[*].to[*]["a.b"]"#.to_owned()).unwrap();
        let fields: Vec<_> = path.walk().turns(&root).iter().map(|turn| path.in_turn(turn)).collect();
        assert_eq!(
            fields.iter().map(|field| field.value_in(&root)).collect::<Vec<_>>(),
            [&json!(1), &json!(null), &json!(3)]
        );
        assert_eq!(fields[2].to_string(), r#"rules[2].to[0]["a.b"]"#);
    }

    #[test]
    fn what_is_not_a_path_is_refused() {
        for text in ["", "a..b", "a.", "a[", "a[x]", "a[0]b", "a.*", "{{ .Values.a }}", "$.a"] {
            assert!(ValuePath::try_from(text.to_owned()).is_err(), "{text}");
        }
    }
}
