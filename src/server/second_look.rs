//! Holds back the Event for something that is missing until a second look confirms it, since it is often next in line.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::admission::MAX_LOOKUPS;
use super::{Server, events};
use crate::capacity::{Pool, Tenant};
use crate::collect::admission::second_look;
use crate::engine::Engine;
use crate::k8s::ObjectKey;
use crate::review::{Allowance, RequestPool, Review};
use crate::world::{Audience, Request};

const MAX_WAITING: usize = 1_000;
const MAX_WAITING_IN_NAMESPACE: usize = 200;
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// How long one that is due waits for those before it.
const PATIENCE: Duration = Duration::from_mins(5);

pub struct SecondLooks {
    delay: Duration,
    places: Pool,
    turns: Pool,
    /// A sync loop repeats its write, and one look at the stored object serves them all.
    waiting: Mutex<HashSet<ObjectKey>>,
}

impl SecondLooks {
    pub fn new(delay: Duration) -> Self {
        let places = Pool::new(MAX_WAITING, MAX_WAITING_IN_NAMESPACE);
        Self { delay, places, turns: Pool::new(2, 1), waiting: Mutex::default() }
    }
}

impl Server {
    /// Never waits: when too many are waiting, the Event is dropped.
    pub(super) fn schedule_second_look(self: &Arc<Self>, key: ObjectKey, deployer: Option<Value>) {
        let tenant = Tenant::new(&key.namespace, true);
        let Some(place) = self.second_looks.places.try_reserve(&tenant, 1) else { return events::count("dropped") };
        if !self.second_looks.waiting.lock().insert(key.clone()) {
            return;
        }
        let server = self.clone();
        tokio::spawn(async move {
            let _place = place;
            let SecondLooks { delay, turns, waiting, .. } = &server.second_looks;
            sleep(*delay).await;
            let turn = turns.reserve(&tenant, 1, Instant::now() + PATIENCE).await;
            waiting.lock().remove(&key);
            match turn {
                // A review is a large future, and a thousand of these tasks can be waiting.
                Ok(_turn) => Box::pin(server.look_again(&key, deployer.as_ref(), tenant)).await,
                Err(_) => events::count("dropped"),
            }
        });
    }

    async fn look_again(&self, key: &ObjectKey, deployer: Option<&Value>, tenant: Tenant) {
        let config = self.config();
        let request = Request { audience: Audience::Namespace, is_admission: true, ..Request::new(&key.namespace) };
        let since = Instant::now();
        let allowance = Allowance {
            since,
            deadline: since + TIME_LIMIT,
            max_lookups: MAX_LOOKUPS,
            request_pool: RequestPool::Write,
        };
        let mut review = Review::new(&self.source, allowance).on_behalf_of(tenant);
        let engine = Engine { config: &config, request: &request };
        if let Some((stored, verdict)) = second_look(key, engine, &mut review).await {
            self.events.record(&stored, deployer, verdict.decisions.iter(), &config.rules);
        }
    }
}
