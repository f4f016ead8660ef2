//! Issues forecheck's own CA and serving certificate, and decides when each is due.
//!
//! A new CA first only joins the bundle. It signs a serving certificate once the API server trusts it, and the
//! old CA stays in the bundle until it expires, so that every replica's certificate verifies at every moment.

use std::time::Duration;

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair, KeyUsagePurpose,
};
use time::OffsetDateTime;
use x509_parser::extensions::GeneralName;
use x509_parser::parse_x509_certificate;

use super::{certificates, parse_pair};
use crate::formats::x509::validity;

/// How many serving certificates' lifetimes a CA lasts.
const AUTHORITY_LIFETIMES: u32 = 10;
const PEM_END: &str = "-----END CERTIFICATE-----";

/// What the Secret holds, all in PEM.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Material {
    /// The CAs to trust. The first one signs new certificates.
    pub bundle: String,
    pub authority_key: String,
    pub certificate: String,
    pub key: String,
}

pub struct Policy {
    pub host: String,
    pub lifetime: Duration,
}

impl Material {
    /// Takes the next step of the rotation, if one is due. Whatever is missing, broken or expired is replaced at once.
    pub fn renewed(&self, policy: &Policy, is_bundle_trusted: bool, now: OffsetDateTime) -> Result<Self, rcgen::Error> {
        let mut next = self.clone();
        let blocks = self.bundle.split_inclusive(PEM_END).map(str::trim);
        next.bundle = blocks
            .filter(|pem| first_validity(pem).is_some_and(|(_, until)| until > now))
            .flat_map(|pem| [pem, "\n"])
            .collect();
        let is_new_authority =
            parse_pair(next.bundle.as_bytes(), next.authority_key.as_bytes()).is_err() || is_due(&next.bundle, now);
        if is_new_authority {
            next.add_authority(policy, now)?;
        }
        let signer = next.signer(policy);
        let wants_change = signer != Some(0) || is_due(&next.certificate, now);
        let can_change = signer == Some(0) || (is_bundle_trusted && !is_new_authority);
        if signer.is_none() || (wants_change && can_change) {
            next.issue(policy, now)?;
        }
        Ok(next)
    }

    /// Returns the position in the bundle of the CA that signed the serving certificate, if that is still usable.
    fn signer(&self, policy: &Policy) -> Option<usize> {
        let (pair, _) = parse_pair(self.certificate.as_bytes(), self.key.as_bytes()).ok()?;
        let (_, leaf) = parse_x509_certificate(pair.cert.first()?).ok()?;
        let names = leaf.subject_alternative_name().ok()??;
        if !names.value.general_names.contains(&GeneralName::DNSName(&policy.host)) {
            return None;
        }
        certificates(self.bundle.as_bytes()).iter().position(|der| {
            parse_x509_certificate(der)
                .is_ok_and(|(_, authority)| leaf.verify_signature(Some(authority.public_key())).is_ok())
        })
    }

    fn add_authority(&mut self, policy: &Policy, now: OffsetDateTime) -> Result<(), rcgen::Error> {
        let name = format!("forecheck CA {}", now.unix_timestamp());
        let mut parameters = parameters(Vec::new(), &name, policy.lifetime * AUTHORITY_LIFETIMES, now)?;
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        self.bundle.insert_str(0, &parameters.self_signed(&key)?.pem());
        self.authority_key = key.serialize_pem();
        Ok(())
    }

    fn issue(&mut self, policy: &Policy, now: OffsetDateTime) -> Result<(), rcgen::Error> {
        let issuer = Issuer::from_ca_cert_pem(&self.bundle, KeyPair::from_pem(&self.authority_key)?)?;
        let mut parameters = parameters(vec![policy.host.clone()], "forecheck", policy.lifetime, now)?;
        parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        parameters.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        self.certificate = parameters.signed_by(&key, &issuer)?.pem();
        self.key = key.serialize_pem();
        Ok(())
    }
}

fn parameters(
    hosts: Vec<String>,
    name: &str,
    lifetime: Duration,
    now: OffsetDateTime,
) -> Result<CertificateParams, rcgen::Error> {
    let mut parameters = CertificateParams::new(hosts)?;
    parameters.distinguished_name.push(DnType::CommonName, name);
    // The start is backdated in case the API server's clock is behind.
    parameters.not_before = now - (lifetime / 20).min(Duration::from_hours(1));
    parameters.not_after = now + lifetime;
    Ok(parameters)
}

/// Returns when the first certificate in `pem` becomes valid and when it expires.
fn first_validity(pem: &str) -> Option<(OffsetDateTime, OffsetDateTime)> {
    validity(certificates(pem.as_bytes()).first()?)
}

/// A certificate is due for renewal in the last third of its lifetime.
fn is_due(pem: &str, now: OffsetDateTime) -> bool {
    first_validity(pem).is_none_or(|(from, until)| until - now < (until - from) / 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: Duration = Duration::from_hours(24);

    fn policy() -> Policy {
        Policy { host: "forecheck.forecheck.svc".to_owned(), lifetime: DAY * 90 }
    }

    #[test]
    fn a_new_authority_signs_only_once_it_is_trusted_and_the_old_one_stays_until_it_expires() {
        let policy = policy();
        let start = OffsetDateTime::now_utc();
        let on_day = |material: &Material, day: u32, is_trusted| {
            material.renewed(&policy, is_trusted, start + DAY * day).unwrap()
        };
        let first = on_day(&Material::default(), 0, false);
        assert!(first.signer(&policy) == Some(0) && on_day(&first, 59, true) == first);

        let renewed = on_day(&first, 61, true);
        assert!(renewed.certificate != first.certificate && renewed.bundle == first.bundle);

        let overlapping = on_day(&on_day(&renewed, 599, true), 601, true);
        assert_eq!(overlapping.signer(&policy), Some(1));
        assert!(on_day(&overlapping, 602, false) == overlapping);
        let changed = on_day(&overlapping, 602, true);
        assert!(changed.signer(&policy) == Some(0) && changed.bundle.ends_with(&first.bundle));
        assert!(!on_day(&changed, 901, true).bundle.contains(&first.bundle));
    }

    #[test]
    fn whatever_is_broken_is_replaced_at_once() {
        let policy = policy();
        let now = OffsetDateTime::now_utc();
        let good = Material::default().renewed(&policy, false, now).unwrap();
        let expired = Material::default().renewed(&policy, false, now - DAY * 1000).unwrap();
        let elsewhere =
            Material::default().renewed(&Policy { host: "other.svc".to_owned(), ..policy }, false, now).unwrap();
        for broken in [
            expired,
            elsewhere,
            Material { key: "junk".to_owned(), ..good.clone() },
            Material { bundle: "junk".to_owned(), ..good },
        ] {
            assert_eq!(broken.renewed(&policy, false, now).unwrap().signer(&policy), Some(0));
        }
    }
}
