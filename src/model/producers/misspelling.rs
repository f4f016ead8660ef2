//! Tells a slip of the finger from the name of something that the input does not show.

use std::collections::HashMap;

use crate::formats::json::Json;
use crate::install::{Install, ObjectSet};
use crate::k8s::{kind, names};

/// Shorter words differ by one letter by chance.
pub const MIN_WORD: usize = 6;

/// The candidate that is at most so many `slips` from `name`. One that differs only in digits is its sibling.
pub fn of<'a>(name: &str, candidates: impl Iterator<Item = &'a str>, slips: usize) -> Option<&'a str> {
    let letters = |name: &str| name.replace(|character: char| character.is_ascii_digit(), "");
    let similar = candidates.filter(|other| name.len() <= 253 && other.len().abs_diff(name.len()) <= slips);
    let near =
        similar.map(|other| (strsim::osa_distance(name, other), other)).filter(|(distance, _)| *distance <= slips);
    near.filter(|(_, other)| letters(other) != letters(name)).min().map(|(_, other)| other)
}

/// Whether the cluster's input has, at least as often, a value that is one slip away. A chart's values count.
pub fn is_of_any_value(name: &str, install: &Install) -> bool {
    let all: Vec<_> = install.companions.iter().map(|it| it.summary("values", || count_values(it))).collect();
    let own: usize = all.iter().filter_map(|counts| counts.get(name)).sum();
    let as_frequent = all.iter().flat_map(|counts| counts.iter()).filter(|(_, count)| **count >= own);
    name.len() >= MIN_WORD && of(name, as_frequent.map(|(value, _)| value.as_str()), 1).is_some()
}

/// How often each text that could be a name occurs.
fn count_values(objects: &ObjectSet) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for member in objects.members().iter().filter(|member| !member.key.is(kind::CRD) && !member.key.is(kind::SECRET)) {
        member.read().for_each_text(&mut |text| {
            if names::is_dns_name(text) {
                *counts.entry(text.to_owned()).or_default() += 1;
            }
        });
    }
    counts
}
