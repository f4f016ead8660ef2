//! Reports once what several objects have for one cause.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Decision;
use crate::formats::wording::count;
use crate::install::Part;

struct Merged {
    /// The worst of the decisions.
    decision: Decision,
    rank: u8,
    parts: HashSet<Part>,
}

/// Takes the decisions of one rule. Those with a topic come last: the worst first, and then the most widespread.
pub fn merge(decisions: Vec<Decision>) -> Vec<Decision> {
    let mut kept = Vec::new();
    let mut merged: Vec<Merged> = Vec::new();
    let mut positions = HashMap::new();
    for decision in decisions {
        let Some(topic) = decision.finding.topic.clone() else {
            kept.push(decision);
            continue;
        };
        // The action is part of the key, so that a warning never swallows a denial.
        let position = *positions.entry((topic.key, decision.action, decision.withheld)).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(Merged { rank: topic.rank, parts: HashSet::from([decision.part]), decision }),
            Some(known) => {
                known.parts.insert(decision.part);
                if topic.rank < known.rank {
                    known.rank = topic.rank;
                    known.decision = decision;
                }
            }
        }
    }
    merged.sort_by_key(|merged| (merged.rank, Reverse(merged.parts.len())));
    for Merged { mut decision, parts, .. } in merged {
        if parts.len() > 1 {
            decision.finding.message += &format!(" The same goes for {}.", count(parts.len() - 1, "other object"));
        }
        kept.push(decision);
    }
    kept
}
