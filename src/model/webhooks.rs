//! Other products' admission webhooks, and which requests the API server sends to them.

use std::sync::Arc;

use serde_json::{Value, json};
use time::OffsetDateTime;

use crate::formats::json::Json;
use crate::formats::{base64, x509};
use crate::install::Listing;
use crate::install::{Install, Tool};
use crate::k8s::selector::{Selector, selects};
use crate::k8s::{Kind, Object, kind};
use crate::model::write::Operation;
use crate::unknown::{Cause, Unknown};
use crate::world::{Catalog, FactSource, PublicFact, Read, World};

pub static MUTATING: Catalog =
    Catalog { name: "mutating webhooks", kind: kind::MUTATING_WEBHOOKS, selector: "", is_watched: true, entry };
pub static VALIDATING: Catalog =
    Catalog { name: "validating webhooks", kind: kind::VALIDATING_WEBHOOKS, selector: "", is_watched: true, entry };

const ADMISSION_GROUP: &str = "admissionregistration.k8s.io";
const MUTATING_POLICY: &Kind =
    &Kind::new("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", "mutatingadmissionpolicies");
/// The names of forecheck's own webhooks end so. It is evidently running, and it repairs only what it knows.
const OWN_DOMAIN: &str = ".forecheck.dev";

/// A configuration without its CA bundles, which are most of its size.
fn entry(configuration: &Object) -> Option<Object> {
    let mut webhooks = configuration["webhooks"].items().to_vec();
    webhooks.retain(|webhook| webhook.is_object() && !webhook["name"].text().ends_with(OWN_DOMAIN));
    for webhook in &mut webhooks {
        let expiry = ca_expiry(webhook.at("clientConfig.caBundle").text());
        webhook["clientConfig"] = json!({"service": webhook.at("clientConfig.service"), "caExpiry": expiry});
    }
    if webhooks.is_empty() {
        return None;
    }
    let metadata = json!({"name": configuration.name()});
    let kept = json!({
        "apiVersion": configuration["apiVersion"], "kind": configuration.kind(), "metadata": metadata, "webhooks": webhooks,
    });
    Some(Object::new(kept, ""))
}

/// When the last certificate of a bundle expires, in seconds. It is 0 if none can be read, and `None` if it is empty.
fn ca_expiry(bundle: &str) -> Option<i64> {
    let pem = base64::decode(bundle).filter(|pem| !pem.is_empty())?;
    let ends = x509::load(&pem).into_iter().filter_map(|der| Some(x509::validity(&der)?.1.unix_timestamp()));
    Some(ends.max().unwrap_or(0))
}

/// Why the API server cannot trust a webhook of one of the catalogs, as in "its caBundle has expired".
pub fn ca_fault(webhook: &Value, now: OffsetDateTime) -> Option<&'static str> {
    match webhook.at("clientConfig.caExpiry").as_i64()? {
        0 => Some("its caBundle holds no certificate"),
        expiry => (expiry < now.unix_timestamp()).then_some("every certificate of its caBundle has expired"),
    }
}

/// A request that an install will cause.
pub struct Request {
    pub kind: Kind,
    pub namespace: String,
    pub labels: Value,
    /// It is one of these.
    pub operations: &'static [Operation],
}

/// Whether a webhook is sent a request, the least certain first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    No,
    /// It depends on what cannot be known here, such as the result of a match condition.
    Maybe,
    Yes,
}

impl Request {
    pub fn to_write(object: &Object, operations: &'static [Operation], install: &Install) -> Self {
        let mut labels = if object.labels().is_object() { object.labels().clone() } else { json!({}) };
        // Helm adds this label as it applies its manifest.
        if install.owner.tool == Tool::Helm && object.annotation("helm.sh/hook").is_empty() {
            labels["app.kubernetes.io/managed-by"] = "Helm".into();
        }
        if object.is(kind::NAMESPACE) {
            labels["kubernetes.io/metadata.name"] = object.name().into();
        }
        let kind = Kind::guessed(object["apiVersion"].text(), object.kind());
        Self { kind, namespace: object.namespace().to_owned(), labels, operations }
    }
}

/// What [`coverage`] looks up.
pub fn coverage_reads() -> [Read; 2] {
    [Read::get(kind::NAMESPACE), Read::Discovery]
}

/// `webhook` is one entry of a configuration.
pub fn coverage(webhook: &Value, request: &Request, world: World<'_>) -> Result<Coverage, Unknown> {
    // The API server calls no webhook for these, so that none can lock itself in.
    if request.kind.group() == ADMISSION_GROUP || !selects(&webhook["objectSelector"], &request.labels, |_| true) {
        return Ok(Coverage::No);
    }
    if !names_group(webhook, request.kind.group()) {
        return Ok(Coverage::No);
    }
    let (kind, is_namespaced) = resolved(&request.kind, world)?;
    let by_rules = by_rules(webhook, &kind, is_namespaced, request.operations);
    if by_rules == Coverage::No {
        return Ok(Coverage::No);
    }
    let selector = &webhook["namespaceSelector"];
    let by_namespace = if !selector.is_truthy() {
        Coverage::Yes
    } else if kind == *kind::NAMESPACE {
        certainly(selects(selector, &request.labels, |_| true))
    } else if is_namespaced {
        by_namespace_labels(selector, &request.namespace, world)?
    } else {
        Coverage::Yes
    };
    let by_conditions = if webhook["matchConditions"].is_truthy() { Coverage::Maybe } else { Coverage::Yes };
    Ok(by_rules.min(by_namespace).min(by_conditions))
}

/// A cheap test before [`coverage`]: whether any rule of the webhook is for that API group.
pub fn names_group(webhook: &Value, group: &str) -> bool {
    webhook["rules"].items().iter().any(|rule| lists(&rule["apiGroups"], group))
}

/// The kind with its real plural, and whether it has a namespace.
fn resolved(guessed: &Kind, world: World<'_>) -> Result<(Kind, bool), Unknown> {
    let can_ask = guessed.is_custom() && world.request.fact_source == FactSource::Cluster;
    let served = if can_ask { world.served(&guessed.api_version, &guessed.name)? } else { None };
    Ok(served
        .map_or_else(|| (guessed.clone(), !guessed.is_cluster_scoped()), |served| (served.kind, served.is_namespaced)))
}

fn by_rules(webhook: &Value, kind: &Kind, is_namespaced: bool, operations: &[Operation]) -> Coverage {
    let scope = if is_namespaced { "Namespaced" } else { "Cluster" };
    let is_resource = |name: &Value| [&*kind.plural, "*"].contains(&name.text().trim_end_matches("/*"));
    let of_operation = |operation: &Operation| {
        let operation = if *operation == Operation::Create { "CREATE" } else { "UPDATE" };
        let of_rule = |rule: &Value| {
            let matches = lists(&rule["operations"], operation)
                && lists(&rule["apiGroups"], kind.group())
                && rule["resources"].items().iter().any(is_resource)
                && [scope, "*"].contains(&rule["scope"].text_or("*"));
            if matches && !lists(&rule["apiVersions"], kind.version()) {
                // The request is converted if the cluster serves the version that the rule names.
                return if webhook["matchPolicy"] == "Exact" { Coverage::No } else { Coverage::Maybe };
            }
            certainly(matches)
        };
        webhook["rules"].items().iter().map(of_rule).max().unwrap_or(Coverage::No)
    };
    let each: Vec<Coverage> = operations.iter().map(of_operation).collect();
    if each.iter().min() == each.iter().max() { each.first().copied().unwrap_or(Coverage::No) } else { Coverage::Maybe }
}

fn by_namespace_labels(selector: &Value, namespace: &str, world: World<'_>) -> Result<Coverage, Unknown> {
    let is_selected = |object: Option<Arc<Object>>| {
        let mut labels = object.map(|object| object.labels().clone()).filter(Value::is_object).unwrap_or(json!({}));
        labels["kubernetes.io/metadata.name"] = namespace.into();
        selects(selector, &labels, |_| true)
    };
    let afterwards = world.get(kind::NAMESPACE, "", namespace)?;
    // An install that labels the namespace may do so before or after this write.
    let now = world.stored().get(kind::NAMESPACE, "", namespace)?.or(afterwards.clone());
    Ok(match (is_selected(now), is_selected(afterwards)) {
        (true, true) => Coverage::Yes,
        (false, false) => Coverage::No,
        _ => Coverage::Maybe,
    })
}

fn certainly(is_covered: bool) -> Coverage {
    if is_covered { Coverage::Yes } else { Coverage::No }
}

fn lists(list: &Value, wanted: &str) -> bool {
    list.items().iter().any(|item| item == wanted || item == "*")
}

/// What [`may_mutate`] looks up.
pub fn mutation_reads() -> Vec<Read> {
    let mut reads = vec![Read::Catalog(&MUTATING), Read::list(MUTATING_POLICY)];
    reads.extend(coverage_reads());
    reads
}

/// Whether a mutating webhook or a MutatingAdmissionPolicy, stored or in the install, may be sent the request.
pub fn may_mutate(request: &Request, world: World<'_>) -> Result<bool, Unknown> {
    let world = world.telling(PublicFact::Webhooks);
    // Without a cluster, only what is in the input counts.
    let is_offline = |unknown: &Unknown| unknown.cause == Cause::NotInInput;
    let known = |listing: Listing| listing.gap.filter(|gap| !is_offline(gap)).map_or(Ok(listing.found), Err);
    let covers = |webhook: &Value| match coverage(webhook, request, world) {
        Err(unknown) if is_offline(&unknown) => Ok(true),
        coverage => Ok::<_, Unknown>(coverage? != Coverage::No),
    };
    let mut configurations = known(world.look_up(&MUTATING, None, usize::MAX))?;
    // What the install replaces or deletes is still in force for its earlier writes.
    configurations.extend(known(world.stored().look_up(&MUTATING, None, usize::MAX))?);
    for webhook in configurations.iter().flat_map(|configuration| configuration["webhooks"].items()) {
        if covers(webhook)? {
            return Ok(true);
        }
    }
    let served = match world.request.fact_source {
        FactSource::Cluster => world.served_versions(ADMISSION_GROUP, &MUTATING_POLICY.name)?.into_iter().next(),
        FactSource::Files | FactSource::CompleteFiles => Some(MUTATING_POLICY.clone()),
    };
    let Some(policy_kind) = served else { return Ok(false) };
    for policy in known(world.list(&policy_kind, "", &Selector::default()))? {
        let as_webhook = json!({"rules": policy.at("spec.matchConstraints.resourceRules")});
        if covers(&as_webhook)? {
            return Ok(true);
        }
    }
    Ok(false)
}
