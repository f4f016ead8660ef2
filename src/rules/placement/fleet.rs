//! The nodes, sorted into classes so that alike ones are worked out once. A node goes by its position.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use crate::json::Json;
use crate::k8s::Object;
use crate::rules::pod::scheduling::{self, NODE_TERMS};

/// Positions of nodes, in ascending order.
pub type NodeSet = Rc<[usize]>;

type Memo<Key, Kept> = RefCell<HashMap<Key, Kept>>;

pub struct Fleet {
    pub nodes: Vec<Arc<Object>>,
    /// Each node by itself.
    pub singles: Rc<Partition>,
    sizes: Partition,
    /// For each resource, what a node of each size offers.
    offers: Memo<String, Rc<[i128]>>,
    domains: Memo<String, Rc<Partition>>,
    /// For a set of labels, the nodes that agree in those, in their size and in their taints.
    classes: Memo<BTreeSet<String>, Rc<Partition>>,
    selected: Memo<Value, NodeSet>,
}

/// Nodes grouped by something that they have in common, such as the value of a topology key.
#[derive(Default)]
pub struct Partition {
    /// For each node its part, or `None` if it lacks what they are grouped by.
    pub part_of: Vec<Option<usize>>,
    pub parts: Vec<Vec<usize>>,
}

impl Partition {
    fn by<'a, Key: Eq + Hash>(nodes: &'a [Arc<Object>], key: impl Fn(&'a Object) -> Option<Key>) -> Self {
        let mut partition = Self::default();
        let mut positions = HashMap::new();
        for (position, node) in nodes.iter().enumerate() {
            let part = key(node).map(|key| *positions.entry(key).or_insert(partition.parts.len()));
            if let Some(part) = part {
                partition.parts.resize_with(positions.len(), Vec::new);
                partition.parts[part].push(position);
            }
            partition.part_of.push(part);
        }
        partition
    }

    pub fn joins(&self, node: usize, other: usize) -> bool {
        self.part_of[node].is_some() && self.part_of[node] == self.part_of[other]
    }

    /// The parts that hold any of `nodes`.
    pub fn parts_of(&self, nodes: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        nodes.into_iter().filter_map(|node| self.part_of[node]).collect()
    }
}

impl Fleet {
    pub fn new(nodes: Vec<Arc<Object>>) -> Self {
        Self {
            singles: Rc::new(Partition::by(&nodes, |node| Some(node.name()))),
            sizes: Partition::by(&nodes, |node| Some(&node["status"]["allocatable"])),
            nodes,
            offers: Memo::default(),
            domains: Memo::default(),
            classes: Memo::default(),
            selected: Memo::default(),
        }
    }

    pub fn offer(&self, node: usize, resource: &str) -> i128 {
        self.offers(resource)[self.size_of(node)]
    }

    fn size_of(&self, node: usize) -> usize {
        self.sizes.part_of[node].unwrap_or_default()
    }

    fn offers(&self, resource: &str) -> Rc<[i128]> {
        remembered(&self.offers, resource, || {
            self.sizes.parts.iter().map(|alike| scheduling::offer(&self.nodes[alike[0]], resource)).collect()
        })
    }

    pub fn domains(&self, topology_key: &str) -> Rc<Partition> {
        remembered(&self.domains, topology_key, || {
            Rc::new(Partition::by(&self.nodes, |node| node.labels().get(topology_key)))
        })
    }

    /// The nodes that a pod's name, node selector, node affinity and tolerations let it use.
    pub fn selected_by(&self, steering: &Value) -> NodeSet {
        remembered(&self.selected, steering, || {
            let classes = self.classes(steering);
            let admitted =
                classes.parts.iter().filter(|alike| scheduling::obstacle(steering, &self.nodes[alike[0]]).is_none());
            let mut nodes: Vec<usize> = admitted.flatten().copied().collect();
            nodes.sort_unstable();
            nodes.into()
        })
    }

    /// The nodes that agree in size, in taints and in all that `steering` asks about.
    pub fn classes(&self, steering: &Value) -> Rc<Partition> {
        let terms = steering.at(NODE_TERMS).items();
        if steering["nodeName"].is_truthy() || terms.iter().any(|term| term["matchFields"].is_truthy()) {
            return self.singles.clone();
        }
        let expressions = terms.iter().flat_map(|term| term["matchExpressions"].items());
        let mut labels: BTreeSet<String> = expressions.map(|expression| expression["key"].text().into()).collect();
        labels.extend(steering["nodeSelector"].entries().map(|(label, _)| label.clone()));
        remembered(&self.classes, &labels, || {
            Rc::new(Partition::by(&self.nodes, |node| {
                let values: Vec<_> = labels.iter().map(|label| node.labels().get(label)).collect();
                Some((values, &node["spec"], &node["status"]))
            }))
        })
    }

    /// Those of `nodes` that could hold the requests if they were empty.
    pub fn large_enough(&self, mut nodes: NodeSet, requests: &BTreeMap<String, i128>) -> NodeSet {
        for (resource, amount) in requests {
            let offers = self.offers(resource);
            if offers.iter().any(|offer| offer < amount) {
                nodes = narrowed(nodes, |node| offers[self.size_of(node)] >= *amount);
            }
        }
        nodes
    }
}

/// The set is shared, not copied, if all of it is kept.
pub fn narrowed(nodes: NodeSet, keeps: impl Fn(usize) -> bool) -> NodeSet {
    if nodes.iter().all(|node| keeps(*node)) {
        return nodes;
    }
    nodes.iter().copied().filter(|node| keeps(*node)).collect()
}

fn remembered<Key, Kept>(memo: &Memo<Key::Owned, Kept>, key: &Key, work_out: impl FnOnce() -> Kept) -> Kept
where
    Key: ToOwned<Owned: Eq + Hash> + Eq + Hash + ?Sized,
    Kept: Clone,
{
    if let Some(kept) = memo.borrow().get(key) {
        return kept.clone();
    }
    let kept = work_out();
    memo.borrow_mut().insert(key.to_owned(), kept.clone());
    kept
}
