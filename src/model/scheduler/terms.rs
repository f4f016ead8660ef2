//! The terms by which one pod selects others: affinity, anti-affinity and topology spread.

use serde_json::{Value, json};

use super::footprint::Footprint;
use super::inquiry::Inquiry;
use crate::formats::json::Json;
use crate::k8s::{kind, selector};

/// The labels whose values a template does not tell, since a controller sets them for each pod or Job.
const UNFORESEEN_LABELS: [&str; 8] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-completion-index",
    "batch.kubernetes.io/job-name",
    "controller-uid",
    "job-name",
    "pod-template-generation",
    "statefulset.kubernetes.io/pod-name",
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Term {
    pub topology_key: String,
    /// `None` if it is not known which pods the term selects.
    selector: Option<Value>,
    namespaces: Vec<String>,
    namespace_selector: Value,
}

impl Term {
    /// The required terms under `podAffinity` or `podAntiAffinity`.
    pub fn required(spec: &Value, field: &str, namespace: &str, labels: &Value) -> Vec<Self> {
        let terms = spec["affinity"][field]["requiredDuringSchedulingIgnoredDuringExecution"].items().iter();
        terms.map(|term| Self::of(term, namespace, labels)).filter(|term| !term.topology_key.is_empty()).collect()
    }

    /// `namespace` and `labels` are those of the pod that has the term.
    pub fn of(term: &Value, namespace: &str, labels: &Value) -> Self {
        let mut namespaces: Vec<String> = term["namespaces"].items().iter().map(|name| name.text().into()).collect();
        if namespaces.is_empty() && term["namespaceSelector"].is_null() {
            namespaces.push(namespace.to_owned());
        }
        Self {
            topology_key: term["topologyKey"].text().to_owned(),
            selector: merged_selector(term, labels),
            namespaces,
            namespace_selector: term["namespaceSelector"].clone(),
        }
    }

    /// `None` if a selector chooses them.
    pub fn namespaces(&self) -> Option<&[String]> {
        self.namespace_selector.is_null().then_some(&self.namespaces)
    }

    pub fn has_empty_selector(&self) -> bool {
        self.selector.as_ref().is_some_and(|selector| !selector["matchExpressions"].is_truthy())
    }

    pub fn surely_selects(&self, pod: &Footprint, inquiry: &Inquiry<'_>) -> bool {
        self.selects(pod, inquiry) == Some(true)
    }

    pub fn may_select(&self, pod: &Footprint, inquiry: &Inquiry<'_>) -> bool {
        self.selects(pod, inquiry) != Some(false)
    }

    fn selects(&self, pod: &Footprint, inquiry: &Inquiry<'_>) -> Option<bool> {
        inquiry.known(inquiry.world.in_time())?;
        let selector = self.selector.as_ref()?;
        if selector.is_null() || !selector::selects(selector, &pod.labels, |_| true) {
            return Some(false);
        }
        if self.namespaces.contains(&pod.namespace) {
            return Some(true);
        }
        if !self.namespace_selector.is_truthy() {
            return Some(!self.namespace_selector.is_null());
        }
        let namespace = inquiry.known(inquiry.world.get(kind::NAMESPACE, "", &pod.namespace))?;
        let mut labels = namespace.and_then(|namespace| namespace.labels().as_object().cloned()).unwrap_or_default();
        labels.insert("kubernetes.io/metadata.name".to_owned(), pod.namespace.as_str().into());
        Some(selector::selects(&self.namespace_selector, &labels.into(), |_| true))
    }
}

/// The term's selector as expressions alone, with those that `matchLabelKeys` and `mismatchLabelKeys` add.
fn merged_selector(term: &Value, labels: &Value) -> Option<Value> {
    let selector = &term["labelSelector"];
    if selector.is_null() {
        return Some(Value::Null);
    }
    let expression =
        |key: &str, operator: &str, value: &Value| json!({"key": key, "operator": operator, "values": [value]});
    let mut expressions = selector["matchExpressions"].items().to_vec();
    expressions.extend(selector["matchLabels"].entries().map(|(key, value)| expression(key, "In", value)));
    for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        for key in term[field].items().iter().map(Json::text) {
            if UNFORESEEN_LABELS.contains(&key) {
                return None;
            }
            expressions.extend(labels.get(key).map(|value| expression(key, operator, value)));
        }
    }
    let is_foreseen = expressions.iter().all(|expression| !UNFORESEEN_LABELS.contains(&expression["key"].text()));
    is_foreseen.then(|| json!({"matchExpressions": expressions}))
}
