//! Certificates for tests.

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

pub struct Authority {
    pub pem: String,
    pub key: String,
}

impl Authority {
    pub fn new(name: &str) -> Self {
        Self::with(name, |_| {})
    }

    pub fn expired() -> Self {
        Self::with("Expired CA", |it| it.not_after = rcgen::date_time_ymd(2020, 1, 1))
    }

    pub fn with(name: &str, adjust: impl FnOnce(&mut CertificateParams)) -> Self {
        let (mut parameters, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
        parameters.distinguished_name.push(DnType::CommonName, name);
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        adjust(&mut parameters);
        Self { pem: parameters.self_signed(&key).unwrap().pem(), key: key.serialize_pem() }
    }

    /// Like [`Self::issue`], as rustls takes them, with this CA at the end of the chain.
    pub fn identity(&self, host: &str) -> (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>) {
        let (certificate, key) = self.issue(host);
        let chain = CertificateDer::pem_slice_iter((certificate + &self.pem).as_bytes()).flatten().collect();
        (chain, PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap())
    }

    /// A certificate for `host` and its key, in PEM.
    pub fn issue(&self, host: &str) -> (String, String) {
        let issuer = Issuer::from_ca_cert_pem(&self.pem, KeyPair::from_pem(&self.key).unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        (
            CertificateParams::new([host.to_owned()]).unwrap().signed_by(&key, &issuer).unwrap().pem(),
            key.serialize_pem(),
        )
    }
}
