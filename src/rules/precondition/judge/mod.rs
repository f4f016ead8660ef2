//! Whether one requirement holds.

mod classes;
mod cluster;
mod fields;
mod install;
mod logic;
mod nodes;
mod objects;

pub use self::objects::{Target, is_offered_to_all};
use super::declared::{Author, Demands};
use super::format::{Need, Requirement};
use crate::finding::{Basis, Key};
use crate::formats::json::Path;
use crate::install::{Install, Release, Step};
use crate::k8s::{Kind, ObjectKey, kind};
use crate::model::nodes::NODES;
use crate::model::producers::{Producers, Wanted};
use crate::model::scheduler as placement;
use crate::model::storage::classes::CLASSES as STORAGE_CLASSES;
use crate::model::storage::volumes::VOLUMES;
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::{PublicFact, Read, World};

/// `Ok(None)` if the requirement holds.
type Judgement = Result<Option<Unmet>, Unknown>;

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    world: World<'a>,
    install: &'a Install,
    release: Option<&'a Release>,
    producers: Producers<'a>,
    /// The namespace of what a requirement names, unless it gives another.
    namespace: &'a str,
    is_library: bool,
}

pub struct Unmet {
    /// What is wrong, and the near miss.
    pub message: String,
    /// What to do, for an author who does not say.
    pub remedy: &'static str,
    /// Stays the same for as long as the same thing is missing.
    pub key: Key,
    pub basis: Basis,
    /// Whether something may yet provide it: an autoscaler, or a Job or a controller of the install.
    pub may_come: bool,
    /// Whether the cluster does not even serve the kind of the object.
    pub lacks_kind: bool,
    /// Whether the object is there, and lacks a port or a key.
    pub is_about_detail: bool,
}

/// What is looked up for the requirements other than `object`.
pub fn reads() -> Vec<Read> {
    let named = [kind::SECRET, kind::CONFIG_MAP, kind::SERVICE];
    let mut reads = vec![Read::Discovery, Read::Access, Read::get(kind::CRD), Read::list(kind::INGRESS_CLASS)];
    reads.extend(named.into_iter().flat_map(|kind| [Read::get(kind), Read::list(kind)]));
    reads.extend([Read::Catalog(&STORAGE_CLASSES), Read::Catalog(&VOLUMES), Read::Catalog(&NODES)]);
    reads.extend([kind::NAMESPACE, kind::CSI_DRIVER].into_iter().chain(objects::OFFERED).map(Read::get));
    reads.extend(placement::autoscalers::reads());
    reads
}

impl<'a> Inquiry<'a> {
    /// `is_consumer` tells the objects that have requirements, and so make nothing which they name.
    pub fn new(
        demands: &'a Demands,
        install: &'a Install,
        is_consumer: &'a dyn Fn(&ObjectKey) -> bool,
        context: &Context<'a>,
    ) -> Self {
        let asker = demands.member.map(|position| &install.members[position].key);
        let world = context.world.with_install(install);
        Self {
            world: match demands.author {
                Author::Chart => world,
                Author::Operator(_) => world.telling(PublicFact::Configured),
            },
            install,
            release: context.install.release.as_deref(),
            producers: Producers::of(install).without(is_consumer, asker),
            namespace: &demands.namespace,
            is_library: false,
        }
    }

    pub fn for_library(self) -> Self {
        Self { world: self.world.telling(PublicFact::Classes), is_library: true, ..self }
    }

    pub fn judge(&self, need: &Need) -> Judgement {
        match need {
            Need::Kubernetes(versions) => self.kubernetes(&versions.0),
            Need::Api(api) => self.api(api),
            Need::Crd(crd) => self.crd(crd),
            Need::StorageClass(class) => self.storage_class(class),
            Need::IngressClass(class) => self.ingress_class(class),
            Need::Secret(data) => self.data(kind::SECRET, data),
            Need::ConfigMap(data) => self.data(kind::CONFIG_MAP, data),
            Need::Service(service) => self.service(service),
            Need::Nodes(nodes) => self.nodes(nodes),
            Need::Object(object) => self.object(object),
            Need::Namespace(namespace) => self.own_namespace(namespace),
            Need::UpgradeFrom(versions) => self.upgrade_from(&versions.0),
            Need::Value(setting) => Ok(install::value(setting)),
            Need::AnyOf(all) => self.any_of(all),
            Need::Not(inner) => self.not(inner),
        }
    }

    /// Whether a Job or a controller of the install may create the object or, if it `exists`, fill it in.
    fn may_be_made(&self, kind: &Kind, namespace: &str, name: &str, exists: bool) -> bool {
        let wanted = Wanted { kind, namespace, name, by: &Step::Done, exists };
        // A Job that has the name of a Service in its environment is far more likely to call it than to create it.
        if kind == kind::SECRET { self.producers.may_make(&wanted) } else { self.producers.is_able_to_make(&wanted) }
    }

    /// Weighs what may yet bring the object that `unmet` misses. An author who has declared it still gets a warning.
    fn missing_object(&self, unmet: Unmet, kind: &Kind, namespace: &str, name: &str) -> Result<Unmet, Unknown> {
        if self.may_be_made(kind, namespace, name, false) {
            return Ok(unmet.may_come_if(true));
        }
        match self.producers.require_rendered(&Wanted { kind, namespace, name, by: &Step::Done, exists: false }) {
            Ok(()) => Ok(unmet),
            Err(unknown) if self.is_library => Err(unknown),
            Err(_) => Ok(Unmet { basis: Basis::Doubt, may_come: true, ..unmet }),
        }
    }
}

impl Unmet {
    fn new(key: impl std::hash::Hash, message: String, remedy: &'static str) -> Self {
        Self {
            message,
            remedy,
            key: Key::of(key),
            basis: Basis::Absence,
            may_come: false,
            lacks_kind: false,
            is_about_detail: false,
        }
    }

    /// The field to point at. `path` is that of the whole requirement.
    pub fn path(&self, path: &Path, requirement: &Requirement) -> Path {
        requirement.detail_origin.as_ref().filter(|_| self.is_about_detail).unwrap_or(path).clone()
    }

    fn may_come_if(self, may_come: bool) -> Self {
        Self { may_come, ..self }
    }
}
