//! Label selectors: those that lookups send, and those that objects hold as JSON.

use std::collections::BTreeMap;

pub use kube::core::Selector;
use kube::core::{Expression, SelectorExt};
use serde_json::Value;

use crate::formats::json::Json;

/// Selects the objects on which each label has one of the values listed for it.
pub fn having(labels: &[(&str, &[&str])]) -> Selector {
    let owned = |values: &[&str]| values.iter().map(|&value| value.to_owned()).collect();
    labels.iter().map(|(label, values)| Expression::In((*label).to_owned(), owned(values))).collect()
}

pub fn matches(selector: &Selector, labels: &Value) -> bool {
    if selector.selects_all() {
        return true;
    }
    let labels = labels.entries().map(|(label, value)| (label.clone(), value.printed().into_owned()));
    selector.matches(&labels.collect::<BTreeMap<_, _>>())
}

/// Whether `labels` hold every entry of the plain map `wanted`, as a Service selects pods.
pub fn has_all(labels: &Value, wanted: &Value) -> bool {
    wanted.entries().all(|(label, value)| labels.get(label).is_some_and(|found| found.printed() == value.printed()))
}

/// Whether `labels` meet one entry of `matchExpressions`.
pub fn meets(labels: &Value, expression: &Value) -> bool {
    let (found, values) = (labels.get(expression["key"].text()), expression["values"].items());
    let is_listed = found.is_some_and(|found| values.iter().any(|value| value.printed() == found.printed()));
    match expression["operator"].text() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => found.is_some(),
        "DoesNotExist" => found.is_none(),
        "Gt" | "Lt" => found.is_some_and(|found| is_beyond(&found.printed(), expression)),
        _ => true,
    }
}

/// Whether a label's value meets an expression whose operator is `Gt` or `Lt`.
pub fn is_beyond(value: &str, expression: &Value) -> bool {
    let Ok(value) = value.parse::<i64>() else { return false };
    let Ok(bound) = expression["values"][0].printed().parse::<i64>() else { return false };
    if expression["operator"] == "Gt" { value > bound } else { value < bound }
}

/// Whether a LabelSelector selects `labels`. Its terms on a label for which `is_known` fails are taken as met.
pub fn selects(selector: &Value, labels: &Value, is_known: impl Fn(&str) -> bool) -> bool {
    selector["matchLabels"].entries().all(|(label, value)| !is_known(label) || labels[label] == *value)
        && selector["matchExpressions"].items().iter().all(|it| !is_known(it["key"].text()) || meets(labels, it))
}
