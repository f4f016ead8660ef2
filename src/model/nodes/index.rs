//! The nodes by label, taint and size. It is worked out once for each state of the catalog. A node goes by its position.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::node::Node;
use super::taints::Taints;
use super::{Allocatable, NODES, NodeFilter, NodeSet, Partition};
use crate::formats::json::Json;
use crate::k8s::selector;
use crate::model::pod::{resources, scheduling};
use crate::unknown::Unknown;
use crate::world::World;

/// More of a resource than all pods of an install can request together.
const UNLIMITED: i128 = i128::MAX >> 24;

pub struct NodeIndex {
    nodes: Vec<Arc<Node>>,
    pub all: NodeSet,
    /// The virtual kubelets, which run their pods elsewhere.
    pub virtual_nodes: NodeSet,
    /// Whether something makes nodes for whatever pods there are: Karpenter, EKS Fargate or Auto Mode, GKE Autopilot
    /// or node auto-provisioning.
    pub is_made_to_measure: bool,
    /// Whether Cluster Autoscaler has marked a node.
    pub is_autoscaled: bool,
    pub(super) cordoned: NodeSet,
    pub(super) taints: Taints,
    names: OnceLock<Partition>,
    labels: OnceLock<HashMap<String, Partition>>,
    unlabelled: Partition,
    allocatable: HashMap<String, OnceLock<Allocatable>>,
    unreported_basic: OnceLock<Allocatable>,
    unreported_optional: OnceLock<Allocatable>,
}

impl NodeIndex {
    pub fn of(world: World<'_>) -> Result<Arc<Self>, Unknown> {
        let (node_index, gap) = Self::as_far_as_known(world);
        gap.map_or(Ok(node_index), Err)
    }

    /// The nodes that are known, and the reason if there may be more.
    pub fn as_far_as_known(world: World<'_>) -> (Arc<Self>, Option<Unknown>) {
        world.derived(&NODES, Self::new)
    }

    fn new(nodes: Vec<Arc<Node>>) -> Self {
        let size = nodes.len();
        let marked = |has_mark: fn(&Node) -> bool| NodeSet::of(size, (0..size).filter(|node| has_mark(&nodes[*node])));
        let alike_in_taints = partition(&nodes, |node| node.taints.to_string().into()).parts;
        let resources: HashSet<&str> =
            nodes.iter().flat_map(|node| &node.allocatable).map(|(name, _)| &**name).collect();
        Self {
            all: NodeSet::of(size, 0..size),
            virtual_nodes: marked(|node| node.is_virtual),
            is_made_to_measure: nodes.iter().any(|node| node.is_made_to_measure),
            is_autoscaled: nodes.iter().any(|node| node.is_autoscaled),
            cordoned: marked(|node| node.is_unschedulable),
            taints: Taints::new(
                alike_in_taints.into_iter().map(|alike| (nodes[alike[0]].taints.clone(), NodeSet::of(size, alike))),
            ),
            names: OnceLock::new(),
            labels: OnceLock::new(),
            unlabelled: Partition::default(),
            allocatable: resources.into_iter().map(|resource| (resource.to_owned(), OnceLock::new())).collect(),
            unreported_basic: OnceLock::new(),
            unreported_optional: OnceLock::new(),
            nodes,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn node(&self, node: usize) -> &Node {
        &self.nodes[node]
    }

    pub fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    pub fn set_of(&self, nodes: impl IntoIterator<Item = usize>) -> NodeSet {
        NodeSet::of(self.nodes.len(), nodes)
    }

    pub fn names(&self) -> &Partition {
        self.names.get_or_init(|| partition(&self.nodes, |node| node.name.as_str().into()))
    }

    /// The nodes by the value of a label.
    pub fn domains(&self, label: &str) -> &Partition {
        let labels = self.labels.get_or_init(|| {
            let mut labels = HashMap::<&str, Partition>::new();
            for (position, node) in self.nodes.iter().enumerate() {
                for (label, value) in &node.labels {
                    labels.entry(label).or_default().insert(position, value);
                }
            }
            labels.into_iter().map(|(label, domains)| (label.to_owned(), domains)).collect()
        });
        labels.get(label).unwrap_or(&self.unlabelled)
    }

    /// A node that has not reported a basic resource sets no bound on it.
    pub fn allocatable(&self, resource: &str) -> &Allocatable {
        let is_optional = resource.contains('/') || resources::is_huge_pages(resource);
        let unreported = if is_optional { &self.unreported_optional } else { &self.unreported_basic };
        self.allocatable.get(resource).unwrap_or(unreported).get_or_init(|| {
            let offer = |node: &Arc<Node>| {
                let reported = node.allocatable.iter().find(|(name, _)| **name == *resource);
                let unreported = if is_optional && !node.allocatable.is_empty() { 0 } else { UNLIMITED };
                reported.and_then(|(_, amount)| *amount).unwrap_or(unreported)
            };
            Allocatable::new(self.nodes.iter().map(offer).collect())
        })
    }

    /// The nodes that a pod's node name, node selector, node affinity and tolerations let it use.
    pub fn selected_by(&self, spec: &Value) -> NodeSet {
        let mut node_filter = NodeFilter::new(self);
        node_filter.constrain(spec);
        node_filter.left
    }

    /// The nodes on which a DaemonSet gets a pod now, and not only once a passing taint has gone.
    pub fn due_for(&self, node_constraints: &Value) -> NodeSet {
        let bars =
            |taint: &Value| taint["effect"] != "PreferNoSchedule" && !scheduling::tolerates(node_constraints, taint);
        let barred =
            self.taints.as_seen_by(node_constraints).into_iter().filter(|(taints, _)| taints.items().iter().any(bars));
        barred.fold(self.selected_by(node_constraints), |due, (_, nodes)| due.without(&nodes))
    }

    /// The nodes that a list of node selector terms lets in. An empty term matches nothing, but no list means any node.
    pub fn matching(&self, terms: &Value) -> NodeSet {
        if terms.items().is_empty() {
            return self.all.clone();
        }
        let mut matching = self.set_of([]);
        for term in terms.items() {
            let (on_labels, on_fields) = (term["matchExpressions"].items(), term["matchFields"].items());
            if on_labels.is_empty() && on_fields.is_empty() {
                continue;
            }
            let mut nodes = self.meeting_all(on_labels);
            for expression in on_fields {
                let values = if expression["key"] == "metadata.name" { self.names() } else { &self.unlabelled };
                nodes.keep(&self.meeting(values, expression));
            }
            matching.add(&nodes);
        }
        matching
    }

    /// The nodes whose labels meet every entry of `matchExpressions`.
    pub fn meeting_all(&self, expressions: &[Value]) -> NodeSet {
        let mut nodes = self.all.clone();
        for expression in expressions {
            nodes.keep(&self.meeting(self.domains(expression["key"].text()), expression));
        }
        nodes
    }

    fn meeting(&self, values: &Partition, expression: &Value) -> NodeSet {
        let listed = || self.set_of(expression["values"].items().iter().flat_map(|it| values.having(&it.printed())));
        match expression["operator"].text() {
            "In" => listed(),
            "NotIn" => self.all.clone().without(&listed()),
            "Exists" => values.covered.clone(),
            "DoesNotExist" => self.all.clone().without(&values.covered),
            "Gt" | "Lt" => {
                let met = values.values().filter(|(value, _)| selector::is_beyond(value, expression));
                self.set_of(met.flat_map(|(_, nodes)| nodes).copied())
            }
            _ => self.all.clone(),
        }
    }
}

fn partition(nodes: &[Arc<Node>], value: fn(&Node) -> Cow<'_, str>) -> Partition {
    let mut partition = Partition::default();
    for (position, node) in nodes.iter().enumerate() {
        partition.insert(position, &value(node));
    }
    partition
}
