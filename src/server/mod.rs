//! The admission webhook.

mod admission;
mod certificates;
pub mod envelope;
mod events;
mod limits;
mod listener;
mod logging;
mod record;
pub mod response;
mod upkeep;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use anyhow::Context as _;
use axum::Router;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use http::{StatusCode, header};
use tokio::signal::unix::{SignalKind, signal};

use self::certificates::Serving;
use self::certificates::files::Files;
use self::certificates::managed::Managed;
use self::events::Events;
use self::limits::Limits;
use self::listener::Listener;
pub use self::logging::Logging;
pub use self::upkeep::{Certificates, LoadConfig};
use crate::config::Config;
use crate::metrics::METRICS;
use crate::rules;
use crate::source::{Api, Source};

pub struct Options {
    pub listen: SocketAddr,
    pub health_listen: SocketAddr,
    pub certificates: Certificates,
    pub client_authority: Option<PathBuf>,
    pub load_config: LoadConfig,
    /// How long to keep answering after SIGTERM, while the Service stops routing here.
    pub shutdown_delay: Duration,
}

/// What all requests share.
struct Server {
    config: RwLock<Arc<Config>>,
    certificate: Arc<Serving>,
    source: Source,
    limits: Limits,
    events: Events,
    /// Whether a connection needs a client certificate.
    verifies_callers: bool,
    is_draining: AtomicBool,
}

impl Server {
    fn config(&self) -> Arc<Config> {
        self.config.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set_config(&self, config: Config) {
        *self.config.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(config);
    }
}

pub async fn serve(options: Options, connect: impl Future<Output = anyhow::Result<Api>>) -> anyhow::Result<()> {
    let mut terminate = signal(SignalKind::terminate()).context("cannot listen for SIGTERM")?;
    let mut interrupt = signal(SignalKind::interrupt()).context("cannot listen for SIGINT")?;
    let config = (options.load_config)()?;
    let certificate = Arc::new(Serving::default());
    let tls = certificate.clone().acceptor(options.client_authority.as_deref())?;
    let mut files = match &options.certificates {
        Certificates::Files(certificate, key) => Some(Files::new(certificate.clone(), key.clone())),
        Certificates::Managed { .. } => None,
    };
    files.as_mut().map(|files| files.refresh(&certificate)).transpose()?;

    let api = connect.await?;
    let server = Arc::new(Server {
        config: RwLock::new(Arc::new(config)),
        certificate,
        source: Source::watching(api.clone(), rules::WATCHED),
        limits: Limits::default(),
        events: Events::start(api.clone()),
        verifies_callers: options.client_authority.is_some(),
        is_draining: AtomicBool::new(false),
    });
    record::start_counters_at_zero();
    let webhook = Router::new().route("/mutate", post(admission::mutate)).route("/validate", post(admission::validate));
    let health =
        Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness)).route("/metrics", get(metrics));
    let webhook = Listener::start(options.listen, Some(tls), webhook.with_state(server.clone()), server.clone())?;
    Listener::start(options.health_listen, None, health.with_state(server.clone()), server.clone())?;

    tokio::spawn(upkeep::follow_config(server.clone(), options.load_config));
    if let Some(files) = files {
        tokio::spawn(upkeep::follow_files(server.clone(), files));
    }
    if let Certificates::Managed { namespace, lifetime } = options.certificates {
        tokio::spawn(upkeep::follow_secret(server.clone(), Managed::new(api, namespace, lifetime)));
    }
    let version = env!("CARGO_PKG_VERSION");
    tracing::info!(listen = %options.listen, health = %options.health_listen, version, "serving");

    let delay = tokio::select! {
        _ = terminate.recv() => options.shutdown_delay,
        _ = interrupt.recv() => Duration::ZERO,
    };
    server.is_draining.store(true, Ordering::Relaxed);
    tracing::info!(seconds = delay.as_secs(), "draining");
    tokio::time::timeout(delay, interrupt.recv()).await.ok();
    webhook.close().await;
    Ok(())
}

/// A broken watch does not make the server unready: it then reads live, or admits with a warning.
async fn readiness(State(server): State<Arc<Server>>) -> (StatusCode, &'static str) {
    let obstacle = match () {
        () if server.is_draining.load(Ordering::Relaxed) => "shutting down\n",
        () if !server.certificate.is_loaded() => "no certificate yet\n",
        () if server.source.watches().iter().any(|watch| watch.is_starting()) => "starting\n",
        () => return (StatusCode::OK, "ok\n"),
    };
    (StatusCode::SERVICE_UNAVAILABLE, obstacle)
}

async fn metrics(State(server): State<Arc<Server>>) -> impl IntoResponse {
    for watch in server.source.watches() {
        METRICS.watch_healthy.get_or_create(&[("resource", watch.catalog.kind.plural)]).set(watch.is_healthy().into());
    }
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], METRICS.encode())
}
