//! The install itself: its namespace, the version that it replaces, and its values.

use super::{Inquiry, Judgement, Unmet, fields};
use crate::finding::Basis;
use crate::formats::wording::{list, quote};
use crate::formats::{Version, VersionRange};
use crate::install::Phase;
use crate::k8s::kind;
use crate::rules::precondition::format::{OwnNamespace, Setting};
use crate::rules::precondition::value_path::{is_one_of, is_set};
use crate::unknown::Unknown;

impl Inquiry<'_> {
    pub(super) fn own_namespace(&self, wanted: &OwnNamespace) -> Judgement {
        let own = self.namespace;
        if let Some(name) = wanted.name.as_deref().filter(|name| !name.is_empty() && *name != own) {
            let message = format!("the install has to go into namespace {name}, and not into {own}.");
            return Ok(Some(Unmet { basis: Basis::Proof, ..Unmet::new(name, message, "Install it there.") }));
        }
        let Some(labels) = wanted.labels.as_ref().filter(|labels| !labels.is_empty()) else { return Ok(None) };
        let namespace = self.world.get(kind::NAMESPACE, "", own)?;
        let has = |label: &str, value: &str| namespace.as_ref().is_some_and(|it| it.labels()[label] == value);
        let absent = labels.iter().filter(|(label, value)| !has(label, &value.0));
        let absent: Vec<_> = absent.map(|(label, value)| format!("{label}={}", value.0)).collect();
        let message = format!("namespace {own} lacks the label {}.", list(&absent));
        let unmet = Unmet::new(&absent, message, "Label the namespace first, with `kubectl label namespace`.");
        Ok((!absent.is_empty()).then(|| unmet.may_come_if(self.may_be_made(kind::NAMESPACE, "", own, true))))
    }

    pub(super) fn upgrade_from(&self, range: &VersionRange) -> Judgement {
        if matches!(self.install.phase, Phase::Running | Phase::Rollback) {
            return Ok(None);
        }
        let Some(release) = self.release else {
            return Err(Unknown::because("upgradeFrom is judged only when Helm stores the release"));
        };
        let previous = self.install.previous.release.clone()?;
        // New values for the same version are no upgrade of the chart.
        let Some(previous) = previous.filter(|it| it.chart_version != release.chart_version) else { return Ok(None) };
        let version = Version::parse_partial(&previous.chart_version);
        let version =
            version.ok_or_else(|| Unknown::because(format!("{} is no version", quote(&previous.chart_version))))?;
        let message =
            format!("the release is at chart version {version}, and can be upgraded to this one only from {range}.");
        let unmet = Unmet::new(range.to_string(), message, "Upgrade to a version in that range first.");
        Ok((!range.allows(version)).then_some(Unmet { basis: Basis::Proof, ..unmet }))
    }
}

/// The value that is found may be a secret, so it is not shown.
pub fn value(Setting { one_of, found: (field, found), .. }: &Setting) -> Option<Unmet> {
    let wanted = match one_of.clone().map(Into::into) {
        Some(choices) if !is_one_of(found, &choices) => fields::describe(&choices),
        None if !is_set(found) => "set".to_owned(),
        _ => return None,
    };
    let message =
        format!("{field} has to be {wanted}, and {}.", if is_set(found) { "is something else" } else { "is not set" });
    Some(Unmet { basis: Basis::Proof, ..Unmet::new((field.to_string(), wanted), message, "Set it so.") })
}
