//! The admission webhook.

mod admission;
mod envelope;
mod limits;
mod listener;
mod logging;
mod response;
mod tls;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context as _;
use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use http::StatusCode;
use tokio::signal::unix::{SignalKind, signal};

use self::limits::Limits;
use self::listener::Listener;
pub use self::logging::Logging;
use crate::config::Config;
use crate::rules;
use crate::source::{Api, Source};

pub struct Options {
    pub listen: SocketAddr,
    pub health_listen: SocketAddr,
    pub tls_files: (PathBuf, PathBuf),
    pub config: Config,
}

/// What all requests share.
struct Server {
    config: Config,
    source: Source,
    limits: Limits,
    is_draining: AtomicBool,
}

pub async fn serve(options: Options, connect: impl Future<Output = anyhow::Result<Api>>) -> anyhow::Result<()> {
    let mut terminate = signal(SignalKind::terminate()).context("cannot listen for SIGTERM")?;
    let tls = tls::acceptor(&options.tls_files.0, &options.tls_files.1)?;
    let source = Source::watching(connect.await?, &[&rules::arc::CONTROLLERS]);
    let server = Arc::new(Server {
        config: options.config,
        source,
        limits: Limits::default(),
        is_draining: AtomicBool::new(false),
    });

    let webhook = Router::new().route("/mutate", post(admission::mutate)).route("/validate", post(admission::validate));
    let health = Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness));
    let webhook = Listener::start(options.listen, Some(tls), webhook.with_state(server.clone()), server.clone())?;
    Listener::start(options.health_listen, None, health.with_state(server.clone()), server.clone())?;
    tracing::info!(listen = %options.listen, health = %options.health_listen, version = env!("CARGO_PKG_VERSION"), "serving");

    let mut tick = tokio::time::interval(Duration::from_secs(1));
    loop {
        tokio::select! {
            _ = tick.tick() => server.source.sweep(),
            _ = terminate.recv() => break,
            _ = tokio::signal::ctrl_c() => break,
        }
    }
    server.is_draining.store(true, Ordering::Relaxed);
    webhook.close().await;
    Ok(())
}

/// A broken watch does not make the server unready: it then reads live, or admits with a warning.
async fn readiness(State(server): State<Arc<Server>>) -> (StatusCode, &'static str) {
    if server.is_draining.load(Ordering::Relaxed) {
        (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n")
    } else if server.source.watches().iter().all(|watch| watch.has_tried()) {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "starting\n")
    }
}
