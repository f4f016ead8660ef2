//! Builds JSON trees from YAML, within a memory budget that aliases cannot bypass.

use std::collections::HashMap;
use std::ops::Range;

use libyaml_safer::{EventData as Event, ScalarStyle};
use serde_json::{Map, Value};

use super::events::Events;
use super::{Error, list, scalar, split};
use crate::formats::json::Json;
use crate::formats::json::tree::{self, Budget, MAP_COST, MAX_DEPTH, VALUE_COST};
use crate::k8s::Object;

/// The memory that aliases may add to one document. Real charts stay below a hundredth of it.
const MAX_ALIAS_BYTES: usize = 16 << 20;
/// Beyond that, the aliases of a whole stream may add this much for each of its bytes.
const ALIAS_GROWTH: usize = 32;

#[derive(Debug)]
pub struct Document {
    pub value: Value,
    /// The document's position in the text.
    pub bytes: Range<usize>,
    pub is_list_item: bool,
}

/// Hands over each document of a stream, up to the first error. Empty documents are left out.
///
/// The objects in a List come one by one, each within its own budget, so that a List can be of any length.
pub fn documents(text: &str, visit: impl FnMut(Document)) -> Result<(), Error> {
    documents_within(text, &Budget::default(), visit)
}

/// No document may take more than `budget` has left. It is for `visit` to spend what it keeps.
pub fn documents_within(text: &str, budget: &Budget, mut visit: impl FnMut(Document)) -> Result<(), Error> {
    let aliases = Budget::of(MAX_ALIAS_BYTES + ALIAS_GROWTH * text.len());
    for part in split::parts(text) {
        let mut reader = Reader { budget: budget.for_one_tree(), ..Reader::new(text, part, Some(&mut visit)) };
        // kubectl and Helm ignore whatever follows the first document of a part, such as the text after `...`.
        let first = reader.next_document();
        if reader.budget.is_overdrawn() {
            budget.overdraw();
        }
        let Some(mut document) = first? else { continue };
        if aliases.spend(reader.alias_bytes).is_err() {
            return Err(
                reader.error(format_args!("the aliases of all documents expand past {} MiB", MAX_ALIAS_BYTES >> 20))
            );
        }
        let kept_items = reader.kept_items;
        if Object::is_list(&document.value) {
            hand_over_items(&mut document.value, kept_items, &mut visit);
        }
        let is_emptied_list = Object::is_list(&document.value) && document.value["items"].items().is_empty();
        if !is_emptied_list && !document.value.is_null() {
            visit(document);
        }
    }
    Ok(())
}

/// Hands over the items that had to wait for the List's type, which may be written after them.
fn hand_over_items(list: &mut Value, places: Vec<Range<usize>>, visit: &mut impl FnMut(Document)) {
    let (api_version, kind) = (list["apiVersion"].text().to_owned(), list["kind"].text().to_owned());
    let Value::Array(items) = &mut list["items"] else { return };
    let mut places = places.into_iter();
    items.retain_mut(|item| {
        let Some(bytes) = places.next() else { return true };
        list::give_type(item, &api_version, &kind);
        let is_object = Object::is_object(item);
        if is_object {
            visit(Document { value: item.take(), bytes, is_list_item: true });
        }
        !is_object
    });
}

/// Reads the first document and ignores the rest, as Go's `yaml.Unmarshal` does.
pub fn first_document(text: &str) -> Result<Value, Error> {
    Ok(Reader::new(text, 0..text.len(), None).next_document()?.map(|document| document.value).unwrap_or_default())
}

/// Reads a Helm values file, in which later documents are merged over earlier ones.
pub fn values(text: &str) -> Result<Value, Error> {
    let mut merged = Value::Null;
    let mut budget = Budget::default();
    for part in split::parts(text) {
        let mut reader = Reader { budget, ..Reader::new(text, part, None) };
        while let Some(document) = reader.next_document()? {
            if !document.value.is_null() {
                tree::overlay(&mut merged, document.value);
            }
        }
        budget = reader.budget;
    }
    Ok(merged)
}

struct Reader<'a> {
    text: &'a str,
    events: Events<'a>,
    span: Range<usize>,
    budget: Budget,
    visit_item: Option<&'a mut dyn FnMut(Document)>,
    /// The places of the List's items that were not handed over.
    kept_items: Vec<Range<usize>>,
    anchors: HashMap<String, Anchored>,
    anchors_defined: usize,
    alias_bytes: usize,
    deepest: usize,
}

struct Anchored {
    value: Value,
    cost: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, part: Range<usize>, visit_item: Option<&'a mut dyn FnMut(Document)>) -> Self {
        Self {
            text,
            events: Events::new(text, part),
            span: 0..0,
            budget: Budget::default(),
            visit_item,
            kept_items: Vec::new(),
            anchors: HashMap::new(),
            anchors_defined: 0,
            alias_bytes: 0,
            deepest: 0,
        }
    }

    fn next_document(&mut self) -> Result<Option<Document>, Error> {
        loop {
            match self.next_event()? {
                Event::StreamEnd => return Ok(None),
                Event::DocumentStart { .. } => break,
                _ => {}
            }
        }
        let first = self.next_event()?;
        let start = self.span.start;
        let value = self.node(first, 0)?;
        self.next_event()?;
        Ok(Some(Document { value, bytes: start..self.span.start, is_list_item: false }))
    }

    fn next_event(&mut self) -> Result<Event, Error> {
        let (event, span) = self.events.next()?;
        self.span = span;
        Ok(event)
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error::at(self.text, self.span.start, cause)
    }

    fn spend(&self, bytes: usize) -> Result<(), Error> {
        self.budget.spend(bytes).map_err(|cause| self.error(cause))
    }

    fn node(&mut self, event: Event, depth: usize) -> Result<Value, Error> {
        let left_before = self.budget.left();
        let deepest_outside = std::mem::replace(&mut self.deepest, depth);
        self.spend(VALUE_COST)?;
        let (anchor, value) = match event {
            Event::Scalar { anchor, tag, value: text, style, .. } => {
                self.spend(text.len())?;
                let is_text = match tag.as_ref().map(|tag| tag.strip_prefix("tag:yaml.org,2002:")) {
                    Some(core) => !matches!(core, Some("int" | "float" | "bool" | "null")),
                    None => style != ScalarStyle::Plain,
                };
                (anchor, if is_text { Value::String(text) } else { scalar::resolve(&text) })
            }
            Event::SequenceStart { anchor, .. } => (anchor, self.sequence(depth + 1)?),
            Event::MappingStart { anchor, .. } => (anchor, self.mapping(depth + 1)?),
            Event::Alias { anchor } => (None, self.alias(&anchor, depth)?),
            _ => return Err(self.error("the document ends too early")),
        };
        if let Some(anchor) = anchor {
            let cost = left_before - self.budget.left();
            self.spend(cost)?;
            self.anchors_defined += 1;
            self.anchors.insert(anchor, Anchored { value: value.clone(), cost, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(value)
    }

    fn alias(&mut self, anchor: &str, depth: usize) -> Result<Value, Error> {
        let Some(anchored) = self.anchors.get(anchor) else {
            return Err(self.error("no anchor is defined for this alias; quote a value that starts with `*`"));
        };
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
    fn list_items(&mut self, list: &Map<String, Value>) -> Result<Value, Error> {
        let field = |name| list.get(name).map_or("", Json::text);
        self.kept_items.clear();
        let mut others = Vec::new();
        loop {
            let event = match self.next_event()? {
                Event::SequenceEnd => return Ok(Value::Array(others)),
                event => event,
            };
            let start = self.span.start;
            let left_before = self.budget.left();
            let anchors_before = self.anchors_defined;
            let mut value = self.node(event, 2)?;
            if self.visit_item.is_some() {
                list::give_type(&mut value, field("apiVersion"), field("kind"));
            }
            match &mut self.visit_item {
                Some(visit) if Object::is_object(&value) => {
                    visit(Document { value, bytes: start..self.span.end, is_list_item: true });
                    // An anchored value stays in memory, so an item that defines one is not refunded.
                    if self.anchors_defined == anchors_before {
                        self.budget.refund(left_before - self.budget.left());
                    }
                }
                _ => {
                    self.kept_items.push(start..self.span.end);
                    others.push(value);
                }
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Error> {
        self.spend(MAP_COST)?;
        let mut map = Map::new();
        loop {
            let event = self.next_event()?;
            let is_merge = matches!(&event, Event::Scalar { value, style: ScalarStyle::Plain, .. } if value == "<<");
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
                Event::SequenceStart { anchor: None, .. } if depth == 1 && key == "items" => self.list_items(&map)?,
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
