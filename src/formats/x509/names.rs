//! The names that a certificate is for, and the names that a CA may sign for.

use std::net::IpAddr;

use x509_parser::extensions::{GeneralName, GeneralSubtree, NameConstraints};
use x509_parser::prelude::X509Certificate;

use super::Distrust;

/// Only the subject alternative names count; Go dropped the common name in 1.15.
fn names<'a>(certificate: &'a X509Certificate<'_>) -> &'a [GeneralName<'a>] {
    certificate.subject_alternative_name().ok().flatten().map_or(&[], |names| &names.value.general_names)
}

pub fn check_host(leaf: &X509Certificate<'_>, host: &str) -> Result<(), Distrust> {
    let address = host.parse::<IpAddr>().ok();
    let host = host.trim_end_matches('.');
    let is_for_host = |name: &GeneralName<'_>| match (name, address) {
        (GeneralName::IPAddress(bytes), Some(IpAddr::V4(address))) => {
            *bytes == address.octets() || *bytes == address.to_ipv6_mapped().octets()
        }
        (GeneralName::IPAddress(bytes), Some(IpAddr::V6(address))) => *bytes == address.octets(),
        (GeneralName::DNSName(pattern), None) => match (pattern.strip_prefix("*."), host.split_once('.')) {
            (Some(suffix), Some((_, parent))) => suffix.eq_ignore_ascii_case(parent),
            _ => pattern.eq_ignore_ascii_case(host),
        },
        _ => false,
    };
    match names(leaf) {
        [] => Err(Distrust::Refused(
            "the certificate has no subject alternative name, and its common name does not count".to_owned(),
        )),
        names if names.iter().any(is_for_host) => Ok(()),
        _ if address.is_some() => {
            Err(Distrust::Refused(format!("the certificate has no IP subject alternative name for {host}")))
        }
        _ => Err(Distrust::Refused(format!("the certificate has no subject alternative name for {host}"))),
    }
}

/// Every name of the leaf has to pass, not only the one that was dialled.
pub fn check_constraints(leaf: &X509Certificate<'_>, constraints: &NameConstraints<'_>) -> Result<(), Distrust> {
    for name in names(leaf) {
        let verdicts = |subtrees: &Option<Vec<GeneralSubtree<'_>>>| -> Result<Vec<bool>, Distrust> {
            subtrees.iter().flatten().filter_map(|subtree| is_within(name, &subtree.base)).collect()
        };
        let permitted = verdicts(&constraints.permitted_subtrees)?;
        let excluded = verdicts(&constraints.excluded_subtrees)?;
        if excluded.contains(&true) || !(permitted.is_empty() || permitted.contains(&true)) {
            return Err(Distrust::Refused(
                "the CA's name constraints forbid one of the certificate's names".to_owned(),
            ));
        }
    }
    Ok(())
}

/// Returns `None` if the constraint is on another type of name.
fn is_within(name: &GeneralName<'_>, constraint: &GeneralName<'_>) -> Option<Result<bool, Distrust>> {
    match (name, constraint) {
        (GeneralName::DNSName(name), GeneralName::DNSName(domain)) => {
            let name = name.to_ascii_lowercase();
            let domain = domain.to_ascii_lowercase();
            let is_boundary =
                |rest: &str| domain.is_empty() || domain.starts_with('.') || rest.is_empty() || rest.ends_with('.');
            Some(Ok(name.strip_suffix(&domain).is_some_and(is_boundary)))
        }
        (GeneralName::IPAddress(address), GeneralName::IPAddress(range)) => {
            let (network, mask) = range.split_at(range.len() / 2);
            Some(Ok(address.len() == mask.len()
                && address.iter().zip(network).zip(mask).all(|((byte, prefix), mask)| byte & mask == prefix & mask)))
        }
        (GeneralName::URI(_), GeneralName::URI(_)) | (GeneralName::RFC822Name(_), GeneralName::RFC822Name(_)) => Some(
            Err(Distrust::Unverifiable("the CA constrains URIs or email addresses, which forecheck does not check")),
        ),
        _ => None,
    }
}
