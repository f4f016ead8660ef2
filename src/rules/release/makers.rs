//! Guesses which objects a release's Jobs, controllers and custom resources create once it is applied.
//!
//! Nothing says so for certain, so any sign is enough: a wrong warning on every install costs more than a missed one.

use std::collections::HashSet;

use serde_json::Value;

use super::workload::Workload;
use crate::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::rules::pod::{containers, needs};
use crate::rules::secrets;
use crate::world::Inventory;

/// Groups whose resources only ever use Secrets and ConfigMaps.
const PASSIVE_GROUPS: [&str; 9] = [
    "actions.github.com",
    "cilium.io",
    "keda.sh",
    "monitoring.coreos.com",
    "networking.gke.io",
    "networking.istio.io",
    "route.openshift.io",
    "security.istio.io",
    "traefik.io",
];
/// The ends of annotations that ask OpenShift, 1Password and the like for a Secret of that name.
const SECRET_REQUESTS: [&str; 2] = ["secret-name", "/item-name"];
const ALMIGHTY_ROLES: [&str; 3] = ["cluster-admin", "admin", "edit"];

#[derive(Default)]
pub struct Makers {
    /// The resources that the release's own roles may create.
    creatable: HashSet<String>,
    /// The names that a Job, a custom resource or an annotation gives.
    announced: HashSet<String>,
    /// The names in the arguments and variables of any container.
    mentioned: HashSet<String>,
    /// Operators and StatefulSets name what they make after these.
    stems: HashSet<String>,
}

impl Makers {
    pub fn of(inventory: &Inventory) -> Self {
        let mut makers = Self::default();
        let is_inert = |kind: &str| {
            matches!(kind, "Secret" | "CustomResourceDefinition")
                || secrets::MAKERS.iter().any(|(exact, _)| *exact == kind)
        };
        inventory
            .entries()
            .iter()
            .filter(|entry| !is_inert(&entry.reference.kind))
            .for_each(|it| makers.add(&it.read()));
        makers
    }

    /// `is_given` says that the user's own values name it, as they do an existing Secret.
    pub fn may_make(&self, kind: &Kind, name: &str, is_given: bool) -> bool {
        // A controller that may do anything still makes no class unless it is meant to.
        let is_class = kind::is_cluster_scoped(kind.name);
        let may_create = self.creatable.contains(kind.plural) || (!is_class && self.creatable.contains("*"));
        let is_derived = || parts(name).any(|part| self.stems.contains(part));
        self.announced.contains(name)
            || (may_create && (!is_given || self.mentioned.contains(name)))
            || (!is_class && is_derived())
    }

    fn add(&mut self, object: &Object) {
        for (key, name) in object["metadata"]["annotations"].entries() {
            if SECRET_REQUESTS.iter().any(|ending| key.ends_with(ending)) {
                add_words(name, &mut self.announced);
            }
        }
        match (Workload::of(object), object.kind()) {
            (Some(workload), _) => self.add_workload(&workload),
            (_, "Role" | "ClusterRole") => {
                let creates = |rule: &&Value| rule["verbs"].items().iter().any(|verb| verb == "create" || verb == "*");
                // A wildcard in an operator's own group does not reach built-in kinds.
                let is_built_in =
                    |rule: &&Value| rule["apiGroups"].items().iter().any(|it| !kind::is_custom_group(it.text()));
                let rules = object["rules"].items().iter().filter(creates).filter(is_built_in);
                self.creatable.extend(rules.flat_map(|rule| rule["resources"].items()).map(|it| it.text().to_owned()));
            }
            (_, "RoleBinding" | "ClusterRoleBinding") if ALMIGHTY_ROLES.contains(&object.at("roleRef.name").text()) => {
                let is_for_pods = object["subjects"].items().iter().any(|subject| subject["kind"] == "ServiceAccount");
                self.creatable.extend(is_for_pods.then(|| "*".to_owned()));
            }
            (_, "ConfigMap") => {
                let scripts = object["data"].entries().filter(|(_, text)| text.text().contains("kubectl"));
                scripts.for_each(|(_, script)| add_words(script, &mut self.announced));
            }
            (_, "Ingress" | "Gateway")
                if object["metadata"]["annotations"].entries().any(|(key, _)| is_issuer_request(key)) =>
            {
                let of_ingress = object.at("spec.tls").items().iter().map(|tls| &tls["secretName"]);
                let of_gateway = object.at("spec.listeners").items().iter().map(|it| it.at("tls.certificateRefs"));
                of_ingress.chain(of_gateway).for_each(|names| add_words(names, &mut self.announced));
            }
            _ if is_active(object.group()) => {
                add_words(&object["spec"], &mut self.announced);
                self.stems.insert(object.name().to_owned());
            }
            _ => {}
        }
    }

    fn add_workload(&mut self, workload: &Workload<'_>) {
        let mut words = HashSet::new();
        for container in containers(workload.pod()).map(|it| it.value) {
            let variables = container["env"].items().iter().map(|variable| &variable["value"]);
            variables.chain([&container["command"], &container["args"]]).for_each(|it| add_words(it, &mut words));
        }
        if workload.is_task() {
            // A Job cannot make what it needs in order to start.
            let own: HashSet<String> = needs::of(workload.pod()).into_iter().map(|need| need.name).collect();
            self.announced.extend(words.difference(&own).cloned());
        }
        self.mentioned.extend(words);
        self.stems.extend(workload.claim_templates().map(|(stem, _)| stem));
    }
}

fn is_issuer_request(annotation: &str) -> bool {
    annotation.starts_with("cert-manager.io/") || annotation == "kubernetes.io/tls-acme"
}

fn is_active(group: &str) -> bool {
    kind::is_custom_group(group) && !PASSIVE_GROUPS.contains(&group)
}

fn add_words(value: &Value, words: &mut HashSet<String>) {
    let is_word_end = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.';
    value.for_each_text(&mut |text| {
        words.extend(text.split(is_word_end).filter(|it| !it.is_empty()).map(str::to_owned))
    });
}

/// Every run of whole words in a name: `a`, `a-b` and `b` for `a-b`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let breaks = || name.match_indices(['-', '.']).map(|(position, _)| position).take(16);
    let starts = std::iter::once(0).chain(breaks().map(|position| position + 1));
    starts.flat_map(move |start| breaks().chain([name.len()]).filter_map(move |end| name.get(start..end)))
}
