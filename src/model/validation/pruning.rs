//! An object as the API server holds it once it has read it: without unknown fields, and with a CRD's defaults.

use serde_json::{Map, Value};

use crate::finding::MAX_FINDINGS;
use crate::formats::json::tree::{self, Budget};
use crate::formats::json::{Path, Trail};
use crate::k8s::schema::{Node, Type};
use crate::unknown::{Cause, Unknown};

/// A long list can have a large default in each of its items.
const MAX_DEFAULTS_BYTES: usize = 8 << 20;

struct Pruning {
    defaults: Budget,
    nulls: Vec<Path>,
}

/// Returns where a custom resource had a null that is not allowed. A server-side apply does not drop those.
pub fn prune(object: &mut Value, root: Node<'_>) -> Result<Vec<Path>, Unknown> {
    let mut pruning = Pruning { defaults: Budget::of(MAX_DEFAULTS_BYTES), nulls: Vec::new() };
    pruning.walk(object, root, &Trail::Root);
    if pruning.defaults.is_overdrawn() {
        return Err(Unknown::new(Cause::TooLarge, "the defaults of a CRD make an object too large to be judged"));
    }
    Ok(pruning.nulls)
}

impl Pruning {
    fn walk(&mut self, value: &mut Value, node: Node<'_>, trail: &Trail<'_>) {
        match value {
            Value::Null if !node.is_custom => *value = zero(node),
            Value::Null if !node.field.nullable => *value = self.default(node).unwrap_or_default(),
            Value::Number(number) if number.is_f64() => {
                let whole = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2_f64.powi(53));
                *value = whole.map_or(value.take(), |whole| (whole as i64).into());
            }
            _ => {}
        }
        match value {
            Value::Object(map) if node.types().has(Type::Object) => self.walk_map(map, node, trail),
            Value::Array(items) if node.types().has(Type::Array) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.walk(item, node.item(), &Trail::Index(trail, index));
                }
            }
            _ => {}
        }
    }

    fn walk_map(&mut self, map: &mut Map<String, Value>, node: Node<'_>, trail: &Trail<'_>) {
        for (key, child) in node.children().filter(|(_, child)| node.is_custom && child.field.default.is_some()) {
            if !map.contains_key(key)
                && let Some(default) = self.default(child)
            {
                map.insert(key.to_owned(), default);
            }
        }
        map.retain(|key, inner| {
            let Some(child) = node.child(key) else { return false };
            let trail = Trail::Key(trail, key);
            if inner.is_null() && !child.is_custom && node.schema.additional().is_none() {
                return false;
            }
            self.walk(inner, child, &trail);
            let is_refused = inner.is_null() && child.is_custom && !child.field.nullable && !child.types().is_any();
            if is_refused && self.nulls.len() <= MAX_FINDINGS {
                self.nulls.push(trail.path());
            }
            !is_refused
        });
    }

    fn default(&self, node: Node<'_>) -> Option<Value> {
        let default = node.field.default.as_deref().filter(|_| !self.defaults.is_overdrawn())?;
        self.defaults.spend(tree::cost(default)).ok().map(|()| default.clone())
    }
}

/// What Go makes of a null in a list or in a map.
fn zero(node: Node<'_>) -> Value {
    match node.types() {
        types if types.has(Type::Object) => Map::new().into(),
        types if types.has(Type::Integer) || types.has(Type::Number) => 0.into(),
        types if types.has(Type::String) => "".into(),
        _ => Value::Null,
    }
}
