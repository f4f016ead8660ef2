use serde_json::Value;

use super::consumers::{Consumer, missing, workload_of};
use super::storage::{self, ClaimNames, ClaimSpec};
use super::{Consumers, pod_count};
use crate::finding::{Finding, Mode};
use crate::install::Phase;
use crate::json::{Json, Path};
use crate::k8s::{Object, Workload, kind, quantity};
use crate::rules::pod::containers;
use crate::rules::pod::resources::{self, Amounts, LIMIT_RANGES};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::wording::quote;
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("release-limit-range", Mode::Warn, &DOCS, check)
        .reading([Read::Catalog(&LIMIT_RANGES), pod_count::read()])
        .reading(storage::claim_reads())
}

const DOCS: Docs = Docs {
    summary: "A LimitRange would refuse a pod or a claim, once its defaults are applied.",
    symptom: "No pod appears, and the ReplicaSet, StatefulSet or Job reports \"maximum cpu usage per Container is\", \
        \"minimum memory usage per Pod is\" or \"must be less than or equal to cpu limit\".",
    cause: "A LimitRange judges pods and claims, not the workloads that make them, so the install itself succeeds. Its \
        default limit also goes to a container that requests more than that, which makes the pod invalid.",
    applies_to: "Judged at a Helm release, at a workload that is written alone, in `audit`, and in `check` with \
        `--cluster` or `--complete`.",
    remedy: "Set requests and limits within the bounds, or change the LimitRange.",
    example: "
 apiVersion: v1
 kind: LimitRange
 metadata: {name: ceiling}
 spec:
   limits: [{type: Container, max: {memory: 1Gi}}]
 ---
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers:
         - name: web
           image: example.test/web:1
-          resources: {limits: {memory: 2Gi}}
+          resources: {limits: {memory: 1Gi}}
",
};

const CLAIM_TYPE: &str = "PersistentVolumeClaim";

/// A container, a pod or a claim, as a LimitRange measures it.
struct Measured<'a> {
    /// The `type` of the LimitRange's items that apply to it.
    item_type: &'static str,
    subject: String,
    path: Path,
    requests: Amounts<'a>,
    limits: Amounts<'a>,
    /// Its `resources` before any default.
    written: &'a Value,
}

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    consumers.each(context, |consumer, context| {
        let ranges = resources::limit_ranges(context.world, &consumer.namespace, &consumer.step)?;
        if ranges.is_empty() {
            return Ok(());
        }
        let object = context.install.members[consumer.position].read();
        let workload = workload_of(&object);
        let mut findings = Vec::new();
        // A Pod that is in the cluster has been admitted.
        if let Some(workload) =
            workload.as_ref().filter(|_| !(object.is(kind::POD) && context.install.phase == Phase::Running))
        {
            let spec = resources::as_stored(workload.pod(), &ranges);
            for measured in parts(workload, &spec) {
                findings.extend(ranges.iter().find_map(|range| measured.breach(range)));
            }
        }
        for spec in ClaimSpec::all_of(&object) {
            let measured = Measured::of_claim(&spec);
            if let Some(finding) = ranges.iter().find_map(|range| measured.breach(range))
                && is_written(&spec, consumer, context)?
            {
                findings.push(finding);
            }
        }
        if !findings.is_empty() && workload.map_or(Ok(1), |workload| pod_count::of(&workload, context.world))? > 0 {
            let install = context.install;
            context.report_all(findings.into_iter().map(|finding| missing(finding, install)));
        }
        Ok(())
    })
}

/// Whether any claim of `spec` is yet to be created or resized.
fn is_written(spec: &ClaimSpec<'_>, consumer: &Consumer, context: &Context<'_>) -> Result<bool, Unknown> {
    let existing = spec.names.existing(&consumer.namespace, context.world.stored())?;
    let size = |claim: &Value| quantity::millis(claim.at("spec.resources.requests.storage"));
    let is_resized =
        matches!(spec.names, ClaimNames::One(_)) && existing.iter().any(|claim| size(claim) != size(spec.claim));
    Ok(is_resized || u32::try_from(existing.len()).is_ok_and(|existing| existing < spec.names.count()))
}

/// Each container of the stored `spec`, and then the whole pod.
fn parts<'a>(workload: &Workload<'a>, spec: &'a Value) -> Vec<Measured<'a>> {
    let root = workload.template_path.key("spec");
    let of_containers = containers(spec).zip(containers(workload.pod())).map(|(container, written)| Measured {
        item_type: "Container",
        subject: format!("container {}", quote(container.name())),
        path: root.join(container.path()).key("resources"),
        requests: resources::amounts(container.value.at("resources.requests")).collect(),
        limits: resources::amounts(container.value.at("resources.limits")).collect(),
        written: &written.value["resources"],
    });
    let mut parts: Vec<_> = of_containers.collect();
    parts.push(Measured {
        item_type: "Pod",
        subject: "its pod".to_owned(),
        path: root,
        requests: resources::without_overhead(spec, "requests"),
        limits: resources::without_overhead(spec, "limits"),
        written: &Value::Null,
    });
    parts
}

impl<'a> Measured<'a> {
    fn of_claim(spec: &ClaimSpec<'a>) -> Self {
        let written = spec.claim.at("spec.resources");
        Self {
            item_type: CLAIM_TYPE,
            subject: "the claim".to_owned(),
            path: spec.path.join("spec.resources"),
            requests: resources::amounts(&written["requests"]).collect(),
            limits: Amounts::new(),
            written,
        }
    }

    /// The first bound of `range` that it breaks.
    fn breach(&self, range: &Object) -> Option<Finding> {
        let name = quote(range.name());
        for item in range.at("spec.limits").items().iter().filter(|item| item["type"] == self.item_type) {
            for bound in ["min", "max", "maxLimitRequestRatio", "default"] {
                for (resource, value) in resources::amounts(&item[bound]) {
                    let Some(found) = self.offence(bound, resource, value) else { continue };
                    let value = item[bound][resource].printed();
                    let demand = match bound {
                        "min" => format!("sets a minimum of {value} per {}", self.item_type),
                        "max" => format!("sets a maximum of {value} per {}", self.item_type),
                        "default" => format!("gives it a lower default limit of {value}, which makes the pod invalid"),
                        _ => format!("sets a maxLimitRequestRatio of {value} per {}", self.item_type),
                    };
                    let message = format!("{} has {found}, and LimitRange {name} {demand}.", self.subject);
                    let remedy = match bound {
                        "default" => "Set a limit of its own, or lower the request.",
                        _ => "Change its resources, or the LimitRange.",
                    };
                    return Some(Finding::new(self.path.clone(), message, remedy).keyed((
                        range.name(),
                        bound,
                        resource,
                    )));
                }
            }
        }
        None
    }

    /// What it has that breaks one bound, as in "a cpu limit of 2".
    fn offence(&self, bound: &str, resource: &str, value: i128) -> Option<String> {
        let request = self.requests.get(resource).copied();
        let limit = self.limits.get(resource).copied();
        let is_claim = self.item_type == CLAIM_TYPE;
        let request_text = || self.describe("request", resource, request);
        let limit_text = || self.describe("limit", resource, limit);
        let is_above = |amount: Option<i128>| amount.is_some_and(|amount| amount > value);
        match bound {
            "min" if request.is_none_or(|request| request < value) => Some(request_text()),
            "min" if limit.is_some_and(|limit| limit < value) => Some(limit_text()),
            "max" if is_claim && request.is_none() => Some(request_text()),
            "max" if !is_claim && (limit.is_none() || is_above(limit)) => Some(limit_text()),
            "max" if is_above(request) => Some(request_text()),
            "maxLimitRequestRatio" if !is_claim => match (request, limit) {
                (None | Some(0), _) => Some(request_text()),
                (_, None | Some(0)) => Some(limit_text()),
                (Some(request), Some(limit)) => (limit.saturating_mul(1_000) > request.saturating_mul(value))
                    .then(|| format!("{} and {}", limit_text(), request_text())),
            },
            "default" if self.is_defaulted("limit", resource) && limit == Some(value) && is_above(request) => {
                Some(request_text())
            }
            _ => None,
        }
    }

    fn is_defaulted(&self, noun: &str, resource: &str) -> bool {
        let is_unset = |field: &str| self.written[field].get(resource).is_none();
        self.item_type == "Container" && is_unset("limits") && (noun == "limit" || is_unset("requests"))
    }

    fn describe(&self, noun: &str, resource: &str, amount: Option<i128>) -> String {
        let Some(amount) = amount else { return format!("no {noun} for {resource}") };
        let origin = if self.is_defaulted(noun, resource) { "default " } else { "" };
        format!("a {origin}{noun} of {} for {resource}", quantity::display(resource, amount))
    }
}
