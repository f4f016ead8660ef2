//! What the server does between reviews: it follows its config file, its certificates and its secret paths.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::certificates::files::Files;
use super::certificates::managed::Managed;
use super::{Server, configurations};
use crate::config::Config;
use crate::formats::wording::one_line;
use crate::metrics::METRICS;
use crate::source::api::{self, Api};

const FILE_INTERVAL: Duration = Duration::from_secs(1);
const CLUSTER_INTERVAL: Duration = Duration::from_secs(2);
const API_TIMEOUT: Duration = Duration::from_secs(6);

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

/// Keeps the paths in the webhook configurations filled in, and with `managed` the certificates too.
pub(super) async fn follow_cluster(server: Arc<Server>, api: Api, managed: Option<Managed>) {
    let mut paths = ReloadStatus::new("webhook configuration");
    let mut managed = managed.map(|managed| (managed, ReloadStatus::new("certificate")));
    loop {
        let no_answer = || api::Error::Unreachable("it does not answer".to_owned());
        let read = timeout(API_TIMEOUT, configurations::read(&api)).await;
        let mut read = read.unwrap_or_else(|_| [Err(no_answer()), Err(no_answer())]);
        paths.record(
            timeout(API_TIMEOUT, server.paths.refresh(&mut read)).await.unwrap_or_else(|_| Err(no_answer().into())),
        );
        server.has_tried_paths.store(true, Ordering::Relaxed);
        if let Some((managed, status)) = &mut managed {
            let result = timeout(API_TIMEOUT, managed.refresh(&server.certificate, read)).await;
            status.record(result.unwrap_or_else(|_| Err(no_answer().into())));
        }
        sleep(CLUSTER_INTERVAL).await;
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
