//! How many nodes take pods, what each of them is and offers, and what they offer together.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::cluster::not_in_input;
use super::{Inquiry, Judgement, Unmet};
use crate::formats::wording::{count, list, quote};
use crate::formats::{Pattern, Version, VersionRange};
use crate::k8s::quantity;
use crate::model::nodes::{Node, NodeFilter, NodeIndex};
use crate::model::pod::scheduling;
use crate::model::scheduler::autoscalers;
use crate::rules::precondition::fields::Amount;
use crate::rules::precondition::format::Nodes;
use crate::unknown::Unknown;
use crate::world::FactSource;

const ALLOCATABLE: &str =
    " Allocatable is a machine's size less what its system reserves, so ask for a little less than that size.";

/// One thing that a node has to be.
struct Fact<'a> {
    /// Completes "nodes with ...".
    wanted: String,
    /// What a node has instead, or `None` if it will do.
    test: Test<'a>,
}

type Test<'a> = Box<dyn Fn(usize) -> Result<Option<String>, Unknown> + 'a>;

type Reader = fn(&Node) -> &str;
/// Whether a node's text will do. `None` if it cannot be read.
type Judge<'a> = Box<dyn Fn(&str) -> Option<bool> + 'a>;

impl Inquiry<'_> {
    pub(super) fn nodes(&self, wanted: &Nodes) -> Judgement {
        let labels = wanted.labels.iter().flatten().map(|(label, value)| (label.as_str(), value.0.as_str()));
        let pod = json!({"nodeSelector": labels.clone().collect::<Value>(), "tolerations": wanted.tolerations});
        let (node_index, gap) = NodeIndex::as_far_as_known(self.world);
        let no_nodes = node_index.is_empty() && self.world.request.fact_source != FactSource::Cluster;
        let mut gap = gap.or_else(|| no_nodes.then(|| not_in_input("the nodes")));
        let mut node_filter = NodeFilter::explaining(&node_index, &node_index.all);
        node_filter.constrain(&pod);
        let facts = facts(wanted, &node_index);
        let (mut suitable, mut reasons) = (Vec::new(), Vec::new());
        for node in node_filter.left.iter() {
            let outcomes: Vec<_> = facts.iter().filter_map(|fact| (fact.test)(node).transpose()).collect();
            match outcomes.into_iter().min_by_key(Result::is_err) {
                None => suitable.push(node),
                Some(Ok(reason)) => reasons.push((reason, 1)),
                Some(Err(unknown)) => gap = gap.or(Some(unknown)),
            }
        }
        let labels: Vec<_> = labels.map(|(label, value)| format!("the label {label}={value}")).collect();
        let own: Vec<_> = facts.iter().map(|fact| fact.wanted.clone()).collect();
        let hint = |is_about_size: bool| if is_about_size { ALLOCATABLE } else { "" };
        let is_too_small = reasons
            .iter()
            .any(|(reason, _)| ["allocatable cpu", "allocatable memory"].iter().any(|it| reason.ends_with(it)));
        let is_for_every = wanted.every == Some(true);
        if is_for_every && !reasons.is_empty() {
            let which = if labels.is_empty() { String::new() } else { format!(" with {}", list(&labels)) };
            let found = scheduling::tally(reasons);
            let message = format!(
                "every node for pods{which} needs {}, but some have {found}.{}",
                list(&own),
                hint(is_too_small)
            );
            return Ok(Some(Unmet::new((&pod, &own), message, "Replace or upgrade those nodes, or cordon them.")));
        }

        let qualities = [labels, own].concat();
        let needed = wanted.count.unwrap_or((!is_for_every).into()) as usize;
        let sum = |resource| {
            suitable.iter().fold(0_i128, |sum, node| sum.saturating_add(node_index.allocatable(resource).on(*node)))
        };
        let short = wanted.total.iter().flatten().find(|(resource, amount)| sum(resource) < amount.0);
        let with = |each: &str| {
            if qualities.is_empty() { String::new() } else { format!(", {each}with {}", list(&qualities)) }
        };
        let (key, mut message) = match short {
            _ if suitable.len() < needed => {
                let has = match suitable.len() {
                    0 => "no such node".to_owned(),
                    some => format!("only {}", count(some, "such node")),
                };
                let each = with(if needed > 1 { "each " } else { "" });
                (
                    needed.to_string(),
                    format!("the install needs {} for pods{each}, and the cluster has {has}.", count(needed, "node")),
                )
            }
            Some((resource, amount)) => {
                let [amount, sum] = [amount.0, sum(resource)].map(|it| quantity::display(resource, it));
                let message = format!(
                    "the install needs {amount} allocatable {resource} on all nodes for pods together{}, and they have {sum}.",
                    with("each ")
                );
                (format!("{amount} {resource}"), message)
            }
            None => return gap.filter(|_| is_for_every).map_or(Ok(None), Err),
        };
        if let Some(unknown) = gap {
            return Err(unknown);
        }
        reasons.extend(node_filter.into_reasons());
        if !reasons.is_empty() {
            let other = if suitable.is_empty() { "" } else { "other " };
            message += &format!(" Its {other}nodes have {}.", scheduling::tally(reasons));
        }
        message += hint(is_too_small || short.is_some_and(|(resource, _)| !resource.contains('/')));
        let may_come = autoscalers::may_add_nodes(&node_index, self.world)?;
        if may_come {
            message += " An autoscaler may add more.";
        }
        Ok(Some(Unmet::new((key, &pod, &qualities), message, "Add nodes that meet this.").may_come_if(may_come)))
    }
}

fn facts<'a>(wanted: &'a Nodes, node_index: &'a NodeIndex) -> Vec<Fact<'a>> {
    let mut amounts: BTreeMap<&str, Amount> =
        wanted.resources.iter().flatten().map(|(name, amount)| (&**name, *amount)).collect();
    amounts.extend(
        [("cpu", wanted.cpu), ("memory", wanted.memory)].into_iter().filter_map(|(name, amount)| Some((name, amount?))),
    );
    let of_amount = |(resource, Amount(amount)): (&'a str, Amount)| {
        let shown = move |amount| format!("{} allocatable {resource}", quantity::display(resource, amount));
        let test = move |node| {
            let offered = node_index.allocatable(resource).on(node);
            Ok((offered < amount).then(|| format!("only {}", shown(offered))))
        };
        Fact { wanted: shown(amount), test: Box::new(test) }
    };
    let mut facts: Vec<_> = amounts.into_iter().map(of_amount).collect();
    let mut add = |noun: &'static str, wanted: String, read: Reader, will_do: Judge<'a>| {
        let test = move |node| {
            let found = read(node_index.node(node));
            let will_do = will_do(found).filter(|_| !found.is_empty());
            let will_do = will_do.ok_or_else(|| Unknown::because(format!("a node does not state its {noun}")))?;
            Ok((!will_do).then(|| format!("the {noun} {}", quote(found))))
        };
        facts.push(Fact { wanted: format!("the {noun} {wanted}"), test: Box::new(test) });
    };
    if let Some(range) = &wanted.kernel {
        add("kernel", range.0.to_string(), |node| &node.kernel, Box::new(|found| is_in(&range.0, found)));
    }
    if let Some(runtime) = &wanted.runtime {
        let versions = runtime.version.as_ref().map_or(String::new(), |range| format!(" {}", range.0));
        let will_do = |found: &str| match (found.split_once("://")?, &runtime.version) {
            ((name, _), _) if name != &*runtime.name => Some(false),
            ((_, version), Some(range)) => is_in(&range.0, version),
            _ => Some(true),
        };
        add("container runtime", format!("{}{versions}", &*runtime.name), |node| &node.runtime, Box::new(will_do));
    }
    let patterns: [(_, _, Reader); 2] =
        [("OS image", &wanted.os_images, |node| &node.os_image), ("architecture", &wanted.architectures, architecture)];
    for (noun, choices, read) in patterns {
        if let Some(choices) = choices.as_ref().filter(|choices| !choices.is_empty()) {
            let patterns: Vec<_> = choices.iter().map(|choice| Pattern::new(choice)).collect();
            let wanted = choices.iter().map(|choice| quote(choice)).collect::<Vec<_>>().join(" or ");
            add(noun, wanted, read, Box::new(move |found| Some(patterns.iter().any(|pattern| pattern.matches(found)))));
        }
    }
    facts
}

fn architecture(node: &Node) -> &str {
    node.labels.iter().find(|(label, _)| **label == *"kubernetes.io/arch").map_or("", |(_, value)| value)
}

/// Vendors add to a version in many ways, as in `5.15.153.1-microsoft` and `6.1.112+`.
fn is_in(range: &VersionRange, version: &str) -> Option<bool> {
    let numbers = version.trim_start_matches('v').split(|it: char| !it.is_ascii_digit() && it != '.').next()?;
    Some(range.allows(Version::parse_partial(&numbers.split('.').take(3).collect::<Vec<_>>().join("."))?))
}
