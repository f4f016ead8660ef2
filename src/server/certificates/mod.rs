//! The serving certificate: given as files, or made and renewed by the server itself.

mod authority;
pub mod files;
pub mod managed;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use parking_lot::RwLock;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert, WebPkiClientVerifier};
use rustls::sign::CertifiedKey;
use rustls::{RootCertStore, ServerConfig};
use time::OffsetDateTime;
use tokio_rustls::TlsAcceptor;

use crate::formats::x509::validity;
use crate::metrics::METRICS;
use crate::tls;

/// The certificate and key that new connections get. Open connections keep the ones that they started with.
#[derive(Debug, Default)]
pub struct Serving(RwLock<Option<Arc<CertifiedKey>>>);

#[derive(Debug, thiserror::Error)]
enum LoadError {
    #[error("there is no complete PEM block \"CERTIFICATE\"")]
    NoCertificate,
    #[error("the certificate expired on {}", .0.date())]
    Expired(OffsetDateTime),
    #[error("there is no complete, unencrypted PEM block \"PRIVATE KEY\"")]
    NoKey,
    #[error("the certificate and the key are not a valid pair: {0}")]
    UnusablePair(rustls::Error),
}

impl Serving {
    pub fn is_loaded(&self) -> bool {
        self.0.read().is_some()
    }

    /// With `client_authority`, only callers with a client certificate from that CA can connect.
    pub fn acceptor(self: Arc<Self>, client_authority: Option<&Path>) -> anyhow::Result<TlsAcceptor> {
        let provider = Arc::new(tls::provider());
        let builder = ServerConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
        let builder = match client_authority {
            None => builder.with_no_client_auth(),
            Some(path) => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(certificates(&read(path)?));
                if roots.is_empty() {
                    bail!("{}: {}", path.display(), LoadError::NoCertificate);
                }
                builder.with_client_cert_verifier(
                    WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build()?,
                )
            }
        };
        let mut config = builder.with_cert_resolver(self);
        // The API server never resumes a session.
        config.send_tls13_tickets = 0;
        Ok(Arc::new(config).into())
    }

    /// All arguments are PEM. `authority` is read only to report its expiry.
    fn load(&self, chain: &[u8], key: &[u8], authority: &[u8]) -> Result<(), LoadError> {
        let (pair, expiry) = parse_pair(chain, key)?;
        let report = |name, expiry: OffsetDateTime| {
            METRICS.certificate_expiry.get_or_create(&[("certificate", name)]).set(expiry.unix_timestamp());
        };
        report("serving", expiry);
        let issuers = certificates(authority).into_iter().chain(pair.cert.iter().skip(1).cloned());
        if let Some(expiry) = issuers.filter_map(|issuer| validity(&issuer)).map(|(_, until)| until).max() {
            report("ca", expiry);
        }
        *self.0.write() = Some(Arc::new(pair));
        Ok(())
    }
}

impl ResolvesServerCert for Serving {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.read().clone()
    }
}

/// Returns the pair and its expiry, if the key matches the certificate and the certificate has not expired.
fn parse_pair(chain: &[u8], key: &[u8]) -> Result<(CertifiedKey, OffsetDateTime), LoadError> {
    let chain: Vec<_> =
        CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().map_err(|_| LoadError::NoCertificate)?;
    let (_, expiry) = chain.first().and_then(|leaf| validity(leaf)).ok_or(LoadError::NoCertificate)?;
    if expiry <= OffsetDateTime::now_utc() {
        return Err(LoadError::Expired(expiry));
    }
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| LoadError::NoKey)?;
    Ok((CertifiedKey::from_der(chain, key, &tls::provider()).map_err(LoadError::UnusablePair)?, expiry))
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
