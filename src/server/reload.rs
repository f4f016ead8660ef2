//! What the server does between reviews: it follows its config file and its certificates.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Server;
use super::certificates::files::Files;
use super::certificates::managed::Managed;
use crate::config::Config;
use crate::metrics::METRICS;
use crate::wording::one_line;

const FILE_INTERVAL: Duration = Duration::from_secs(1);
const SECRET_INTERVAL: Duration = Duration::from_secs(2);

pub type LoadConfig = Box<dyn Fn() -> anyhow::Result<Config> + Send>;

pub enum Certificates {
    Files(PathBuf, PathBuf),
    Managed { namespace: String, lifetime: Duration },
}

pub(super) async fn follow_config(server: Arc<Server>, load: LoadConfig) {
    let mut status = ReloadStatus::new("config");
    let mut candidate = None;
    loop {
        sleep(FILE_INTERVAL).await;
        server.source.sweep();
        status.record(load().map(|config| {
            // A half-written file can be valid, so a new config has to be read twice.
            if config == *server.config() {
                return false;
            }
            if candidate.as_ref() != Some(&config) {
                candidate = Some(config);
                return false;
            }
            server.set_config(config);
            candidate = None;
            true
        }));
    }
}

pub(super) async fn follow_files(server: Arc<Server>, mut files: Files) {
    let mut status = ReloadStatus::new("certificate");
    loop {
        sleep(FILE_INTERVAL).await;
        status.record(files.refresh(&server.certificate));
    }
}

pub(super) async fn follow_secret(server: Arc<Server>, mut managed: Managed) {
    let mut status = ReloadStatus::new("certificate");
    loop {
        let result = timeout(SECRET_INTERVAL * 3, managed.refresh(&server.certificate)).await;
        status.record(result.unwrap_or_else(|_| Err(anyhow::anyhow!("the API server does not answer"))));
        sleep(SECRET_INTERVAL).await;
    }
}

/// Logs each change and each new error once, and shows a lasting error as a metric.
struct ReloadStatus {
    what: &'static str,
    error: Option<String>,
}

impl ReloadStatus {
    fn new(what: &'static str) -> Self {
        METRICS.reload_failing.get_or_create(&[("what", what)]).set(0);
        Self { what, error: None }
    }

    fn record(&mut self, has_changed: anyhow::Result<bool>) {
        let error = has_changed.as_ref().err().map(|error| one_line(&format!("{error:#}")));
        match &error {
            Some(cause) if error != self.error => {
                tracing::error!(cause, "cannot load the {}; the last good one stays in use", self.what)
            }
            None if has_changed.unwrap_or(false) => tracing::info!("loaded a new {}", self.what),
            _ => {}
        }
        METRICS.reload_failing.get_or_create(&[("what", self.what)]).set(error.is_some().into());
        self.error = error;
    }
}
