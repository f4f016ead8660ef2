//! Certificates as Go's `crypto/x509` treats them, since containerd and kapp-controller are what has to trust them.
//!
//! rustls disagrees with Go about many private CAs: it refuses a self-signed server certificate that is also a CA,
//! and accepts an expired root.

mod chain;
mod names;
mod pem;
mod signature;

pub use self::chain::{Distrust, verify};
pub use self::pem::{has_private_key, load};
use time::OffsetDateTime;
use x509_parser::prelude::{FromDer, X509Certificate};

pub type Der = Vec<u8>;

pub fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    X509Certificate::from_der(der).ok().filter(|(rest, _)| rest.is_empty()).map(|(_, certificate)| certificate)
}

/// Returns when the certificate becomes valid and when it expires.
pub fn validity(der: &[u8]) -> Option<(OffsetDateTime, OffsetDateTime)> {
    let (_, certificate) = X509Certificate::from_der(der).ok()?;
    Some((certificate.validity().not_before.to_datetime(), certificate.validity().not_after.to_datetime()))
}

/// Returns the fingerprint as `openssl x509 -fingerprint -sha256` prints it.
pub fn fingerprint(der: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, der);
    digest.as_ref().iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":")
}

/// Returns the served certificate that is furthest up the leaf's chain, and whether it is a root.
pub fn top(served: &[Der]) -> Option<(&Der, bool)> {
    let all: Vec<_> = served.iter().filter_map(|der| Some((der, parse(der)?))).collect();
    let is_root = |certificate: &X509Certificate<'_>| certificate.subject() == certificate.issuer();
    let chain = std::iter::successors(all.first(), |(_, child)| {
        all.iter().find(|(_, parent)| !is_root(child) && parent.subject() == child.issuer())
    });
    chain.take(all.len()).last().map(|(der, certificate)| (*der, is_root(certificate)))
}
