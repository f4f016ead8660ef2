//! The names in a container that the kubelet looks up in that container, and does not find. Paths start at `spec`.

use std::collections::HashSet;

use serde_json::Value;

use super::{Container, containers};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::{did_you_mean, quote};

/// The kubelet sets variables for Services, the image has the usual ones, and well-known webhooks inject the rest.
const SET_ELSEWHERE: [&str; 9] =
    ["_SERVICE_", "_PORT_", "KUBERNETES_", "AWS_", "AZURE_", "GOOGLE_", "OTEL_", "DD_", "VAULT_"];

/// A sidecar injector completes a container with this image.
fn is_complete(container: &Container<'_>) -> bool {
    container.value["image"] != "auto"
}

pub fn unknown_ports(spec: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    for container in containers(spec).filter(is_complete) {
        let names = || container.value["ports"].items().iter().map(|port| port["name"].text());
        for (probe, effect) in [
            ("startupProbe", "the container never counts as started"),
            ("readinessProbe", "the pod never gets ready"),
            ("livenessProbe", "the probe never runs"),
        ] {
            for handler in ["httpGet", "tcpSocket"] {
                let name = container.value[probe][handler]["port"].text();
                if name.contains(char::is_alphabetic) && names().all(|own| own != name) {
                    let (own, hint) = (quote(container.name()), did_you_mean(name, names()));
                    let message = format!("container {own} has no port named {}, so {effect}.{hint}", quote(name));
                    let path = container.path().key(probe).key(handler).key("port");
                    findings.push(Finding::new(path, message, "Name one of its own ports, or give the number."));
                }
            }
        }
    }
    findings
}

/// A container with `envFrom` may get any variable.
pub fn undefined_variables(spec: &Value) -> Vec<Finding> {
    let mut findings = Vec::new();
    for container in containers(spec).filter(|it| is_complete(it) && !it.value["envFrom"].is_truthy()) {
        let variables = container.value["env"].items();
        let all: HashSet<&str> = variables.iter().map(|variable| variable["name"].text()).collect();
        let mut defined = HashSet::new();
        let mut reported = HashSet::new();
        let mut check = |text: &str, defined: &HashSet<&str>, path: &dyn Fn() -> Path| {
            for name in references(text).filter(|name| !defined.contains(name)) {
                let (problem, remedy) = if all.contains(name) {
                    ("is defined only further down in env", "Move that variable above this one.".to_owned())
                } else {
                    (
                        "is not defined in env",
                        format!("Define it, or write $$({name}) if the text is meant as it stands."),
                    )
                };
                if reported.insert(name.to_owned()) {
                    let hint = did_you_mean(name, defined.iter().copied().filter(|_| !all.contains(name)));
                    let own = quote(container.name());
                    let message =
                        format!("{name} {problem}, so container {own} gets the text $({name}) unexpanded.{hint}");
                    findings.push(Finding::new(path(), message, remedy).keyed(name).doubt());
                }
            }
        };
        for (index, variable) in variables.iter().enumerate() {
            check(variable["value"].text(), &defined, &|| container.path().key("env").index(index).key("value"));
            defined.insert(variable["name"].text());
        }
        for list in ["command", "args"] {
            for (index, word) in container.value[list].items().iter().enumerate() {
                check(word.text(), &defined, &|| container.path().key(list).index(index));
            }
        }
    }
    findings
}

/// Only names in upper case count, since a shell reads `$(hostname)` as a command.
fn references(text: &str) -> impl Iterator<Item = &str> {
    let is_variable = |name: &&str| {
        (2..100).contains(&name.len())
            && name.starts_with(|it: char| it.is_ascii_uppercase())
            && name.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == b'_')
            && !SET_ELSEWHERE
                .iter()
                .any(|part| name.starts_with(part) || (part.starts_with('_') && name.contains(part)))
    };
    let starts = text.split("$$").flat_map(|unescaped| unescaped.split("$(").skip(1));
    starts.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(is_variable)
}
