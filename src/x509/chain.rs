//! Builds and judges a chain as Go's `Certificate.Verify` does.

use std::cell::Cell;

use time::OffsetDateTime;
use x509_parser::prelude::{X509Certificate, X509Version};

use super::{Der, names, parse, signature};

/// Go's own bound on the work that a served chain may cause.
const MAX_SIGNATURE_CHECKS: u32 = 100;
/// The extensions that Go understands: key usage, names, basic and name constraints, CRL points, policies,
/// policy mappings, policy constraints, extended key usage and inhibit-any-policy.
const UNDERSTOOD: [&str; 10] = [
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
        return Err(Distrust::Unverifiable("it cannot be parsed"));
    };
    if served.iter().flatten().any(|it| it.raw_serial().first().is_some_and(|byte| byte & 0x80 != 0)) {
        return Err(Distrust::Unverifiable("it has a negative serial number, which only Go before 1.23 accepts"));
    }
    let roots: Vec<_> = roots.into_iter().filter_map(|der| parse(der)).collect();
    let search = Search { leaf, intermediates, roots: &roots, now, checks_left: Cell::new(MAX_SIGNATURE_CHECKS) };
    search.check_own(leaf, "it")?;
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
    /// Succeeds if any way up from `chain` does. A way that cannot be verified outweighs those that fail.
    fn extend(&self, chain: &mut Vec<&'a X509Certificate<'a>>) -> Result<(), Distrust> {
        let child = chain.last().copied().unwrap_or(self.leaf);
        let candidates = self.roots.iter().map(|it| (it, true)).chain(self.intermediates.iter().map(|it| (it, false)));
        let mut outcome = Distrust::UnknownAuthority;
        for (parent, is_root) in candidates.filter(|(it, _)| it.subject().as_raw() == child.issuer().as_raw()) {
            if chain.iter().any(|it| it.as_raw() == parent.as_raw()) {
                continue;
            }
            self.checks_left.set(
                self.checks_left
                    .get()
                    .checked_sub(1)
                    .ok_or(Distrust::Unverifiable("its chain has too many branches"))?,
            );
            let link =
                self.check_issuer(parent, is_root, chain.len() - 1).and_then(|()| signature::check(child, parent));
            chain.push(parent);
            let rest = if is_root || matches!(link, Err(Distrust::Refused(_))) { Ok(()) } else { self.extend(chain) };
            chain.pop();
            // An unverifiable link to nowhere is still no way up.
            match rest.and(link) {
                Ok(()) => return Ok(()),
                Err(Distrust::UnknownAuthority) => {}
                Err(_) if matches!(outcome, Distrust::Unverifiable(_)) => {}
                Err(distrust) => outcome = distrust,
            }
        }
        Err(outcome)
    }

    /// What holds for every certificate in a chain, the root included.
    fn check_own(&self, certificate: &X509Certificate<'_>, title: &str) -> Result<(), Distrust> {
        let (from, until) =
            (certificate.validity().not_before.to_datetime(), certificate.validity().not_after.to_datetime());
        let usage = certificate.extended_key_usage().ok().flatten().map(|it| it.value);
        let is_unknown = |it: &x509_parser::extensions::X509Extension<'_>| {
            it.critical && !UNDERSTOOD.contains(&it.oid.to_id_string().as_str())
        };
        let problem = match () {
            () if self.now > until => format!("expired on {}", until.date()),
            () if self.now < from => format!("is not valid before {}", from.date()),
            () if certificate.extensions().iter().any(is_unknown) => {
                "has a critical extension that Go does not know".to_owned()
            }
            () if usage.is_some_and(|usage| !usage.any && !usage.server_auth) => {
                "is not for servers, by its extended key usage".to_owned()
            }
            () => return Ok(()),
        };
        Err(Distrust::Refused(format!("{title} {problem}")))
    }

    fn check_issuer(
        &self,
        issuer: &X509Certificate<'_>,
        is_root: bool,
        intermediates_below: usize,
    ) -> Result<(), Distrust> {
        self.check_own(issuer, "its CA")?;
        let constraints = issuer.basic_constraints().ok().flatten().map(|it| it.value);
        let is_authority = constraints.map_or(is_root && issuer.version() != X509Version::V3, |it| it.ca);
        let problem = match () {
            () if !is_authority => "is not marked CA:TRUE",
            () if issuer
                .key_usage()
                .ok()
                .flatten()
                .is_some_and(|it| it.value.flags != 0 && !it.value.key_cert_sign()) =>
            {
                "lacks the key usage keyCertSign"
            }
            () if constraints
                .and_then(|it| it.path_len_constraint)
                .is_some_and(|most| intermediates_below > most as usize) =>
            {
                "allows fewer intermediates"
            }
            () => {
                return issuer
                    .name_constraints()
                    .ok()
                    .flatten()
                    .map_or(Ok(()), |it| names::check_constraints(self.leaf, it.value));
            }
        };
        Err(Distrust::Refused(format!("its CA {problem}")))
    }
}
