//! Builds and judges a chain as Go's `Certificate.Verify` does.

use std::cell::Cell;

use time::OffsetDateTime;
use x509_parser::prelude::{X509Certificate, X509Extension, X509Version};

use super::{Der, names, parse, signature};

/// Go puts the same limit on the work that a served chain may cause.
const MAX_SIGNATURE_CHECKS: u32 = 100;
/// The extensions that Go understands: key usage, names, basic and name constraints, CRL points, policies,
/// policy mappings, policy constraints, extended key usage and inhibit-any-policy.
const KNOWN_EXTENSIONS: [&str; 10] = [
    "2.5.29.15",
    "2.5.29.17",
    "2.5.29.19",
    "2.5.29.30",
    "2.5.29.31",
    "2.5.29.32",
    "2.5.29.33",
    "2.5.29.36",
    "2.5.29.37",
    "2.5.29.54",
];

/// Each reason completes the sentence "the certificate does not verify: ...".
#[derive(Debug, PartialEq, Eq)]
pub enum Distrust {
    UnknownAuthority,
    Refused(String),
    Unverifiable(&'static str),
}

/// `served` starts with the leaf.
pub fn verify<'a>(
    served: &'a [Der],
    roots: impl IntoIterator<Item = &'a Der>,
    host: &str,
    now: OffsetDateTime,
) -> Result<(), Distrust> {
    let served: Option<Vec<_>> = served.iter().map(|der| parse(der)).collect();
    let Some([leaf, intermediates @ ..]) = served.as_deref() else {
        return Err(Distrust::Unverifiable("the certificate chain cannot be parsed"));
    };
    if served.iter().flatten().any(|certificate| certificate.raw_serial().first().is_some_and(|byte| byte & 0x80 != 0))
    {
        return Err(Distrust::Unverifiable(
            "a certificate has a negative serial number, which only Go before 1.23 accepts",
        ));
    }
    let roots: Vec<_> = roots.into_iter().filter_map(|der| parse(der)).collect();
    let search = Search { leaf, intermediates, roots: &roots, now, checks_left: Cell::new(MAX_SIGNATURE_CHECKS) };
    search.check_certificate(leaf, "the certificate")?;
    names::check_host(leaf, host)?;
    if roots.iter().any(|root| root.as_raw() == leaf.as_raw()) { Ok(()) } else { search.extend(&mut vec![leaf]) }
}

struct Search<'a> {
    leaf: &'a X509Certificate<'a>,
    intermediates: &'a [X509Certificate<'a>],
    roots: &'a [X509Certificate<'a>],
    now: OffsetDateTime,
    checks_left: Cell<u32>,
}

impl<'a> Search<'a> {
    /// Succeeds if any path from `chain` to a root does. A path that cannot be verified outweighs those that fail.
    fn extend(&self, chain: &mut Vec<&'a X509Certificate<'a>>) -> Result<(), Distrust> {
        let child = chain.last().copied().unwrap_or(self.leaf);
        let roots = self.roots.iter().map(|root| (root, true));
        let candidates = roots.chain(self.intermediates.iter().map(|intermediate| (intermediate, false)));
        let mut outcome = Distrust::UnknownAuthority;
        for (parent, is_root) in candidates.filter(|(parent, _)| parent.subject().as_raw() == child.issuer().as_raw()) {
            if chain.iter().any(|member| member.as_raw() == parent.as_raw()) {
                continue;
            }
            let Some(checks_left) = self.checks_left.get().checked_sub(1) else {
                return Err(Distrust::Unverifiable("the certificate chain has too many branches"));
            };
            self.checks_left.set(checks_left);
            let link =
                self.check_issuer(parent, is_root, chain.len() - 1).and_then(|()| signature::check(child, parent));
            chain.push(parent);
            let rest = if is_root || matches!(link, Err(Distrust::Refused(_))) { Ok(()) } else { self.extend(chain) };
            chain.pop();
            // If the rest of the path fails, it does not matter whether this link could be verified.
            match rest.and(link) {
                Ok(()) => return Ok(()),
                Err(Distrust::UnknownAuthority) => {}
                Err(_) if matches!(outcome, Distrust::Unverifiable(_)) => {}
                Err(distrust) => outcome = distrust,
            }
        }
        Err(outcome)
    }

    /// Checks what Go requires of every certificate in a chain, including the root.
    fn check_certificate(&self, certificate: &X509Certificate<'_>, title: &str) -> Result<(), Distrust> {
        let from = certificate.validity().not_before.to_datetime();
        let until = certificate.validity().not_after.to_datetime();
        let usage = certificate.extended_key_usage().ok().flatten().map(|extension| extension.value);
        let is_unknown = |extension: &X509Extension<'_>| {
            extension.critical && !KNOWN_EXTENSIONS.contains(&extension.oid.to_id_string().as_str())
        };
        let problem = if self.now > until {
            format!("expired on {}", until.date())
        } else if self.now < from {
            format!("is not valid before {}", from.date())
        } else if certificate.extensions().iter().any(is_unknown) {
            "has a critical extension that Go does not know".to_owned()
        } else if usage.is_some_and(|usage| !usage.any && !usage.server_auth) {
            "lacks the extended key usage serverAuth".to_owned()
        } else {
            return Ok(());
        };
        Err(Distrust::Refused(format!("{title} {problem}")))
    }

    fn check_issuer(
        &self,
        issuer: &X509Certificate<'_>,
        is_root: bool,
        intermediates_below: usize,
    ) -> Result<(), Distrust> {
        self.check_certificate(issuer, "the CA")?;
        let constraints = issuer.basic_constraints().ok().flatten().map(|extension| extension.value);
        let is_authority =
            constraints.map_or(is_root && issuer.version() != X509Version::V3, |constraints| constraints.ca);
        let max_intermediates = constraints.and_then(|constraints| constraints.path_len_constraint);
        let usage = issuer.key_usage().ok().flatten().map(|extension| extension.value);
        let problem = if !is_authority {
            "is not marked CA:TRUE"
        } else if usage.is_some_and(|usage| usage.flags != 0 && !usage.key_cert_sign()) {
            "lacks the key usage keyCertSign"
        } else if max_intermediates.is_some_and(|max| intermediates_below > max as usize) {
            "has a path length constraint that the chain exceeds"
        } else if let Ok(Some(extension)) = issuer.name_constraints() {
            return names::check_constraints(self.leaf, extension.value);
        } else {
            return Ok(());
        };
        Err(Distrust::Refused(format!("the CA {problem}")))
    }
}
