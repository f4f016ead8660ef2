//! Names, labels, annotations and label selectors.

use super::syntax::{self, Syntax};
use super::{Faults, Field, Holds};
use crate::formats::wording::quote;
use crate::k8s::Object;
use crate::k8s::schema::{KindSchema, SchemaSource};

pub const MAX_ANNOTATION_BYTES: usize = 256 << 10;
/// Controllers add up to 11 characters to these names, and put the result in a label.
const MAX_NAME_BEFORE_SUFFIX: usize = 52;
const MAX_LABEL_VALUE: usize = 63;

pub fn check(object: &Object, schema: &KindSchema, presumes_crd: bool, faults: &mut Faults) {
    let metadata = Field::root(object).get("metadata");
    if !schema.is_custom {
        check_name(object, &metadata.get("name"), faults);
    } else if *schema.source() != SchemaSource::Missing {
        // Without a CRD it may be of an aggregated API, which has rules of its own.
        faults.spelled(&metadata.get("name"), &syntax::SUBDOMAIN);
    } else if presumes_crd && !object.group().ends_with("openshift.io") {
        faults.doubting(|faults| faults.spelled(&metadata.get("name"), &syntax::SUBDOMAIN));
    }
    check_labels_and_annotations(&metadata, faults);
}

fn name_syntax(kind: &str) -> &'static Syntax {
    match kind {
        "Namespace" | "Service" | "StatefulSet" => &syntax::DNS_LABEL,
        "ConfigMap"
        | "CronJob"
        | "DaemonSet"
        | "Deployment"
        | "Endpoints"
        | "HorizontalPodAutoscaler"
        | "Ingress"
        | "IngressClass"
        | "Job"
        | "LimitRange"
        | "NetworkPolicy"
        | "PersistentVolume"
        | "PersistentVolumeClaim"
        | "Pod"
        | "PriorityClass"
        | "ReplicaSet"
        | "ReplicationController"
        | "ResourceQuota"
        | "RuntimeClass"
        | "Secret"
        | "ServiceAccount"
        | "StorageClass" => &syntax::SUBDOMAIN,
        _ if kind.ends_with("WebhookConfiguration") => &syntax::SUBDOMAIN,
        _ => &syntax::PATH_SEGMENT,
    }
}

fn check_name(object: &Object, name: &Field<'_>, faults: &mut Faults) {
    let syntax = name_syntax(object.kind());
    if !(syntax.accepts)(name.text()) {
        return faults.spelled(name, syntax);
    }
    let length = name.text().len();
    let too_long = |reason: &str| format!("the name {} has {length} characters, {reason}.", name.shown());
    match object.kind() {
        "CronJob" if length > MAX_NAME_BEFORE_SUFFIX => {
            faults.wrong(name, too_long("but a CronJob's must be no more than 52"), "Shorten it.");
        }
        "Job" if length > MAX_LABEL_VALUE && object["spec"]["manualSelector"] != true => {
            faults.wrong(
                name,
                too_long("but a Job's must be no more than 63, since it becomes a label"),
                "Shorten it.",
            );
        }
        "StatefulSet" if length > MAX_NAME_BEFORE_SUFFIX => faults.doubting(|faults| {
            let reason = "so the label controller-revision-hash of its pods can exceed 63, and the pods be refused";
            faults.add(Holds::OnCreate, name, too_long(reason), "Shorten it to 52.");
        }),
        "Service" if name.text().starts_with(|c: char| c.is_ascii_digit()) && !faults.is_from(36) => {
            faults.doubting(|faults| {
                let message = format!(
                    "the name {} starts with a digit, which needs the feature gate RelaxedServiceNameValidation.",
                    name.shown()
                );
                faults.add(Holds::OnCreate, name, message, "Start it with a letter.");
            })
        }
        _ => {}
    }
}

pub fn check_labels_and_annotations(metadata: &Field<'_>, faults: &mut Faults) {
    check_labels(&metadata.get("labels"), faults);
    let annotations = metadata.get("annotations");
    let mut bytes = 0;
    for (key, annotation) in annotations.entries() {
        bytes += key.len() + annotation.text().len();
        if !(syntax::LABEL_KEY.accepts)(&key.to_lowercase()) {
            let message = format!("{} is not a valid annotation key.", quote(key));
            faults.wrong(&annotation, message, syntax::LABEL_KEY.remedy(key));
        }
    }
    if bytes > MAX_ANNOTATION_BYTES {
        let message = format!("the annotations are too long: {bytes} bytes, of at most {MAX_ANNOTATION_BYTES}.");
        faults.wrong(&annotations, message, "Move the large ones to a ConfigMap.");
    }
}

pub fn check_labels(labels: &Field<'_>, faults: &mut Faults) {
    for (key, label) in labels.entries() {
        if !(syntax::LABEL_KEY.accepts)(key) {
            faults.wrong(&label, format!("{} is not a valid label key.", quote(key)), syntax::LABEL_KEY.remedy(key));
        }
        faults.spelled(&label, &syntax::LABEL_VALUE);
    }
}

pub fn check_selector(selector: &Field<'_>, faults: &mut Faults) {
    check_labels(&selector.get("matchLabels"), faults);
    check_expressions(selector, faults);
    for expression in selector.get("matchExpressions").items() {
        faults.one_of(&expression.get("operator"), &["In", "NotIn", "Exists", "DoesNotExist"]);
    }
}

/// The spelling of an expression's values is left out, since an update may keep an invalid one.
pub fn check_expressions(selector: &Field<'_>, faults: &mut Faults) {
    for expression in selector.get("matchExpressions").items() {
        let operator = expression.get("operator");
        let values = expression.get("values");
        faults.require_spelled(&expression.get("key"), &syntax::LABEL_KEY);
        faults.require(&operator);
        match operator.text() {
            "In" | "NotIn" => faults.require(&values),
            "Exists" | "DoesNotExist" if !values.items().is_empty() => {
                faults.wrong(
                    &values,
                    format!("operator {} takes no values.", operator.text()),
                    "Remove them, or use In.",
                );
            }
            _ => {}
        }
    }
}
