//! Keeps a catalog up to date with a watch, and notices when the watch fails.

use std::collections::BTreeMap;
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

use super::api::{self, Api, Error};
use crate::json::Json;
use crate::k8s::Object;
use crate::world::{Catalog, Index};

/// A quiet watch and a dead one look alike, so the API server is asked to end each watch after this long.
const WATCH_SECONDS: u32 = 15;
/// A watch that is still open after this long has stalled.
const STALLED_AFTER: Duration = Duration::from_secs(20);
/// How long readiness waits for the first list.
const STARTUP_GRACE: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// This is also how often a missing CRD or a missing permission is tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(6);

pub struct Watch {
    pub catalog: &'static Catalog,
    /// `None` while the watch is not healthy; the catalog is then read live.
    state: Mutex<Option<State>>,
    started: Instant,
    has_tried: AtomicBool,
    is_unserved: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Maps an object's namespace and name to its catalog key and entry.
    entries: BTreeMap<(String, String), (String, Arc<Object>)>,
    /// The index is built on the first lookup after a change.
    index: Option<Arc<Index>>,
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: &'a str,
    object: &'a RawValue,
}

impl Watch {
    pub fn start(api: Api, catalog: &'static Catalog) -> Arc<Self> {
        let watch = Arc::new(Self {
            catalog,
            state: Mutex::default(),
            started: Instant::now(),
            has_tried: AtomicBool::new(false),
            is_unserved: AtomicBool::new(false),
        });
        tokio::spawn(watch.clone().run(api));
        watch
    }

    pub fn index(&self) -> Option<Arc<Index>> {
        let mut state = self.state.lock();
        let State { entries, index } = state.as_mut()?;
        let build = || {
            let mut index = Index::default();
            for (key, entry) in entries.values() {
                index.insert(key.clone(), entry.clone());
            }
            Arc::new(index)
        };
        Some(index.get_or_insert_with(build).clone())
    }

    /// Whether readiness should still wait for the first list.
    pub fn is_starting(&self) -> bool {
        !self.has_tried.load(Ordering::Relaxed) && self.started.elapsed() < STARTUP_GRACE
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
        let mut state = State::default();
        let mut pages = api.list(self.catalog.kind, "", self.catalog.selector);
        pages.for_each(|object| state.update(self.catalog, &object, true)).await?;
        let mut version = pages.resource_version;
        let mut listed = Some(state);
        loop {
            let started = Instant::now();
            let stalled = || Error::Unreachable("the watch has stalled".to_owned());
            timeout(STALLED_AFTER, self.follow(api, &mut version, listed.take())).await.map_err(|_| stalled())??;
            sleep_until(started + FIRST_PAUSE).await;
        }
    }

    async fn follow(&self, api: &Api, version: &mut String, listed: Option<State>) -> Result<(), Error> {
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
                    *version = self.apply(&std::mem::take(&mut line))?;
                }
            }
        }
        Ok(())
    }

    /// Applies one event, and returns the resource version to continue from.
    fn apply(&self, line: &[u8]) -> Result<String, Error> {
        let event: Event<'_> = serde_json::from_slice(line).map_err(|_| Error::Unreadable)?;
        let object = api::object(self.catalog.kind, event.object)?;
        match (event.r#type, self.state.lock().as_mut()) {
            ("ERROR", _) => {
                let code = object["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
                return Err(Error::Status(code.unwrap_or(StatusCode::GONE)));
            }
            ("BOOKMARK", _) | (_, None) => {}
            (change, Some(state)) => state.update(self.catalog, &object, change != "DELETED"),
        }
        Ok(object["metadata"]["resourceVersion"].text().to_owned())
    }
}

impl State {
    fn update(&mut self, catalog: &Catalog, object: &Object, exists: bool) {
        let name = (object.namespace().to_owned(), object.name().to_owned());
        let entry = (catalog.entry)(object).filter(|_| exists).map(|(key, entry)| (key, Arc::new(entry)));
        // Most events change only the status, which no catalog keeps.
        if self.entries.get(&name) != entry.as_ref() {
            self.index = None;
            match entry {
                Some(entry) => self.entries.insert(name, entry),
                None => self.entries.remove(&name),
            };
        }
    }
}
