//! Guesses which objects Jobs, controllers and custom resources create once they are applied.
//!
//! Nothing says so for certain, so a sign is enough: a wrong warning on every install costs more than a missed one. A
//! role counts only in the install that needs the object. Another install has to name the object.

mod grants;
mod mentions;
mod misspelling;
pub mod operators;
pub mod stored;

use std::sync::Arc;

use self::grants::Grants;
use self::mentions::Mentions;
use crate::deploy::flux;
use crate::formats::wording::quote;
use crate::install::{Install, Member, ObjectSet, Phase, Step};
use crate::k8s::{Kind, ObjectKey, kind, names};
use crate::model::secrets;
use crate::unknown::Unknown;

/// With how many names of one object set a missing name is compared.
const MAX_NEAR: usize = 500;
/// The Flux Operator makes Flux's objects from it.
const RESOURCE_SET: &Kind = &Kind::new("fluxcd.controlplane.io/v1", "ResourceSet", "resourcesets");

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

#[derive(Clone, Copy)]
pub struct Producers<'a> {
    install: &'a Install,
    /// An object that names what it needs does not make it.
    is_consumer: &'a dyn Fn(&ObjectKey) -> bool,
    /// The object that needs something, if it is such a consumer.
    asker: Option<&'a ObjectKey>,
}

/// What goes out with the install's members. An audit reads few kinds, so the others are known from Helm's record.
fn own_sets(install: &Install) -> impl Iterator<Item = &ObjectSet> {
    let record = install.release.iter().map(|release| &release.objects);
    std::iter::once(&install.members).chain(record.filter(|it| !Arc::ptr_eq(it, &install.members))).map(|it| &**it)
}

impl<'a> Producers<'a> {
    pub fn of(install: &'a Install) -> Self {
        Self { install, is_consumer: &|_| false, asker: None }
    }

    pub fn without(self, is_consumer: &'a dyn Fn(&ObjectKey) -> bool, asker: Option<&'a ObjectKey>) -> Self {
        Self { is_consumer, asker, ..self }
    }

    /// Whether something may create the object, or fill it in, in time.
    pub fn may_make(&self, wanted: &Wanted<'_>) -> bool {
        self.is_announced(wanted.name, wanted.by) || self.is_able_to_make(wanted)
    }

    /// Like [`Self::may_make`], and unknown if a chart that was not rendered may bring it.
    pub fn may_bring(&self, wanted: &Wanted<'_>) -> Result<bool, Unknown> {
        if self.may_make(wanted) { Ok(true) } else { self.require_rendered(wanted).map(|()| false) }
    }

    /// Like [`Self::may_make`], but it is not enough that something mentions the name.
    pub fn is_able_to_make(&self, wanted: &Wanted<'_>) -> bool {
        if self.near_miss(wanted).is_some() {
            return false;
        }
        let install = self.install;
        if install.is_in_files && is_of_flux(wanted.kind, wanted.name) {
            return install.object_sets().any(|objects| objects.has_kind(RESOURCE_SET));
        }
        // When the user's own values name it, as they do an existing Secret, a role alone does not excuse it.
        let is_given = install.release.as_ref().is_some_and(|release| release.given_names.contains(wanted.name));
        let is_left_to_user = is_given && !own_sets(install).any(|it| Mentions::of(it).is_argument(wanted.name));
        let is_delegated = |account: &str| self.is_announced(account, wanted.by);
        self.is_derived(wanted) || (!is_left_to_user && Grants::of(install).allow(wanted, is_delegated))
    }

    /// Like [`Self::may_bring`] for a workload or a Service.
    pub fn may_bring_target(&self, kind: &Kind, namespace: &str, name: &str) -> Result<bool, Unknown> {
        let wanted = &Wanted { kind, namespace, name, by: &Step::Done, exists: false };
        let is_likely = || self.may_write(kind) || self.is_derived(wanted) || self.is_named_by_operator(wanted);
        if self.near_miss(wanted).is_none() && is_likely() {
            Ok(true)
        } else {
            self.require_rendered(wanted).map(|()| false)
        }
    }

    /// Whether an operator, or a pod with a role of the install, may create or change objects of that kind.
    pub fn may_write(&self, kind: &Kind) -> bool {
        operators::has_operated_resource(self.install) || Grants::of(self.install).allow_any(kind)
    }

    /// Fails if a chart that was not rendered may bring the object.
    pub fn require_rendered(&self, wanted: &Wanted<'_>) -> Result<(), Unknown> {
        let unrendered = &self.install.neighbours.unrendered;
        let owner =
            if wanted.namespace.is_empty() { unrendered.values().next() } else { unrendered.get(wanted.namespace) };
        let is_misspelt =
            || self.near_miss(wanted).is_some() || misspelling::is_of_any_value(wanted.name, self.install);
        let Some(owner) = owner.filter(|_| !is_of_flux(wanted.kind, wanted.name) && !is_misspelt()) else {
            return Ok(());
        };
        let Wanted { kind, name, namespace, .. } = wanted;
        let what =
            if name.is_empty() { format!("a default {}", kind.name) } else { format!("{} {}", kind.name, quote(name)) };
        let who = if namespace.is_empty() && unrendered.len() > 1 { "a chart" } else { owner };
        Err(Unknown::because(format!("{what} is not in the input, but {who} was not rendered and may bring it")))
    }

    /// A name in the files of which the wanted one is so clearly a misspelling that no guess excuses it.
    pub fn near_miss(&self, wanted: &Wanted<'_>) -> Option<String> {
        let Wanted { kind, namespace, name, .. } = *wanted;
        if !self.install.is_in_files || wanted.exists {
            return None;
        }
        let sets = || self.install.object_sets();
        let promised: Vec<_> = sets().filter(|_| kind == kind::SECRET).map(|it| secrets::promised(it)).collect();
        let promised =
            promised.iter().filter_map(|all| all.get(namespace)).flat_map(|names| names.keys().take(MAX_NEAR));
        let names =
            sets().flat_map(|it| it.of_kind(kind, namespace).take(MAX_NEAR)).map(|it| &it.key.name).chain(promised);
        let slips = if name.len() >= 10 && !self.is_derived(wanted) { 2 } else { 1 };
        misspelling::of(name, names.map(String::as_str), slips).map(str::to_owned)
    }

    fn is_announced(&self, name: &str, by: &Step) -> bool {
        let counts = |member: &Member| !(self.is_consumer)(&member.key) && self.acts(member, by);
        self.sets().any(|(objects, _)| Mentions::of(objects).announcers(name, objects).any(counts))
    }

    /// A Job that has the name of a Service in its environment is far more likely to call it than to create it.
    fn is_named_by_operator(&self, wanted: &Wanted<'_>) -> bool {
        let counts = |member: &Member| operators::products_of(&member.key).pods && self.acts(member, wanted.by);
        self.sets().any(|(objects, _)| Mentions::of(objects).announcers(wanted.name, objects).any(counts))
    }

    /// Operators and StatefulSets name what they make after their own objects.
    fn is_derived(&self, wanted: &Wanted<'_>) -> bool {
        let may_be_product = wanted.kind == kind::SECRET || wanted.kind == kind::SERVICE;
        let counts = |member: &Member, is_own: bool| {
            let products = operators::products_of(&member.key);
            (is_own || member.key.namespace == wanted.namespace)
                && (!(self.is_consumer)(&member.key) || (may_be_product && Some(&member.key) != self.asker))
                && (products.data || !products.pods || wanted.kind == kind::SERVICE)
                && self.acts(member, wanted.by)
        };
        !wanted.kind.is_cluster_scoped()
            && self.sets().any(|(objects, is_own)| {
                let mentions = Mentions::of(objects);
                parts(wanted.name).any(|part| mentions.namesakes(part, objects).any(|member| counts(member, is_own)))
            })
    }

    fn acts(&self, member: &Member, by: &Step) -> bool {
        // The world knows exactly which Secret is promised, unless an audit has only Helm's record of the promise.
        let is_from_record = self.install.phase == Phase::Running && self.install.release.is_some();
        let is_promise = !is_from_record && !mentions::is_copied(member) && operators::secret_of(member).is_some();
        member.timing.is_created_by(by)
            && !self.install.repeats(member)
            && !is_promise
            && operators::is_unfollowed(member, self.install)
    }

    /// Each with whether it goes out with the install.
    fn sets(&self) -> impl Iterator<Item = (&ObjectSet, bool)> {
        let companions = self.install.companions.iter().filter(|_| self.install.is_in_files);
        own_sets(self.install).map(|objects| (objects, true)).chain(companions.map(|objects| (&**objects, false)))
    }
}

/// Every run of whole words in a name: `a`, `a-b` and `b` for `a-b`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let breaks = || name.match_indices(['-', '.']).map(|(position, _)| position).take(16);
    let starts = std::iter::once(0).chain(breaks().map(|position| position + 1));
    starts.flat_map(move |start| breaks().chain([name.len()]).filter_map(move |end| name.get(start..end)))
}

/// Whether the input gives reason to take an object that it lacks for absent, though the cluster may have more.
pub fn is_suspect(install: &Install, kind: &Kind, namespace: &str, name: &str) -> bool {
    let wanted = Wanted { kind, namespace, name, by: &Step::Done, exists: false };
    let is_slip = |other: String| name.len() >= misspelling::MIN_WORD && strsim::osa_distance(name, &other) == 1;
    // A repository that keeps a namespace keeps what is in it too, except for Secrets unless it has a way to.
    let has = |test: &dyn Fn(&ObjectSet) -> bool| install.object_sets().any(|objects| test(objects));
    let is_kept_here = || match kind {
        _ if is_of_flux(kind, name) => has(&|objects| objects.has_kind(kind)),
        _ if !has(&|objects| objects.creates(kind::NAMESPACE, "", namespace)) => false,
        _ if kind == kind::SECRET => has(&|objects| !secrets::promised(objects).is_empty() || has_encrypted(objects)),
        _ => [kind::CONFIG_MAP, kind::CLAIM, kind::SERVICE, kind::SERVICE_ACCOUNT].contains(&kind),
    };
    Producers::of(install).near_miss(&wanted).is_some_and(is_slip)
        || (install.deployer.is_some() && !names::BUILT_IN_NAMESPACES.contains(&namespace) && is_kept_here())
}

fn has_encrypted(objects: &ObjectSet) -> bool {
    *objects.summary("encrypted", || objects.of_kind(kind::SECRET, "").any(|secret| secret.may_mention("\"sops\":")))
}

/// Only the chart that installs Flux brings such an object.
fn is_of_flux(kind: &Kind, name: &str) -> bool {
    kind.group().ends_with(".toolkit.fluxcd.io") && name != flux::OWN_SOURCE
}
