//! Reports once what several objects have for one cause.

use std::borrow::BorrowMut;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Decision;
use crate::formats::wording::count;
use crate::install::Subject;

struct Merged<T> {
    /// The worst of them.
    worst: T,
    rank: u8,
    subjects: HashSet<Subject>,
}

/// Those with a topic come last: the worst first, and then the most widespread. `absorb` gets each that is left out.
pub fn merge<T: BorrowMut<Decision>>(all: Vec<T>, absorb: impl Fn(&mut T, T)) -> Vec<T> {
    let mut kept = Vec::new();
    let mut merged: Vec<Merged<T>> = Vec::new();
    let mut positions = HashMap::new();
    for mut one in all {
        let Decision { rule, action, withheld, subject, finding, .. }: &Decision = one.borrow();
        let (Some(topic), subject) = (finding.topic.clone(), subject.clone()) else {
            kept.push(one);
            continue;
        };
        // The action is part of the key, so that a warning never swallows a denial.
        let position = *positions.entry((rule.clone(), topic.key, *action, *withheld)).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(Merged { rank: topic.rank, subjects: HashSet::from([subject]), worst: one }),
            Some(known) => {
                known.subjects.insert(subject);
                if topic.rank < known.rank {
                    known.rank = topic.rank;
                    std::mem::swap(&mut known.worst, &mut one);
                }
                absorb(&mut known.worst, one);
            }
        }
    }
    merged.sort_by_key(|merged| (merged.rank, Reverse(merged.subjects.len())));
    for Merged { mut worst, subjects, .. } in merged {
        let decision: &mut Decision = worst.borrow_mut();
        let noun = if matches!(decision.subject, Subject::Install(_)) { "other install" } else { "other object" };
        if subjects.len() > 1 {
            decision.finding.message += &format!(" The same goes for {}.", count(subjects.len() - 1, noun));
        }
        kept.push(worst);
    }
    kept
}
