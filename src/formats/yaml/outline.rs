//! Records where each part of a document lies in its text.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use libyaml_safer::{EventData as Event, MappingStyle, ScalarStyle, SequenceStyle};

use super::events::Events;
use crate::formats::json::Segment;
use crate::formats::json::tree::MAX_DEPTH;

/// How many merged maps are searched for one key. Merges of merges can multiply without bound.
const MAX_MERGED: usize = 1_000;

pub struct Node {
    pub span: Range<usize>,
    pub shape: Shape,
    /// How many levels the node has, including those behind aliases.
    height: usize,
}

pub enum Shape {
    Scalar(String, ScalarStyle),
    /// `None` if the anchor lies outside the outlined text, or too deep.
    Alias(Option<Rc<Node>>),
    List(Vec<Rc<Node>>),
    Map {
        is_flow: bool,
        entries: Vec<Entry>,
    },
}

pub struct Entry {
    pub key: Rc<Node>,
    pub value: Rc<Node>,
}

/// The text that comes closest to a path.
pub struct Located {
    pub span: Range<usize>,
    /// How many of the path's steps were found.
    pub depth: usize,
    /// Whether the path goes on inside a quoted string, whose lines are not the document's.
    pub is_opaque: bool,
}

/// Outlines the one document, or list item, that lies in `text[bytes]`.
pub fn outline(text: &str, bytes: Range<usize>) -> Option<Rc<Node>> {
    let slice = text.get(bytes.clone())?;
    // A block that starts in mid-line keeps its column.
    let is_flow = slice.starts_with(['{', '[']);
    let before = if is_flow { "" } else { &text[line_start(text, bytes.start)..bytes.start] };
    let padding = before.trim_start_matches('\u{feff}').len();
    let padded = " ".repeat(padding) + slice;
    let events = Events::new(&padded, 0..padded.len());
    let mut builder = Builder { events, text, base: bytes.start - padding, anchors: HashMap::new() };
    loop {
        match builder.next()? {
            (Event::StreamStart { .. } | Event::DocumentStart { .. }, _) => {}
            (event, span) => return builder.node(event, span),
        }
    }
}

pub fn line_start(text: &str, position: usize) -> usize {
    text[..position].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// Returns the position of the line break, or of the end of the text.
pub fn line_end(text: &str, position: usize) -> usize {
    text[position..].find(['\n', '\r']).map_or(text.len(), |length| position + length)
}

struct Builder<'a> {
    events: Events<'a>,
    text: &'a str,
    base: usize,
    anchors: HashMap<String, Rc<Node>>,
}

impl Builder<'_> {
    fn next(&mut self) -> Option<(Event, Range<usize>)> {
        let (event, span) = self.events.next().ok()?;
        Some((event, self.base + span.start..self.base + span.end))
    }

    fn node(&mut self, event: Event, mut span: Range<usize>) -> Option<Rc<Node>> {
        let (anchor, shape) = match event {
            Event::Scalar { anchor, value, style, .. } => {
                // A block scalar's span is its content, without the header and the blank lines after it.
                let written = self.text.get(span.clone())?.trim_end();
                span.end = span.start + written.len();
                if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded)
                    && let Some((_, content)) = written.split_once(['\n', '\r'])
                {
                    span.start = span.end - content.trim_start().len();
                }
                (anchor, Shape::Scalar(value, style))
            }
            Event::SequenceStart { anchor, style, .. } => {
                (anchor, Shape::List(self.children(style == SequenceStyle::Flow, &mut span)?))
            }
            Event::MappingStart { anchor, style, .. } => {
                let is_flow = style == MappingStyle::Flow;
                let children = self.children(is_flow, &mut span)?;
                let entries =
                    children.chunks_exact(2).map(|pair| Entry { key: pair[0].clone(), value: pair[1].clone() });
                (anchor, Shape::Map { is_flow, entries: entries.collect() })
            }
            Event::Alias { anchor } => {
                (None, Shape::Alias(self.anchors.get(&anchor).filter(|target| target.height < MAX_DEPTH).cloned()))
            }
            _ => return None,
        };
        let below = match &shape {
            Shape::Scalar(..) => None,
            Shape::Alias(target) => target.as_ref().map(|target| target.height),
            Shape::List(items) => items.iter().map(|item| item.height).max(),
            Shape::Map { entries, .. } => entries.iter().map(|entry| entry.key.height.max(entry.value.height)).max(),
        };
        let node = Rc::new(Node { span, shape, height: below.unwrap_or(0) + 1 });
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        Some(node)
    }

    fn children(&mut self, is_flow: bool, span: &mut Range<usize>) -> Option<Vec<Rc<Node>>> {
        let mut children: Vec<Rc<Node>> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, end) => {
                    let last =
                        children.iter().rfind(|child| !child.span.is_empty()).map_or(span.end, |child| child.span.end);
                    span.end = if is_flow { end.end } else { last };
                    return Some(children);
                }
                (event, span) => children.push(self.node(event, span)?),
            }
        }
    }
}

impl Entry {
    pub fn is(&self, key: &str) -> bool {
        matches!(&self.key.shape, Shape::Scalar(text, _) if text == key)
    }

    /// Returns the position after the entry's last character.
    pub fn end(&self) -> usize {
        if self.value.span.is_empty() { self.key.span.end } else { self.value.span.end }
    }
}

impl Node {
    /// Follows `steps` as far as they go: through aliases, merge keys, and YAML inside a block scalar.
    pub fn locate(&self, text: &str, steps: &[Segment]) -> Located {
        let here = |is_opaque| Located { span: self.span.clone(), depth: 0, is_opaque };
        let Some((step, rest)) = steps.split_first() else { return here(false) };
        let (own_span, child) = match (&self.shape, step) {
            (Shape::Alias(Some(target)), _) => return target.locate(text, steps),
            (Shape::Scalar(_, ScalarStyle::Literal), _) => {
                let inner = outline(text, self.span.clone()).filter(|inner| !matches!(inner.shape, Shape::Scalar(..)));
                return inner.map_or_else(|| here(true), |inner| inner.locate(text, steps));
            }
            (Shape::Scalar(value, _), _) => return here(value.contains(':')),
            (Shape::List(items), Segment::Index(index)) if *index < items.len() => {
                (items[*index].span.clone(), &items[*index])
            }
            (Shape::Map { .. }, Segment::Key(key)) => match self.entry(key, &mut { MAX_MERGED }) {
                Some(entry) => (entry.key.span.start..entry.end(), &entry.value),
                None => return here(false),
            },
            _ => return here(false),
        };
        let deeper = child.locate(text, rest);
        Located { span: if deeper.depth == 0 { own_span } else { deeper.span }, depth: deeper.depth + 1, ..deeper }
    }

    /// Returns the entry that gives `key` its value: the last one, whether written here or merged in.
    fn entry(&self, key: &str, visits_left: &mut usize) -> Option<&Entry> {
        *visits_left = visits_left.checked_sub(1)?;
        match &self.shape {
            Shape::Alias(target) => target.as_ref()?.entry(key, visits_left),
            Shape::List(merged) => merged.iter().find_map(|source| source.entry(key, visits_left)),
            Shape::Map { entries, .. } => entries.iter().rev().find_map(|entry| {
                if entry.is("<<") { entry.value.entry(key, visits_left) } else { entry.is(key).then_some(entry) }
            }),
            Shape::Scalar(..) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::json::Path;

    fn found(text: &str, path: Path) -> &str {
        &text[outline(text, 0..text.len()).unwrap().locate(text, path.segments()).span]
    }

    #[test]
    fn paths_lead_through_aliases_merges_lists_and_embedded_yaml() {
        let text = "é: &b {x: 'ü'}\nm: {<<: *b}\nl:\n- a: 1\n  b:\ndata:\n  v: |\n    one: 1\n    two:\n      deep: 2 # c\n\nz: 1\n";
        assert_eq!(found(text, "m.x".into()), "x: 'ü'");
        assert_eq!(found(text, Path::from("l").index(0).key("b")), "b");
        assert_eq!(found(text, "data.v.two.deep".into()), "deep: 2");
        assert_eq!(found(text, "data.v.two.missing".into()), "two:\n      deep: 2");
    }

    #[test]
    fn a_block_scalar_cannot_make_the_search_endless() {
        assert_eq!(found("spec: |\n", "spec.a".into()), "spec: |");
        for (levels, sources) in [(60, "[*aN, *aN]"), (50_000, "*aN")] {
            let merge = |level: usize| {
                format!("  a{level}: &a{level} {{<<: {}}}\n", sources.replace('N', &(level - 1).to_string()))
            };
            let text = format!("v: |\n  a0: &a0 {{x: 1}}\n{}", (1..=levels).map(merge).collect::<String>());
            assert!(found(&text, format!("v.a{levels}.missing").as_str().into()).starts_with(&format!("a{levels}:")));
        }
    }
}
