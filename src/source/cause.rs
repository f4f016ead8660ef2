//! Says why a connection failed, in words that name the cause and quote no credential.

use std::error::Error;

use kube::client::{AuthError, RustlsTlsError};

use crate::formats::wording::shortened;

const OLD_CLIENT_CERTIFICATE: &str = "the kubeconfig's client certificate is X.509 v1, which kubectl takes but \
    forecheck's TLS library does not. Use a v3 certificate or a token, or connect through `kubectl proxy`";

/// The server certificates that Go takes and rustls does not, by the name that rustls gives the error.
const REFUSED_SERVER_CERTIFICATES: [(&str, &str); 3] = [
    (
        "UnknownIssuer",
        "the server's certificate is not signed by a trusted CA. If certificate-authority pins the server's own \
         certificate, kubectl takes that but forecheck's TLS library does not: give it the CA that signed the certificate",
    ),
    (
        "CaUsedAsEndEntity",
        "the server's certificate is itself a CA certificate (CA:TRUE), as a self-signed one often is. kubectl takes \
         that but forecheck's TLS library does not: connect through `kubectl proxy`",
    ),
    ("UnsupportedCertVersion", "the server's certificate is X.509 v1, and forecheck's TLS library takes only v3"),
];

/// Returns the innermost cause, since the outer errors of an HTTP client only name its layers.
pub fn innermost(error: &(dyn Error + 'static)) -> String {
    chain(error).last().unwrap_or(error).to_string()
}

/// Explains why kube could not set up its client, or could not send a request.
pub fn of_client(error: &(dyn Error + 'static)) -> String {
    let cause = innermost(error);
    for layer in chain(error) {
        if let Some(error) = layer.downcast_ref() {
            return of_credentials(error);
        }
        match layer.downcast_ref() {
            Some(RustlsTlsError::InvalidPrivateKey(_)) if cause.contains("UnsupportedCertVersion") => {
                return OLD_CLIENT_CERTIFICATE.to_owned();
            }
            Some(error) => return format!("the kubeconfig's certificates cannot be used: {error}"),
            None => {}
        }
    }
    let known = REFUSED_SERVER_CERTIFICATES.iter().find(|(name, _)| cause.contains(name));
    known.map_or(cause, |(_, explanation)| (*explanation).to_owned())
}

/// kube's own messages quote the standard output of a credential plugin, which is where the token is.
fn of_credentials(error: &AuthError) -> String {
    match error {
        AuthError::AuthExecRun { cmd, out } => {
            let complaint = shortened(String::from_utf8_lossy(&out.stderr).trim().to_owned(), 300);
            format!("the kubeconfig's exec plugin {cmd} failed ({}) {complaint}", out.status).trim_end().to_owned()
        }
        AuthError::AuthExecStart(error) => format!("the kubeconfig's exec plugin cannot be started: {error}"),
        AuthError::AuthExecParse(_) => "the kubeconfig's exec plugin did not print a valid ExecCredential".to_owned(),
        other => other.to_string(),
    }
}

fn chain<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| Error::source(*error))
}
