//! Finds what is secret in a build's input, and hides it in the build's error, whichever message quotes it.

use std::collections::HashSet;
use std::path::Path;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::formats::base64::decode;
use crate::formats::json::Json;
use crate::formats::yaml;
use crate::input::references::Role;

/// So many characters of a secret in a row give it away, even if the rest is cut off or escaped.
const FRAGMENT: usize = 5;
/// A shorter value cannot be told from the message's own words and numbers.
const MIN_LENGTH: usize = 3;
/// A patch is text inside YAML, and may be inside a config that is text too.
const MAX_NESTING: usize = 3;
const SECRET_KEYS: [&str; 3] = ["data", "stringdata", "literals"];
const HIDDEN: &str = "***";

#[derive(Default)]
pub struct Secrets {
    texts: Vec<String>,
    /// A fragment that is in this text too is not hidden.
    public: String,
}

impl Secrets {
    pub fn add_public(&mut self, text: &str) {
        self.public.extend([text, "\n"]);
    }

    /// A file that a build reads in this role.
    pub fn add_file(&mut self, role: Role, path: &Path, name: &str) {
        self.add_public(name);
        // Its bytes count, since the programs do not decode it as forecheck would.
        let bytes = std::fs::read(path).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes).replace('\0', "");
        match role {
            // Nothing parses it, so it can show only as a Secret holds it.
            Role::KeyedFile => self.texts.push(STANDARD.encode(&bytes)),
            Role::EnvFile => text.lines().for_each(|line| self.add(line)),
            _ => self.add_yaml(&text, 0),
        }
    }

    /// The data of the Secrets in an object, a patch or a kustomization.
    pub fn add_document(&mut self, document: &Value, nesting: usize) {
        // Their prose would hide most words of a message.
        if !["ConfigMap", "ConfigMapGenerator", "CustomResourceDefinition"].contains(&document["kind"].text()) {
            // A patch need not name its kind.
            self.add_values(&document["data"]);
            self.add_fields(document, nesting);
        }
    }

    fn add_fields(&mut self, value: &Value, nesting: usize) {
        let patches_data = value["path"].text().split('/').any(|part| matches!(part, "data" | "stringData"));
        for (key, inner) in value.entries() {
            match key.to_ascii_lowercase().as_str() {
                "configmapgenerator" => {}
                "stringdata" | "literals" => self.add_values(inner),
                "data" if value["kind"] == "Secret" => self.add_values(inner),
                "value" if patches_data => self.add_values(inner),
                _ => self.add_fields(inner, nesting),
            }
        }
        value.items().iter().for_each(|item| self.add_fields(item, nesting));
        if nesting < MAX_NESTING && value.text().contains(':') {
            self.add_yaml(value.text(), nesting + 1);
        }
    }

    /// Takes every value for secret, and every key for public.
    pub fn add_values(&mut self, values: &Value) {
        match values {
            Value::Object(map) => map.iter().for_each(|(key, inner)| {
                self.add_public(key);
                self.add_values(inner);
            }),
            Value::Array(items) => items.iter().for_each(|item| self.add_values(item)),
            Value::String(_) | Value::Number(_) => self.add(&values.printed()),
            Value::Bool(_) | Value::Null => {}
        }
    }

    fn add_yaml(&mut self, text: &str, nesting: usize) {
        let lower = text.to_ascii_lowercase();
        let starts_word = |start: &usize| !lower[..*start].ends_with(char::is_alphanumeric);
        let starts = SECRET_KEYS.iter().flat_map(|key| lower.match_indices(key)).map(|(start, _)| start);
        let Some(start) = starts.filter(starts_word).min() else { return };
        if yaml::documents(text, |document| self.add_document(&document.value, nesting)).is_err() {
            // In a broken file or a template, whatever follows may be a value, but for a template's action.
            let values = text[start..].lines().map(|line| line.split_once(':').map_or(line, |(_, value)| value));
            values.filter(|value| !value.contains("{{")).for_each(|value| self.add(value));
        }
    }

    /// Adds each form that a program may print it in.
    fn add(&mut self, text: &str) {
        // A literal and a line of an env file are `KEY=VALUE`.
        let value = text.split_once('=').map(|(_, value)| value);
        for text in std::iter::once(text).chain(value).map(|text| text.trim().trim_matches(['"', '\''])) {
            let escape = |text: &str| Value::from(text).to_string().trim_matches('"').to_owned();
            self.texts.extend([text.to_owned(), escape(text), escape(&escape(text)), STANDARD.encode(text)]);
            self.texts.extend(decode(text).and_then(|bytes| String::from_utf8(bytes).ok()));
        }
    }

    /// Replaces each word of `message` that holds a part of a secret.
    pub fn hide(&self, message: &str) -> String {
        let message = message.replace('\0', "");
        let mut suspects: HashSet<&[u8]> = message.as_bytes().windows(FRAGMENT).collect();
        for public in self.public.as_bytes().windows(FRAGMENT) {
            suspects.remove(public);
        }
        let fragments = self.texts.iter().flat_map(|text| text.as_bytes().windows(FRAGMENT));
        let found: HashSet<&[u8]> = fragments.filter(|fragment| suspects.contains(fragment)).collect();
        let mut is_secret = vec![false; message.len()];
        for (start, _) in message.as_bytes().windows(FRAGMENT).enumerate().filter(|(_, part)| found.contains(part)) {
            is_secret[start..start + FRAGMENT].fill(true);
        }
        let short: HashSet<&String> =
            self.texts.iter().filter(|text| (MIN_LENGTH..FRAGMENT).contains(&text.len())).collect();
        for (start, text) in short.into_iter().flat_map(|text| message.match_indices(text.as_str())) {
            let end = start + text.len();
            let is_whole = !message[..start].ends_with(char::is_alphanumeric)
                && !message[end..].starts_with(char::is_alphanumeric);
            if is_whole && !self.public.contains(text) {
                is_secret[start..end].fill(true);
            }
        }
        let mut words: Vec<&str> = Vec::new();
        for word in message.split_whitespace() {
            let start = word.as_ptr().addr() - message.as_ptr().addr();
            words.push(if is_secret[start..start + word.len()].contains(&true) { HIDDEN } else { word });
        }
        hide_bytes(&mut words);
        words.dedup_by(|word, previous| *word == HIDDEN && *previous == HIDDEN);
        words.join(" ")
    }
}

/// Go prints bytes as a list of numbers.
fn hide_bytes(words: &mut [&str]) {
    let is_byte = |word: &str| {
        let last = word.rsplit(['[', '{']).next().unwrap_or_default();
        let number = last.split([']', '}', ',']).next().unwrap_or_default();
        word == HIDDEN || number.parse::<u8>().is_ok() || number.starts_with("0x")
    };
    for list in words.chunk_by_mut(|word, next| is_byte(word) && is_byte(next)).filter(|list| list.len() >= MIN_LENGTH)
    {
        list.fill(HIDDEN);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_is_hidden_in_each_form_and_the_rest_is_kept() {
        let mut secrets = Secrets::default();
        secrets.add_document(&json!({"stringData": {"a": "postgres-hunter2", "b": "a\"b\\c", "pin": 4711}}), 0);
        secrets.add_document(&json!({"patch": "- {op: add, path: /data/a, value: c3dvcmRmaXNo}"}), 0);
        secrets.add_document(&json!({"kind": "ConfigMap", "data": {"a": "cannot"}}), 0);
        secrets.add_public("apps/postgres/a.yaml");
        for form in [
            "postgres-hunter2",
            "`postgres-hu...`",
            "cG9zdGdyZXMtaHVudGVyMg==",
            r#""a\"b\\c""#,
            "pin:4711,",
            "swordfish",
            "[112 111 115 116]",
            "[]byte{0x70, 0x6f, 0x73}",
        ] {
            let message = |form| format!("apps/postgres/a.yaml: cannot use {form} at line 3");
            assert_eq!(secrets.hide(&message(form)), message(HIDDEN));
        }
    }
}
