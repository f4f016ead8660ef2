//! The admission webhook.

mod admission;
mod certificates;
mod configurations;
pub mod envelope;
mod events;
mod limits;
mod listener;
mod logging;
mod paths;
mod record;
mod reload;
pub mod response;
mod second_look;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context as _;
use arc_swap::ArcSwap;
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
use self::paths::Paths;
pub use self::reload::{Certificates, LoadConfig};
use self::second_look::SecondLooks;
use crate::config::Config;
use crate::metrics::METRICS;
use crate::source::{Api, Source};

/// How long readiness waits for the first reads from the API server.
const STARTUP_GRACE: Duration = Duration::from_secs(3);

pub struct Options {
    pub listen: SocketAddr,
    pub health_listen: SocketAddr,
    pub certificates: Certificates,
    pub client_authority: Option<PathBuf>,
    pub load_config: LoadConfig,
    /// How long to keep answering after SIGTERM, while the Service stops routing here.
    pub shutdown_delay: Duration,
    /// How long the Event for something that is missing waits to be confirmed.
    pub second_look: Duration,
}

/// What all requests share.
struct Server {
    config: ArcSwap<Config>,
    certificate: Arc<Serving>,
    source: Source,
    limits: Limits,
    events: Events,
    second_looks: SecondLooks,
    /// Whether a connection needs a client certificate.
    verifies_callers: bool,
    paths: Paths,
    started: Instant,
    has_tried_paths: AtomicBool,
    is_draining: AtomicBool,
}

impl Server {
    fn config(&self) -> Arc<Config> {
        self.config.load_full()
    }

    fn is_starting(&self) -> bool {
        let has_tried =
            self.has_tried_paths.load(Ordering::Relaxed) && self.source.watches().iter().all(|watch| watch.has_tried());
        !has_tried && self.started.elapsed() < STARTUP_GRACE
    }

    fn set_config(&self, config: Config) {
        self.config.store(Arc::new(config));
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
        source: Source::watching(api.clone(), &config.rules.watched_catalogs()),
        config: ArcSwap::from_pointee(config),
        certificate,
        second_looks: SecondLooks::new(options.second_look),
        limits: Limits::default(),
        events: Events::start(api.clone()),
        verifies_callers: options.client_authority.is_some(),
        paths: Paths::new(api.clone(), options.client_authority.is_some()),
        started: Instant::now(),
        has_tried_paths: AtomicBool::new(false),
        is_draining: AtomicBool::new(false),
    });
    record::start_counters_at_zero(&server.config().rules);
    let webhook = ["/", "/mutate", "/mutate/{secret}", "/validate", "/validate/{secret}"]
        .into_iter()
        .fold(Router::new(), |routes, path| routes.route(path, post(admission::respond)));
    let health =
        Router::new().route("/healthz", get("ok\n")).route("/readyz", get(readiness)).route("/metrics", get(metrics));
    let webhook = Listener::start(options.listen, Some(tls), webhook.with_state(server.clone()), server.clone())?;
    Listener::start(options.health_listen, None, health.with_state(server.clone()), server.clone())?;

    tokio::spawn(reload::follow_config(server.clone(), options.load_config));
    if let Some(files) = files {
        tokio::spawn(reload::follow_files(server.clone(), files));
    }
    let managed = match options.certificates {
        Certificates::Managed { namespace, lifetime } => Some(Managed::new(api.clone(), namespace, lifetime)),
        Certificates::Files(..) => None,
    };
    tokio::spawn(reload::follow_cluster(server.clone(), api, managed));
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
    let obstacle = if server.is_draining.load(Ordering::Relaxed) {
        "shutting down\n"
    } else if !server.certificate.is_loaded() {
        "no certificate yet\n"
    } else if server.is_starting() {
        "starting\n"
    } else {
        return (StatusCode::OK, "ok\n");
    };
    (StatusCode::SERVICE_UNAVAILABLE, obstacle)
}

async fn metrics(State(server): State<Arc<Server>>) -> impl IntoResponse {
    for watch in server.source.watches() {
        METRICS
            .watch_healthy
            .get_or_create(&[("resource", watch.catalog.kind.plural.clone())])
            .set(watch.is_healthy().into());
    }
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], METRICS.encode())
}
