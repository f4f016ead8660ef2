//! The pods that a Service selects, and the ports of theirs that it names.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::pods::{self, ClusterPods, PodIndex, Pods};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::{list, nearest, quote};
use crate::install::Phase;
use crate::k8s::{Object, Workload, kind, names};
use crate::model::producers::{Producers, operators};
use crate::rules::{Context, Outcome};

const RELEASE_LABELS: [&str; 2] = ["app.kubernetes.io/instance", "release"];
/// Words in the names of the ports of sidecars that a whole namespace gets.
const MESH_PORTS: [&str; 3] = ["envoy", "istio", "linkerd"];

pub fn judge(
    service: &Object,
    incoming: &[Arc<PodIndex>],
    in_cluster: &mut ClusterPods,
    context: &mut Context<'_>,
) -> Outcome {
    let wanted = service.at("spec.selector");
    if !wanted.entries().all(is_valid_term) {
        return Ok(());
    }
    let selected: Vec<_> = incoming.iter().flat_map(|index| index.selected_by(service.namespace(), wanted)).collect();
    if selected.is_empty() {
        judge_selector(service, incoming, in_cluster, context)
    } else {
        judge_ports(service, &selected, in_cluster, context)
    }
}

/// Anything else is a placeholder, or is refused by the API server.
fn is_valid_term((label, value): (&String, &Value)) -> bool {
    let (prefix, name) = label.split_once('/').unwrap_or(("any", label));
    names::is_dns_name(prefix)
        && !name.is_empty()
        && names::is_label_value(name)
        && names::is_label_value(&value.printed())
}

fn judge_selector(
    service: &Object,
    incoming: &[Arc<PodIndex>],
    in_cluster: &mut ClusterPods,
    context: &mut Context<'_>,
) -> Outcome {
    let namespace = service.namespace();
    let wanted = service.at("spec.selector");
    if (context.install.may_hold_placeholders()
        && incoming.iter().any(|index| index.with_placeholders.contains(namespace)))
        || is_for_control_plane(service)
        || Workload::kinds().any(|kind| Producers::of(context.install).may_write(kind))
    {
        return Ok(());
    }
    // Without a workload that it was evidently meant for, the Service may be for pods that another install brings.
    let scored = incoming
        .iter()
        .flat_map(|index| index.candidates(service))
        .map(|pods| (likeness(wanted, pods, service.name()), pods));
    let Some((_, meant)) = scored.filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score) else {
        return Ok(());
    };
    if !in_cluster.selected_by(service, context.world)?.is_empty() {
        return Ok(());
    }
    // A selector that differs from these pods in every term may be for those of a chart.
    let shares_term = pods::written_terms(wanted).any(|(label, value)| meant.has_label(label, value));
    if context.install.neighbours.unrendered.contains_key(namespace) && !shares_term && meant.key.name != service.name()
    {
        return Ok(());
    }
    let term = |label: &str, value: &Value| quote(&format!("{label}={}", value.printed()));
    let terms: BTreeSet<_> = wanted.entries().map(|(label, value)| term(label, value)).collect();
    let unmet = pods::written_terms(wanted).filter(|(label, value)| !meant.has_label(label, value));
    let differences = unmet.map(|(label, _)| match meant.labels.get(label) {
        Some(own) => term(label, own),
        None => format!("no label {}", quote(label)),
    });
    let message = format!(
        "the selector {} matches no pod in namespace {namespace}. The pods of {} {} have {}.",
        list(&terms),
        meant.key.kind,
        quote(&meant.key.name),
        list(differences)
    );
    let finding = Finding::new("spec.selector", message, "Correct the selector, or the labels of the pod template.");
    context.report(finding.keyed(terms).absence());
    Ok(())
}

/// Monitoring charts ship such Services, and a managed cluster hides their pods.
fn is_for_control_plane(service: &Object) -> bool {
    let is_component = |value: &str| value.starts_with("kube-") || matches!(value, "etcd" | "coredns");
    service.namespace() == "kube-system"
        && service.at("spec.selector").entries().any(|(_, value)| is_component(value.text()))
}

/// How much speaks for the selector being meant for these pods. Zero if nothing does.
fn likeness(wanted: &Value, pods: &Pods, service_name: &str) -> usize {
    let names_other_release = |label: &&str| {
        wanted.get(label).is_some_and(|release| pods.labels.get(label).is_some() && !pods.has_label(label, release))
    };
    if RELEASE_LABELS.iter().any(names_other_release) {
        return 0;
    }
    let score = |(label, value): (&String, &Value)| {
        let has_value = pods.labels.entries().any(|(_, own)| own == value);
        2 * usize::from(pods.has_label(label, value)) + usize::from(has_value || pods.labels.get(label).is_some())
    };
    match pods::written_terms(wanted).map(score).sum() {
        0 => 0,
        sum => sum + usize::from(pods.key.name == service_name),
    }
}

fn judge_ports(
    service: &Object,
    selected: &[&Pods],
    in_cluster: &mut ClusterPods,
    context: &mut Context<'_>,
) -> Outcome {
    // The clients of a headless Service connect to the pods themselves, on any port.
    if service.at("spec.clusterIP") == "None" || selected.iter().any(|pods| pods.may_get_sidecar) {
        return Ok(());
    }
    let ports = service.at("spec.ports").items();
    let targets: BTreeSet<&str> = ports.iter().map(|port| port["targetPort"].text()).collect();
    for (index, port) in ports.iter().enumerate() {
        context.world.in_time()?;
        let name = port["targetPort"].text();
        let protocol = pods::protocol(port);
        let is_name = name.contains(char::is_alphabetic) && !MESH_PORTS.iter().any(|word| name.contains(word));
        if !is_name
            || selected.iter().any(|pods| pods.has_port(name, protocol))
            || operators::has_operated_resource(context.install)
        {
            continue;
        }
        // Charts leave further ports in a Service for features that are off, so those need a sign of a misspelling.
        let own_names = selected.iter().flat_map(|pods| &pods.ports).map(|(own, _)| own.as_str());
        let unused = own_names.filter(|own| *own == name || !targets.contains(own));
        if index > 0 && nearest(name, unused).is_none() {
            continue;
        }
        // The running pods of a workload that the install replaces still have the old ports.
        let is_replaced = |other: &Pods| {
            let is_owner = |pods: &&Pods| other.key.name.starts_with(&format!("{}-", pods.key.name));
            context.install.phase != Phase::Running && other.key.is(kind::POD) && selected.iter().any(is_owner)
        };
        let others = in_cluster.selected_by(service, context.world)?;
        if others.iter().any(|other| other.has_port(name, protocol) && !is_replaced(other)) {
            continue;
        }
        let describe = |(own, own_protocol): &(String, String)| {
            if own_protocol == protocol { quote(own) } else { format!("{} ({own_protocol})", quote(own)) }
        };
        let declared: BTreeSet<_> = selected.iter().flat_map(|pods| &pods.ports).map(describe).collect();
        let message = format!(
            "targetPort {} is not the name of a {protocol} port of the selected pods. Their named ports: {}.",
            quote(name),
            list(declared)
        );
        let path = Path::from("spec.ports").index(index).key("targetPort");
        context
            .report(Finding::new(path, message, "Give the container's port that name, or use its number.").absence());
    }
    Ok(())
}
