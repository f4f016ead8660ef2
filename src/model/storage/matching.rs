//! Gives each claim a volume of its own, in whichever way serves the most claims.

use std::collections::{HashMap, VecDeque};

/// So many claims, each of which could have any of these volumes.
pub struct Demand {
    pub count: usize,
    pub volumes: Vec<usize>,
}

/// How many claims of each demand get a volume. Where they compete, an earlier demand is served first.
pub fn served(demands: &[Demand]) -> Vec<usize> {
    let mut matching = Matching { demands, holders: HashMap::new(), passed: vec![0; demands.len()] };
    let serve = |(index, demand): (usize, &Demand)| {
        (0..demand.count.min(demand.volumes.len())).take_while(|_| matching.serve(index)).count()
    };
    demands.iter().enumerate().map(serve).collect()
}

struct Matching<'a> {
    demands: &'a [Demand],
    /// The demand that holds each volume. A volume may change hands, but never becomes free again.
    holders: HashMap<usize, usize>,
    /// How many volumes of each demand are known to be held.
    passed: Vec<usize>,
}

impl Matching<'_> {
    /// Finds one more volume for `start`, by having others move to a free one if need be.
    fn serve(&mut self, start: usize) -> bool {
        // For each demand that could move, the volume that it would give up and the demand that would take it.
        let mut handovers = HashMap::new();
        let mut queue = VecDeque::from([start]);
        while let Some(mut demand) = queue.pop_front() {
            if let Some(free) = self.free_volume(demand) {
                self.holders.insert(free, demand);
                while let Some(&(volume, taker)) = handovers.get(&demand) {
                    self.holders.insert(volume, taker);
                    demand = taker;
                }
                return true;
            }
            for &volume in &self.demands[demand].volumes {
                let holder = self.holders[&volume];
                if holder != start && !handovers.contains_key(&holder) {
                    handovers.insert(holder, (volume, demand));
                    queue.push_back(holder);
                }
            }
            // The search is given up in the claim's favour where it would grow with the square of the input.
            if handovers.len() > MAX_SEARCHED {
                return true;
            }
        }
        false
    }

    fn free_volume(&mut self, demand: usize) -> Option<usize> {
        let volumes = &self.demands[demand].volumes;
        while self.holders.contains_key(volumes.get(self.passed[demand])?) {
            self.passed[demand] += 1;
        }
        Some(volumes[self.passed[demand]])
    }
}

/// How many other demands are asked to move for one claim.
const MAX_SEARCHED: usize = 100;
