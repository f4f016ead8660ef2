//! Sends requests to hosts outside the cluster. A probe is a single request, and follows no redirect.

mod dial;
mod tls;
mod vet;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use http::{Request, header};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::formats::json::tree::{self, Budget};
use crate::formats::x509::Der;
use crate::unknown::Unknown;
use crate::world::{Channel, Probe, Response};

/// The limit is short enough to leave an admission review time to say that the host was slow.
const TIME_LIMIT: Duration = Duration::from_millis(2_500);
const MAX_BYTES: usize = 64 << 10;
/// A registry answers 404 for a manifest of a type that the client does not name.
const MANIFEST_TYPES: &str = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json, */*";

static SLOTS: Semaphore = Semaphore::const_new(8);
static SYSTEM_ROOTS: LazyLock<Arc<[Der]>> =
    LazyLock::new(|| rustls_native_certs::load_native_certs().certs.iter().map(|der| der.to_vec()).collect());

enum Failure {
    /// The host failed, which a rule may report.
    Host(String),
    /// forecheck refused or was unable to ask, which says nothing about the host.
    Own(String),
}

pub async fn send(probe: &Probe) -> Result<Response, Unknown> {
    let _slot = SLOTS.acquire().await;
    let mut response = Response { system_roots: SYSTEM_ROOTS.clone(), ..Response::default() };
    let timed_out = || Failure::Host(format!("there was no answer in {:.1} s", TIME_LIMIT.as_secs_f32()));
    match timeout(TIME_LIMIT, attempt(probe, &mut response)).await.unwrap_or_else(|_| Err(timed_out())) {
        Ok(()) => Ok(response),
        Err(Failure::Host(failure)) => Ok(Response { failure: Some(failure), ..response }),
        Err(Failure::Own(reason)) => Err(Unknown::because(format!("{probe}: {reason}"))),
    }
}

async fn attempt(probe: &Probe, response: &mut Response) -> Result<(), Failure> {
    let stream = dial::connect(probe).await?;
    match &probe.channel {
        Channel::Plain => exchange(probe, stream, response).await,
        Channel::Unverified => {
            exchange(probe, tls::collecting(probe, stream, &mut response.chain).await?, response).await
        }
        Channel::Registry { .. } => {
            exchange(probe, tls::verified(probe, stream, SYSTEM_ROOTS.iter()).await?, response).await
        }
        Channel::Verified { roots, .. } => {
            exchange(probe, tls::verified(probe, stream, SYSTEM_ROOTS.iter().chain(roots)).await?, response).await
        }
    }
}

async fn exchange(
    probe: &Probe,
    stream: impl AsyncRead + AsyncWrite + Unpin,
    response: &mut Response,
) -> Result<(), Failure> {
    let authority = probe.to_string();
    let authority = authority.trim_end_matches(if probe.channel == Channel::Plain { ":80" } else { ":443" });
    let mut request = Request::builder().method(&probe.method).uri(&probe.path).header(header::HOST, authority);
    request = request.header(header::USER_AGENT, super::USER_AGENT).header(header::CONNECTION, "close");
    if let Channel::Verified { authorization, .. } = &probe.channel {
        request = request.header(header::AUTHORIZATION, authorization);
    }
    if let Channel::Registry { token } = &probe.channel {
        request = request.header(header::ACCEPT, MANIFEST_TYPES);
        if !token.is_empty() {
            request = request.header(header::AUTHORIZATION, format!("Bearer {token}"));
        }
    }
    if probe.json.is_some() {
        request = request
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::ORIGIN, format!("https://{authority}"));
    }
    let request = request.body(Full::new(Bytes::from(probe.json.clone().unwrap_or_default())));
    let request = request
        .map_err(|_| Failure::Own("the token or the path contains a character that is not valid in HTTP".to_owned()))?;

    let not_http = |_| Failure::Host("the host did not send an HTTP response".to_owned());
    let mut client = hyper::client::conn::http1::Builder::new();
    let (mut sender, connection) =
        client.max_buf_size(MAX_BYTES).handshake(TokioIo::new(stream)).await.map_err(not_http)?;
    let read_response = async move {
        let (head, body) = sender.send_request(request).await.map_err(not_http)?.into_parts();
        response.status = head.status.as_u16();
        response.headers = head.headers;
        if matches!(probe.channel, Channel::Verified { .. } | Channel::Registry { .. }) {
            let body = Limited::new(body, MAX_BYTES).collect().await.map(|body| body.to_bytes()).unwrap_or_default();
            response.json = tree::read(&String::from_utf8_lossy(&body), &Budget::default()).unwrap_or_default();
        }
        Ok(())
    };
    // The connection only has to be polled. If it fails, reading the response fails too.
    let drive = async {
        connection.await.ok();
        std::future::pending().await
    };
    tokio::select! { result = read_response => result, never = drive => never }
}
