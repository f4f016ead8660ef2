//! The nodes by their taints. Where each node has a value of its own, a pod is still judged once for all of them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::NodeSet;
use crate::formats::json::Json;

/// Up to this many lists with the same keys are judged one by one, so that messages can give their values.
const FEW: usize = 32;

pub struct Taints(Vec<Family>);

/// The lists of taints that differ only in their values.
#[derive(Default)]
struct Family {
    /// The list without its values.
    keys: Value,
    nodes: NodeSet,
    lists: Vec<(Value, NodeSet)>,
    /// Positions in `lists`, by each value in them.
    by_value: HashMap<String, Vec<usize>>,
}

impl Taints {
    /// Takes each list of taints, with the nodes that have just those.
    pub fn new(lists: impl Iterator<Item = (Value, NodeSet)>) -> Self {
        let mut families: Vec<Family> = Vec::new();
        let mut positions = HashMap::new();
        for (taints, nodes) in lists {
            let without_value = |taint: &Value| json!({"key": taint["key"], "effect": taint["effect"]});
            let keys: Value = taints.items().iter().map(without_value).collect();
            let position = *positions.entry(keys.to_string()).or_insert(families.len());
            if position == families.len() {
                families.push(Family { keys, ..Family::default() });
            }
            let family = &mut families[position];
            family.nodes.extend(nodes.iter());
            for taint in taints.items() {
                family.by_value.entry(taint["value"].text().to_owned()).or_default().push(family.lists.len());
            }
            family.lists.push((taints, nodes));
        }
        Self(families)
    }

    /// Lists of taints, each with nodes that the pod's tolerations cannot tell apart.
    pub fn as_seen_by(&self, spec: &Value) -> Vec<(&Value, Cow<'_, NodeSet>)> {
        let equalities = spec["tolerations"].items().iter().filter(|toleration| toleration["operator"] != "Exists");
        let named: Vec<_> = equalities.map(|toleration| toleration["value"].printed()).collect();
        let mut seen = Vec::new();
        for Family { keys, nodes, lists, by_value } in &self.0 {
            // A list without values would pass for one whose values are empty.
            if lists.len() <= FEW || named.iter().any(|value| value.is_empty()) {
                seen.extend(lists.iter().map(|(taints, nodes)| (taints, Cow::Borrowed(nodes))));
                continue;
            }
            let mut others = nodes.clone();
            let positions: BTreeSet<_> = named.iter().filter_map(|value| by_value.get(&**value)).flatten().collect();
            for (taints, nodes) in positions.into_iter().map(|position| &lists[*position]) {
                others = others.without(nodes);
                seen.push((taints, Cow::Borrowed(nodes)));
            }
            seen.push((keys, Cow::Owned(others)));
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_values_of_one_taint_count_apart_only_for_a_pod_that_names_one() {
        let list = |node: usize| json!([{"key": "tenant", "value": node.to_string(), "effect": "NoSchedule"}]);
        let taints = Taints::new((0..100).map(|node| (list(node), NodeSet::of(100, [node]))));
        let sizes = |toleration: Value| -> Vec<usize> {
            taints.as_seen_by(&json!({"tolerations": [toleration]})).iter().map(|(_, nodes)| nodes.len()).collect()
        };
        assert_eq!(sizes(json!({"key": "tenant", "operator": "Exists"})), [100]);
        assert_eq!(sizes(json!({"key": "tenant", "value": "7"})), [1, 99]);
        assert_eq!(sizes(json!({"key": "tenant"})), [1; 100]);
    }
}
