//! The serving certificate.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

pub fn acceptor(certificate: &Path, key: &Path) -> anyhow::Result<TlsAcceptor> {
    let read = |path: &Path| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(&read(certificate)?).collect();
    let Some(chain) = chain.ok().filter(|chain| !chain.is_empty()) else {
        bail!("{}: no whole PEM block \"CERTIFICATE\" found", certificate.display());
    };
    let Ok(private_key) = PrivateKeyDer::from_pem_slice(&read(key)?) else {
        bail!("{}: no whole, unencrypted PEM block \"PRIVATE KEY\" found", key.display());
    };
    let config = rustls::ServerConfig::builder_with_provider(crate::tls::provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, private_key)
        .with_context(|| format!("{} and {} are no usable pair", certificate.display(), key.display()))?;
    Ok(Arc::new(config).into())
}
