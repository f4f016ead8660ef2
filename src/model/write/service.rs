//! What the API server carries over, and what it clears, when a Service is updated.

use serde_json::Value;

use crate::formats::json::Json;

type Needs = fn(&Value) -> bool;

const HAS_ADDRESS: Needs = |spec| spec["type"] != "ExternalName";
const IS_BALANCED: Needs = |spec| spec["type"] == "LoadBalancer";
const HAS_NODE_PORTS: Needs = |spec| spec["type"] == "NodePort" || IS_BALANCED(spec);

/// The fields that only some types of Service have. One that is unchanged is cleared when the type no longer needs it.
const TYPE_DEPENDENT: [(&str, Needs); 8] = [
    ("allocateLoadBalancerNodePorts", IS_BALANCED),
    ("clusterIP", HAS_ADDRESS),
    ("clusterIPs", HAS_ADDRESS),
    ("externalTrafficPolicy", |spec| HAS_NODE_PORTS(spec) || (HAS_ADDRESS(spec) && spec["externalIPs"].is_truthy())),
    ("healthCheckNodePort", |spec| IS_BALANCED(spec) && spec["externalTrafficPolicy"] == "Local"),
    ("ipFamilies", HAS_ADDRESS),
    ("ipFamilyPolicy", HAS_ADDRESS),
    ("loadBalancerClass", IS_BALANCED),
];

/// `new` and `old` are specs.
pub fn prepare_update(new: &mut Value, old: &Value) {
    if !new.is_object() {
        return;
    }
    if HAS_ADDRESS(old) && HAS_ADDRESS(new) && !new["clusterIP"].is_truthy() {
        new["clusterIP"] = old["clusterIP"].clone();
    }
    for (key, is_needed) in TYPE_DEPENDENT {
        if is_needed(old) && !is_needed(new) && new[key] == old[key] {
            new.as_object_mut().map(|spec| spec.remove(key));
        }
    }
    let is_old = |port: &Value| {
        !port["nodePort"].is_truthy() || old["ports"].items().iter().any(|old| old["nodePort"] == port["nodePort"])
    };
    if HAS_NODE_PORTS(old) && !HAS_NODE_PORTS(new) && new["ports"].items().iter().all(is_old) {
        let ports = new.get_mut("ports").and_then(Value::as_array_mut).into_iter().flatten();
        ports.filter_map(Value::as_object_mut).for_each(|port| drop(port.remove("nodePort")));
    }
}
