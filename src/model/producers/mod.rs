//! Guesses which objects an install's Jobs, controllers and custom resources create once it is applied.
//!
//! Nothing says so for certain, so any sign is enough: a wrong warning on every install costs more than a missed one.

pub mod grants;
pub mod operators;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use self::grants::Grants;
use super::pod::{containers, needs};
use super::secrets;
use crate::formats::json::Json;
use crate::install::{Install, ObjectSet, Phase, Release, Step};
use crate::k8s::{Kind, Object, ObjectKey, Workload, kind};

/// Groups whose resources only ever use Secrets and ConfigMaps.
const PASSIVE_GROUPS: [&str; 11] = [
    "actions.github.com",
    "cilium.io",
    "gateway.networking.k8s.io",
    "keda.sh",
    "monitoring.coreos.com",
    "networking.gke.io",
    "networking.istio.io",
    "route.openshift.io",
    "security.istio.io",
    "source.toolkit.fluxcd.io",
    "traefik.io",
];
/// The ends of annotations that ask OpenShift, 1Password and the like for a Secret of that name.
const SECRET_REQUESTS: [&str; 2] = ["secret-name", "/item-name"];
/// With more names than this, any object counts as one that may be made.
const MAX_NAMES: usize = 50_000;

/// An object that a consumer lacks, or that lacks a key.
pub struct Wanted<'a> {
    pub kind: &'a Kind,
    /// Empty for a class.
    pub namespace: &'a str,
    pub name: &'a str,
    /// The step by which the consumer needs it.
    pub by: &'a Step,
    /// Whether the object is there, and only has to be filled in.
    pub exists: bool,
}

pub struct Producers {
    grants: Grants,
    /// The names that a Job, a custom resource or an annotation gives.
    announced: Names,
    /// Operators and StatefulSets name what they make after these.
    stems: Names,
    /// The resources that make nothing which they name themselves, by name.
    consumers: HashMap<String, Vec<ObjectKey>>,
    /// The names in the arguments and variables of any container.
    mentioned: HashSet<String>,
    release: Option<Arc<Release>>,
}

/// Each name with the first step from which on something may make an object of that name.
#[derive(Default)]
struct Names(HashMap<String, Step>);

impl Producers {
    pub fn of(install: &Install) -> Self {
        Self::without(install, &|_| false)
    }

    /// Takes the objects for which `is_consumer` holds to make nothing that they name.
    pub fn without(install: &Install, is_consumer: &dyn Fn(&ObjectKey) -> bool) -> Self {
        let mut object_sets: Vec<&ObjectSet> = install.object_sets().map(|objects| &**objects).collect();
        // An audit reads only the workloads of a release, so its other objects are known from Helm's record.
        let record = install.release.as_ref().filter(|_| install.phase == Phase::Running);
        object_sets.extend(record.map(|release| &*release.objects));

        let mut producers = Self {
            grants: Grants::of(&object_sets),
            announced: Names::default(),
            stems: Names::default(),
            consumers: HashMap::new(),
            mentioned: HashSet::new(),
            release: install.release.clone(),
        };
        for (_, member) in object_sets.iter().flat_map(|objects| objects.applied()) {
            let step = &member.timing.steps[0];
            match secrets::PRODUCERS.iter().find(|(kind, _)| member.key.is(kind)) {
                Some((_, field)) if record.is_some() => {
                    producers.announced.add([member.read().at(field).text_or(&member.key.name).to_owned()], step);
                }
                // The world knows exactly which Secret these make.
                Some(_) => {}
                None if member.key.is(kind::SECRET) || member.key.is(kind::CRD) => {}
                None if is_active(&member.key.group) && is_consumer(&member.key) => {
                    producers.consumers.entry(member.key.name.clone()).or_default().push(member.key.clone());
                }
                None => producers.add(&member.read(), step),
            }
        }
        producers
    }

    pub fn may_make(&self, wanted: &Wanted<'_>) -> bool {
        self.announced.has(wanted.name, wanted.by) || self.is_able_to_make(wanted)
    }

    /// Like [`Self::may_make`], but it is not enough that something mentions the name.
    pub fn is_able_to_make(&self, wanted: &Wanted<'_>) -> bool {
        let Wanted { name, by, .. } = *wanted;
        // When the user's own values name it, as they do an existing Secret, a role alone does not excuse it.
        let is_given = self.release.as_ref().is_some_and(|release| release.given_names.contains(name));
        let is_left_to_user = is_given && !self.mentioned.contains(name);
        let is_derived = !wanted.kind.is_cluster_scoped() && parts(name).any(|part| self.stems.has(part, by));
        is_derived || (!is_left_to_user && self.grants.allow(wanted, |account| self.announced.has(account, by)))
    }

    /// Whether it is named after a consumer other than `asker`, whose operator may make it.
    pub fn is_named_after_consumer(&self, wanted: &Wanted<'_>, asker: Option<&ObjectKey>) -> bool {
        let mut namesakes = parts(wanted.name).filter_map(|part| self.consumers.get(part)).flatten();
        namesakes.any(|consumer| Some(consumer) != asker)
    }

    fn add(&mut self, object: &Object, step: &Step) {
        let annotations = || object["metadata"]["annotations"].entries();
        for (key, name) in annotations() {
            if SECRET_REQUESTS.iter().any(|ending| key.ends_with(ending)) {
                self.announced.add(words_in(name), step);
            }
        }
        if let Some(workload) = Workload::of(object) {
            self.add_workload(&workload, step);
        } else if object.is(kind::CONFIG_MAP) && object.label("forecheck.dev/kind").is_empty() {
            // The remedy of a precondition may mention kubectl too, but nothing runs it.
            for (_, script) in object["data"].entries().filter(|(_, text)| text.text().contains("kubectl")) {
                self.announced.add(words_in(script), step);
            }
        } else if matches!(object.kind(), "Ingress" | "Gateway") && annotations().any(|(key, _)| is_issuer_request(key))
        {
            let of_ingress = object.at("spec.tls").items().iter().map(|tls| &tls["secretName"]);
            let of_gateway =
                object.at("spec.listeners").items().iter().map(|listener| listener.at("tls.certificateRefs"));
            self.announced.add(of_ingress.chain(of_gateway).flat_map(words_in), step);
        } else if is_active(object.group()) {
            self.announced.add(words_in(&object["spec"]), step);
            self.stems.add([object.name().to_owned()], step);
        }
    }

    fn add_workload(&mut self, workload: &Workload<'_>, step: &Step) {
        let mut words = HashSet::new();
        for container in containers(workload.pod()).map(|container| container.value) {
            let variables = container["env"].items().iter().map(|variable| &variable["value"]);
            words.extend(
                variables
                    .chain([&container["command"], &container["args"]])
                    .flat_map(words_in)
                    .take(MAX_NAMES - words.len()),
            );
        }
        if workload.is_task() {
            // A Job cannot make what it needs in order to start.
            let own: HashSet<String> = needs::blocking(workload.pod()).into_iter().map(|need| need.name).collect();
            self.announced.add(words.difference(&own).cloned(), step);
        }
        self.mentioned.extend(words.into_iter().take(MAX_NAMES - self.mentioned.len()));
        self.stems.add(workload.claim_templates().map(|(stem, _)| stem), step);
        if workload.replicas() > 0 {
            self.grants.add_actor(workload, step.clone());
        }
    }
}

impl Names {
    fn add(&mut self, names: impl IntoIterator<Item = String>, step: &Step) {
        for name in names {
            if self.0.len() == MAX_NAMES {
                return;
            }
            let first = self.0.entry(name).or_insert_with(|| step.clone());
            if step < first {
                *first = step.clone();
            }
        }
    }

    fn has(&self, name: &str, by: &Step) -> bool {
        self.0.len() == MAX_NAMES || self.0.get(name).is_some_and(|first| first <= by)
    }
}

fn is_issuer_request(annotation: &str) -> bool {
    annotation.starts_with("cert-manager.io/") || annotation == "kubernetes.io/tls-acme"
}

fn is_active(group: &str) -> bool {
    kind::is_custom_group(group) && !PASSIVE_GROUPS.contains(&group)
}

fn words_in(value: &Value) -> impl Iterator<Item = String> {
    let is_word_end = |character: char| !character.is_ascii_alphanumeric() && character != '-' && character != '.';
    let mut texts = Vec::new();
    value.for_each_text(&mut |text| texts.push(text));
    texts.into_iter().flat_map(move |text| text.split(is_word_end)).filter(|word| !word.is_empty()).map(str::to_owned)
}

/// Every run of whole words in a name: `a`, `a-b` and `b` for `a-b`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let breaks = || name.match_indices(['-', '.']).map(|(position, _)| position).take(16);
    let starts = std::iter::once(0).chain(breaks().map(|position| position + 1));
    starts.flat_map(move |start| breaks().chain([name.len()]).filter_map(move |end| name.get(start..end)))
}
