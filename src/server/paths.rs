//! Tells the API server from other callers, by a secret path in each webhook entry.
//!
//! The two webhook configurations are the only store. Each replica fills in the paths that are missing, and believes
//! those that it finds there. An entry that fails closed gets none, since its writer is shown the URL of a failed call.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, anyhow};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::configurations;
use crate::collect::admission::scale;
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::source::Api;

pub const MUTATE: &str = "/mutate";
pub const VALIDATE: &str = "/validate";
const SECRET_BYTES: usize = 24;
/// The API server may use a path for a moment after it has been replaced.
const OVERLAP: Duration = Duration::from_secs(10);
/// Anyone can call an unknown path, which has the configurations read again.
const LEAST_INTERVAL: Duration = Duration::from_millis(200);

pub struct Paths {
    api: Api,
    /// Whether callers need a client certificate, so that a path tells only which entry is calling.
    verifies_callers: bool,
    known: Mutex<HashMap<String, Known>>,
    /// When the configurations were last read for the sake of an unknown path.
    searched: tokio::sync::Mutex<Option<Instant>>,
}

struct Known {
    entry: Arc<Entry>,
    last_seen: Instant,
}

/// The webhook entry that a secret path belongs to.
pub struct Entry {
    name: Value,
    rules: Value,
}

impl Entry {
    /// A path is good only for the kinds that its entry is sent.
    pub fn covers(&self, kind: &Kind) -> bool {
        let has = |list: &Value, wanted: &str| {
            list.items().iter().any(|item| item == "*" || item.text().split('/').next() == Some(wanted))
        };
        // The plural of a custom kind is only a guess.
        let covers = |rule: &Value| {
            has(&rule["apiGroups"], kind.group()) && (kind.is_custom() || has(&rule["resources"], &kind.plural))
        };
        self.rules.items().iter().any(covers)
    }

    pub fn covers_object(&self, object: &Object) -> bool {
        if scale::is_scale(object) {
            return self.covers(kind::DEPLOYMENT);
        }
        self.covers(&Kind::guessed(object["apiVersion"].text(), object.kind()))
    }
}

impl Paths {
    pub fn new(api: Api, verifies_callers: bool) -> Self {
        Self { api, verifies_callers, known: Mutex::default(), searched: Default::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.known.lock().is_empty()
    }

    /// Another replica may have written `path` a moment ago, so an unknown one is looked for in the cluster.
    pub async fn entry(&self, path: &str, deadline: Instant) -> Option<Arc<Entry>> {
        let known = || self.known.lock().get(path).map(|known| known.entry.clone());
        if let Some(entry) = known() {
            return Some(entry);
        }
        if is_secret(path) {
            timeout_at(deadline, self.search(Instant::now())).await.ok();
        }
        known()
    }

    async fn search(&self, since: Instant) {
        let mut searched = self.searched.lock().await;
        if let Some(last) = *searched {
            if last >= since {
                return;
            }
            sleep_until(last + LEAST_INTERVAL).await;
        }
        let started = Instant::now();
        for configuration in configurations::read(&self.api).await.iter().flatten().flatten() {
            self.learn(configuration);
        }
        *searched = Some(started);
    }

    /// Takes up the paths of `read`, and writes those that are missing, there too. Returns whether it wrote any.
    pub async fn refresh(&self, read: &mut configurations::Read) -> anyhow::Result<bool> {
        let mut has_written = false;
        for (kind, configuration) in configurations::KINDS.into_iter().zip(read) {
            let name = || format!("{} {}", kind.name, configurations::NAME);
            let Some(configuration) = configuration.as_mut().map_err(|error| anyhow!("{error}")).with_context(name)?
            else {
                continue;
            };
            self.learn(configuration);
            let route = if kind == kind::MUTATING_WEBHOOKS { MUTATE } else { VALIDATE };
            let changes = configuration["webhooks"].items().iter().map(|webhook| self.change(webhook, route));
            let changes = changes.collect::<anyhow::Result<Vec<_>>>()?;
            let written = configurations::patch(&self.api, kind, configuration, changes).await.with_context(name)?;
            if let Some(written) = written {
                self.learn(&written);
                *configuration = written;
                has_written = true;
            }
        }
        self.known.lock().retain(|_, known| known.last_seen.elapsed() < OVERLAP);
        Ok(has_written)
    }

    fn learn(&self, configuration: &Object) {
        let mut known = self.known.lock();
        for webhook in configuration["webhooks"].items() {
            if !self.may_have_secret(webhook) {
                known.retain(|_, known| known.entry.name != webhook["name"]);
            } else if is_secret(path_of(webhook)) {
                let entry = Arc::new(Entry { name: webhook["name"].clone(), rules: webhook["rules"].clone() });
                known.insert(path_of(webhook).to_owned(), Known { entry, last_seen: Instant::now() });
            }
        }
    }

    /// The change to an entry's `clientConfig`. A path from the manifests stays, or the next apply would conflict.
    fn change(&self, webhook: &Value, route: &str) -> anyhow::Result<Option<Value>> {
        let is_missing = webhook.at("clientConfig.service").is_object() && path_of(webhook).is_empty();
        let path = match self.may_have_secret(webhook) {
            true if is_missing => format!("{route}/{}", new_secret()?).into(),
            false if is_secret(path_of(webhook)) => Value::Null,
            _ => return Ok(None),
        };
        Ok(Some(json!({"service": {"path": path}})))
    }

    fn may_have_secret(&self, webhook: &Value) -> bool {
        self.verifies_callers || webhook["failurePolicy"] == "Ignore"
    }
}

fn path_of(webhook: &Value) -> &str {
    webhook.at("clientConfig.service.path").text()
}

/// Kubernetes takes only DNS names for the segments of a path.
fn new_secret() -> anyhow::Result<String> {
    let random = ring::rand::generate::<[u8; SECRET_BYTES]>(&ring::rand::SystemRandom::new());
    let bytes = random.map_err(|_| anyhow!("the system gives no random numbers"))?.expose();
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}

fn is_secret(path: &str) -> bool {
    let secret = [MUTATE, VALIDATE].iter().find_map(|route| path.strip_prefix(route)?.strip_prefix('/'));
    secret.is_some_and(|secret| secret.len() == 2 * SECRET_BYTES && secret.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
