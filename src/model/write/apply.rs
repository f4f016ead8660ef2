//! Server-side apply: what the manifest sets wins, and what only this client had set before is removed.

use serde_json::{Map, Value};

use super::lists::{Pair, paired};
use crate::finding::MAX_FINDINGS;
use crate::formats::json::{Json, Path, Trail};
use crate::k8s::managed_fields::{FieldSet, Manager, field_key, item_key};
use crate::k8s::schema::Node;

/// A field that the manifest changes, and that another manager has set.
pub struct Conflict {
    pub path: Path,
    pub manager: String,
    /// The live value and the new one, if they are numbers.
    pub numbers: Option<(i64, i64)>,
}

/// A manager, with its fields below one place.
#[derive(Clone, Copy)]
struct Owner<'a> {
    name: &'a str,
    is_client: bool,
    fields: &'a FieldSet,
}

/// The object after a forced apply, and the conflicts that stop one which is not forced.
pub fn apply(
    sent: &Value,
    live: &Value,
    root: Node<'_>,
    managers: &[Manager],
    is_client: impl Fn(&Manager) -> bool,
) -> (Value, Vec<Conflict>) {
    let owner = |manager| Owner { is_client: is_client(manager), name: &manager.name, fields: &manager.fields };
    let owners: Vec<Owner<'_>> = managers.iter().map(owner).collect();
    let mut conflicts = Vec::new();
    (merge(sent, live, root, &owners, &Trail::Root, &mut conflicts).unwrap_or_default(), conflicts)
}

/// A null does not clear a map or a list that is merged. It only gives up the client's own part of it.
fn merge(
    sent: &Value,
    live: &Value,
    node: Node<'_>,
    owners: &[Owner<'_>],
    trail: &Trail<'_>,
    conflicts: &mut Vec<Conflict>,
) -> Option<Value> {
    let merged = match (sent, live) {
        (Value::Object(_) | Value::Null, Value::Object(map)) if !node.is_atomic_map() && !map.is_empty() => {
            merge_maps(sent, live, node, owners, trail, conflicts)
        }
        (Value::Array(_) | Value::Null, Value::Array(items)) if node.is_keyed_list() && !items.is_empty() => {
            merge_lists(sent, items, node, owners, trail, conflicts)
        }
        _ => {
            let is_same = sent == live || sent.as_f64().is_some_and(|number| Some(number) == live.as_f64());
            let is_empty = !live.is_truthy() && !live.is_boolean() && !live.is_number();
            let other = owners.iter().find(|owner| !owner.is_client && owner.fields.is_member);
            if let Some(other) = other.filter(|_| !is_same && !is_empty && conflicts.len() < MAX_FINDINGS) {
                let numbers = live.as_i64().zip(sent.as_i64());
                conflicts.push(Conflict { path: trail.path(), manager: other.name.to_owned(), numbers });
            }
            return Some(sent.clone());
        }
    };
    // The API server drops what the removal of the client's fields has emptied, even if the manifest has `{}` there.
    merged.is_truthy().then_some(merged)
}

fn merge_maps(
    sent: &Value,
    live: &Value,
    node: Node<'_>,
    owners: &[Owner<'_>],
    trail: &Trail<'_>,
    conflicts: &mut Vec<Conflict>,
) -> Value {
    let mut merged = Map::new();
    for (key, _) in sent.entries().chain(live.entries().filter(|(key, _)| sent.get(key).is_none())) {
        let (child, owners) = (node.child(key).unwrap_or(node.any()), below(owners, &field_key(key)));
        let value = match sent.get(key) {
            Some(inner) => merge(inner, &live[key], child, &owners, &Trail::Key(trail, key), conflicts),
            None if owners.iter().all(|owner| owner.is_client) && !owners.is_empty() => None,
            None => Some(without_own(&live[key], child, &owners)),
        };
        merged.extend(value.map(|value| (key.clone(), value)));
    }
    merged.into()
}

fn merge_lists(
    sent: &Value,
    live: &[Value],
    node: Node<'_>,
    owners: &[Owner<'_>],
    trail: &Trail<'_>,
    conflicts: &mut Vec<Conflict>,
) -> Value {
    let Some(pairs) = paired(sent.items(), live, |item| item_key(&node.key_of(item))) else { return sent.clone() };
    let mut merged = Vec::new();
    for Pair { key, sent, live } in pairs {
        let (live, owners) = (live.unwrap_or(&Value::Null), below(owners, &key));
        let has_item = |is_client| owners.iter().any(|owner| owner.is_client == is_client && owner.fields.is_member);
        merged.extend(match sent {
            Some((index, item)) => merge(item, live, node.item(), &owners, &Trail::Index(trail, index), conflicts),
            None if has_item(true) && !has_item(false) => None,
            None => Some(without_own(live, node.item(), &owners)),
        });
    }
    merged.into()
}

/// What stays of something that the manifest lacks, and that is not the client's alone.
fn without_own(live: &Value, node: Node<'_>, owners: &[Owner<'_>]) -> Value {
    if !owners.iter().any(|owner| owner.is_client) {
        return live.clone();
    }
    let rest = merge(&Value::Null, live, node, owners, &Trail::Root, &mut Vec::new());
    rest.filter(|rest| !rest.is_null()).unwrap_or_else(|| live.clone())
}

fn below<'a>(owners: &[Owner<'a>], key: &str) -> Vec<Owner<'a>> {
    owners.iter().filter_map(|owner| Some(Owner { fields: owner.fields.child(key)?, ..*owner })).collect()
}
