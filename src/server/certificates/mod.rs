//! The serving certificate: given as files, or made and renewed by the server itself.

mod authority;
pub mod files;
pub mod managed;

use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context as _, bail};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert, WebPkiClientVerifier};
use rustls::sign::CertifiedKey;
use rustls::{RootCertStore, ServerConfig};
use time::OffsetDateTime;
use tokio_rustls::TlsAcceptor;

use crate::metrics::METRICS;
use crate::tls;
use crate::x509::validity;

/// The pair that new connections get. Connections that are open keep theirs.
#[derive(Debug, Default)]
pub struct Serving(RwLock<Option<Arc<CertifiedKey>>>);

#[derive(Debug, thiserror::Error)]
enum Flaw {
    #[error("no whole PEM block \"CERTIFICATE\" found")]
    Certificate,
    #[error("the certificate expired on {}", .0.date())]
    Expired(OffsetDateTime),
    #[error("no whole, unencrypted PEM block \"PRIVATE KEY\" found")]
    Key,
    #[error("no usable pair: {0}")]
    Pair(rustls::Error),
}

impl Serving {
    pub fn is_loaded(&self) -> bool {
        self.0.read().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// With `client_authority`, only callers that hold a certificate from it get through.
    pub fn acceptor(self: Arc<Self>, client_authority: Option<&Path>) -> anyhow::Result<TlsAcceptor> {
        let provider = Arc::new(tls::provider());
        let builder = ServerConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
        let builder = match client_authority {
            None => builder.with_no_client_auth(),
            Some(path) => {
                let mut roots = RootCertStore::empty();
                if roots.add_parsable_certificates(certificates(&read(path)?)).0 == 0 {
                    bail!("{}: {}", path.display(), Flaw::Certificate);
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

    /// All in PEM. `authority` is only read for its expiry.
    fn load(&self, chain: &[u8], key: &[u8], authority: &[u8]) -> Result<(), Flaw> {
        let (pair, expiry) = pair(chain, key)?;
        let report = |name, expiry: OffsetDateTime| {
            METRICS.certificate_expiry.get_or_create(&[("certificate", name)]).set(expiry.unix_timestamp());
        };
        report("serving", expiry);
        let issuers = certificates(authority).into_iter().chain(pair.cert.iter().skip(1).cloned());
        if let Some(expiry) = issuers.filter_map(|issuer| validity(&issuer)).map(|(_, until)| until).max() {
            report("ca", expiry);
        }
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(pair));
        Ok(())
    }
}

impl ResolvesServerCert for Serving {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// A matching, unexpired pair, and when it expires.
fn pair(chain: &[u8], key: &[u8]) -> Result<(CertifiedKey, OffsetDateTime), Flaw> {
    let chain: Vec<_> =
        CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().map_err(|_| Flaw::Certificate)?;
    let (_, expiry) = chain.first().and_then(|leaf| validity(leaf)).ok_or(Flaw::Certificate)?;
    if expiry <= OffsetDateTime::now_utc() {
        return Err(Flaw::Expired(expiry));
    }
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| Flaw::Key)?;
    Ok((CertifiedKey::from_der(chain, key, &tls::provider()).map_err(Flaw::Pair)?, expiry))
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
