//! Checks whether one certificate signed another.

use ring::signature::{self, UnparsedPublicKey};
use x509_parser::error::X509Error;
use x509_parser::oid_registry as oid;
use x509_parser::prelude::X509Certificate;
use x509_parser::public_key::PublicKey;

use super::Distrust;

const ECDSA_WITH_SHA1: &str = "1.2.840.10045.4.1";

pub fn check(child: &X509Certificate<'_>, parent: &X509Certificate<'_>) -> Result<(), Distrust> {
    let algorithm = &child.signature_algorithm.algorithm;
    let key = parent.public_key();
    let is_weak = [oid::OID_PKCS1_SHA1WITHRSA, oid::OID_SHA1_WITH_RSA, oid::OID_PKCS1_MD5WITHRSAENC]
        .contains(algorithm)
        || algorithm.to_id_string() == ECDSA_WITH_SHA1;
    if is_weak {
        return Err(Distrust::Refused("a certificate in the chain is signed with SHA-1 or MD5".to_owned()));
    }
    let unverifiable = || Distrust::Unverifiable("forecheck does not support the signature's algorithm or key size");
    let verified = match key.parsed() {
        // Go accepts 1024-bit RSA keys, which x509-parser does not verify.
        Ok(PublicKey::RSA(rsa)) if !(2_041..=8_192).contains(&rsa.key_size()) => {
            if !(1_017..=8_192).contains(&rsa.key_size()) {
                return Err(unverifiable());
            }
            let legacy = if *algorithm == oid::OID_PKCS1_SHA256WITHRSA {
                &signature::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY
            } else if *algorithm == oid::OID_PKCS1_SHA512WITHRSA {
                &signature::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY
            } else {
                return Err(unverifiable());
            };
            let key = UnparsedPublicKey::new(legacy, &key.subject_public_key.data);
            key.verify(child.tbs_certificate.as_ref(), &child.signature_value.data).is_ok()
        }
        _ => match child.verify_signature(Some(key)) {
            Err(X509Error::SignatureUnsupportedAlgorithm) => return Err(unverifiable()),
            result => result.is_ok(),
        },
    };
    if verified {
        Ok(())
    } else {
        Err(Distrust::Refused("a CA has the same name as the certificate's issuer, but a different key".to_owned()))
    }
}
