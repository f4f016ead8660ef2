//! Gathers findings so that each is said once, however many objects have it.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::finding::Finding;
use crate::k8s::ObjectRef;
use crate::rules::Context;
use crate::wording::count;

/// The object that a finding is in.
pub struct Site {
    pub object: ObjectRef,
    pub is_in_release: bool,
}

/// `Rank` orders the findings; among equals, the one that more objects have comes first.
pub struct Tally<Rank> {
    positions: HashMap<String, usize>,
    entries: Vec<Entry<Rank>>,
}

struct Entry<Rank> {
    rank: Rank,
    finding: Finding,
    last: ObjectRef,
    others: usize,
}

impl<Rank: Ord + Copy> Tally<Rank> {
    pub fn new() -> Self {
        Self { positions: HashMap::new(), entries: Vec::new() }
    }

    /// Findings on one `topic` are one. An object's findings have to be added in a row.
    pub fn add(&mut self, topic: String, rank: Rank, site: &Site, finding: Finding) {
        let finding =
            Finding { owner: site.is_in_release.then(|| site.object.clone()), topic: Some(topic.clone()), ..finding };
        let position = *self.positions.entry(topic).or_insert(self.entries.len());
        let Some(entry) = self.entries.get_mut(position) else {
            return self.entries.push(Entry { rank, finding, last: site.object.clone(), others: 0 });
        };
        if entry.last != site.object {
            (entry.last, entry.others) = (site.object.clone(), entry.others + 1);
        }
        if rank < entry.rank {
            (entry.rank, entry.finding) = (rank, finding);
        }
    }

    pub fn report(mut self, context: &mut Context<'_>) {
        self.entries.sort_by_key(|entry| (entry.rank, Reverse(entry.others)));
        for Entry { mut finding, others, .. } in self.entries {
            if others > 0 {
                finding.message += &format!(" The same goes for {}.", count(others, "other object"));
            }
            context.report(finding);
        }
    }
}
