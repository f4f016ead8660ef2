//! The fields of one container.

use super::{Faults, Field, Holds, syntax};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::k8s::quantity;

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HANDLERS: [&str; 4] = ["exec", "httpGet", "tcpSocket", "grpc"];
const VALUE_SOURCES: [&str; 4] = ["configMapKeyRef", "fieldRef", "resourceFieldRef", "secretKeyRef"];
const HOOK_HANDLERS: [&str; 4] = ["exec", "httpGet", "tcpSocket", "sleep"];
/// What a variable can take from its pod, beside one label or annotation.
const POD_FIELDS: [&str; 10] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.host",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const STANDARD_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

pub fn check(container: &Field<'_>, faults: &mut Faults) {
    faults.require_spelled(&container.get("name"), &syntax::DNS_LABEL);
    check_ports(&container.get("ports").items(), faults);
    check_environment(container, faults);
    check_resources(&container.get("resources"), faults);
    for probe in container.set_among(&PROBES) {
        check_probe(&container.get(probe), faults);
    }
    let lifecycle = container.get("lifecycle");
    for hook in lifecycle.set_among(&["postStart", "preStop"]).into_iter().map(|key| lifecycle.get(key)) {
        faults.exactly_one(&hook, &HOOK_HANDLERS);
        check_handlers(&hook, faults);
    }
    for mount in container.get("volumeMounts").items() {
        faults.require(&mount.get("mountPath"));
        faults.spelled(&mount.get("subPath"), &syntax::RELATIVE_PATH);
        if mount.value["subPath"].is_truthy() && mount.value["subPathExpr"].is_truthy() {
            faults.at_most_one(&mount, &["subPath", "subPathExpr"]);
        }
    }
    let security = container.get("securityContext");
    check_security(&security, &["runAsUser", "runAsGroup"], faults);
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

/// For the securityContext of a container or of a pod. `ids` are its fields for users and groups.
pub fn check_security(security: &Field<'_>, ids: &[&str], faults: &mut Faults) {
    for key in security.set_among(ids) {
        faults.within(&security.get(key), 0..=i32::MAX.into());
    }
    let seccomp = security.get("seccompProfile");
    if seccomp.is_set() {
        faults.require(&seccomp.get("type"));
    }
    let profile = seccomp.get("localhostProfile");
    if seccomp.is_set() && (seccomp.value["type"] == "Localhost") != profile.is_set() {
        let message = "localhostProfile is required with the type Localhost, and forbidden with any other.";
        faults.add(Holds::IfWhole, &profile, message, "Make the two agree.");
    }
}

/// Only the ports under `containers` are held to this.
pub fn check_on_host_network(container: &Field<'_>, faults: &mut Faults) {
    for port in container.get("ports").items() {
        let host_port = port.get("hostPort");
        if host_port.value.is_truthy() && *host_port.value != port.value["containerPort"] {
            let message = format!("hostPort {} must match containerPort when hostNetwork is true.", host_port.shown());
            faults.wrong(&host_port, message, "Make them equal, or remove hostPort.");
        }
    }
}

fn check_ports(ports: &[Field<'_>], faults: &mut Faults) {
    faults.unique_names(ports);
    for port in ports {
        let number = port.get("containerPort");
        faults.spelled(&port.get("name"), &syntax::PORT_NAME);
        faults.require(&number);
        faults.port(&number);
        faults.port(&port.get("hostPort"));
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
        } else if faults.is_before(32) && !is_plain_variable(name.text()) {
            let message = format!(
                "before Kubernetes 1.32, the name {} needs the feature gate RelaxedEnvironmentVariableValidation.",
                name.shown()
            );
            let remedy = "Use letters, digits, \"_\", \"-\" and \".\", and do not start with a digit.";
            faults.doubting(|faults| faults.wrong(&name, message, remedy));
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
            let field = from.get("fieldRef.fieldPath");
            faults.require(&field);
            if !["metadata.labels['", "metadata.annotations['"].iter().any(|start| field.text().starts_with(start)) {
                faults.one_of(&field, &POD_FIELDS);
            }
        }
    }
    for source in container.get("envFrom").items() {
        faults.exactly_one(&source, &["configMapRef", "secretRef"]);
        for key in source.set_among(&["configMapRef", "secretRef"]) {
            faults.require_spelled(&source.get(key).get("name"), &syntax::NAME_PREFIX);
        }
    }
}

fn is_plain_variable(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

fn check_handlers(holder: &Field<'_>, faults: &mut Faults) {
    for handler in holder.set_among(&HANDLERS) {
        let essential = holder.get(handler).get(if handler == "exec" { "command" } else { "port" });
        faults.require(&essential);
        faults.port(&essential);
    }
}

fn check_probe(probe: &Field<'_>, faults: &mut Faults) {
    if probe.set_among(&HANDLERS).is_empty() {
        let message = format!("{} must specify a handler type.", probe.name());
        faults.add(Holds::IfWhole, probe, message, format!("Add one of {}, or remove the probe.", list(HANDLERS)));
    }
    faults.at_most_one(probe, &HANDLERS);
    check_handlers(probe, faults);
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
