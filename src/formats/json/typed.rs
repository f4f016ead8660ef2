//! Reads what a person wrote into a type, and explains a mistake in the words of someone who writes YAML.

use serde::Deserialize;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::Path;
use crate::formats::wording::{did_you_mean, list, quote};

/// How the problem begins if a map has a key that its type lacks.
pub const UNKNOWN_KEY: &str = "unknown key";

/// How it begins if a value has the wrong type.
pub const WRONG_TYPE: &str = "the value has to be";

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub path: Path,
    /// One or more sentences.
    pub problem: String,
}

impl Mistake {
    pub fn at(path: impl Into<Path>, problem: impl Into<String>) -> Self {
        Self { path: path.into(), problem: problem.into() }
    }

    /// Puts `root` before its path.
    pub fn under(self, root: &Path) -> Self {
        Self { path: root.join(self.path), ..self }
    }
}

pub fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Mistake> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().iter().fold(Path::default(), |path, segment| match segment {
            Segment::Seq { index } => path.index(*index),
            Segment::Map { key } => path.key(key),
            Segment::Enum { .. } | Segment::Unknown => path,
        });
        Mistake { path, problem: explained(&error.inner().to_string()) }
    })
}

fn explained(cause: &str) -> String {
    if let Some((key, keys)) = choice_in(cause, "unknown field `") {
        return format!(
            "{UNKNOWN_KEY} {}.{} The keys here are {}.",
            quote(key),
            did_you_mean(key, keys.iter().copied()),
            keys.join(", ")
        );
    }
    if let Some((word, words)) = choice_in(cause, "unknown variant `") {
        let suggestion = did_you_mean(word, words.iter().copied());
        return format!("{} is not a valid value.{suggestion} The values are {}.", quote(word), list(words));
    }
    if let Some(key) = cause.strip_prefix("missing field `") {
        return format!("the key {} is missing.", key.trim_end_matches('`'));
    }
    match cause.rsplit_once(", expected ").filter(|_| cause.starts_with("invalid ")) {
        Some((_, "a sequence")) => format!("{WRONG_TYPE} a list, such as [a, b]."),
        Some((_, "a string" | "string or map")) => format!("{WRONG_TYPE} text. Put it in quotes."),
        Some((_, "a boolean")) => format!("{WRONG_TYPE} true or false."),
        Some((_, "u16" | "u32")) => format!("{WRONG_TYPE} a whole number that is not negative."),
        Some((_, expected)) if expected.starts_with("struct ") => {
            format!("{WRONG_TYPE} a map, such as {{key: value}}.")
        }
        Some((_, expected)) => format!("{WRONG_TYPE} {expected}."),
        None => cause.to_owned(),
    }
}

/// The word that serde did not know, and those that it would have taken.
fn choice_in<'a>(cause: &'a str, start: &str) -> Option<(&'a str, Vec<&'a str>)> {
    let (word, expected) = cause.strip_prefix(start)?.rsplit_once("`, expected")?;
    Some((word, expected.split('`').skip(1).step_by(2).collect()))
}
