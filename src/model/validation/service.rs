//! A Service's spec, by itself.

use std::collections::HashSet;

use super::{Faults, Field, Holds, metadata, syntax};
use crate::formats::json::Json;

pub fn check(spec: &Field<'_>, faults: &mut Faults) {
    let service_type = spec.value["type"].text_or("ClusterIP");
    let address = spec.get("clusterIP");
    let is_headless = address.text() == "None" || spec.value["clusterIPs"][0] == "None";
    metadata::check_labels(&spec.get("selector"), faults);
    if service_type == "ExternalName" {
        faults.require(&spec.get("externalName"));
    } else if !is_headless {
        faults.require(&spec.get("ports"));
    }
    if is_headless && ["NodePort", "LoadBalancer"].contains(&service_type) {
        let message = format!("clusterIP may not be set to None for a {service_type} Service.");
        faults.wrong(&address, message, "Remove clusterIP, or use the type ClusterIP.");
    }
    if !is_headless && !address.text().chars().all(|c| c.is_ascii_hexdigit() || ".:".contains(c)) {
        let message = format!("clusterIP {} is not a valid IP address.", address.shown());
        faults.wrong(&address, message, "Write an address or None, or remove the field.");
    }
    check_ports(&spec.get("ports").items(), service_type, faults);

    let is_external = ["NodePort", "LoadBalancer"].contains(&service_type) || spec.value["externalIPs"].is_truthy();
    let policy = spec.get("externalTrafficPolicy");
    if !is_external && policy.value.is_truthy() {
        only_for(&policy, "NodePort or LoadBalancer", faults);
    }
    for field in ["loadBalancerSourceRanges", "loadBalancerClass"].map(|key| spec.get(key)) {
        if service_type != "LoadBalancer" && field.value.is_truthy() {
            only_for(&field, "LoadBalancer", faults);
        }
    }
    let allocation = spec.get("allocateLoadBalancerNodePorts");
    if service_type != "LoadBalancer" && allocation.is_set() {
        only_for(&allocation, "LoadBalancer", faults);
    }
    for field in ["ipFamilyPolicy", "ipFamilies"].map(|key| spec.get(key)) {
        if service_type == "ExternalName" && field.value.is_truthy() {
            only_for(&field, "not ExternalName", faults);
        }
    }
    if spec.get("loadBalancerClass").is_set() {
        faults.require_spelled(&spec.get("loadBalancerClass"), &syntax::LABEL_KEY);
    }
    for (list, syntax) in [("loadBalancerSourceRanges", &syntax::CIDR), ("externalIPs", &syntax::IP)] {
        spec.get(list).items().iter().for_each(|item| faults.require_spelled(item, syntax));
    }
}

fn check_ports(ports: &[Field<'_>], service_type: &str, faults: &mut Faults) {
    faults.unique_names(ports);
    let mut seen = HashSet::new();
    for port in ports {
        let name = port.get("name");
        if ports.len() > 1 && name.text().is_empty() {
            faults.add(Holds::IfWhole, &name, "a Service with several ports must name each of them.", "Name this one.");
        }
        faults.spelled(&name, &syntax::DNS_LABEL);
        faults.require(&port.get("port"));
        for key in ["port", "targetPort", "nodePort"] {
            faults.port(&port.get(key));
        }
        let protocol = port.value["protocol"].text_or("TCP");
        for key in ["port", "nodePort"] {
            let number = port.get(key);
            if number.value.is_truthy() && !seen.insert((key, number.number(), protocol)) {
                let message = format!("{key} {} is a duplicate.", number.shown());
                faults.add(Holds::UnlessPatched, &number, message, "Change or remove this one.");
            }
        }
        if service_type == "ClusterIP" && port.value["nodePort"].is_truthy() {
            only_for(&port.get("nodePort"), "NodePort or LoadBalancer", faults);
        }
    }
}

/// An update that changes the type clears such a field.
fn only_for(field: &Field<'_>, types: &str, faults: &mut Faults) {
    let message = format!("{} may only be used when the type is {types}.", field.name());
    faults.add(Holds::OnCreate, field, message, "Remove it, or change the type.");
}
