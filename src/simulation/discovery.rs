//! The discovery documents of a simulated cluster: a few of Kubernetes' own kinds, and those of its CRDs.

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::install::ObjectSet;
use crate::k8s::{Kind, Object, Workload, kind};

const OTHER_KINDS: [&Kind; 23] = [
    kind::CLUSTER_ROLE,
    kind::CLUSTER_ROLE_BINDING,
    kind::INGRESS_CLASS,
    kind::NETWORK_POLICY,
    kind::ROLE,
    kind::ROLE_BINDING,
    kind::STORAGE_CLASS,
    kind::VOLUME,
    kind::CLAIM,
    kind::CONFIG_MAP,
    kind::CRD,
    kind::INGRESS,
    kind::LIMIT_RANGE,
    kind::MUTATING_WEBHOOKS,
    kind::NAMESPACE,
    kind::NODE,
    kind::PRIORITY_CLASS,
    kind::RESOURCE_QUOTA,
    kind::SECRET,
    kind::SERVICE,
    kind::SERVICE_ACCOUNT,
    kind::VALIDATING_WEBHOOKS,
    &Kind::new("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"),
];

/// `None` for a path that is not served.
pub fn document(path: &str, objects: &ObjectSet) -> Option<Object> {
    if path == "version" {
        return Some(Object::new(json!({"gitVersion": "v1.34.3-eks-1a2b3c4"}), ""));
    }
    let built_in = Workload::kinds().chain(OTHER_KINDS).map(|kind| (kind.clone(), !kind.is_cluster_scoped()));
    let mut served: Vec<(Kind, bool)> = built_in.collect();
    for definition in objects.of_kind(kind::CRD, "").map(|member| member.read()) {
        let spec = &definition["spec"];
        for version in spec["versions"].items() {
            let api_version = format!("{}/{}", spec["group"].text(), version["name"].text());
            let guessed = Kind::guessed(&api_version, spec.at("names.kind").text());
            let plural = spec.at("names.plural").text().to_owned().into();
            served.push((Kind { plural, ..guessed }, spec["scope"] != "Cluster"));
        }
    }

    let wanted = path.split_once('/')?.1;
    let resource = |(kind, is_namespaced): &(Kind, bool)| json!({"name": kind.plural, "kind": kind.name, "namespaced": is_namespaced});
    let resources: Vec<Value> = served.iter().filter(|(kind, _)| kind.api_version == wanted).map(resource).collect();
    let in_group = served.iter().filter(|(kind, _)| kind.group() == wanted);
    let mut versions: Vec<Value> = in_group.map(|(kind, _)| json!({"groupVersion": kind.api_version})).collect();
    versions.dedup();
    let is_served = !resources.is_empty() || !versions.is_empty();
    is_served.then(|| Object::new(json!({"resources": resources, "versions": versions}), ""))
}
