//! The names that some objects give, which may be those of objects that they have made.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::operators;
use crate::formats::json::Json;
use crate::install::{Member, ObjectSet};
use crate::k8s::{Object, Workload, kind};
use crate::model::pod::{containers, needs};

/// The ends of annotations that ask OpenShift, 1Password and the like for a Secret of that name.
const SECRET_REQUESTS: [&str; 2] = ["secret-name", "/item-name"];
/// The beginnings of annotations that have an object copied to other namespaces.
const COPIERS: [&str; 3] = [
    "reflector.v1.k8s.emberstack.com/reflection-auto",
    "replicator.v1.mittwald.de/replicate-to",
    "kubed.appscode.com/sync",
];
/// With more names than this, any object counts as one that may be made. A whole cluster in files gets more room.
const MAX_NAMES: usize = 50_000;
const NAMES_FOR_EACH_COMPANION: usize = 1_000;

#[derive(Default)]
pub struct Mentions {
    /// The names that a Job, a custom resource or an annotation gives.
    announced: Names,
    /// Operators and StatefulSets name what they make after these.
    stems: Names,
    /// The names in the arguments and variables of any container.
    arguments: Names,
}

/// Each name with the positions of the members that give it.
#[derive(Default)]
struct Names {
    positions: HashMap<String, Vec<usize>>,
    room: usize,
    /// The first member whose names did not fit. It counts as giving any name.
    overflow: Option<usize>,
}

/// Whether a controller copies the object, or the Secret that is made for it, to other namespaces.
pub fn is_copied(member: &Member) -> bool {
    COPIERS.iter().any(|annotation| member.may_mention(annotation)) && member.text().is_some()
}

impl Mentions {
    pub fn of(objects: &ObjectSet) -> Arc<Self> {
        objects.summary("mentions", || {
            let companions = objects.members().iter().filter(|member| member.neighbour.is_some()).count();
            let names = || Names { room: MAX_NAMES + NAMES_FOR_EACH_COMPANION * companions, ..Names::default() };
            let mut mentions = Self { announced: names(), stems: names(), arguments: names() };
            objects.applied().for_each(|(position, member)| mentions.add(member, position));
            mentions
        })
    }

    pub fn announcers<'a>(&'a self, name: &str, objects: &'a ObjectSet) -> impl Iterator<Item = &'a Member> {
        self.announced.givers(name).map(|position| &objects[position])
    }

    pub fn namesakes<'a>(&'a self, stem: &str, objects: &'a ObjectSet) -> impl Iterator<Item = &'a Member> {
        self.stems.givers(stem).map(|position| &objects[position])
    }

    pub fn is_argument(&self, name: &str) -> bool {
        self.arguments.givers(name).next().is_some()
    }

    fn add(&mut self, member: &Member, position: usize) {
        let products = operators::products_of(&member.key);
        let name = member.key.name.as_str();
        if let Some(secret) = operators::secret_of(member) {
            return self.announced.add([secret.as_str()], position);
        }
        if is_copied(member) {
            self.announced.add([name], position);
        }
        if member.key.is(kind::SECRET) || member.key.is(kind::CRD) {
            return;
        }
        let object = member.read();
        let annotations = || object["metadata"]["annotations"].entries();
        let requests = annotations().filter(|(key, _)| SECRET_REQUESTS.iter().any(|ending| key.ends_with(ending)));
        self.announced.add(requests.flat_map(|(_, name)| words_in(name)), position);
        if let Some(workload) = Workload::of(&object) {
            self.add_workload(&workload, position);
        } else if object.is(kind::CONFIG_MAP) && object.label("forecheck.dev/kind").is_empty() {
            // The remedy of a precondition may mention kubectl too, but nothing runs it.
            let scripts = object["data"].entries().filter(|(_, text)| text.text().contains("kubectl"));
            self.announced.add(scripts.flat_map(|(_, script)| words_in(script)), position);
        } else if matches!(object.kind(), "Ingress" | "Gateway") && annotations().any(|(key, _)| is_issuer_request(key))
        {
            self.announced.add(certificate_names(&object), position);
        } else if products.data || object.at("spec.target.manifest").is_object() {
            self.announced.add(words_in(&object["spec"]).chain([name]), position);
        }
        if products.data || products.pods {
            self.stems.add([name], position);
        }
    }

    fn add_workload(&mut self, workload: &Workload<'_>, position: usize) {
        let words = || {
            containers(workload.pod()).map(|container| container.value).flat_map(|container| {
                let variables = container["env"].items().iter().map(|variable| &variable["value"]);
                variables.chain([&container["command"], &container["args"]]).flat_map(words_in)
            })
        };
        if workload.is_task() {
            // A Job cannot make what it needs in order to start.
            let own: HashSet<String> = needs::blocking(workload.pod()).into_iter().map(|need| need.name).collect();
            self.announced.add(words().filter(|word| !own.contains(*word)), position);
        }
        self.arguments.add(words(), position);
        for (stem, _) in workload.claim_templates() {
            self.stems.add([stem.as_str()], position);
        }
    }
}

impl Names {
    fn add<'a>(&mut self, names: impl IntoIterator<Item = &'a str>, position: usize) {
        for name in names {
            if self.positions.get(name).and_then(|positions| positions.last()) == Some(&position) {
                continue;
            }
            let Some(room) = self.room.checked_sub(1) else {
                self.overflow.get_or_insert(position);
                return;
            };
            self.room = room;
            self.positions.entry(name.to_owned()).or_default().push(position);
        }
    }

    fn givers(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.positions.get(name).into_iter().flatten().copied().chain(self.overflow)
    }
}

fn is_issuer_request(annotation: &str) -> bool {
    annotation.starts_with("cert-manager.io/") || annotation == "kubernetes.io/tls-acme"
}

fn certificate_names(object: &Object) -> impl Iterator<Item = &str> {
    let of_ingress = object.at("spec.tls").items().iter().map(|tls| &tls["secretName"]);
    let of_gateway = object.at("spec.listeners").items().iter().map(|listener| listener.at("tls.certificateRefs"));
    of_ingress.chain(of_gateway).flat_map(words_in)
}

fn words_in(value: &Value) -> impl Iterator<Item = &str> {
    let is_word_end = |character: char| !character.is_ascii_alphanumeric() && character != '-' && character != '.';
    let mut texts = Vec::new();
    value.for_each_text(&mut |text| texts.push(text));
    texts.into_iter().flat_map(move |text| text.split(is_word_end)).filter(|word| !word.is_empty())
}
