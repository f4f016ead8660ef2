//! A NetworkPolicy's peers and ports.

use super::{Faults, Field, Holds, metadata, syntax};
use crate::formats::json::Json;

pub fn check(spec: &Field<'_>, faults: &mut Faults) {
    metadata::check_selector(&spec.get("podSelector"), faults);
    if spec.value["policyTypes"].items().len() > 2 {
        faults.wrong(&spec.get("policyTypes"), "policyTypes may have no more than two entries.", "List each once.");
    }
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().iter().for_each(|port| check_port(port, faults));
            rule.get(peers).items().iter().for_each(|peer| check_peer(peer, faults));
        }
    }
}

fn check_port(entry: &Field<'_>, faults: &mut Faults) {
    let (port, end) = (entry.get("port"), entry.get("endPort"));
    if port.is_set() && !port.value.is_truthy() {
        faults.wrong(&port, format!("port {} is not a valid port.", port.shown()), "Name a port, or remove the field.");
    }
    faults.port(&port);
    if end.is_set() && !port.number().zip(end.number()).is_some_and(|(first, last)| first <= last && last <= 65_535) {
        faults.wrong(&end, "endPort needs a numeric port that is not above it.", "Correct the range.");
    }
}

fn check_peer(peer: &Field<'_>, faults: &mut Faults) {
    let selectors = peer.set_among(&["podSelector", "namespaceSelector"]);
    let block = peer.get("ipBlock");
    selectors.iter().for_each(|key| metadata::check_selector(&peer.get(key), faults));
    if !block.is_set() && selectors.is_empty() {
        faults.add(
            Holds::Always,
            peer,
            "this peer is empty.",
            "Give it a podSelector, a namespaceSelector or an ipBlock.",
        );
    } else if block.is_set() && !selectors.is_empty() {
        faults.wrong(peer, "a peer cannot have both an ipBlock and a selector.", "Make two peers of it.");
    }
    if block.is_set() {
        faults.require_spelled(&block.get("cidr"), &syntax::CIDR);
        block.get("except").items().iter().for_each(|range| faults.require_spelled(range, &syntax::CIDR));
    }
}
