//! What one pod takes from its node and from the pods around it, whether it runs already or is yet to come.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use super::inquiry::Inquiry;
use super::terms::Term;
use crate::formats::json::Json;
use crate::model::pod::resources;

pub struct Footprint {
    /// Names the pod or its workload in a message.
    pub title: String,
    pub namespace: String,
    pub labels: Value,
    /// Thousandths of each resource that it needs any of. The pod itself counts as one of `pods`.
    pub requests: BTreeMap<String, i128>,
    pub ports: Vec<HostPort>,
    pub anti_affinity: Vec<Term>,
    pub claims: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostPort {
    number: u64,
    protocol: String,
    /// Empty for all addresses of the node.
    address: String,
}

impl Footprint {
    /// `spec` has the requests that the API server stores.
    pub fn of(title: String, namespace: &str, labels: Value, spec: &Value) -> Self {
        let requested = resources::requests(spec).into_iter().filter(|(_, amount)| *amount > 0);
        let mut requests: BTreeMap<_, _> = requested.map(|(resource, amount)| (resource.to_owned(), amount)).collect();
        requests.insert("pods".to_owned(), 1_000);
        let claims =
            spec["volumes"].items().iter().filter_map(|volume| volume["persistentVolumeClaim"]["claimName"].as_str());
        Self {
            title,
            namespace: namespace.to_owned(),
            requests,
            ports: host_ports(spec),
            anti_affinity: Term::required(spec, "podAntiAffinity", namespace, &labels),
            claims: claims.map(str::to_owned).collect(),
            labels,
        }
    }

    /// Only the room and the host ports that it takes, which are facts about its node.
    pub fn anonymous(self) -> Self {
        let Self { requests, ports, .. } = self;
        Self { requests, ports, ..Self::of(String::new(), "", Value::Null, &Value::Null) }
    }

    /// Names `other` to the owner of this pod, who may have no permission to see the pods of another namespace.
    pub fn title_of<'a>(&self, other: &'a Self) -> &'a str {
        if other.namespace == self.namespace { &other.title } else { "a pod of another namespace" }
    }

    pub fn request(&self, resource: &str) -> i128 {
        self.requests.get(resource).copied().unwrap_or(0)
    }

    /// A host port of this pod that `other` needs too.
    pub fn shared_port(&self, other: &Self) -> Option<&HostPort> {
        self.ports.iter().find(|port| other.ports.iter().any(|taken| port.clashes_with(taken)))
    }

    /// The topology keys in whose domains the anti-affinity of either pod forbids the other.
    pub fn keys_apart_from<'a>(&'a self, other: &'a Self, inquiry: &Inquiry<'_>) -> Vec<&'a str> {
        let own = self.anti_affinity.iter().filter(|term| term.surely_selects(other, inquiry));
        let others = other.anti_affinity.iter().filter(|term| term.surely_selects(self, inquiry));
        own.chain(others).map(|term| term.topology_key.as_str()).collect()
    }
}

/// Ports are compared in pairs. Leaving some out can only miss a clash.
const MAX_HOST_PORTS: usize = 200;

/// An init container holds its ports only if it is a sidecar. On the host's network, every port is a host port.
fn host_ports(spec: &Value) -> Vec<HostPort> {
    let sidecars = spec["initContainers"].items().iter().filter(|container| container["restartPolicy"] == "Always");
    let ports = sidecars.chain(spec["containers"].items()).flat_map(|container| container["ports"].items());
    let host_port = |port: &Value| {
        let number = |field: &str| port[field].as_u64().filter(|number| *number > 0);
        let implied = number("containerPort").filter(|_| spec["hostNetwork"] == true);
        let address = port["hostIP"].text();
        Some(HostPort {
            number: number("hostPort").or(implied)?,
            protocol: port["protocol"].text_or("TCP").to_owned(),
            address: if address == "0.0.0.0" { String::new() } else { address.to_owned() },
        })
    };
    ports.filter_map(host_port).take(MAX_HOST_PORTS).collect()
}

impl HostPort {
    fn clashes_with(&self, other: &Self) -> bool {
        self.covers(other) || other.covers(self)
    }

    /// Whether a pod that has this port leaves `other` to no one else on the node.
    pub fn covers(&self, other: &Self) -> bool {
        self.number == other.number
            && self.protocol == other.protocol
            && (self.address.is_empty() || self.address == other.address)
    }
}

impl fmt::Display for HostPort {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "host port {}/{}", self.number, self.protocol)
    }
}
