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

use super::api::{Api, Error};
use super::payload::{self, Item};
use crate::json::Json;
use crate::world::{Catalog, Entry, Index};

/// A quiet watch and a dead one look alike, so the API server is asked to end each watch after this long.
const WATCH_SECONDS: u32 = 15;
/// A watch that is still open after this long has stalled.
const STALLED_AFTER: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// This is also how often a missing CRD or a missing permission is tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(6);
/// The most that a catalog keeps of one namespace, and of all together. What does not fit is read live.
const MAX_NAMESPACE_BYTES: usize = 4 << 20;
const MAX_BYTES: usize = 12 << 20;
/// How often a catalog that did not fit is listed again, to see whether it does now.
const RETRY_OVERFLOW: Duration = Duration::from_secs(60);

pub struct Watch {
    pub catalog: &'static Catalog,
    /// `None` while the watch is not healthy; the catalog is then read live.
    state: Mutex<Option<State>>,
    has_tried: AtomicBool,
    is_unserved: AtomicBool,
}

#[derive(Default)]
struct State {
    namespaces: BTreeMap<String, Namespace>,
    bytes: usize,
    has_overflowed: bool,
    /// The index is built on the first lookup after a change.
    index: Option<Arc<Index>>,
}

#[derive(Default)]
struct Namespace {
    /// By the name of their object.
    entries: BTreeMap<String, Entry>,
    bytes: usize,
    /// Its entries were dropped, since they did not fit.
    has_overflowed: bool,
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
            has_tried: AtomicBool::new(false),
            is_unserved: AtomicBool::new(false),
        });
        tokio::spawn(watch.clone().run(api));
        watch
    }

    /// `None` if the watch cannot tell.
    pub fn index(&self) -> Option<Arc<Index>> {
        let mut state = self.state.lock();
        let State { namespaces, index, .. } = state.as_mut().filter(|state| !state.has_overflowed)?;
        let build =
            || Arc::new(namespaces.values().flat_map(|namespace| namespace.entries.values()).cloned().collect());
        Some(index.get_or_insert_with(build).clone())
    }

    /// Like [`Self::index`] for one namespace.
    pub fn excerpt(&self, namespace: &str) -> Option<Arc<Index>> {
        match self.state.lock().as_ref()?.namespaces.get(namespace) {
            Some(Namespace { has_overflowed: true, .. }) => None,
            kept => Some(Arc::new(kept.into_iter().flat_map(|kept| kept.entries.values()).cloned().collect())),
        }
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
            let mut state = State::default();
            let mut pages = api.list(self.catalog.kind, "", self.catalog.selector);
            let mut keep = |item: Item| {
                state.update(self.catalog, &item, true);
                Ok(())
            };
            while pages.next_items(&mut keep).await? {}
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
        }
    }

    fn has_overflowed(&self) -> bool {
        self.state.lock().as_ref().is_some_and(|state| state.has_overflowed)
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

impl State {
    fn update(&mut self, catalog: &Catalog, item: &Item, exists: bool) {
        let object = item.object();
        let entry = item.entry_in(catalog).filter(|_| exists);
        let known = self.namespaces.get(object.namespace());
        let is_dropped = known.is_some_and(|namespace| namespace.has_overflowed);
        // Most events change only the status, which no catalog keeps.
        if is_dropped || known.and_then(|namespace| namespace.entries.get(object.name())) == entry.as_ref() {
            return;
        }
        self.index = None;
        let namespace = self.namespaces.entry(object.namespace().to_owned()).or_default();
        self.bytes -= namespace.bytes;
        namespace.bytes -= namespace.entries.remove(object.name()).map_or(0, |old| old.bytes());
        if let Some(entry) = entry {
            namespace.bytes += entry.bytes();
            namespace.entries.insert(object.name().to_owned(), entry);
        }
        let fits = namespace.bytes <= MAX_NAMESPACE_BYTES && self.bytes + namespace.bytes <= MAX_BYTES;
        // Only the cluster's admins can store what is in no namespace.
        if !fits && !catalog.kind.is_cluster_scoped() {
            tracing::warn!(
                catalog = catalog.name,
                namespace = object.namespace(),
                "too much to watch, so it is read live"
            );
            *namespace = Namespace { has_overflowed: true, ..Namespace::default() };
            self.has_overflowed = true;
        }
        self.bytes += namespace.bytes;
        if namespace.entries.is_empty() && !namespace.has_overflowed {
            self.namespaces.remove(object.namespace());
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::k8s::{Object, kind};

    static WHOLE: Catalog = Catalog {
        name: "pods",
        kind: kind::POD,
        selector: "",
        is_watched: true,
        entry: |pod| Some((String::new(), pod.clone())),
    };

    fn pod(namespace: &str, name: usize, kibibytes: usize) -> Item {
        let pod = json!({"metadata": {"name": name.to_string()}, "spec": "x".repeat(kibibytes << 10)});
        Item::Whole(Object::new(pod, namespace))
    }

    #[test]
    fn a_namespace_that_stores_too_much_is_dropped_and_the_others_are_kept() {
        let mut state = State::default();
        state.update(&WHOLE, &pod("modest", 0, 1), true);
        state.update(&WHOLE, &pod("modest", 1, 300), true);
        assert!(state.namespaces["modest"].entries["1"] == Entry::TooLarge);
        let modest = state.bytes;
        for name in 0..100 {
            state.update(&WHOLE, &pod("greedy", name, 200), true);
            assert!(state.bytes <= modest + MAX_NAMESPACE_BYTES);
        }
        assert!(state.has_overflowed && state.bytes == modest && !state.namespaces["modest"].has_overflowed);
        (0..2).for_each(|name| state.update(&WHOLE, &pod("modest", name, 1), false));
        assert_eq!(state.bytes, 0);
    }
}
