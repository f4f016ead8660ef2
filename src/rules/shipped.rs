//! Holds the shipped webhook configurations and ClusterRole to what the rules declare.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::Value;

use super::{Objects, RuleSet, Trigger};
use crate::install::release::STORAGE_KINDS;
use crate::json::Json;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, kind};
use crate::world::Read;
use crate::yaml;

fn shipped(text: &str, kind: &str) -> Value {
    let mut objects = Vec::new();
    yaml::documents(text, |document| objects.push(document.value)).unwrap();
    objects.into_iter().find(|object| object["kind"] == kind).unwrap()
}

/// Each `GROUP/RESOURCE` of a webhook's or a role's rule.
fn resources(rule: &Value) -> Vec<String> {
    let groups = rule["apiGroups"].items().iter();
    groups
        .flat_map(|group| rule["resources"].items().iter().map(move |name| format!("{}/{}", group.text(), name.text())))
        .collect()
}

fn resource(kind: &Kind) -> String {
    format!("{}/{}", kind.group(), kind.plural)
}

/// What a configuration sends to the webhook, as `GROUP/RESOURCE SELECTOR`.
fn sent_by(configuration: &str) -> BTreeSet<String> {
    let configuration = shipped(include_str!("../../manifests/webhooks.yaml"), configuration);
    let mut sent = BTreeSet::new();
    for entry in configuration["webhooks"].items() {
        let labels: Option<LabelSelector> = serde_json::from_value(entry["objectSelector"].clone()).unwrap();
        let labels = Selector::try_from(labels.unwrap_or_default()).unwrap();
        sent.extend(entry["rules"].items().iter().flat_map(resources).map(|resource| format!("{resource} {labels}")));
    }
    sent
}

fn wanted_by(objects: &Objects) -> String {
    format!("{} {}", resource(&objects.kind), objects.labels)
}

#[test]
fn the_webhook_entries_send_what_the_triggers_name_and_nothing_else() {
    let rules = RuleSet::default();
    assert_eq!(sent_by("MutatingWebhookConfiguration"), rules.repaired_objects().map(wanted_by).collect());

    let mut wanted: BTreeSet<_> =
        rules.judged_objects().filter(|objects| objects.is_judged_alone).map(wanted_by).collect();
    let starts_release = "owner in (helm),status in (pending-install,pending-upgrade)";
    wanted.extend(STORAGE_KINDS.map(|kind| format!("{} {starts_release}", resource(kind))));
    // A Scale is judged as an update of its Deployment.
    wanted.insert(format!("{}/scale ", resource(kind::DEPLOYMENT)));
    assert_eq!(sent_by("ValidatingWebhookConfiguration"), wanted);
}

#[test]
fn the_cluster_role_grants_what_the_rules_read_and_nothing_else() {
    let rules = RuleSet::default();
    let mut needed = BTreeSet::new();
    let mut need = |verb: &str, resource: String| needed.insert(format!("{verb} {resource}"));
    for read in rules.reads() {
        match read {
            Read::Get(kind) => need("get", resource(kind)),
            Read::List(kind) => need("list", resource(kind)),
            Read::Catalog(catalog) => need("list", resource(catalog.kind)),
            Read::Access => need("create", "authorization.k8s.io/subjectaccessreviews".to_owned()),
            Read::AnyObject | Read::Discovery | Read::Probe | Read::DryRun => false,
        };
    }
    for catalog in rules.watched_catalogs() {
        need("watch", resource(catalog.kind));
    }
    // A repair depends on the stored object, and a second look reads the stored workload.
    let of_whole = rules.triggers().filter(|trigger| matches!(trigger, Trigger::Whole(_))).filter_map(Trigger::objects);
    for objects in rules.repaired_objects().chain(of_whole.filter(|objects| objects.is_judged_alone)) {
        need("get", resource(&objects.kind));
    }
    for kind in STORAGE_KINDS {
        need("list", resource(kind));
    }
    need("create", resource(kind::EVENT));
    for kind in [kind::MUTATING_WEBHOOKS, kind::VALIDATING_WEBHOOKS] {
        need("get", resource(kind));
        need("patch", resource(kind));
    }

    let mut granted = BTreeSet::new();
    for rule in shipped(include_str!("../../manifests/rbac.yaml"), "ClusterRole")["rules"].items() {
        for verb in rule["verbs"].items() {
            granted.extend(resources(rule).iter().map(|resource| format!("{} {resource}", verb.text())));
        }
    }
    assert_eq!(granted, needed);
}
