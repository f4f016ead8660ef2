//! How to replace a StatefulSet so that it ends up with its claims and with pods that it controls.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::formats::json::Json;
use crate::k8s::{Object, names, selector};

pub fn remedy(new: &Object, live: &Object) -> String {
    let namespace = live.namespace();
    let orphan = format!("`kubectl delete {} --cascade=orphan`", live.key().for_kubectl());
    let claims = |set: &Object| -> BTreeSet<String> {
        set.at("spec.volumeClaimTemplates").items().iter().map(|it| it.at("metadata.name").text().to_owned()).collect()
    };
    let old_pods = assignments(live.at("spec.selector.matchLabels"), ",");
    let selects_old_pods =
        selector::selects(new.at("spec.selector"), live.at("spec.template.metadata.labels"), |_| true);
    // The new set can neither adopt a pod that lacks its labels nor add a volume to one, and the pod holds the name.
    let pods = if claims(new) == claims(live) && selects_old_pods {
        String::new()
    } else if let Some(old) = old_pods.filter(|_| !live.at("spec.selector.matchExpressions").is_truthy()) {
        let labels = assignments(new.at("spec.selector.matchLabels"), " ");
        match labels.filter(|_| claims(new) == claims(live) && !new.at("spec.selector.matchExpressions").is_truthy()) {
            Some(labels) => {
                format!(" Then label its pods with `kubectl label pods -n {namespace} -l {old} {labels} --overwrite`.")
            }
            None => format!(" Then delete its pods with `kubectl delete pods -n {namespace} -l {old}`."),
        }
    } else {
        " Then delete its pods, since the new set cannot adopt them.".to_owned()
    };
    let sizes = if claims(new) == claims(live) && selects_old_pods && !claims(new).is_empty() {
        " Claims that exist stay as they are."
    } else {
        ""
    };
    format!("Keep the live value, or first run {orphan}, which keeps its pods and claims.{pods}{sizes}")
}

/// `None` unless all labels are valid, and so safe to print in a command.
fn assignments(labels: &Value, separator: &str) -> Option<String> {
    let assignment = |(key, value): (&String, &Value)| {
        let is_valid = key.split('/').all(names::is_label_value) && names::is_label_value(value.as_str()?);
        is_valid.then(|| format!("{key}={}", value.text()))
    };
    Some(labels.entries().map(assignment).collect::<Option<Vec<_>>>()?.join(separator)).filter(|all| !all.is_empty())
}
