//! How many pods a workload wants at once, which for a DaemonSet depends on the nodes.

use serde_json::{Value, json};

use crate::json::Json;
use crate::k8s::{Object, Workload, kind, selector};
use crate::unknown::Unknown;
use crate::world::{Catalog, Read, World};

static NODES: Catalog =
    Catalog { name: "labels and taints of the nodes", kind: kind::NODE, selector: "", is_watched: false, entry };

fn entry(node: &Object) -> Option<(String, Object)> {
    // The controller has each of its pods tolerate the taints for a node's health.
    let bars = |taint: &&Value| {
        taint["effect"] != "PreferNoSchedule" && !taint["key"].text().starts_with("node.kubernetes.io/")
    };
    let taints: Vec<_> = node.at("spec.taints").items().iter().filter(bars).collect();
    let kept = json!({"metadata": {"name": node.name(), "labels": node.labels()}, "spec": {"taints": taints}});
    Some((String::new(), Object::new(kept, "")))
}

pub fn read() -> Read {
    Read::Catalog(&NODES)
}

pub fn of(workload: &Workload<'_>, world: World<'_>) -> Result<u32, Unknown> {
    if !workload.makes_pods() {
        return Ok(0);
    }
    if !workload.object.is(kind::DAEMON_SET) {
        return Ok(workload.replicas());
    }
    let nodes = world.look_up(&NODES, None, usize::MAX).complete()?;
    Ok(nodes.iter().filter(|node| runs_on(workload.pod(), node)).count().try_into().unwrap_or(u32::MAX))
}

fn runs_on(pod: &Value, node: &Object) -> bool {
    let terms =
        pod.at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms").items();
    let holds = |term: &Value| {
        let meets_field = |field: &Value| selector::meets(&json!({"metadata.name": node.name()}), field);
        (term["matchExpressions"].is_truthy() || term["matchFields"].is_truthy())
            && term["matchExpressions"].items().iter().all(|expression| selector::meets(node.labels(), expression))
            && term["matchFields"].items().iter().all(meets_field)
    };
    let is_tolerated = |taint: &Value| pod["tolerations"].items().iter().any(|toleration| tolerates(toleration, taint));
    pod["nodeName"].text_or(node.name()) == node.name()
        && selector::has_all(node.labels(), &pod["nodeSelector"])
        && (terms.is_empty() || terms.iter().any(holds))
        && node.at("spec.taints").items().iter().all(is_tolerated)
}

fn tolerates(toleration: &Value, taint: &Value) -> bool {
    let agrees = |field: &str| toleration[field].text().is_empty() || toleration[field] == taint[field];
    let has_value = toleration["operator"] == "Exists" || toleration["value"].printed() == taint["value"].text();
    agrees("key") && agrees("effect") && has_value
}
