//! Keeps chart values that came from a Secret out of messages and outside calls.

use std::collections::HashSet;

use serde_json::Value;

use crate::formats::json::Json;

/// A message quotes a long value cut short, so a word of this length is also matched as the start of another.
const LONG_WORD: usize = 20;

/// The words of those values, in lower case. Words are kept, because rules take values apart before they quote them.
#[derive(Clone, Default)]
pub struct SecretWords(HashSet<String>);

impl SecretWords {
    /// Adds every scalar in `value`, at any depth.
    pub fn add(&mut self, value: &Value) {
        if !value.is_boolean() {
            let text = value.printed();
            self.0.extend(text.split(ends_word).filter(|word| !word.is_empty()).map(str::to_lowercase));
        }
        for inner in value.items().iter().chain(value.entries().map(|(_, inner)| inner)) {
            self.add(inner);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn occur_in(&self, text: &str) -> bool {
        text.split(ends_word).any(|word| self.0.contains(&word.to_lowercase()))
    }

    /// Puts `***` in the place of each of these words.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = String::new();
        for piece in text.split_inclusive(ends_word) {
            let (word, separator) = piece.split_at(piece.trim_end_matches(ends_word).len());
            masked += if self.matches(word) { "***" } else { word };
            masked += separator;
        }
        masked
    }

    fn matches(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        // In a quoted value, the letter of an escape such as \n runs into the next word.
        let after_escape = word.strip_prefix(['n', 'r', 't']).filter(|rest| rest.len() > 3);
        self.0.contains(&word)
            || after_escape.is_some_and(|rest| self.0.contains(rest))
            || (word.len() > LONG_WORD && self.0.iter().any(|secret| secret.starts_with(&word)))
    }
}

fn ends_word(character: char) -> bool {
    !character.is_alphanumeric() && !"-_".contains(character)
}
