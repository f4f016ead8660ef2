//! PodDisruptionBudgets and HorizontalPodAutoscalers.

use super::{Faults, Field, Holds, metadata};

/// Each type of metric, with the field that describes it.
const METRIC_SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub fn check_budget(spec: &Field<'_>, faults: &mut Faults) {
    faults.at_most_one(spec, &["minAvailable", "maxUnavailable"]);
    faults.count_or_percent(&spec.get("minAvailable"), 100);
    faults.count_or_percent(&spec.get("maxUnavailable"), 100);
    metadata::check_selector(&spec.get("selector"), faults);
}

pub fn check_autoscaler(spec: &Field<'_>, faults: &mut Faults) {
    let most = spec.get("maxReplicas");
    faults.require(&spec.get("scaleTargetRef.kind"));
    faults.require(&spec.get("scaleTargetRef.name"));
    faults.require(&most);
    faults.not_negative(spec, &["minReplicas", "maxReplicas"]);
    let least = spec.get("minReplicas");
    if least.number() == Some(0) {
        let message = "a minReplicas of 0 needs the feature gate HPAScaleToZero, and an Object or External metric.";
        let is_external = |metric: &Field<'_>| ["Object", "External"].contains(&metric.get("type").text());
        if !spec.get("metrics").items().iter().any(is_external) && spec.get("metrics").is_set() {
            faults.add(Holds::OnCreate, &least, message, "Use 1 or more.");
        }
    }
    if let (Some(least), Some(number)) = (least.number(), most.number())
        && number < least
    {
        let message = format!("maxReplicas ({number}) must be greater than or equal to minReplicas ({least}).");
        faults.wrong(&most, message, "Raise it, or lower minReplicas.");
    }
}

pub fn check_metrics(spec: &Field<'_>, faults: &mut Faults) {
    for metric in spec.get("metrics").items() {
        let metric_type = metric.get("type");
        faults.require(&metric_type);
        faults.one_of(&metric_type, &METRIC_SOURCES.map(|(name, _)| name));
        let Some((_, source)) = METRIC_SOURCES.iter().find(|(name, _)| *name == metric_type.text()) else { continue };
        let target = metric.get(source).get("target");
        if target.set_among(&["value", "averageValue", "averageUtilization"]).is_empty() {
            let remedy = "Write it as in target: {type: Utilization, averageUtilization: 80}.";
            faults.add(Holds::IfWhole, &target, format!("the {source} metric has no target value."), remedy);
        } else {
            faults.require(&target.get("type"));
            faults.one_of(&target.get("type"), &["Utilization", "Value", "AverageValue"]);
            faults.within(&target.get("averageUtilization"), 1..=i32::MAX.into());
        }
        if metric.value[source].is_object() {
            faults.require(&metric.get(source).get(if source.ends_with("esource") { "name" } else { "metric.name" }));
        }
    }
}
