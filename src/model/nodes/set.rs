//! Sets of nodes, with one bit for each node.

use fixedbitset::FixedBitSet;

#[derive(Clone, Default)]
pub struct NodeSet(FixedBitSet);

impl NodeSet {
    pub(super) fn of(node_count: usize, nodes: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(FixedBitSet::with_capacity(node_count));
        set.extend(nodes);
        set
    }

    /// The positions of the nodes, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }

    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    pub fn contains(&self, node: usize) -> bool {
        self.0.contains(node)
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub fn keep(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.0.difference_with(&other.0);
        self
    }
}

/// Equal sets can differ in the number of their unused bits.
impl PartialEq for NodeSet {
    fn eq(&self, other: &Self) -> bool {
        self.is_within(other) && other.is_within(self)
    }
}

impl Extend<usize> for NodeSet {
    fn extend<Nodes: IntoIterator<Item = usize>>(&mut self, nodes: Nodes) {
        nodes.into_iter().for_each(|node| self.0.grow_and_insert(node));
    }
}
