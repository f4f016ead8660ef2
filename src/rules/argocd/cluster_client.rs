//! What stops Argo CD from building a client-go client out of a config that it has decoded.

use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject as _;

use super::cluster_config::ClusterConfig;
use crate::finding::Finding;
use crate::formats::json::Path;
use crate::formats::x509;

const EXEC_VERSIONS: [&str; 2] = ["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"];
const PROXY_SCHEMES: [&str; 3] = ["http", "https", "socks5"];

/// The findings have paths that start at `config`.
pub fn problems(config: &ClusterConfig, is_in_cluster: bool) -> Vec<Finding> {
    let mut findings = Vec::from_iter(proxy(config));
    // For its own cluster Argo CD takes the TLS settings from its pod, and runs no credential plugin.
    if is_in_cluster {
        findings.extend(static_credentials(config));
        return findings;
    }
    findings.extend(authority(config));
    findings.extend(client_certificate(config));
    if config.has("awsAuthConfig") {
        findings.extend(aws(config));
    } else if config.has("execProviderConfig") {
        findings.extend(exec_provider(config));
    } else {
        findings.extend(static_credentials(config));
    }
    findings
}

/// Each fault has one fixed message, which therefore serves as its key.
fn finding(message: &str, remedy: &str) -> Finding {
    Finding::new(Path::default(), message, remedy).keyed(message)
}

fn proxy(config: &ClusterConfig) -> Option<Finding> {
    let url = config.text("proxyUrl");
    let scheme = url.split_once(':').map_or("", |(scheme, _)| scheme).to_ascii_lowercase();
    if url.is_empty() || (PROXY_SCHEMES.contains(&scheme.as_str()) && !url.contains(|c: char| c.is_ascii_control())) {
        return None;
    }
    Some(finding("proxyUrl in config is not a valid proxy URL.", "Write http://, https:// or socks5:// and the host."))
}

fn authority(config: &ClusterConfig) -> Option<Finding> {
    let pem = config.bytes("tlsClientConfig.caData");
    if pem.is_empty() {
        None
    } else if config.has("tlsClientConfig.insecure") {
        let message =
            "tlsClientConfig in config has both caData and insecure: true, which the Kubernetes client refuses.";
        Some(finding(message, "Remove insecure, or else caData."))
    } else if x509::load(pem).is_empty() {
        let message = "tlsClientConfig.caData in config does not decode to a PEM certificate.";
        Some(finding(message, "Copy certificate-authority-data from the kubeconfig, and do not encode it again."))
    } else {
        None
    }
}

fn client_certificate(config: &ClusterConfig) -> Option<Finding> {
    let remedy = "Copy client-certificate-data and client-key-data from the kubeconfig, and do not encode them again.";
    let certificate = config.bytes("tlsClientConfig.certData");
    let key = config.bytes("tlsClientConfig.keyData");
    if certificate.is_empty() && key.is_empty() {
        return None;
    }
    if certificate.is_empty() || key.is_empty() {
        let message =
            "tlsClientConfig in config has only one of certData and keyData, so no client certificate is sent.";
        return Some(finding(message, remedy).doubt());
    }
    let Some(leaf) = x509::load(certificate).into_iter().next() else {
        return Some(finding("tlsClientConfig.certData in config does not decode to a PEM certificate.", remedy));
    };
    if !x509::has_private_key(key, &["PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY"]) {
        let message = "tlsClientConfig.keyData in config does not decode to an unencrypted PEM private key.";
        return Some(finding(message, remedy));
    }
    let message = "tlsClientConfig.keyData in config is not the key of certData.";
    (is_key_of(key, &leaf) == Some(false)).then(|| finding(message, remedy))
}

/// Returns `None` for a kind of key that Go may take and rustls does not.
fn is_key_of(key_pem: &[u8], certificate: &[u8]) -> Option<bool> {
    let key = rustls::crypto::ring::sign::any_supported_type(&PrivateKeyDer::from_pem_slice(key_pem).ok()?).ok()?;
    let certificate = x509::parse(certificate)?;
    Some(key.public_key()?.ends_with(&certificate.public_key().subject_public_key.data))
}

fn aws(config: &ClusterConfig) -> Option<Finding> {
    let message = "awsAuthConfig in config has no clusterName, and Argo CD uses it in place of any other credentials.";
    let remedy = "Set clusterName to the name of the EKS cluster, or remove awsAuthConfig.";
    config.text("awsAuthConfig.clusterName").is_empty().then(|| finding(message, remedy).doubt())
}

fn exec_provider(config: &ClusterConfig) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !EXEC_VERSIONS.contains(&config.text("execProviderConfig.apiVersion")) {
        let message =
            "execProviderConfig.apiVersion in config is missing, or is not one that the Kubernetes client knows.";
        findings.push(finding(message, "Set it to client.authentication.k8s.io/v1beta1, or to its v1."));
    }
    // With a client certificate the command is never run.
    let has_certificate =
        ["tlsClientConfig.certData", "tlsClientConfig.keyData"].iter().all(|path| !config.bytes(path).is_empty());
    if config.text("execProviderConfig.command").is_empty() && !has_certificate {
        let message = "execProviderConfig.command in config is missing.";
        findings.push(finding(message, "Name the program that prints the credentials, or remove execProviderConfig."));
    }
    findings
}

fn static_credentials(config: &ClusterConfig) -> Option<Finding> {
    let token = config.text("bearerToken");
    if !token.is_empty() && !config.text("username").is_empty() {
        let message = "config has both username and bearerToken, which the Kubernetes client refuses.";
        Some(finding(message, "Remove one of the two."))
    } else if token.contains(|c: char| c.is_ascii_control() && c != '\t') {
        let message =
            "bearerToken in config has a line break or a control character, which an HTTP header cannot hold.";
        Some(finding(message, "Remove that character."))
    } else {
        None
    }
}
