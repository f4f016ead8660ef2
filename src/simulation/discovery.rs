//! The discovery documents of a simulated cluster: Kubernetes' own stable kinds, and those of its CRDs.

use serde_json::{Value, json};

use crate::formats::json::Json;
use crate::install::ObjectSet;
use crate::k8s::schema::built_in;
use crate::k8s::{Kind, Object, kind};

/// `None` for a path that is not served.
pub fn document(path: &str, objects: &ObjectSet) -> Option<Object> {
    if path == "version" {
        return Some(Object::new(json!({"gitVersion": "v1.34.3-eks-1a2b3c4"}), ""));
    }
    let stable =
        built_in::kinds().filter(|(api_version, ..)| !api_version.contains("alpha") && !api_version.contains("beta"));
    let built_in = stable.map(|(api_version, name, _)| Kind::guessed(api_version, name));
    let built_in = built_in.map(|kind| (kind.clone(), !kind.is_cluster_scoped()));
    let mut served: Vec<(Kind, bool)> = built_in.collect();
    served.sort_by(|(first, _), (second, _)| second.api_version.cmp(&first.api_version));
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
