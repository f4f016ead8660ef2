//! Pairs the items of a list that is sent with those of the live one.

use std::collections::HashMap;

use serde_json::Value;

pub struct Pair<'a> {
    pub key: String,
    /// With its position in the list that is sent.
    pub sent: Option<(usize, &'a Value)>,
    pub live: Option<&'a Value>,
}

/// The items in the order in which they end up. `None` if either list has a key twice.
pub fn paired<'a>(sent: &'a [Value], live: &'a [Value], key: impl Fn(&Value) -> String) -> Option<Vec<Pair<'a>>> {
    let positions = |items: &[Value]| {
        let positions: HashMap<String, usize> = items.iter().map(&key).zip(0..).collect();
        (positions.len() == items.len()).then_some(positions)
    };
    let (in_sent, in_live) = (positions(sent)?, positions(live)?);
    let pair = |item: &Value| {
        let key = key(item);
        Pair { sent: in_sent.get(&key).map(|&at| (at, &sent[at])), live: in_live.get(&key).map(|&at| &live[at]), key }
    };
    let as_live: Vec<Pair<'a>> = live.iter().map(pair).collect();
    if as_live.iter().filter_map(|pair| Some(pair.sent?.0)).eq(0..sent.len()) {
        return Some(as_live);
    }
    Some(sent.iter().map(pair).chain(as_live.into_iter().filter(|pair| pair.sent.is_none())).collect())
}
