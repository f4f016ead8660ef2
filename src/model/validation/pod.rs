//! A pod's spec, apart from the fields of its containers.

use super::{Faults, Field, Holds, across_containers, container, metadata, syntax};
use crate::formats::json::{Json, Segment};

/// A volume with none of these is an emptyDir.
const VOLUME_SOURCES: [&str; 12] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "hostPath",
    "iscsi",
    "nfs",
    "persistentVolumeClaim",
    "projected",
    "secret",
    "awsElasticBlockStore",
];
/// The field that a volume source cannot do without.
const SOURCE_NAMES: [(&str, &str); 7] = [
    ("configMap", "name"),
    ("csi", "driver"),
    ("hostPath", "path"),
    ("nfs", "path"),
    ("nfs", "server"),
    ("persistentVolumeClaim", "claimName"),
    ("secret", "secretName"),
];
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// `claims` are the volumes that a StatefulSet adds to the pod.
pub fn check(spec: &Field<'_>, claims: &[&str], faults: &mut Faults) {
    faults.require(&spec.get("containers"));
    check_across_containers(spec, claims, faults);
    for container in spec.get("initContainers").items() {
        container::check(&container, faults);
        container::check_init(&container, faults);
    }
    for container in spec.get("containers").items() {
        container::check(&container, faults);
        if spec.value["hostNetwork"] == true {
            container::check_on_host_network(&container, faults);
        }
    }
    for alias in spec.get("hostAliases").items() {
        faults.require_spelled(&alias.get("ip"), &syntax::IP);
        alias.get("hostnames").items().iter().for_each(|name| faults.require_spelled(name, &syntax::SUBDOMAIN));
    }
    for volume in spec.get("volumes").items() {
        check_volume(&volume, faults);
    }
    for toleration in spec.get("tolerations").items() {
        check_toleration(&toleration, faults);
    }
    check_placement(spec, faults);
    if spec.value["dnsPolicy"] == "None" {
        faults.require(&spec.get("dnsConfig.nameservers"));
    }
    faults.spelled(&spec.get("serviceAccountName"), &syntax::SUBDOMAIN);
    faults.spelled(&spec.get("priorityClassName"), &syntax::SUBDOMAIN);
    faults.spelled(&spec.get("hostname"), &syntax::DNS_LABEL);
    faults.spelled(&spec.get("subdomain"), &syntax::DNS_LABEL);
    container::check_security(&spec.get("securityContext"), &["runAsUser", "runAsGroup", "fsGroup"], faults);
}

fn check_across_containers(spec: &Field<'_>, claims: &[&str], faults: &mut Faults) {
    for finding in across_containers::problems(spec.value, claims) {
        let path = &finding.location.path;
        let keys: Vec<&str> = path.segments().iter().filter_map(Segment::as_key).collect();
        let holds = match keys[..] {
            // OpenShift's image triggers fill in an image of one space, which a template may have.
            ["containers" | "initContainers"] if path.value_in(spec.value)["image"].is_truthy() => continue,
            ["containers" | "initContainers"] | [_, "volumeMounts", "name"] => Holds::IfWhole,
            [_, "resources", ..] => Holds::Always,
            _ => Holds::UnlessPatched,
        };
        faults.push(holds, finding.under(&spec.path));
    }
}

fn check_volume(volume: &Field<'_>, faults: &mut Faults) {
    faults.require_spelled(&volume.get("name"), &syntax::DNS_LABEL);
    faults.at_most_one(volume, &VOLUME_SOURCES);
    for (source, key) in SOURCE_NAMES.into_iter().filter(|(source, _)| volume.value[source].is_object()) {
        faults.require(&volume.get(source).get(key));
    }
    for source in ["configMap", "secret", "projected", "downwardAPI"].map(|source| volume.get(source)) {
        check_file_mode(&source.get("defaultMode"), faults);
    }
    for item in ["configMap.items", "secret.items"].into_iter().flat_map(|items| volume.get(items).items()) {
        faults.require(&item.get("key"));
        faults.require_spelled(&item.get("path"), &syntax::RELATIVE_PATH);
        check_file_mode(&item.get("mode"), faults);
    }
}

fn check_file_mode(mode: &Field<'_>, faults: &mut Faults) {
    if mode.number().is_some_and(|mode| !(0..=0o777).contains(&mode)) {
        let message = format!("{} {} is not a file mode between 0 and 0777 (octal).", mode.name(), mode.shown());
        faults.wrong(mode, message, "Write it with a leading zero, as in 0644, or in decimal, as in 420.");
    }
}

fn check_toleration(toleration: &Field<'_>, faults: &mut Faults) {
    let operator = toleration.get("operator");
    let value = toleration.get("value");
    faults.spelled(&toleration.get("key"), &syntax::LABEL_KEY);
    // A feature gate allows the two comparisons.
    if !["Lt", "Gt"].contains(&operator.text()) {
        faults.spelled(&value, &syntax::LABEL_VALUE);
    }
    if operator.text() == "Exists" && !value.text().is_empty() {
        faults.wrong(&value, "a toleration with operator Exists must have no value.", "Remove it, or use Equal.");
    }
    if operator.text() != "Exists" && toleration.value["key"].text().is_empty() {
        faults.wrong(
            &operator,
            "a toleration without a key must have operator Exists.",
            "Set the key or the operator.",
        );
    }
    let seconds = toleration.get("tolerationSeconds");
    if seconds.is_set() && toleration.value["effect"] != "NoExecute" {
        faults.wrong(&seconds, "tolerationSeconds needs the effect NoExecute.", "Remove it, or set that effect.");
    }
}

fn check_placement(spec: &Field<'_>, faults: &mut Faults) {
    metadata::check_labels(&spec.get("nodeSelector"), faults);
    for constraint in spec.get("topologySpreadConstraints").items() {
        for key in ["maxSkew", "topologyKey", "whenUnsatisfiable"] {
            faults.require(&constraint.get(key));
        }
        faults.not_negative(&constraint, &["maxSkew"]);
        metadata::check_selector(&constraint.get("labelSelector"), faults);
    }
    let affinity = spec.get("affinity");
    if !affinity.is_set() {
        return;
    }
    let required = affinity.get("nodeAffinity").get(REQUIRED);
    if required.is_set() {
        faults.require(&required.get("nodeSelectorTerms"));
    }
    let mut node_terms = required.get("nodeSelectorTerms").items();
    node_terms.extend(preferred_terms(&affinity.get("nodeAffinity"), "preference", faults));
    for term in node_terms {
        metadata::check_expressions(&term, faults);
    }
    for of_pods in ["podAffinity", "podAntiAffinity"].map(|key| affinity.get(key)) {
        let mut terms = of_pods.get(REQUIRED).items();
        terms.extend(preferred_terms(&of_pods, "podAffinityTerm", faults));
        for term in terms {
            faults.require_spelled(&term.get("topologyKey"), &syntax::LABEL_KEY);
            metadata::check_selector(&term.get("labelSelector"), faults);
        }
    }
}

/// Checks the weights, and returns what lies under `key` beside each.
fn preferred_terms<'a>(affinity: &Field<'a>, key: &str, faults: &mut Faults) -> Vec<Field<'a>> {
    let weighted = affinity.get(PREFERRED).items();
    for weight in weighted.iter().map(|term| term.get("weight")) {
        if weight.is_set() { faults.within(&weight, 1..=100) } else { faults.require(&weight) }
    }
    weighted.iter().map(|term| term.get(key)).collect()
}
