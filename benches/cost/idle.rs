//! The do-nothing server: axum over rustls, allowing everything without parsing it.

use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use axum::Router;
use axum::routing::post;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use crate::support::http::provider;
use crate::support::{Lab, Process, eventually};

pub const FLAG: &str = "--do-nothing";

/// In a process of its own, as forecheck is.
pub fn start(address: SocketAddr) -> Process {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let process = Process::start(command.arg(FLAG).arg(address.to_string()).arg(Lab::get().dir.join("tls")));
    eventually(10, "the do-nothing server listens", || TcpStream::connect(address).is_ok());
    process
}

#[tokio::main]
pub async fn serve(address: &str, tls: &Path) {
    let chain = CertificateDer::pem_file_iter(tls.join("tls.crt")).unwrap().flatten().collect();
    let key = PrivateKeyDer::from_pem_file(tls.join("tls.key")).unwrap();
    let config = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions().unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config.with_no_client_auth().with_single_cert(chain, key).unwrap()));
    let routes = TowerToHyperService::new(Router::new().fallback(post(allow)));
    let listener = tokio::net::TcpListener::bind(address).await.unwrap();
    while let Ok((stream, _)) = listener.accept().await {
        let (acceptor, routes) = (acceptor.clone(), routes.clone());
        stream.set_nodelay(true).unwrap();
        tokio::spawn(async move {
            let stream = TokioIo::new(acceptor.accept(stream).await.ok()?);
            hyper::server::conn::http1::Builder::new().serve_connection(stream, routes).await.ok()
        });
    }
}

async fn allow(body: String) -> ([(&'static str, &'static str); 1], String) {
    ([("content-type", "application/json")], answer_to(&body))
}

pub fn answer_to(body: &str) -> String {
    let uid = body.split_once(r#""uid":""#).and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
    let response = format!(r#"{{"uid":"{uid}","allowed":true}}"#);
    format!(r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{response}}}"#)
}
