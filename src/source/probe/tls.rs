//! The two kinds of TLS handshake that a probe makes.

use std::io;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    ClientConfig, ConfigBuilder, DigitallySignedStruct, Error, RootCertStore, SignatureScheme, WantsVerifier,
};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::Failure;
use crate::formats::x509::Der;
use crate::world::Probe;

/// Accepts any server, and records its chain even if the handshake then fails. No secret may be sent on this stream.
pub async fn collecting(
    probe: &Probe,
    stream: TcpStream,
    chain: &mut Vec<Der>,
) -> Result<TlsStream<TcpStream>, Failure> {
    let collector = Arc::new(Collector::default());
    let config = builder()?.dangerous().with_custom_certificate_verifier(collector.clone()).with_no_client_auth();
    let result = handshake(probe, stream, config).await;
    *chain = collector.0.get().cloned().unwrap_or_default();
    result
}

pub async fn verified(
    probe: &Probe,
    stream: TcpStream,
    roots: impl Iterator<Item = &Der>,
) -> Result<TlsStream<TcpStream>, Failure> {
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots.map(|der| CertificateDer::from(der.as_slice())));
    handshake(probe, stream, builder()?.with_root_certificates(store).with_no_client_auth()).await
}

fn builder() -> Result<ConfigBuilder<ClientConfig, WantsVerifier>, Failure> {
    let builder = ClientConfig::builder_with_provider(crate::tls::provider().into());
    builder.with_safe_default_protocol_versions().map_err(|error| Failure::Own(error.to_string()))
}

async fn handshake(probe: &Probe, stream: TcpStream, config: ClientConfig) -> Result<TlsStream<TcpStream>, Failure> {
    let name = ServerName::try_from(probe.host.clone())
        .map_err(|_| Failure::Own("the host name is not a valid TLS server name".to_owned()))?;
    TlsConnector::from(Arc::new(config)).connect(name, stream).await.map_err(|error: io::Error| {
        match error.get_ref().and_then(|inner| inner.downcast_ref()) {
            Some(Error::InvalidCertificate(_)) => {
                Failure::Own("the host's certificate does not verify, so no token was sent".to_owned())
            }
            Some(Error::InvalidMessage(_)) => Failure::Host("the host does not use TLS on this port".to_owned()),
            // Go still supports cipher suites that rustls has dropped.
            Some(_) => Failure::Own("the host and forecheck have no TLS version or cipher suite in common".to_owned()),
            None => Failure::Host("the host closed the connection during the TLS handshake".to_owned()),
        }
    })
}

#[derive(Debug, Default)]
struct Collector(OnceLock<Vec<Der>>);

impl ServerCertVerifier for Collector {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        others: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.0.get_or_init(|| std::iter::once(leaf).chain(others).map(|der| der.to_vec()).collect());
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let mut schemes = crate::tls::provider().signature_verification_algorithms.supported_schemes();
        schemes.push(SignatureScheme::ECDSA_NISTP521_SHA512);
        schemes
    }
}
