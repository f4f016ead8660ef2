//! Holds the chart's webhook configurations and ClusterRoles to what the rules declare, with each family alone and with all.

use std::collections::BTreeSet;
use std::process::Command;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::Value;

use super::{Objects, RuleSet, Trigger};
use crate::collect::cluster::LiveInstalls;
use crate::config::Config;
use crate::deploy::argocd::APPLICATION;
use crate::deploy::flux::HELM_RELEASE;
use crate::deploy::flux::KUSTOMIZATION;
use crate::formats::json::Json;
use crate::formats::yaml;
use crate::install::storage::STORAGE_KINDS;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, kind};
use crate::world::Read;

const ACCESS_REVIEWS: &str = "create authorization.k8s.io/subjectaccessreviews";
const REPORTS: [&str; 4] = [
    "wgpolicyk8s.io/policyreports",
    "wgpolicyk8s.io/clusterpolicyreports",
    "openreports.io/reports",
    "openreports.io/clusterreports",
];

/// What the chart renders when only some families are on.
struct Shipped {
    families: Vec<String>,
    objects: Vec<Value>,
}

impl Shipped {
    fn variants() -> Vec<Self> {
        let rules = RuleSet::default();
        let all: BTreeSet<_> = rules.iter().map(|rule| rule.id.split('-').next().unwrap()).collect();
        let alone = all.iter().map(|family| BTreeSet::from([*family]));
        alone.chain([all.clone()]).map(|on| Self::render(&all, &on)).collect()
    }

    fn render(all: &BTreeSet<&str>, on: &BTreeSet<&str>) -> Self {
        let root = env!("CARGO_MANIFEST_DIR");
        let tools = Command::new(format!("{root}/tests/lab/tools.sh")).output().unwrap().stdout;
        let mut helm = Command::new(format!("{}/helm", String::from_utf8(tools).unwrap().trim()));
        helm.args(["template", "forecheck", &format!("{root}/manifests/chart"), "--set=audit.enabled=true"]);
        helm.args(all.iter().map(|family| format!("--set=families.{family}={}", on.contains(family))));
        let output = helm.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let mut objects = Vec::new();
        yaml::documents(&String::from_utf8(output.stdout).unwrap(), |document| objects.push(document.value)).unwrap();
        Self { families: on.iter().map(ToString::to_string).collect(), objects }
    }

    fn object(&self, kind: &str, name: &str) -> &Value {
        self.objects.iter().find(|object| object["kind"] == kind && object["metadata"]["name"] == name).unwrap()
    }

    fn config(&self) -> Config {
        Config::parse(self.object("ConfigMap", "forecheck")["data"]["config.yaml"].text()).unwrap()
    }

    /// What a configuration sends to the webhook, as `GROUP/RESOURCE SELECTOR`.
    fn sent_by(&self, configuration: &str) -> BTreeSet<String> {
        let mut sent = BTreeSet::new();
        for entry in self.object(configuration, "forecheck")["webhooks"].items() {
            let labels: Option<LabelSelector> = serde_json::from_value(entry["objectSelector"].clone()).unwrap();
            let labels = Selector::try_from(labels.unwrap_or_default()).unwrap();
            let resources = entry["rules"].items().iter().flat_map(resources);
            sent.extend(resources.map(|resource| format!("{resource} {labels}")));
        }
        sent
    }

    #[track_caller]
    fn assert_grants(&self, role: &str, needed: &BTreeSet<String>) {
        let mut granted = BTreeSet::new();
        for rule in self.object("ClusterRole", role)["rules"].items() {
            for verb in rule["verbs"].items() {
                granted.extend(resources(rule).iter().map(|resource| format!("{} {resource}", verb.text())));
            }
        }
        let missing: Vec<_> = needed.difference(&granted).collect();
        let spare: Vec<_> = granted.difference(needed).collect();
        assert!(
            missing.is_empty() && spare.is_empty(),
            "with {:?}, manifests/chart/files/rights.yaml has to add {missing:?} and drop {spare:?}",
            self.families
        );
    }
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

fn right(verb: &str, kind: &Kind) -> String {
    format!("{verb} {}", resource(kind))
}

fn wanted_by(objects: &Objects) -> String {
    format!("{} {}", resource(&objects.kind), objects.labels)
}

/// What both the webhook and an audit need.
fn rights_to_judge(rules: &RuleSet) -> BTreeSet<String> {
    let of_reads = rules.reads().filter_map(|read| match read {
        Read::Get(kind) => Some(right("get", kind)),
        Read::List(kind) => Some(right("list", kind)),
        Read::Catalog(catalog) => Some(right("list", catalog.kind)),
        Read::Schemas => Some(right("get", kind::CRD)),
        Read::Access => Some(ACCESS_REVIEWS.to_owned()),
        Read::ListInAudit(_) | Read::AnyObject | Read::Discovery | Read::Probe | Read::DryRun => None,
    });
    // A namespace's label may say that it is to be ignored.
    of_reads.chain(STORAGE_KINDS.map(|kind| right("list", kind))).chain([right("get", kind::NAMESPACE)]).collect()
}

fn rights_of_webhook(rules: &RuleSet) -> BTreeSet<String> {
    let mut needed = rights_to_judge(rules);
    needed.extend(rules.watched_catalogs().iter().map(|catalog| right("watch", catalog.kind)));
    // A repair depends on the stored object, and a second look reads the stored workload.
    let of_whole = rules.triggers().filter(|trigger| matches!(trigger, Trigger::Whole(_))).filter_map(Trigger::objects);
    let stored = rules.repaired_objects().chain(of_whole.filter(|objects| objects.is_judged_alone));
    needed.extend(stored.map(|objects| right("get", &objects.kind)));
    needed.insert(right("create", kind::EVENT));
    // What the requester may learn, and what the deployer of an object says about it.
    needed.insert(ACCESS_REVIEWS.to_owned());
    needed.extend([APPLICATION, HELM_RELEASE, KUSTOMIZATION].map(|kind| right("get", kind)));
    for kind in [kind::MUTATING_WEBHOOKS, kind::VALIDATING_WEBHOOKS] {
        needed.extend([right("get", kind), right("patch", kind)]);
    }
    needed
}

fn rights_of_audit(rules: &RuleSet) -> BTreeSet<String> {
    let mut needed = rights_to_judge(rules);
    needed.extend(LiveInstalls::new(rules).lists().iter().map(|list| right("list", list.kind)));
    needed.extend(rules.reads().filter_map(|read| match read {
        Read::ListInAudit(kind) => Some(right("list", kind)),
        _ => None,
    }));
    for reports in REPORTS {
        needed.extend(["list", "create", "update", "delete"].map(|verb| format!("{verb} {reports}")));
    }
    needed
}

#[test]
fn the_webhook_entries_send_what_the_triggers_name_and_nothing_else() {
    for shipped in Shipped::variants() {
        let rules = shipped.config().rules;
        let repaired = rules.repaired_objects().map(wanted_by).collect();
        assert_eq!(shipped.sent_by("MutatingWebhookConfiguration"), repaired, "{:?}", shipped.families);

        let mut wanted: BTreeSet<_> =
            rules.judged_objects().filter(|objects| objects.is_judged_alone).map(wanted_by).collect();
        let starts_release = "owner in (helm),status in (pending-install,pending-rollback,pending-upgrade)";
        wanted.extend(STORAGE_KINDS.map(|kind| format!("{} {starts_release}", resource(kind))));
        if shipped.families.iter().any(|family| family == "arc") {
            // The Scale of a controller is judged as an update of its Deployment.
            wanted.insert(format!("{}/scale ", resource(kind::DEPLOYMENT)));
        } else {
            // The release family would judge a runner set too, but the entry that fails closed goes with ARC's.
            wanted.remove("actions.github.com/autoscalingrunnersets ");
        }
        assert_eq!(shipped.sent_by("ValidatingWebhookConfiguration"), wanted, "{:?}", shipped.families);
    }
}

#[test]
fn the_cluster_roles_grant_what_the_rules_read_and_nothing_else() {
    for shipped in Shipped::variants() {
        let rules = shipped.config().rules;
        shipped.assert_grants("forecheck", &rights_of_webhook(&rules));
        shipped.assert_grants("forecheck-audit", &rights_of_audit(&rules));
    }
}
