//! How many nodes take pods, and what each of them offers.

use serde_json::{Value, json};

use super::cluster::not_in_input;
use super::{Inquiry, Judgement, Unmet};
use crate::formats::wording::{count, list};
use crate::k8s::quantity;
use crate::model::nodes::{NodeFilter, NodeIndex};
use crate::model::pod::scheduling;
use crate::model::scheduler::autoscalers;
use crate::rules::precondition::format::Nodes;
use crate::world::FactSource;

impl Inquiry<'_> {
    pub(super) fn nodes(&self, wanted: &Nodes) -> Judgement {
        let labels = wanted.labels.iter().flatten().map(|(label, value)| (label.as_str(), value.0.as_str()));
        let pod = json!({"nodeSelector": labels.clone().collect::<Value>(), "tolerations": wanted.tolerations});
        let amounts = [("cpu", wanted.cpu), ("memory", wanted.memory)];
        let amounts: Vec<_> =
            amounts.into_iter().filter_map(|(resource, amount)| Some((resource, amount?.0))).collect();
        let (node_index, gap) = NodeIndex::as_far_as_known(self.world);
        let mut node_filter = NodeFilter::explaining(&node_index, &node_index.all);
        node_filter.constrain(&pod);
        let mut reasons = Vec::new();
        for (resource, amount) in &amounts {
            let allocatable = node_index.allocatable(resource);
            let short = allocatable.short_of(*amount, &node_filter.left);
            let reason =
                |node| format!("only {} allocatable {resource}", quantity::display(resource, allocatable.on(node)));
            reasons.extend(short.iter().map(|node| (reason(node), 1)));
            node_filter.left = node_filter.left.without(&short);
        }
        let needed = wanted.count.unwrap_or(1) as usize;
        let suitable = node_filter.left.len();
        if suitable >= needed {
            return Ok(None);
        }
        if let Some(unknown) = gap {
            return Err(unknown);
        }
        reasons.extend(node_filter.into_reasons());
        if node_index.is_empty() && self.world.request.fact_source != FactSource::Cluster {
            return Err(not_in_input("the nodes"));
        }

        let mut qualities: Vec<String> = labels.map(|(label, value)| format!("the label {label}={value}")).collect();
        for (resource, amount) in &amounts {
            qualities.push(format!("{} allocatable {resource}", quantity::display(resource, *amount)));
        }
        let mut message = format!("the install needs {} for pods", count(needed, "node"));
        if !qualities.is_empty() {
            message += &format!(", {}with {}", if needed > 1 { "each " } else { "" }, list(&qualities));
        }
        message += &match suitable {
            0 => ", and the cluster has no such node.".to_owned(),
            _ => format!(", and the cluster has only {}.", count(suitable, "such node")),
        };
        let is_too_small = reasons.iter().any(|(reason, _)| reason.contains("allocatable"));
        if !reasons.is_empty() {
            message += &format!(
                " Its {}nodes have {}.",
                if suitable == 0 { "" } else { "other " },
                scheduling::tally(reasons)
            );
        }
        if is_too_small {
            message += " Allocatable is a machine's size less what the system reserves, so 4 CPUs offer less than 4.";
        }
        let may_come = autoscalers::may_add_nodes(&node_index, self.world)?;
        if may_come {
            message += " An autoscaler may add more.";
        }
        Ok(Some(Unmet::new((needed, &pod, &amounts), message, "Add nodes that meet this.").may_come_if(may_come)))
    }
}
