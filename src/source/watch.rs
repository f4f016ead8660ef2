//! Keeps a catalog up to date with a watch, and notices when the watch fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::StatusCode;
use http_body_util::BodyExt;
use kube::core::params::WatchParams;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::api::{Api, Error};
use super::entries::Entries;
use super::payload::{self, Item};
use crate::formats::json::Json;
use crate::world::{AnyCatalog, Index};

/// A quiet watch and a dead one look alike, so the API server is asked to end each watch after this long.
const WATCH_SECONDS: u32 = 15;
/// A watch that is still open after this long has stalled.
const STALLED_AFTER: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// This is also how often a missing CRD or a missing permission is tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(6);
/// How often a catalog that did not fit is listed again, to see whether it does now.
const RETRY_OVERFLOW: Duration = Duration::from_secs(60);

pub struct Watch {
    pub catalog: &'static AnyCatalog,
    /// `None` while the watch is not healthy; the catalog is then read live.
    state: Mutex<Option<Entries>>,
    has_tried: AtomicBool,
    is_unserved: AtomicBool,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    object: &'a RawValue,
}

impl Watch {
    pub fn start(api: Api, catalog: &'static AnyCatalog) -> Arc<Self> {
        let watch = Arc::new(Self {
            catalog,
            state: Mutex::default(),
            has_tried: AtomicBool::new(false),
            is_unserved: AtomicBool::new(false),
        });
        tokio::spawn(watch.clone().run(api));
        watch
    }

    /// `None` if the watch cannot tell.
    pub fn index(&self) -> Option<Arc<Index>> {
        self.state.lock().as_mut().map(Entries::index)
    }

    /// Like [`Self::index`] for one namespace.
    pub fn excerpt(&self, namespace: &str) -> Option<Arc<Index>> {
        self.state.lock().as_ref()?.excerpt(namespace)
    }

    /// Whether the first list has come or failed.
    pub fn has_tried(&self) -> bool {
        self.has_tried.load(Ordering::Relaxed)
    }

    /// A watch on a kind whose CRD is not installed has nothing to miss.
    pub fn is_healthy(&self) -> bool {
        self.state.lock().is_some() || self.is_unserved.load(Ordering::Relaxed)
    }

    async fn run(self: Arc<Self>, api: Api) {
        let mut pause = FIRST_PAUSE;
        let mut last_error = String::new();
        loop {
            let started = Instant::now();
            let Err(error) = self.list_and_follow(&api).await;
            let was_healthy = self.state.lock().take().is_some();
            self.has_tried.store(true, Ordering::Relaxed);
            self.is_unserved.store(matches!(error, Error::NotServed), Ordering::Relaxed);
            if was_healthy && started.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
                last_error.clear();
            }
            if matches!(error, Error::NotServed) || error.is(StatusCode::FORBIDDEN) {
                pause = LONGEST_PAUSE;
            }
            if last_error != error.to_string() {
                last_error = error.to_string();
                tracing::info!(
                    catalog = self.catalog.name,
                    cause = last_error,
                    "the watch failed, so lookups go to the API server"
                );
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn list_and_follow(&self, api: &Api) -> Result<std::convert::Infallible, Error> {
        loop {
            let mut state = Entries::default();
            let mut pages = api.list(self.catalog.kind, "", self.catalog.selector);
            let keep = |item: Item| {
                state.update(self.catalog, &item, true);
                Ok(())
            };
            pages.for_each_item(keep).await?;
            let mut version = pages.resource_version;
            let mut listed = Some(state);
            let listed_at = Instant::now();
            while listed_at.elapsed() < RETRY_OVERFLOW || !self.has_overflowed() {
                let started = Instant::now();
                let stalled = || Error::Unreachable("the watch has stalled".to_owned());
                timeout(STALLED_AFTER, self.follow(api, &mut version, listed.take()))
                    .await
                    .map_err(|_| stalled())??;
                sleep_until(started + FIRST_PAUSE).await;
            }
            tracing::warn!(catalog = self.catalog.name, "a namespace has too much to watch, so it is left out");
        }
    }

    fn has_overflowed(&self) -> bool {
        self.state.lock().as_ref().is_some_and(|state| state.has_overflowed)
    }

    async fn follow(&self, api: &Api, version: &mut String, listed: Option<Entries>) -> Result<(), Error> {
        let parameters = WatchParams::default().labels(self.catalog.selector).timeout(WATCH_SECONDS);
        let mut body = api.watch(self.catalog.kind, &parameters, version).await?;
        // Without a watch the list would go stale unnoticed, so it is published only now.
        if listed.is_some() {
            *self.state.lock() = listed;
            self.has_tried.store(true, Ordering::Relaxed);
        }
        let mut line = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Error::Unreachable("the watch was interrupted".to_owned()))?;
            for piece in frame.data_ref().into_iter().flat_map(|data| data.split_inclusive(|byte| *byte == b'\n')) {
                line.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    let line = std::mem::take(&mut line);
                    *version = payload::parsing(&line, || self.apply(&line))?;
                }
            }
        }
        Ok(())
    }

    /// Applies one event, and returns the resource version to continue from.
    fn apply(&self, line: &[u8]) -> Result<String, Error> {
        let event: Event<'_> = serde_json::from_slice(line).map_err(|_| Error::Unreadable)?;
        let item = Item::parse(self.catalog.kind, event.object, payload::MAX_OBJECT_BYTES)?;
        let object = item.object();
        match (event.r#type, self.state.lock().as_mut()) {
            ("ERROR", _) => {
                let code = object["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
                return Err(Error::Status(code.unwrap_or(StatusCode::GONE)));
            }
            ("BOOKMARK", _) | (_, None) => {}
            (change, Some(state)) => state.update(self.catalog, &item, change != "DELETED"),
        }
        Ok(object["metadata"]["resourceVersion"].text().to_owned())
    }
}
