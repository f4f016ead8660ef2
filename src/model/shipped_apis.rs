//! Whether Kubernetes serves an object's API, as far as the shipped schemas tell.

use kube::core::Version as ApiVersion;

use crate::finding::Finding;
use crate::formats::Version;
use crate::formats::wording::quote;
use crate::install::Member;
use crate::k8s::kind;
use crate::k8s::schema::built_in::{self, MINORS};

const MAY_BE_LATER: &str =
    "This only warns, since a later Kubernetes than forecheck knows, or a distribution, may serve it.";

/// `is_deployed` tells that the object is sure to be sent to a cluster. Other files may be any tool's config.
pub fn refusal(member: &Member, version: Option<Version>, is_deployed: bool) -> Option<Finding> {
    let (api_version, name, group) = (&*member.api_version, &member.key.kind, &member.key.group);
    let minor = version.map(|version| version.1.min(*MINORS.end()));
    // The group of a CRD has a dot.
    let may_be_custom = kind::is_custom_group(group) && group.contains('.');
    if may_be_custom || built_in::kind(api_version, name, minor).is_some() {
        return None;
    }
    let served = || built_in::kinds().filter(|(.., minors)| minor.is_none_or(|minor| minors.contains(&minor)));
    let rank = |api_version: &str| ApiVersion::parse(api_version.rsplit('/').next().unwrap_or_default()).generation();
    let namesakes = served().filter(|(_, other, _)| other == name).map(|(other, ..)| other);
    let best =
        namesakes.max_by_key(|other| (kind::group_of(other) == group, !other.contains("alpha"), rank(other), *other));
    let is_slip = |other: &str| other.eq_ignore_ascii_case(name) || strsim::osa_distance(other, name) == 1;
    let meant = served().filter(|(other, kind, _)| *other == api_version && is_slip(kind)).map(|(_, it, _)| it).min();
    let who = match version {
        Some(Version(major, minor, _)) => format!("Kubernetes {major}.{minor} does not serve"),
        None => format!("no Kubernetes from 1.{} to 1.{} serves", MINORS.start(), MINORS.end()),
    };
    let message = format!("{who} the kind {} in {}.", quote(name), quote(api_version));
    let is_of_known_version = version.is_some_and(|version| MINORS.contains(&version.1));
    let (finding, may_be_later) = match (best, meant) {
        (Some(best), _) => {
            let may_be_later = kind::group_of(best) == group && rank(api_version) > rank(best) && !is_of_known_version;
            // What is alpha or beta now is bound to become stable.
            if may_be_later && (best.contains("alpha") || best.contains("beta")) {
                return None;
            }
            (Finding::new("apiVersion", message, format!("Use {best}, and check its fields.")), may_be_later)
        }
        (None, Some(meant)) => (Finding::new("kind", message, format!("Did you mean {meant}?")), false),
        (None, None) if !is_deployed && (group.is_empty() || kind::is_custom_group(group)) => return None,
        (None, None) => {
            let remedy =
                "Check the spelling of the kind and its group. If Kubernetes has removed it, remove the object.";
            let is_removed = name == "PodSecurityPolicy" || built_in::kind(api_version, name, None).is_some();
            (Finding::new("apiVersion", message, remedy), !is_removed)
        }
    };
    Some(finding.softened(may_be_later.then_some(MAY_BE_LATER)))
}
