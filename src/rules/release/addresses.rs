//! Node ports and cluster IPs, each of which only one Service can hold.

use std::collections::HashMap;
use std::fmt;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

use super::writes::PlannedWrite;
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::install::{Install, Owner, Tool};
use crate::k8s::{Object, kind};
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::Catalog;

pub static HOLDERS: Catalog =
    Catalog { name: "addresses of Services", kind: kind::SERVICE, selector: "", is_watched: false, entry };

const DEFAULT_NODE_PORTS: RangeInclusive<u64> = 30_000..=32_767;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    /// It is held for every protocol.
    NodePort(u64),
    ClusterIp(IpAddr),
}

/// Who holds each address, worked out for the first Service that asks for one.
#[derive(Default)]
pub struct Allocations {
    stored: Option<HashMap<Address, Arc<Object>>>,
    has_custom_range: bool,
    /// The position of the first member that asked for each address.
    requested: HashMap<Address, usize>,
}

fn entry(service: &Object) -> Option<(String, Object)> {
    let spec = &service["spec"];
    let ports: Value = spec["ports"].items().iter().map(|port| json!({"nodePort": port["nodePort"]})).collect();
    let kept = json!({
        "apiVersion": "v1", "kind": "Service",
        "metadata": {"name": service.name(), "namespace": service.namespace()},
        "spec": {
            "type": spec["type"], "ports": ports, "healthCheckNodePort": spec["healthCheckNodePort"],
            "clusterIP": spec["clusterIP"], "clusterIPs": spec["clusterIPs"],
        },
        "isTerminating": service.is_terminating(),
        "isFromArgoCd": Owner::of(service).tool == Tool::ArgoCd,
    });
    Some((String::new(), Object::new(kept, "")))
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
        let mut findings = Vec::new();
        for (path, address) in addresses(service) {
            let first = &context.install.members[*self.requested.entry(address).or_insert(write.position)];
            let meet = first.timing.exists_at(write.step) || write.member.timing.exists_at(&first.timing.steps[0]);
            if first.key != write.member.key && meet {
                let message = format!("{address} is already allocated: {} of this install asks for it too.", first.key);
                findings.push(Finding::new(path, message, "Give each its own, or let Kubernetes choose."));
            } else if let Some(holder) = self.holder(address, context)? {
                findings.extend(taken(path, address, &holder, context.install));
            } else if address.is_unusual() && !self.has_custom_range {
                let message = format!("{address} is not in the default range of 30000-32767.");
                let remedy = "Choose one in that range, unless the API server's --service-node-port-range allows it.";
                findings.push(Finding::new(path, message, remedy).doubt());
            }
        }
        Ok(findings)
    }

    fn holder(&mut self, address: Address, context: &Context<'_>) -> Result<Option<Arc<Object>>, Unknown> {
        if self.stored.is_none() {
            let mut stored = HashMap::new();
            for service in context.world.stored().look_up(&HOLDERS, None, usize::MAX).complete()? {
                stored.extend(addresses(&service).into_iter().map(|(_, address)| (address, service.clone())));
            }
            self.has_custom_range = stored.keys().any(Address::is_unusual);
            self.stored = Some(stored);
        }
        Ok(self.stored.as_ref().and_then(|stored| stored.get(&address)).cloned())
    }
}

fn taken(path: Path, address: Address, holder: &Object, install: &Install) -> Option<Finding> {
    // That is the Service itself, or one that the install may update first.
    if install.object_sets().any(|objects| objects.creates(kind::SERVICE, holder.namespace(), holder.name())) {
        return None;
    }
    let remedy = if install.previous.removed.contains(&holder.key()) {
        "Helm deletes that Service only after it has created this one, so delete it first."
    } else {
        "Choose another, or remove the field to let Kubernetes choose."
    };
    let finding = Finding::new(path, format!("{address} is already allocated to {}.", holder.key()), remedy);
    // Argo CD may prune the holder before it applies these files.
    let may_be_pruned = install.is_in_files && holder["isFromArgoCd"] == true;
    Some(finding.doubt_if(may_be_pruned || holder["isTerminating"] == true))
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
