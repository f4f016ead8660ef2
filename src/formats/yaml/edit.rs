//! Makes an edit in a document's text, and touches no other byte.
//!
//! The editor knows the usual layouts, not all of YAML, so the caller reads the result back before trusting it.

use std::ops::Range;

use serde_json::Value;

use super::outline::{Entry, Node, Shape, line_end, line_start};
use super::{ScalarStyle, scalar};
use crate::finding::Edit;
use crate::formats::json::Segment;

pub struct Splice {
    bytes: Range<usize>,
    text: String,
}

/// Returns `None` if the field lies where it cannot be edited, such as behind an alias.
pub fn splice(text: &str, root: &Node, edit: &Edit) -> Option<Vec<Splice>> {
    let (Edit::Set(path, _) | Edit::Remove(path)) = edit;
    let keys: Option<Vec<&str>> = path.segments().iter().map(Segment::as_key).collect();
    let mut keys = keys.as_deref()?;
    let mut node = root;
    let mut layout = Layout { text, step: 2, is_json: false };
    while let (Shape::Map { is_flow, entries }, [key, rest @ ..]) = (&node.shape, keys) {
        if let Some(first) = entries.first() {
            layout.is_json = *is_flow && matches!(first.key.shape, Shape::Scalar(_, ScalarStyle::DoubleQuoted));
        }
        let position = entries.iter().rposition(|entry| entry.is(key));
        let splice = match (edit, position.map(|position| (position, &entries[position]))) {
            (Edit::Remove(_), None) => return Some(Vec::new()),
            (Edit::Remove(_), Some((position, _))) if rest.is_empty() => layout.remove(entries, position, *is_flow),
            (Edit::Set(_, value), None) => layout.append(node, entries, *is_flow, keys, value)?,
            (Edit::Set(_, value), Some((_, entry))) if matches!(entry.value.shape, Shape::Scalar(..)) => {
                layout.replace(entry, *is_flow, rest, value)?
            }
            (Edit::Remove(_), Some((_, entry))) if matches!(entry.value.shape, Shape::Scalar(..)) => {
                return Some(Vec::new());
            }
            (_, Some((_, entry))) => {
                layout.learn_step(entry);
                node = &entry.value;
                keys = rest;
                continue;
            }
        };
        return Some(vec![splice]);
    }
    None
}

/// Returns `None` if two of the splices overlap.
pub fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| (splice.bytes.start, splice.bytes.end));
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        edited += text.get(done..splice.bytes.start)?;
        edited += &splice.text;
        done = splice.bytes.end;
    }
    Some(edited + text.get(done..)?)
}

/// The document's formatting, which new text follows.
struct Layout<'a> {
    text: &'a str,
    /// How much deeper each level is indented.
    step: usize,
    is_json: bool,
}

impl Layout<'_> {
    fn learn_step(&mut self, entry: &Entry) {
        if let Shape::Map { entries, .. } = &entry.value.shape
            && let Some(inner) = entries.first().and_then(|first| self.indent_before(&first.key))
        {
            self.step = inner.len().saturating_sub(self.column(&entry.key)).clamp(1, 8);
        }
    }

    fn column(&self, node: &Node) -> usize {
        node.span.start - line_start(self.text, node.span.start)
    }

    /// Returns the white space before a node that starts its line.
    fn indent_before(&self, node: &Node) -> Option<&str> {
        Some(&self.text[line_start(self.text, node.span.start)..node.span.start])
            .filter(|indent| indent.trim().is_empty())
    }

    fn line_break(&self, near: usize) -> &str {
        match &self.text[line_end(self.text, near)..] {
            rest if rest.starts_with("\r\n") || (rest.is_empty() && self.text.contains("\r\n")) => "\r\n",
            rest if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }

    fn append(&self, map: &Node, entries: &[Entry], is_flow: bool, keys: &[&str], value: &Value) -> Option<Splice> {
        let insert = |at: usize, text| Some(Splice { bytes: at..at, text });
        let Some(last) = entries.last() else { return insert(map.span.start + 1, self.flow_entry(keys, value)) };
        if !is_flow {
            return insert(
                line_end(self.text, last.end()),
                self.block_lines(last.end(), self.column(&last.key), keys, value),
            );
        }
        let gap = self
            .indent_before(&last.key)
            .map_or(" ".to_owned(), |indent| format!("{}{indent}", self.line_break(last.end())));
        insert(last.end(), format!(",{gap}{}", self.flow_entry(keys, value)))
    }

    /// Writes over a scalar: the field's own value, or a null where its parent should be.
    fn replace(&self, entry: &Entry, is_flow: bool, keys: &[&str], value: &Value) -> Option<Splice> {
        let text = match (&entry.value.shape, value) {
            (Shape::Scalar(_, ScalarStyle::SingleQuoted), Value::String(text)) if keys.is_empty() => {
                format!("'{text}'")
            }
            (Shape::Scalar(old, ScalarStyle::Plain), Value::String(text))
                if keys.is_empty() && is_plain(old) && is_plain(text) =>
            {
                text.clone()
            }
            (Shape::Scalar(_, ScalarStyle::DoubleQuoted), _) if keys.is_empty() => value.to_string(),
            _ => self.flow_value(keys, value),
        };
        if !entry.value.span.is_empty() {
            return Some(Splice { bytes: entry.value.span.clone(), text });
        }
        let colon = entry.key.span.end + self.text[entry.key.span.end..].find(':')?;
        if keys.is_empty() || is_flow {
            return Some(Splice { bytes: colon + 1..colon + 1, text: format!(" {text}") });
        }
        let end = line_end(self.text, colon);
        Some(Splice {
            bytes: end..end,
            text: self.block_lines(colon, self.column(&entry.key) + self.step, keys, value),
        })
    }

    fn remove(&self, entries: &[Entry], position: usize, is_flow: bool) -> Splice {
        let entry = &entries[position];
        // Finds where the first comment in the gap between two entries starts, or else where the gap ends.
        let comment_in = |gap: Range<usize>| {
            self.text.get(gap.clone()).and_then(|between| between.find('#')).map_or(gap.end, |at| gap.start + at)
        };
        let bytes = match (entries.get(position + 1), position.checked_sub(1)) {
            // Removing the line break before the entry also works when the text does not end in one.
            _ if !is_flow => {
                let start = line_start(self.text, entry.key.span.start);
                let previous_break = if self.text[..start].ends_with("\r\n") { 2 } else { 1 };
                start.saturating_sub(previous_break)..line_end(self.text, entry.end())
            }
            (Some(next), _) => entry.key.span.start..comment_in(entry.end()..next.key.span.start),
            (None, Some(previous))
                if comment_in(entries[previous].end()..entry.key.span.start) == entry.key.span.start =>
            {
                entries[previous].end()..entry.end()
            }
            (None, _) => entry.key.span.start..entry.end(),
        };
        Splice { bytes, text: String::new() }
    }

    fn block_lines(&self, near: usize, column: usize, keys: &[&str], value: &Value) -> String {
        let line = |(depth, key)| {
            format!("{}{:indent$}{key}:", self.line_break(near), "", indent = column + depth * self.step)
        };
        format!("{} {}", keys.iter().enumerate().map(line).collect::<String>(), self.flow_value(&[], value))
    }

    fn flow_entry(&self, keys: &[&str], value: &Value) -> String {
        let Some((key, rest)) = keys.split_first() else { return String::new() };
        let key = if self.is_json { Value::from(*key).to_string() } else { (*key).to_owned() };
        format!("{key}: {}", self.flow_value(rest, value))
    }

    fn flow_value(&self, keys: &[&str], value: &Value) -> String {
        match value {
            _ if !keys.is_empty() => format!("{{{}}}", self.flow_entry(keys, value)),
            // A version is always quoted: its next edit might turn it into a number.
            Value::String(word) if !self.is_json && is_plain(word) && word.starts_with(char::is_alphabetic) => {
                word.clone()
            }
            _ => value.to_string(),
        }
    }
}

/// Whether the text means itself without quotes.
fn is_plain(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c)) && scalar::resolve(text) == text
}

#[cfg(test)]
mod tests {
    use super::super::outline::outline;
    use super::*;

    fn edited(text: &str, edit: &Edit) -> Option<String> {
        apply(text, splice(text, &outline(text, 0..text.len()).unwrap(), edit)?)
    }

    #[test]
    fn a_field_is_set_in_the_document_s_own_style() {
        let edit = Edit::Set("m.labels.v".into(), "0.14.2".into());
        for (before, after) in [
            ("m:\n    name: a # c\nz: 1\n", "m:\n    name: a # c\n    labels:\n        v: \"0.14.2\"\nz: 1\n"),
            ("m:\r\n  labels:\r\n    a: b", "m:\r\n  labels:\r\n    a: b\r\n    v: \"0.14.2\""),
            ("m:\n  labels: # none\n  name: a\n", "m:\n  labels: # none\n    v: \"0.14.2\"\n  name: a\n"),
            ("m:\n  note: |\n    text\n\nz: 1\n", "m:\n  note: |\n    text\n  labels:\n    v: \"0.14.2\"\n\nz: 1\n"),
            ("m: {labels: ~}", "m: {labels: {v: \"0.14.2\"}}"),
            ("m: {labels: {}}", "m: {labels: {v: \"0.14.2\"}}"),
            ("m: {name: a}", "m: {name: a, labels: {v: \"0.14.2\"}}"),
            ("m:\n  labels:\n    v: '0.9.2' # old\n", "m:\n  labels:\n    v: '0.14.2' # old\n"),
            ("m:\n  labels:\n    v: 0.9.2\n", "m:\n  labels:\n    v: 0.14.2\n"),
            ("m:\n  labels:\n    v:\n", "m:\n  labels:\n    v: \"0.14.2\"\n"),
            (
                "{\n\t\"m\": {\n\t\t\"a\": 1\n\t}\n}",
                "{\n\t\"m\": {\n\t\t\"a\": 1,\n\t\t\"labels\": {\"v\": \"0.14.2\"}\n\t}\n}",
            ),
        ] {
            assert_eq!(edited(before, &edit).as_deref(), Some(after));
        }
        assert_eq!(edited("a: &a {x: 1}\nm: {labels: *a}", &edit), None);
    }

    #[test]
    fn a_field_is_removed_with_its_own_lines_only() {
        let edit = Edit::Remove("s.t".into());
        for (before, after) in [
            (
                "s:\n  a: 1 # c\n  t:\n    x:\n    - 1 # gone\n\n  # next\n  b: 2\n",
                "s:\n  a: 1 # c\n\n  # next\n  b: 2\n",
            ),
            ("s:\r\n  a: 1\r\n  t: {x: 1}", "s:\r\n  a: 1"),
            ("s: {t: [1], a: 2}", "s: {a: 2}"),
            ("s: {\n  t: 1,\n  # on a\n  a: 2}", "s: {\n  # on a\n  a: 2}"),
            ("s: {a: 2, # on a\n  t: 1}", "s: {a: 2, # on a\n  }"),
            ("{\"s\": {\"a\": 2, \"t\": {}}}", "{\"s\": {\"a\": 2}}"),
        ] {
            assert_eq!(edited(before, &edit).as_deref(), Some(after));
        }
    }
}
