//! How much of one resource each node has for pods.

use super::NodeSet;

#[derive(Clone)]
pub struct Allocatable {
    /// In thousandths.
    by_node: Vec<i128>,
    /// No node has less than this.
    floor: i128,
    /// No node has more than this.
    ceiling: i128,
}

impl Allocatable {
    pub(super) fn new(by_node: Vec<i128>) -> Self {
        let floor = by_node.iter().copied().min().unwrap_or(0);
        let ceiling = by_node.iter().copied().max().unwrap_or(0);
        Self { by_node, floor, ceiling }
    }

    pub fn on(&self, node: usize) -> i128 {
        self.by_node[node].max(0)
    }

    pub fn is_even(&self) -> bool {
        self.floor == self.ceiling
    }

    pub fn take(&mut self, amount: i128, nodes: &NodeSet) {
        for node in nodes.iter() {
            self.by_node[node] = self.by_node[node].saturating_sub(amount);
            self.floor = self.floor.min(self.by_node[node]);
        }
    }

    /// Those of `nodes` that have less than `amount`.
    pub fn short_of(&self, amount: i128, nodes: &NodeSet) -> NodeSet {
        if amount <= self.floor {
            NodeSet::default()
        } else if amount > self.ceiling {
            nodes.clone()
        } else {
            NodeSet::of(self.by_node.len(), nodes.iter().filter(|node| self.by_node[*node] < amount))
        }
    }
}
