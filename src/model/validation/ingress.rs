//! An Ingress's hosts, paths and backends.

use std::net::Ipv4Addr;

use super::{Faults, Field, Holds, syntax};
use crate::formats::json::Json;

pub fn check(ingress: &Field<'_>, faults: &mut Faults) {
    let spec = ingress.get("spec");
    let default_backend = spec.get("defaultBackend");
    if default_backend.is_set() {
        check_backend(&default_backend, faults);
    } else if !spec.value["rules"].is_truthy() {
        faults.add(Holds::IfWhole, &spec, "an Ingress needs either defaultBackend or rules.", "Add a rule.");
    }
    let class = spec.get("ingressClassName");
    faults.spelled(&class, &syntax::SUBDOMAIN);
    let annotation = ingress.get("metadata.annotations").entry("kubernetes.io/ingress.class");
    if !faults.is_update && class.is_set() && annotation.is_set() && class.value != annotation.value {
        let message =
            format!("the class annotation {} must match ingressClassName {}.", annotation.shown(), class.shown());
        faults.add(Holds::OnCreate, &annotation, message, "Remove the annotation.");
    }
    for tls in spec.get("tls").items() {
        tls.get("hosts").items().iter().for_each(|host| faults.require_spelled(host, &syntax::HOST));
        faults.spelled(&tls.get("secretName"), &syntax::SUBDOMAIN);
    }
    for rule in spec.get("rules").items() {
        let host = rule.get("host");
        faults.spelled(&host, &syntax::HOST);
        if host.text().parse::<Ipv4Addr>().is_ok() {
            let message = format!("host {} must be a DNS name, not an IP address.", host.shown());
            faults.wrong(&host, message, "Use a name, or remove the host.");
        }
        check_paths(&rule.get("http"), faults);
    }
}

fn check_paths(http: &Field<'_>, faults: &mut Faults) {
    if http.is_set() {
        faults.require(&http.get("paths"));
    }
    for route in http.get("paths").items() {
        let path_type = route.get("pathType");
        let path = route.get("path");
        faults.require(&path_type);
        let is_literal = ["Exact", "Prefix"].contains(&path_type.text());
        if !path.text().starts_with('/') && (is_literal || !path.text().is_empty()) {
            faults.wrong(&path, "the path must be an absolute path.", "Start it with \"/\".");
        }
        check_backend(&route.get("backend"), faults);
    }
}

fn check_backend(backend: &Field<'_>, faults: &mut Faults) {
    faults.at_most_one(backend, &["service", "resource"]);
    if backend.get("resource").is_set() {
        return;
    }
    if !backend.get("service").is_set() {
        let remedy = "Write service: {name: NAME, port: {number: PORT}}, which replaced serviceName and servicePort.";
        return faults.add(Holds::IfWhole, backend, "the backend names no service.", remedy);
    }
    faults.require_spelled(&backend.get("service.name"), &syntax::DNS_LABEL);
    let port = backend.get("service.port");
    let given = ["name", "number"].into_iter().filter(|key| port.value[key].is_truthy()).count();
    if given != 1 {
        faults.add(Holds::IfWhole, &port, "the backend's port needs either a name or a number.", "Set one of them.");
    }
    faults.port(&port.get("number"));
    faults.spelled(&port.get("name"), &syntax::PORT_NAME);
}
