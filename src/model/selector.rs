//! Label selectors.

use std::fmt;

use serde_json::Value;

use super::Json;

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
