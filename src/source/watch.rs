//! Keeps a catalog up to date, and knows when it is not.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use http::StatusCode;
use http_body_util::BodyExt;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::api::{self, Api, Error};
use crate::json::Json;
use crate::k8s::Object;
use crate::world::{Catalog, Index};

/// A quiet watch and a dead one look alike, so each is asked to end, and is given up if it does not.
const WATCH_FOR: Duration = Duration::from_secs(15);
const GIVE_UP_AFTER: Duration = Duration::from_secs(20);
const WORTH_WAITING: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Also how often a missing CRD or a refusal is tried again.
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
    entries: BTreeMap<(String, String), (String, Arc<Object>)>,
    /// Built on the first lookup after a change.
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
        let mut state = self.state();
        let State { entries, index } = state.as_mut()?;
        let build = || {
            let mut index = Index::default();
            entries.values().for_each(|(key, entry)| index.insert(key.clone(), entry.clone()));
            Arc::new(index)
        };
        Some(index.get_or_insert_with(build).clone())
    }

    /// Whether its first list is still worth waiting for.
    pub fn is_starting(&self) -> bool {
        !self.has_tried.load(Ordering::Relaxed) && self.started.elapsed() < WORTH_WAITING
    }

    /// A watch on a kind whose CRD is not installed has nothing to miss.
    pub fn is_healthy(&self) -> bool {
        self.state().is_some() || self.is_unserved.load(Ordering::Relaxed)
    }

    async fn run(self: Arc<Self>, api: Api) {
        let (mut pause, mut last_error) = (FIRST_PAUSE, String::new());
        loop {
            let started = Instant::now();
            let Err(error) = self.list_and_follow(&api).await;
            let was_healthy = self.state().take().is_some();
            self.has_tried.store(true, Ordering::Relaxed);
            self.is_unserved.store(matches!(error, Error::NotServed), Ordering::Relaxed);
            if was_healthy && started.elapsed() > LONGEST_PAUSE {
                (pause, last_error) = (FIRST_PAUSE, String::new());
            }
            if matches!(error, Error::NotServed) || error.is(StatusCode::FORBIDDEN) {
                pause = LONGEST_PAUSE;
            }
            if last_error != error.to_string() {
                last_error = error.to_string();
                tracing::info!(catalog = self.catalog.name, cause = last_error, "not watching; reading live instead");
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn list_and_follow(&self, api: &Api) -> Result<std::convert::Infallible, Error> {
        let mut state = State::default();
        let mut pages = api.list(self.catalog.kind, "", self.catalog.selector);
        pages.for_each(|object| state.update(self.catalog, &object, true)).await?;
        let (mut version, mut listed) = (pages.resource_version, Some(state));
        loop {
            let started = Instant::now();
            let stalled = || Error::Unreachable("the watch has stalled".to_owned());
            timeout(GIVE_UP_AFTER, self.follow(api, &mut version, listed.take())).await.map_err(|_| stalled())??;
            sleep_until(started + FIRST_PAUSE).await;
        }
    }

    async fn follow(&self, api: &Api, version: &mut String, listed: Option<State>) -> Result<(), Error> {
        let url = format!(
            "{}?watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}&labelSelector={}",
            api::collection(self.catalog.kind, ""),
            WATCH_FOR.as_secs(),
            api::escape(version),
            api::escape(self.catalog.selector),
        );
        let mut body = api.stream(&url).await?;
        // A list counts only once it is being followed.
        if listed.is_some() {
            *self.state() = listed;
            self.has_tried.store(true, Ordering::Relaxed);
        }
        let mut line = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| Error::Unreachable("the watch broke off".to_owned()))?;
            for piece in frame.data_ref().into_iter().flat_map(|data| data.split_inclusive(|byte| *byte == b'\n')) {
                line.extend_from_slice(piece);
                if piece.ends_with(b"\n") {
                    *version = self.apply(&std::mem::take(&mut line))?;
                }
            }
        }
        Ok(())
    }

    /// Returns the resource version to go on from.
    fn apply(&self, line: &[u8]) -> Result<String, Error> {
        let event: Event<'_> = serde_json::from_slice(line).map_err(|_| Error::Unreadable)?;
        let object = api::object(self.catalog.kind, event.object)?;
        match (event.r#type, self.state().as_mut()) {
            ("ERROR", _) => {
                let code = object["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
                return Err(Error::Status(code.unwrap_or(StatusCode::GONE)));
            }
            ("BOOKMARK", _) | (_, None) => {}
            (change, Some(state)) => state.update(self.catalog, &object, change != "DELETED"),
        }
        Ok(object["metadata"]["resourceVersion"].text().to_owned())
    }

    fn state(&self) -> MutexGuard<'_, Option<State>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
