//! Nodes grouped by something that they have in common, such as the value of a label.

use std::collections::HashMap;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::NodeSet;

#[derive(Default)]
pub struct Partition {
    /// The nodes of each part, in ascending order.
    pub parts: Vec<Vec<usize>>,
    /// The nodes that are in any part.
    pub covered: NodeSet,
    by_value: HashMap<Box<str>, usize>,
    by_node: OnceLock<Vec<Option<u32>>>,
}

impl Partition {
    /// Nodes must come in ascending order.
    pub(super) fn insert(&mut self, node: usize, value: &str) {
        match self.by_value.get(value) {
            Some(part) => self.parts[*part].push(node),
            None => {
                self.by_value.insert(value.into(), self.parts.len());
                self.parts.push(vec![node]);
            }
        }
        self.covered.extend([node]);
    }

    pub fn having(&self, value: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_value.get(value).map_or(&[][..], |part| &self.parts[*part]).iter().copied()
    }

    /// Each value with its nodes, in no particular order.
    pub fn values(&self) -> impl Iterator<Item = (&str, &[usize])> {
        self.by_value.iter().map(|(value, part)| (&**value, &*self.parts[*part]))
    }

    pub fn part_of(&self, node: usize) -> Option<usize> {
        let by_node = self.by_node.get_or_init(|| {
            let mut by_node = vec![None; self.covered.iter().last().map_or(0, |last| last + 1)];
            for (part, nodes) in (0..).zip(&self.parts) {
                nodes.iter().for_each(|node| by_node[*node] = Some(part));
            }
            by_node
        });
        Some((*by_node.get(node)?)? as usize)
    }

    pub fn joins(&self, node: usize, other: usize) -> bool {
        self.part_of(node).is_some() && self.part_of(node) == self.part_of(other)
    }

    /// The parts that hold any of `nodes`.
    pub fn parts_of(&self, nodes: &NodeSet) -> FixedBitSet {
        let mut parts = FixedBitSet::with_capacity(self.parts.len());
        if self.covered.is_within(nodes) {
            parts.insert_range(..);
        } else if self.parts.len() < nodes.len() {
            let holds_any = |part: &usize| self.parts[*part].iter().any(|node| nodes.contains(*node));
            parts.extend((0..self.parts.len()).filter(holds_any));
        } else {
            parts.extend(nodes.iter().filter_map(|node| self.part_of(node)));
        }
        parts
    }

    /// The nodes that share a part with any of `nodes`.
    pub fn around(&self, nodes: &NodeSet) -> NodeSet {
        let outside = self.covered.clone().without(nodes);
        let mut around = self.covered.clone();
        around.keep(nodes);
        // Only a part that lies partly outside has more to add, so the smaller side is looked at.
        let smaller = if outside.len() < around.len() { &outside } else { nodes };
        for part in self.parts_of(smaller).ones().map(|part| &self.parts[part]) {
            if part.iter().any(|node| nodes.contains(*node)) {
                around.extend(part.iter().copied());
            }
        }
        around
    }
}
