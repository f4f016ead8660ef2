//! Label selectors.

use std::fmt;

use serde_json::Value;

use crate::json::Json;

/// Every label must have one of the values listed for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector(Vec<(String, Vec<String>)>);

impl Selector {
    pub fn all() -> Self {
        Self::default()
    }

    pub fn of(label: &str, values: &[&str]) -> Self {
        Self::all().and(label, values)
    }

    pub fn and(mut self, label: &str, values: &[&str]) -> Self {
        self.0.push((label.to_owned(), values.iter().map(|&value| value.to_owned()).collect()));
        self
    }

    pub fn matches(&self, labels: &Value) -> bool {
        self.0.iter().all(|(label, values)| values.iter().any(|value| labels[label] == *value))
    }
}

/// The form that the API server's `labelSelector` parameter takes.
impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.0.iter().map(|(label, values)| format!("{label} in ({})", values.join(",")));
        formatter.write_str(&terms.collect::<Vec<_>>().join(","))
    }
}

/// Whether `labels` hold every entry of the plain map `wanted`, as a Service selects pods.
pub fn has_all(labels: &Value, wanted: &Value) -> bool {
    wanted.entries().all(|(label, value)| labels.get(label).is_some_and(|found| found.printed() == value.printed()))
}

/// Whether `labels` meet one entry of `matchExpressions`.
pub fn meets(labels: &Value, expression: &Value) -> bool {
    let (found, values) = (labels.get(expression["key"].text()), expression["values"].items());
    let number = |value: Option<&Value>| value?.printed().parse::<i64>().ok();
    let is_listed = found.is_some_and(|found| values.iter().any(|value| value.printed() == found.printed()));
    match expression["operator"].text() {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => found.is_some(),
        "DoesNotExist" => found.is_none(),
        "Gt" => number(found).zip(number(values.first())).is_some_and(|(found, bound)| found > bound),
        "Lt" => number(found).zip(number(values.first())).is_some_and(|(found, bound)| found < bound),
        _ => true,
    }
}

/// Whether a LabelSelector selects `labels`. Its terms on a label for which `is_known` fails are taken as met.
pub fn selects(selector: &Value, labels: &Value, is_known: impl Fn(&str) -> bool) -> bool {
    selector["matchLabels"].entries().all(|(label, value)| !is_known(label) || labels[label] == *value)
        && selector["matchExpressions"].items().iter().all(|it| !is_known(it["key"].text()) || meets(labels, it))
}
