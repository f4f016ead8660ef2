//! Objects that a requirement names: Secrets, ConfigMaps, Services, and those of any other kind.

use std::sync::Arc;

use serde_json::Value;

use super::{Inquiry, Judgement, Unmet, fields};
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::install::Phase;
use crate::k8s::{Kind, Object, kind};
use crate::model::producers::operators;
use crate::model::secrets::Found;
use crate::rules::precondition::fields::{ANY, Port};
use crate::rules::precondition::format::{Data, NamedObject, Service};
use crate::rules::release::is_filled_later;
use crate::unknown::Unknown;
use crate::world::{Detail, FactSource, PublicFact, World, is_public};

/// Beside the classes, these tell only what the cluster offers to everyone.
pub const OFFERED: [&Kind; 2] =
    [&Kind::new("cert-manager.io/v1", "ClusterIssuer", "clusterissuers"), kind::API_SERVICE];

pub fn is_offered_to_all(kind: &Kind) -> bool {
    is_public(kind) || OFFERED.iter().any(|offered| offered.group() == kind.group() && offered.name == kind.name)
}

/// An object that is required.
pub struct Target<'a> {
    pub kind: Kind,
    /// Empty for a kind without namespaces, or [`ANY`].
    pub namespace: &'a str,
    name: &'a str,
}

impl<'a> Target<'a> {
    fn new(kind: &Kind, name: &'a str, given_namespace: Option<&'a str>, own_namespace: &'a str) -> Self {
        let namespace = given_namespace.filter(|namespace| !namespace.is_empty()).unwrap_or(own_namespace);
        Self { kind: kind.clone(), namespace, name }
    }

    /// `None` if the cluster serves the kind in no version.
    pub fn of_object(
        object: &'a NamedObject,
        own_namespace: &'a str,
        world: World<'_>,
    ) -> Result<Option<Self>, Unknown> {
        let written = Kind::guessed(&object.api_version, &object.kind);
        let (kind, is_namespaced) = match world.served_in_any_version(&written) {
            Ok(Some(served)) => (served.kind, served.is_namespaced),
            Ok(None) => return Ok(None),
            Err(unknown) if world.request.fact_source == FactSource::Cluster => return Err(unknown),
            // Files seldom hold the CRD. Its scope goes by convention, or by how the files write the object.
            Err(_) => {
                let is_named_so = written.is_named_like_a_class();
                let has_no_namespace = world.incoming(&written, &world.request.namespace, &object.name)?.is_some();
                let is_cluster_scoped =
                    written.is_cluster_scoped() || (written.is_custom() && (is_named_so || has_no_namespace));
                (written, !is_cluster_scoped)
            }
        };
        let target = Self::new(&kind, &object.name, object.namespace.as_deref(), own_namespace);
        Ok(Some(if is_namespaced { target } else { Self { namespace: "", ..target } }))
    }

    fn title(&self) -> String {
        format!("{} {}", self.kind.name, quote(self.name))
    }

    /// The namespace to list, in which empty stands for all.
    pub(super) fn listed_namespace(&self) -> &str {
        if self.namespace == ANY { "" } else { self.namespace }
    }

    fn unmet(&self, detail: &str, message: String, remedy: &'static str) -> Unmet {
        Unmet::new((&self.kind.name, self.namespace, self.name, detail), message, remedy)
    }
}

impl Inquiry<'_> {
    pub(super) fn data(&self, kind: &Kind, wanted: &Data) -> Judgement {
        let target = Target::new(kind, &wanted.name, wanted.namespace.as_deref(), self.namespace);
        let object = match self.find(&target, Detail::Keys)? {
            Found::Present(object) => object,
            Found::Promised if self.is_library => return self.promised(&target, wanted),
            Found::Promised => return Ok(None),
            Found::Missing => return self.missing(&target).map(Some),
        };
        let mut absent: Vec<&str> =
            wanted.keys.iter().flatten().map(|key| &**key).filter(|key| !object.has_data(key)).collect();
        let is_incoming = self.world.is_install_pending() && self.incoming(&target)?.is_some();
        if is_incoming && !absent.is_empty() {
            let unrendered = self.unrendered_keys(&target, &object)?;
            absent.retain(|key| !unrendered.iter().any(|other| other == key));
        }
        let Some(first) = absent.first() else { return Ok(None) };
        let keys: Vec<String> = absent.iter().map(|key| quote(key)).collect();
        let mut message = format!("{} has no key {}.", target.title(), keys.join(" and no key "));
        if self.world.may_show_keys(kind, target.namespace, target.name) {
            message += &did_you_mean(first, object.data_keys());
        }
        let unmet = target.unmet(&absent.join(" "), message, "Add the key.");
        let may_come =
            (is_incoming && is_filled_later(&object)) || self.may_be_made(kind, target.namespace, target.name, true);
        Ok(Some(Unmet { is_about_detail: true, may_come, ..unmet }))
    }

    /// Holds a Secret that has yet to be made to what its only producer says about it.
    fn promised(&self, target: &Target<'_>, wanted: &Data) -> Judgement {
        let producers: Vec<_> =
            self.world.secret_producers(target.namespace, target.name).filter(|it| !self.install.repeats(it)).collect();
        let exists = || {
            Ok::<_, Unknown>(self.world.get_in(Detail::Name, &target.kind, target.namespace, target.name)?.is_some())
        };
        if !producers.is_empty() && producers.iter().all(|it| operators::only_fills_in(it)) && !exists()? {
            return self.missing(target).map(Some);
        }
        let [producer] = producers[..] else { return Ok(None) };
        let Some(made) = operators::keys_of(producer) else { return Ok(None) };
        let Some(key) = wanted.keys.iter().flatten().find(|key| !made.iter().any(|it| *it == ***key)) else {
            return Ok(None);
        };
        let hint = did_you_mean(key, made.iter().map(String::as_str));
        let message = format!("the {} for {} makes no key {}.{hint}", producer.key.kind, target.title(), quote(key));
        Ok(Some(Unmet { is_about_detail: true, ..target.unmet(key, message, "Add the key there.") }))
    }

    /// The keys that an object of the install will have though it does not render them, since others write them.
    fn unrendered_keys(&self, target: &Target<'_>, rendered: &Object) -> Result<Vec<String>, Unknown> {
        if rendered["type"] == "kubernetes.io/service-account-token" {
            return Ok(["token", "ca.crt", "namespace"].map(str::to_owned).into());
        }
        let Target { kind, namespace, name } = target;
        let install = self.install;
        let is_hook = install.members.named(kind, namespace, name).any(|member| member.timing.is_hook());
        // Helm deletes a hook before it creates it again.
        if self.world.request.fact_source != FactSource::Cluster || is_hook {
            return Ok(Vec::new());
        }
        let Some(stored) = self.world.stored().get_in(Detail::Keys, kind, namespace, name)? else {
            return Ok(Vec::new());
        };
        let previous = install.previous.release.clone()?;
        let rendered_before = previous.map_or(Ok(None), |previous| previous.objects.get(kind, namespace, name))?;
        let is_dropped = |key: &&str| rendered_before.as_ref().is_some_and(|before| before.has_data(key));
        Ok(stored.data_keys().filter(|key| !is_dropped(key)).map(str::to_owned).collect())
    }

    pub(super) fn service(&self, wanted: &Service) -> Judgement {
        let target = Target::new(kind::SERVICE, &wanted.name, wanted.namespace.as_deref(), self.namespace);
        let Found::Present(service) = self.find(&target, Detail::Whole)? else {
            return self.missing(&target).map(Some);
        };
        // An ExternalName Service is only a DNS name, so any port may answer.
        let Some(port) = wanted.port.as_ref().filter(|_| service.at("spec.type") != "ExternalName") else {
            return Ok(None);
        };
        let ports = service.at("spec.ports").items();
        let is_it = |own: &Value| match port {
            Port::Number(number) => own["port"].printed() == number.to_string(),
            Port::Name(name) => own["name"] == **name,
        };
        // A headless Service needs no ports, since its name leads straight to the pods.
        if ports.iter().any(is_it) || (ports.is_empty() && service.at("spec.clusterIP") == "None") {
            return Ok(None);
        }
        let mut message = format!("{} has no port {port}.", target.title());
        if self.world.may_show(&target.kind, target.listed_namespace(), target.name) {
            message += &format!(" It has {}.", list(ports.iter().map(port_title)));
        }
        let unmet = target.unmet(&port.to_string(), message, "Add the port, or use one that it has.");
        Ok(Some(Unmet { is_about_detail: true, ..unmet }))
    }

    pub(super) fn object(&self, wanted: &NamedObject) -> Judgement {
        let Some(target) = Target::of_object(wanted, self.namespace, self.world)? else {
            let (kind, name) = (&*wanted.kind, &*wanted.name);
            let message = format!("there is no {kind} {}, since the cluster does not serve that kind.", quote(name));
            let unmet = Unmet::new((kind, name), message, "Install the add-on that defines it, and then create it.");
            return Ok(Some(Unmet { lacks_kind: true, ..unmet }));
        };
        if target.name == ANY {
            return self.any_object(wanted, &target);
        }
        let detail = match wanted.has {
            _ if target.kind == *kind::SECRET => Detail::Keys,
            Some(_) => Detail::Whole,
            None => Detail::Status,
        };
        let world = if is_offered_to_all(&target.kind) { self.world.telling(PublicFact::Classes) } else { self.world };
        let object = match (Self { world, ..*self }).find(&target, detail)? {
            Found::Present(object) => object,
            Found::Promised => return Ok(None),
            // The library has another requirement for the object itself.
            Found::Missing if self.is_library && wanted.has.is_some() => return Ok(None),
            Found::Missing => return self.missing(&target).map(Some),
        };
        if let Some(fields) = fields::lacks(&object, wanted) {
            let unmet = target.unmet(&fields, format!("{} does not have {fields}.", target.title()), "Change it so.");
            return Ok(Some(Unmet { is_about_detail: true, ..unmet }));
        }
        let Some(condition) = wanted.condition.as_deref() else { return Ok(None) };
        // What the install has yet to apply cannot have a status.
        let is_pending = self.install.phase != Phase::Running && object.at("status.conditions").is_null();
        if is_pending && self.incoming(&target)?.is_some() {
            return Ok(None);
        }
        let found = object.at("status.conditions").items().iter().find(|found| found["type"] == condition);
        let message = match found {
            Some(found) if found["status"] == "True" => return Ok(None),
            Some(found)
                if found["reason"].is_truthy()
                    && self.world.may_show(&target.kind, target.listed_namespace(), target.name) =>
            {
                format!("{} is not {condition}, for the reason {}.", target.title(), quote(found["reason"].text()))
            }
            Some(_) => format!("{} is not {condition}.", target.title()),
            None => format!("{} has no condition {condition} in its status.", target.title()),
        };
        Ok(Some(target.unmet(condition, message, "`kubectl describe` may show why.")))
    }

    /// What the install brings is looked at first, since its author knows that anyway.
    fn find(&self, target: &Target<'_>, detail: Detail) -> Result<Found, Unknown> {
        let Target { kind, name, .. } = target;
        let mut namespace = target.namespace.to_owned();
        let is_secret = kind == kind::SECRET;
        if is_secret && self.world.is_secret_promised(&namespace, name) {
            return Ok(Found::Promised);
        }
        if let Some(object) = self.incoming(target)?.filter(|_| !is_secret) {
            return Ok(Found::Present(object));
        }
        if namespace == ANY {
            // Most are next to what names them, which spares the list.
            namespace = self.namespace.to_owned();
            if self.world.get_in(detail, kind, &namespace, name)?.is_none() {
                let all = self.world.names(kind, "")?;
                let Some(namesake) = all.iter().find(|other| other.name() == *name) else { return Ok(Found::Missing) };
                namespace = namesake.namespace().to_owned();
            }
        }
        if is_secret {
            return self.world.secret_in(detail, &namespace, name);
        }
        Ok(self.world.get_in(detail, kind, &namespace, name)?.map_or(Found::Missing, Found::Present))
    }

    /// A custom object without a namespace has been given the install's, so it is looked for in all.
    fn incoming(&self, target: &Target<'_>) -> Result<Option<Arc<Object>>, Unknown> {
        let Target { kind, name, .. } = target;
        if !target.listed_namespace().is_empty() {
            return self.world.incoming(kind, target.namespace, name);
        }
        let mut all = self.world.incoming_of_kind(kind, "");
        Ok(all.find(|member| member.key.name == *name && member.timing.is_applied()).map(|member| member.keep()))
    }

    fn missing(&self, target: &Target<'_>) -> Result<Unmet, Unknown> {
        let Target { kind, namespace, name } = target;
        if self.world.is_removed(kind, namespace, name) {
            let message = format!("{}.", self.install.removal(&target.title()));
            return Ok(target.unmet("", message, "Render it again, or create it under another name and require that."));
        }
        let message = match *namespace {
            "" => format!("there is no {}.{}", target.title(), self.near_miss(target)),
            ANY => format!("there is no {} in any namespace.{}", target.title(), self.near_miss(target)),
            _ => format!("there is no {} in namespace {namespace}.{}", target.title(), self.near_miss(target)),
        };
        let namespace = if *namespace == ANY { self.namespace } else { namespace };
        self.missing_object(target.unmet("", message, "Create it, or correct the name."), kind, namespace, name)
    }

    fn near_miss(&self, target: &Target<'_>) -> String {
        let namespace = target.listed_namespace();
        let mut stored = Vec::new();
        if self.world.may_show(&target.kind, namespace, "") {
            stored = self.world.names(&target.kind, namespace).unwrap_or_default();
        }
        let incoming = self.world.incoming_of_kind(&target.kind, namespace).map(|member| member.key.name.as_str());
        let names = incoming.chain(stored.iter().map(|object| object.name())).filter(|name| *name != target.name);
        did_you_mean(target.name, names)
    }
}

fn port_title(port: &Value) -> String {
    let number = port["port"].printed();
    match port["name"].text() {
        name if name.is_empty() || name == number => number.into_owned(),
        name => format!("{number} ({name})"),
    }
}
