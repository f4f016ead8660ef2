//! The cluster's version, and the APIs and CRDs that it has.

use super::{Inquiry, Judgement, Unmet};
use crate::finding::Basis;
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, list, quote};
use crate::formats::{Version, VersionRange};
use crate::k8s::{Kind, Object, kind};
use crate::model::producers::operators;
use crate::rules::precondition::format::{Api, Crd};
use crate::rules::release::brings_api_service;
use crate::unknown::{Cause, Unknown};
use crate::world::{Detail, FactSource};

/// The labels and annotations in which add-ons state their version. That of controller-gen is the generator's own.
const VERSION_MARKS: [&str; 3] =
    ["operator.prometheus.io/version", "gateway.networking.k8s.io/bundle-version", "app.kubernetes.io/version"];

impl Inquiry<'_> {
    pub(super) fn kubernetes(&self, range: &VersionRange) -> Judgement {
        let version =
            self.world.version()?.ok_or_else(|| Unknown::because("the version of the cluster needs --cluster"))?;
        if range.allows(version) {
            return Ok(None);
        }
        let message = format!("the cluster runs Kubernetes {version}, which is not in the range {range}.");
        let unmet = Unmet::new(range.to_string(), message, "Use a cluster whose version is in that range.");
        Ok(Some(Unmet { basis: Basis::Proof, ..unmet }))
    }

    pub(super) fn api(&self, api: &Api) -> Judgement {
        let wanted = Kind::guessed(&api.api_version, &api.kind);
        if brings_api_service(&wanted.api_version, self.world) || self.is_served(&wanted)? {
            return Ok(None);
        }
        let others = self.world.served_versions(wanted.group(), &wanted.name).unwrap_or_default();
        let near_miss = if others.is_empty() {
            let kinds = self.world.served_kinds(&wanted.api_version).unwrap_or_default();
            did_you_mean(&wanted.name, kinds.iter().map(|kind| &*kind.name))
        } else {
            format!(" It serves that kind in {}.", list(others.iter().map(|other| &other.api_version)))
        };
        let message =
            format!("the cluster does not serve the kind {} in {}.{near_miss}", wanted.name, wanted.api_version);
        let unmet = Unmet::new(&wanted, message, "Install or upgrade what provides that API first.");
        Ok(Some(unmet.may_come_if(wanted.is_custom() && self.may_bring_crd(&wanted.resource()))))
    }

    /// Files can show only which custom kinds there are.
    fn is_served(&self, kind: &Kind) -> Result<bool, Unknown> {
        match (self.world.served(&kind.api_version, &kind.name), self.world.request.fact_source) {
            (Err(_), FactSource::CompleteFiles) if kind.is_custom() => Ok(false),
            (Err(_), FactSource::CompleteFiles | FactSource::Files) => {
                Err(not_in_input(&format!("the API {}", kind.api_version)))
            }
            (served, _) => Ok(served?.is_some()),
        }
    }

    pub(super) fn crd(&self, crd: &Crd) -> Judgement {
        let name = &*crd.name;
        let Some(definition) = self.world.get_in(Detail::Status, kind::CRD, "", name)? else {
            let (_, group) = name.split_once('.').unwrap_or_default();
            let siblings = self.world.kinds_of_group(group).unwrap_or_default();
            let near_miss = match siblings.as_slice() {
                [] => String::new(),
                _ => format!(" The group {group} has {}.", list(siblings.iter().map(|kind| &kind.plural))),
            };
            let message = format!("there is no CustomResourceDefinition {}.{near_miss}", quote(name));
            let unmet = Unmet::new(name, message, "Install the add-on that defines it first.");
            return Ok(Some(unmet.may_come_if(self.may_bring_crd(name))));
        };
        let Some(range) = crd.version.as_ref().map(|versions| &versions.0) else { return Ok(None) };
        let Some(version) = stated_version(&definition) else {
            return Err(Unknown::because(format!(
                "CustomResourceDefinition {name} does not state its add-on's version"
            )));
        };
        if range.allows(version) {
            return Ok(None);
        }
        let message = format!(
            "CustomResourceDefinition {} is of version {version}, which is not in the range {range}.",
            quote(name)
        );
        let unmet = Unmet::new((name, range.to_string()), message, "Install a version in that range, with its CRDs.");
        Ok(Some(unmet.may_come_if(self.may_bring_crd(name))))
    }

    fn may_bring_crd(&self, name: &str) -> bool {
        operators::has_installer(self.install, None) || self.may_be_made(kind::CRD, "", name, false)
    }
}

fn stated_version(definition: &Object) -> Option<Version> {
    let mut stated = VERSION_MARKS
        .iter()
        .flat_map(|mark| ["annotations", "labels"].map(|field| &definition["metadata"][field][mark]));
    stated.find_map(|value| Version::parse_partial(value.text()))
}

pub(super) fn not_in_input(what: &str) -> Unknown {
    Unknown::new(Cause::NotInInput, format!("{what}: not in the input"))
}
