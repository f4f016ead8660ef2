//! Node ports and cluster IPs, each of which only one Service can hold.

use std::collections::HashMap;
use std::fmt;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::writes::PlannedWrite;
use crate::finding::Finding;
use crate::formats::json::{Json, Path, tree};
use crate::install::{Install, Owner, Step, Tool};
use crate::k8s::{Object, ObjectKey, kind};
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::{Catalog, Record};

pub static HOLDERS: Catalog<Holder> =
    Catalog { name: "addresses of Services", kind: kind::SERVICE, selector: "", is_watched: false, entry };

const DEFAULT_NODE_PORTS: RangeInclusive<u64> = 30_000..=32_767;
/// The key of the Services whose node ports show that the API server has another range.
const UNUSUAL_PORT: &str = "unusual node port";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Address {
    /// It is held for every protocol.
    NodePort(u64),
    ClusterIp(IpAddr),
}

/// A Service, found by each address that it holds.
#[derive(Debug, PartialEq)]
pub struct Holder {
    key: ObjectKey,
    addresses: Vec<Address>,
    is_terminating: bool,
    is_from_argo_cd: bool,
}

/// The position of the first member that asked for each address.
#[derive(Default)]
pub struct Allocations(HashMap<Address, usize>);

fn entry(service: &Object) -> Option<Holder> {
    Some(Holder {
        key: service.key(),
        addresses: addresses(service).into_iter().map(|(_, address)| address).collect(),
        is_terminating: service.is_terminating(),
        is_from_argo_cd: Owner::of(service).tool == Tool::ArgoCd,
    })
}

impl Record for Holder {
    fn heap_bytes(&self) -> usize {
        self.key.namespace.len() + self.key.name.len() + self.addresses.len() * tree::VALUE_COST
    }

    fn keys(&self) -> Vec<String> {
        let unusual = self.addresses.iter().any(Address::is_unusual).then(|| UNUSUAL_PORT.to_owned());
        self.addresses.iter().map(Address::to_string).chain(unusual).collect()
    }
}

fn addresses(service: &Object) -> Vec<(Path, Address)> {
    let mut paths = vec![Path::from("spec.clusterIP")];
    let listed =
        |list: &'static str| (0..service.at(list).items().len()).map(move |index| Path::from(list).index(index));
    paths.extend(listed("spec.clusterIPs").filter(|path| path.value_in(service) != service.at("spec.clusterIP")));
    if ["NodePort", "LoadBalancer"].contains(&service.at("spec.type").text()) {
        paths.extend(listed("spec.ports").map(|port| port.key("nodePort")));
        paths.push("spec.healthCheckNodePort".into());
    }
    let address = |value: &Value| match value.as_u64() {
        Some(port) => (1..=65_535).contains(&port).then_some(Address::NodePort(port)),
        None => value.text().parse().ok().map(Address::ClusterIp),
    };
    paths.into_iter().filter_map(|path| address(path.value_in(service)).map(|address| (path, address))).collect()
}

impl Allocations {
    /// The addresses that `service` asks for and cannot get. The writes must come in the order of their positions.
    pub fn conflicts(
        &mut self,
        write: &PlannedWrite<'_>,
        service: &Object,
        context: &Context<'_>,
    ) -> Result<Vec<Finding>, Unknown> {
        let holder = |key: &str| context.world.stored().look_up(&HOLDERS, Some(key), 1).complete();
        let mut findings = Vec::new();
        for (path, address) in addresses(service) {
            let first = &context.install.members[*self.0.entry(address).or_insert(write.position)];
            let meet = first.timing.exists_at(write.step) || write.member.timing.exists_at(&first.timing.steps[0]);
            if first.key != write.member.key && meet {
                let message = format!("{address} is already allocated: {} of this install asks for it too.", first.key);
                findings.push(Finding::new(path, message, "Give each its own, or let Kubernetes choose."));
            } else if let Some(holder) = holder(&address.to_string())?.first() {
                findings.extend(taken(path, address, holder, write.step, context.install));
            } else if address.is_unusual() && holder(UNUSUAL_PORT)?.is_empty() {
                let message = format!("{address} is not in the default range of 30000-32767.");
                let remedy = "Choose one in that range, unless the API server's --service-node-port-range allows it.";
                findings.push(Finding::new(path, message, remedy).doubt());
            }
        }
        Ok(findings)
    }
}

fn taken(path: Path, address: Address, holder: &Holder, step: &Step, install: &Install) -> Option<Finding> {
    // That is the Service itself, or one that the install may update first.
    if install.object_sets().any(|objects| objects.creates(kind::SERVICE, &holder.key.namespace, &holder.key.name)) {
        return None;
    }
    let is_removed = install.previous.removed.contains(&holder.key);
    if is_removed && *step > Step::Main {
        return None;
    }
    let remedy = if is_removed {
        "Helm deletes that Service only after it has created this one, so delete it first."
    } else {
        "Choose another, or remove the field to let Kubernetes choose."
    };
    let finding = Finding::new(path, format!("{address} is already allocated to {}.", holder.key), remedy);
    let may_be_pruned = install.is_in_files && holder.is_from_argo_cd;
    let finding = finding.softened(may_be_pruned.then_some("Argo CD may prune that Service first."));
    Some(finding.softened(holder.is_terminating.then_some("That Service is terminating, and may be gone by then.")))
}

impl Address {
    fn is_unusual(&self) -> bool {
        matches!(self, Self::NodePort(port) if !DEFAULT_NODE_PORTS.contains(port))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NodePort(port) => write!(formatter, "node port {port}"),
            Self::ClusterIp(address) => write!(formatter, "cluster IP {address}"),
        }
    }
}
