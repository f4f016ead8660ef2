//! The fields of one container.

use super::{Faults, Field, Holds, syntax};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::k8s::quantity;

pub const PROTOCOLS: [&str; 3] = ["TCP", "UDP", "SCTP"];
const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HANDLERS: [&str; 4] = ["exec", "httpGet", "tcpSocket", "grpc"];
const VALUE_SOURCES: [&str; 4] = ["configMapKeyRef", "fieldRef", "resourceFieldRef", "secretKeyRef"];
const STANDARD_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub fn check(container: &Field<'_>, pod: &Field<'_>, faults: &mut Faults) {
    faults.require_spelled(&container.get("name"), &syntax::DNS_LABEL);
    faults.one_of(&container.get("imagePullPolicy"), &["Always", "IfNotPresent", "Never"]);
    faults.one_of(&container.get("terminationMessagePolicy"), &["File", "FallbackToLogsOnError"]);
    check_ports(&container.get("ports").items(), pod, faults);
    check_environment(container, faults);
    check_resources(&container.get("resources"), faults);
    for probe in container.set_among(&PROBES) {
        check_probe(&container.get(probe), faults);
    }
    for mount in container.get("volumeMounts").items() {
        faults.require(&mount.get("mountPath"));
        faults.spelled(&mount.get("subPath"), &syntax::RELATIVE_PATH);
        if mount.value["subPath"].is_truthy() && mount.value["subPathExpr"].is_truthy() {
            faults.at_most_one(&mount, &["subPath", "subPathExpr"]);
        }
    }
    let security = container.get("securityContext");
    check_ids(&security, &["runAsUser", "runAsGroup"], faults);
    if security.value["privileged"] == true && security.value["allowPrivilegeEscalation"] == false {
        let message = "a privileged container cannot set allowPrivilegeEscalation to false.";
        faults.wrong(&security.get("allowPrivilegeEscalation"), message, "Remove one of the two.");
    }
}

pub fn check_init(container: &Field<'_>, faults: &mut Faults) {
    if container.value["restartPolicy"] == "Always" {
        return;
    }
    for key in container.set_among(&["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"]) {
        let message = format!("an init container may have a {key} only if it is a sidecar.");
        faults.add(Holds::IfWhole, &container.get(key), message, "Remove it, or set restartPolicy: Always.");
    }
}

pub fn check_ids(security: &Field<'_>, keys: &[&str], faults: &mut Faults) {
    for key in security.set_among(keys) {
        faults.within(&security.get(key), 0..=i32::MAX.into());
    }
}

fn check_ports(ports: &[Field<'_>], pod: &Field<'_>, faults: &mut Faults) {
    faults.unique_names(ports);
    for port in ports {
        let number = port.get("containerPort");
        let host_port = port.get("hostPort");
        faults.spelled(&port.get("name"), &syntax::PORT_NAME);
        faults.one_of(&port.get("protocol"), &PROTOCOLS);
        faults.require(&number);
        faults.port(&number);
        faults.port(&host_port);
        if pod.value["hostNetwork"] == true && host_port.value.is_truthy() && host_port.value != number.value {
            let message = format!("hostPort {} must match containerPort when hostNetwork is true.", host_port.shown());
            faults.wrong(&host_port, message, "Make them equal, or remove hostPort.");
        }
    }
}

fn check_environment(container: &Field<'_>, faults: &mut Faults) {
    for variable in container.get("env").items() {
        let name = variable.get("name");
        faults.require(&name);
        // What follows a "=" is a value, and may be secret.
        if !(syntax::VARIABLE_NAME.accepts)(name.text()) {
            let start = quote(name.text().split('=').next().unwrap_or_default());
            let message = format!("the name that starts with {start} is not a valid {}.", syntax::VARIABLE_NAME.noun);
            faults.wrong(&name, message, syntax::VARIABLE_NAME.remedy(name.text()));
        }
        let from = variable.get("valueFrom");
        if !from.is_set() {
            continue;
        }
        if variable.value["value"].is_truthy() {
            faults.wrong(&from, format!("variable {} has both value and valueFrom.", name.shown()), "Keep one.");
        }
        faults.require(&from);
        faults.at_most_one(&from, &VALUE_SOURCES);
        for reference in from.set_among(&["configMapKeyRef", "secretKeyRef"]).into_iter().map(|key| from.get(key)) {
            faults.require_spelled(&reference.get("name"), &syntax::SUBDOMAIN);
            faults.require_spelled(&reference.get("key"), &syntax::DATA_KEY);
        }
        if from.value["fieldRef"].is_object() {
            faults.require(&from.get("fieldRef.fieldPath"));
        }
    }
    for source in container.get("envFrom").items() {
        faults.at_most_one(&source, &["configMapRef", "secretRef"]);
        for key in source.set_among(&["configMapRef", "secretRef"]) {
            faults.require(&source.get(key).get("name"));
        }
    }
}

fn check_probe(probe: &Field<'_>, faults: &mut Faults) {
    let handlers = probe.set_among(&HANDLERS);
    if handlers.is_empty() {
        let message = format!("{} must specify a handler type.", probe.name());
        faults.add(Holds::IfWhole, probe, message, format!("Add one of {}, or remove the probe.", list(HANDLERS)));
    }
    faults.at_most_one(probe, &HANDLERS);
    for handler in handlers {
        let essential = probe.get(handler).get(if handler == "exec" { "command" } else { "port" });
        faults.require(&essential);
        faults.port(&essential);
    }
    faults.one_of(&probe.get("httpGet.scheme"), &["HTTP", "HTTPS"]);
    let counts = ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"];
    faults.not_negative(probe, &counts);
    let threshold = probe.get("successThreshold");
    if probe.name() != "readinessProbe" && threshold.number().is_some_and(|threshold| threshold > 1) {
        let message = format!("successThreshold is {}, but must be 1 in a {}.", threshold.shown(), probe.name());
        faults.wrong(&threshold, message, "Set it to 1.");
    }
}

fn check_resources(resources: &Field<'_>, faults: &mut Faults) {
    for (name, amount) in ["limits", "requests"].into_iter().flat_map(|key| resources.get(key).entries()) {
        faults.quantity(&amount);
        if quantity::millis(amount.value).is_some_and(i128::is_negative) {
            faults.wrong(&amount, format!("{name} is {}, but must not be negative.", amount.shown()), "Use 0 or more.");
        }
        let is_known = name.contains('/') || name.starts_with("hugepages-") || STANDARD_RESOURCES.contains(&name);
        if amount.is_set() && !is_known {
            let message = format!("{} is not a standard resource for containers.", quote(name));
            let suggestion = did_you_mean(name, STANDARD_RESOURCES);
            faults.wrong(&amount, message, format!("Use a full name, such as nvidia.com/gpu.{suggestion}"));
        }
    }
    for (name, request) in resources.get("requests").entries() {
        let is_extended = name.contains('/') && !name.contains("kubernetes.io/");
        let Some(requested) = quantity::millis(request.value).filter(|_| is_extended) else { continue };
        if quantity::millis(&resources.value["limits"][name]).is_none_or(|limit| limit > requested) {
            let message = format!("the request for {} must have an equal limit.", quote(name));
            faults.add(Holds::IfWhole, &request, message, "Set the same amount under limits.");
        }
    }
}
