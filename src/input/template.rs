//! Finds the line of a chart's template that a field came from. Helm records only the file, so this is a guess.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::Value;

use crate::formats::json::{Json, Path, Segment, Trail};
use crate::formats::yaml;

const SOURCE_COMMENT: &str = "# Source: ";
/// How many comment lines may stand between Helm's own and the object.
const MAX_COMMENT_LINES: usize = 100;

/// The template that Helm names in a comment above the document that starts at `start`.
pub fn source_comment(text: &str, start: usize) -> Option<&str> {
    let above = text[..start].lines().rev().take(MAX_COMMENT_LINES);
    let comments = above.take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    comments.filter_map(|line| line.strip_prefix(SOURCE_COMMENT)).last().map(str::trim)
}

/// The line with the deepest of the path's keys, each of which is looked for below the one before.
///
/// `object` is what the template has rendered.
pub fn line_of(text: &str, path: &Path, object: &Value) -> Option<Range<usize>> {
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let mut found = None;
    let mut from = 0;
    for (depth, segment) in path.segments().iter().enumerate() {
        let key = match segment {
            Segment::Key(key) => key.as_str(),
            Segment::Index(index) => {
                let rendered = value_at(object, &path.segments()[..=depth]);
                from = likeliest_item(&text[from..], *index, &rendered).map_or(from, offset);
                continue;
            }
        };
        let has_key = |line: &&str| {
            let content = line.trim_start_matches([' ', '-', '"']);
            content.strip_prefix(key).is_some_and(|rest| rest.trim_start_matches('"').starts_with(':'))
        };
        let Some(line) = text[from..].lines().find(has_key).map(str::trim) else { break };
        from = offset(line) + line.len();
        found = Some(offset(line)..from);
    }
    found
}

/// The path may lead into a YAML document that is the text of a field.
fn value_at(value: &Value, segments: &[Segment]) -> Value {
    match (value, segments) {
        (_, []) => value.clone(),
        (Value::String(text), _) => match yaml::first_document(text) {
            Ok(embedded) if embedded.is_object() => value_at(&embedded, segments),
            _ => Value::Null,
        },
        (_, [Segment::Key(key), rest @ ..]) => value_at(&value[key.as_str()], rest),
        (_, [Segment::Index(index), rest @ ..]) => value_at(&value[index], rest),
    }
}

/// The first line of the item that is most like `rendered`. Conditions and loops keep an index from telling.
fn likeliest_item<'t>(list: &'t str, index: usize, rendered: &Value) -> Option<&'t str> {
    let mut words = HashSet::new();
    add_words(rendered, &mut words);
    // The first line of each item, with how many more of its words the rendered item has than lacks.
    let mut items: Vec<(&str, isize)> = Vec::new();
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with(['{', '#']);
    let indentation = |line: &str| line.len() - line.trim_start().len();
    for line in list.lines().skip(1).filter(is_content) {
        let margin = items.first().map_or(indentation(line), |(first, _)| indentation(first));
        if indentation(line) == margin && line.trim_start().starts_with('-') {
            items.push((line, 0));
        } else if indentation(line) <= margin {
            break;
        }
        let literal = line.split("{{").map(|piece| piece.rsplit("}}").next().unwrap_or_default());
        let likeness: isize = literal.flat_map(words_in).map(|word| if words.contains(word) { 1 } else { -1 }).sum();
        items.last_mut()?.1 += likeness;
    }
    let best = items.iter().enumerate().min_by_key(|(position, (_, likeness))| (-likeness, position.abs_diff(index)));
    best.map(|(_, (line, _))| *line)
}

fn add_words(value: &Value, words: &mut HashSet<String>) {
    words.extend(words_in(&value.printed()).map(str::to_owned));
    words.extend(value.entries().flat_map(|(key, _)| words_in(key)).map(str::to_owned));
    for inner in value.items().iter().chain(value.entries().map(|(_, inner)| inner)) {
        add_words(inner, words);
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The key of the values that a line of a template prints, if it reads just one.
pub fn values_key(line: &str) -> Option<Path> {
    let [_, rest] = line.split(".Values.").collect::<Vec<_>>()[..] else { return None };
    let is_part_of_key = |character: char| character.is_alphanumeric() || matches!(character, '.' | '_');
    rest.split(|character| !is_part_of_key(character)).next().map(Path::from)
}

/// The key of the one value that equals `wanted` and whose last keys are most like those of `field`.
pub fn key_of_value(values: &Value, field: &Path, wanted: &Value) -> Option<Path> {
    fn search(values: &Value, wanted: &Value, trail: &Trail<'_>, found: &mut Vec<Path>) {
        if values == wanted || (!wanted.printed().is_empty() && values.printed() == wanted.printed()) {
            found.push(trail.path());
        }
        values.entries().for_each(|(key, inner)| search(inner, wanted, &Trail::Key(trail, key), found));
        values.items().iter().enumerate().for_each(|(at, item)| search(item, wanted, &Trail::Index(trail, at), found));
    }
    let mut found = Vec::new();
    search(values, wanted, &Trail::Root, &mut found);
    let likeness = |key: &Path| {
        key.segments().iter().rev().zip(field.segments().iter().rev()).take_while(|(one, other)| one == other).count()
    };
    // A flag or a small number is equal by chance.
    let least = usize::from(wanted.text().len() < 3);
    let best = found.iter().map(likeness).max().filter(|best| *best >= least && !wanted.is_null())?;
    found.retain(|key| likeness(key) == best);
    found.pop().filter(|_| found.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_item_is_told_by_its_content_where_a_condition_shifts_its_index() {
        let template = "\
data:
  needs.yaml: |
    requires:
      {{- if .Values.cache }}
      - secret: {name: cache}
      {{- end }}
      - secret: {name: {{ .Values.database | quote }}, keys: [password]}
        remedy: Ask for a login.
      - secret: {name: licence}
";
        let rendered =
            "requires: [{secret: {name: db, keys: [password]}, remedy: Ask for a login.}, {secret: {name: licence}}]";
        let object = json!({"data": {"needs.yaml": rendered}});
        let line = |index| {
            let path = Path::from("data").key("needs.yaml").key("requires").index(index).key("secret");
            template[..line_of(template, &path, &object).unwrap().end].lines().count()
        };
        assert_eq!([0, 1].map(line), [7, 9]);
    }
}
