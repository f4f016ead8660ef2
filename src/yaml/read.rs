//! Builds JSON trees from YAML, within a memory budget that aliases cannot bypass.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, ScalarStyle, Span};
use serde_json::{Map, Value};

use super::{Error, Parser, offset, scalar};
use crate::json::tree::{Budget, MAP_COST, MAX_DEPTH, VALUE_COST};
use crate::json::{Json, tree};
use crate::k8s::Object;

/// The memory that aliases may add to one document. Real charts stay below a hundredth of it.
const MAX_ALIAS_BYTES: usize = 16 << 20;

#[derive(Debug)]
pub struct Document {
    pub value: Value,
    /// The document's position in the text.
    pub bytes: Range<usize>,
}

/// Hands over each document of a stream, up to the first error. Empty documents are left out.
///
/// The objects in a List come one by one, each within its own budget, so that a List can be of any length.
pub fn documents(text: &str, mut visit: impl FnMut(Document)) -> Result<(), Error> {
    let mut reader = Reader::new(text, Some(&mut visit));
    while let Some(document) = reader.next_document()? {
        reader.budget = Budget::default();
        let is_emptied_list = Object::is_list(&document.value) && document.value["items"].items().is_empty();
        if let Some(visit) = reader.visit_item.as_mut().filter(|_| !is_emptied_list) {
            visit(document);
        }
    }
    Ok(())
}

/// Reads the first document and ignores the rest, as Go's `yaml.Unmarshal` does.
pub fn first_document(text: &str) -> Result<Value, Error> {
    Ok(Reader::new(text, None).next_document()?.map(|document| document.value).unwrap_or_default())
}

/// Reads a Helm values file, in which later documents are merged over earlier ones.
pub fn values(text: &str) -> Result<Value, Error> {
    let mut reader = Reader::new(text, None);
    let mut merged = Value::Null;
    while let Some(document) = reader.next_document()? {
        tree::overlay(&mut merged, document.value);
    }
    Ok(merged)
}

struct Reader<'a> {
    parser: Parser<'a>,
    span: Span,
    budget: Budget,
    visit_item: Option<&'a mut dyn FnMut(Document)>,
    anchors: HashMap<usize, Anchored>,
    alias_bytes: usize,
    deepest: usize,
}

struct Anchored {
    value: Value,
    cost: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, visit_item: Option<&'a mut dyn FnMut(Document)>) -> Self {
        Self {
            parser: super::parser(text),
            span: Span::default(),
            budget: Budget::default(),
            visit_item,
            anchors: HashMap::new(),
            alias_bytes: 0,
            deepest: 0,
        }
    }

    fn next_document(&mut self) -> Result<Option<Document>, Error> {
        loop {
            match self.next_event()? {
                Event::StreamEnd => return Ok(None),
                Event::DocumentStart(..) => {}
                _ => continue,
            }
            self.anchors.clear();
            self.alias_bytes = 0;
            let first = self.next_event()?;
            let start = offset(self.span.start);
            let value = self.node(first, 0)?;
            self.next_event()?;
            if !value.is_null() {
                return Ok(Some(Document { value, bytes: start..offset(self.span.start) }));
            }
        }
    }

    fn next_event(&mut self) -> Result<Event<'a>, Error> {
        let Some(next) = self.parser.next_event() else { return Ok(Event::StreamEnd) };
        let (event, span) = next?;
        self.span = span;
        Ok(event)
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error { line: self.span.start.line(), cause: cause.to_string() }
    }

    fn spend(&self, bytes: usize) -> Result<(), Error> {
        self.budget.spend(bytes).map_err(|cause| self.error(cause))
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Value, Error> {
        let anchor = event.anchor_id();
        let left_before = self.budget.left();
        let deepest_outside = std::mem::replace(&mut self.deepest, depth);
        self.spend(VALUE_COST)?;
        let value = match event {
            Event::Scalar(text, style, _, tag) => {
                self.spend(text.len())?;
                let is_text = match tag.as_ref().map(|tag| tag.core_suffix()) {
                    Some(core) => !matches!(core, Some("int" | "float" | "bool" | "null")),
                    None => style != ScalarStyle::Plain,
                };
                if is_text { Value::String(text.into_owned()) } else { scalar::resolve(&text) }
            }
            Event::SequenceStart(..) => self.sequence(depth + 1)?,
            Event::MappingStart(..) => self.mapping(depth + 1)?,
            Event::Alias(anchor) => self.alias(anchor, depth)?,
            _ => return Err(self.error("the document ends too early")),
        };
        if let Some(anchor) = anchor {
            let cost = left_before - self.budget.left();
            self.spend(cost)?;
            self.anchors.insert(anchor, Anchored { value: value.clone(), cost, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Value, Error> {
        let anchored = self.anchors.get(&anchor).ok_or_else(|| self.error("an anchor contains itself"))?;
        self.alias_bytes += anchored.cost;
        self.deepest = depth + anchored.height;
        if self.alias_bytes > MAX_ALIAS_BYTES || self.deepest > MAX_DEPTH {
            let limit = MAX_ALIAS_BYTES >> 20;
            return Err(
                self.error(format_args!("the document's aliases expand past {limit} MiB or {MAX_DEPTH} levels"))
            );
        }
        self.spend(anchored.cost)?;
        Ok(anchored.value.clone())
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Error> {
        let mut items = Vec::new();
        loop {
            match self.next_event()? {
                Event::SequenceEnd => return Ok(Value::Array(items)),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    /// Like [`Self::sequence`], but hands the items that are objects to the visitor instead of keeping them.
    fn list_items(&mut self) -> Result<Value, Error> {
        let mut others = Vec::new();
        loop {
            let event = match self.next_event()? {
                Event::SequenceEnd => return Ok(Value::Array(others)),
                event => event,
            };
            let start = offset(self.span.start);
            let left_before = self.budget.left();
            let anchors_before = self.anchors.len();
            let value = self.node(event, 2)?;
            match &mut self.visit_item {
                Some(visit) if Object::is_object(&value) => {
                    visit(Document { value, bytes: start..offset(self.span.end) });
                    // An anchored value stays in memory, so an item that defines one is not refunded.
                    if self.anchors.len() == anchors_before {
                        self.budget.refund(left_before - self.budget.left());
                    }
                }
                _ => others.push(value),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Error> {
        self.spend(MAP_COST)?;
        let mut map = Map::new();
        loop {
            let event = self.next_event()?;
            let is_merge = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text == "<<");
            let key = match event {
                Event::MappingEnd => return Ok(Value::Object(map)),
                event => self.node(event, depth)?,
            };
            let key = match key {
                Value::String(text) => text,
                Value::Bool(_) | Value::Number(_) => key.printed().into_owned(),
                _ => return Err(self.error("a map key is not a string; is this a template that was not rendered?")),
            };
            let value = match self.next_event()? {
                Event::SequenceStart(_, 0, _) if depth == 1 && key == "items" => self.list_items()?,
                event => self.node(event, depth)?,
            };
            if is_merge {
                self.merge(&mut map, value)?;
            } else {
                map.insert(key, value);
            }
        }
    }

    /// Unlike the YAML specification, go-yaml lets `<<` overwrite the keys written before it.
    fn merge(&self, map: &mut Map<String, Value>, merged: Value) -> Result<(), Error> {
        let sources = if let Value::Array(sources) = merged { sources } else { vec![merged] };
        for source in sources.into_iter().rev() {
            let Value::Object(source) = source else { return Err(self.error("`<<` needs a map or a list of maps")) };
            map.extend(source);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn merges_duplicates_and_later_documents_follow_helm() {
        let text = "base: &b {x: 1, z: 2}\na: {x: 0, <<: *b, z: 3}\non: 1\nd: 1\nd: 2\n---\n---\na: {w: 4}\n";
        let expected = json!({"base": {"x": 1, "z": 2}, "a": {"w": 4, "x": 1, "z": 3}, "true": 1, "d": 2});
        assert_eq!(values(text).unwrap(), expected);
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let mut text = "a0: &a0 [x, x]\n".to_owned();
        for level in 1..40 {
            text += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        }
        assert!(values(&text).unwrap_err().cause.contains("aliases expand past 16 MiB"));
    }

    #[test]
    fn aliases_cannot_build_unbounded_depth() {
        let mut text = "a0: &a0 x\n".to_owned();
        for level in 1..20 {
            text += &format!("a{level}: &a{level} {}*a{}{}\n", "[".repeat(50), level - 1, "]".repeat(50));
        }
        assert!(values(&text).unwrap_err().cause.contains("100 levels"));
    }

    #[test]
    fn an_error_names_its_line_and_ends_the_stream() {
        let mut read = 0;
        let error = documents("a: 1\n---\nb: 1\n  c: 2\n---\nd: 1\n", |_| read += 1).unwrap_err();
        assert_eq!((read, error.line), (1, 4));
    }

    #[test]
    fn the_objects_of_a_list_come_one_by_one() {
        let text = "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: A\n- {apiVersion: v1, kind: B}\nkind: List\n";
        let mut found = Vec::new();
        documents(text, |document| found.push(text[document.bytes].trim_end())).unwrap();
        assert_eq!(found, ["apiVersion: v1\n  kind: A", "{apiVersion: v1, kind: B}"]);
    }
}
