//! The field that was meant by an unknown one: a near miss beside it, or the same name at another level.

use std::collections::VecDeque;
use std::fmt;

use serde_json::Value;

use crate::formats::json::{Path, Segment};
use crate::formats::wording::{nearest, quote};
use crate::k8s::schema::{Node, Type};

/// How many maps up, and then how many down, a field may have slipped.
const MAX_LEVELS: usize = 3;
const MAX_VISITED: usize = 2_000;
const MAX_SLIPS: usize = 2;

pub enum Suggestion {
    /// A field beside it differs by a slip of the finger.
    Misspelt(String),
    /// The place that has a field of this name.
    Misplaced(String),
    Similar(String),
}

pub fn for_field(path: &Path, object: &Value, root: Node<'_>) -> Option<Suggestion> {
    let (Segment::Key(name), above) = path.segments().split_last()? else { return None };
    let mut ancestors = vec![(Path::default(), root)];
    for segment in above {
        let (path, node) = ancestors.last()?;
        let inner = segment.as_key().map_or(Some(node.item()), |key| node.child(key))?;
        ancestors.push((path.followed_by([segment.clone()]), inner));
    }
    let (parent_path, parent) = ancestors.last()?;
    let near = nearest(name, parent.children().map(|(key, _)| key));
    let slips = |key: &str| strsim::osa_distance(&key.to_lowercase(), &name.to_lowercase());
    if let Some(key) = near.filter(|key| slips(key) <= MAX_SLIPS) {
        return Some(Suggestion::Misspelt(key.to_owned()));
    }
    let maps = ancestors.iter().rev().filter(|(_, node)| node.types().has(Type::Object)).take(MAX_LEVELS + 1);
    let value = path.value_in(object);
    let places = maps.enumerate().filter_map(|(up, (path, node))| {
        let (down, place) = below(*node, path.to_string(), name, value)?;
        Some((up + down, place))
    });
    let unset = near.filter(|key| parent_path.value_in(object).get(key).is_none());
    let nearest_place = places.min_by_key(|(distance, _)| *distance).map(|(_, place)| Suggestion::Misplaced(place));
    nearest_place.or(unset.map(|key| Suggestion::Similar(key.to_owned())))
}

/// The nearest place at or below `start` that has a field `name` which would take `value`, and how far down it is.
fn below(start: Node<'_>, place: String, name: &str, value: &Value) -> Option<(usize, String)> {
    let mut open = VecDeque::from([(0, place, start)]);
    for _ in 0..MAX_VISITED {
        let (depth, place, node) = open.pop_front()?;
        if node.children().any(|(key, child)| key == name && (value.is_null() || child.types().admit(value))) {
            return Some((depth, place));
        }
        let inner = node.children().filter(|(key, _)| depth < MAX_LEVELS && *key != "status");
        for (key, child) in inner.take(MAX_VISITED.saturating_sub(open.len())) {
            let is_list = child.types().has(Type::Array);
            let place = format!("{place}.{key}{}", if is_list { "[]" } else { "" });
            open.push_back((depth + 1, place, if is_list { child.item() } else { child }));
        }
    }
    None
}

impl fmt::Display for Suggestion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misspelt(key) | Self::Similar(key) => write!(formatter, "Did you mean {}?", quote(key)),
            Self::Misplaced(place) if place.is_empty() => formatter.write_str("It belongs at the top of the object."),
            Self::Misplaced(place) => write!(formatter, "It belongs under {}.", place.trim_start_matches('.')),
        }
    }
}
