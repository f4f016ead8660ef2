//! Merges identical lookups in flight, and spares the API server when one fact is asked for again and again.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::k8s::kind;
use crate::review::{FetchOptions, Fetched, RequestPool};
use crate::unknown::Cause;
use crate::world::{Answer, Query};

/// How long a fact that was present may be reused.
const FRESH_FOR: Duration = Duration::from_secs(1);
/// A fact is reused only while it is asked for this often, so that a quiet cluster always gets live answers.
const BUSY_PER_SECOND: u32 = 32;
/// A long list costs far more than one object, so it is reused sooner.
const BUSY_LONG_LISTS_PER_SECOND: u32 = 3;
/// A shorter list is not worth that: one script reaches the rate, and would miss what it has just created.
const LONG_LIST: usize = 200;
/// How long permissions that were granted, and the schemas of built-in kinds, are taken to last.
const LASTING_FOR: Duration = Duration::from_secs(60);
const MAX_LASTING: usize = 5_000;

type Flight = tokio::sync::Mutex<Option<(Instant, Fetched)>>;

#[derive(Default)]
pub struct Recent {
    slots: Mutex<HashMap<Query, Slot>>,
}

#[derive(Default)]
struct Slot {
    /// This lock is held while a read is in flight, and lives for as long as anyone waits for that read.
    ///
    /// Each request pool has its own, since a read that is shared may still be in the queue of its request pool.
    flights: [Weak<Flight>; RequestPool::COUNT],
    last_started: Option<Instant>,
    reusable: Option<Fetched>,
    /// How often the query has been asked since `counted_since`.
    demand: u32,
    counted_since: Option<Instant>,
}

impl Recent {
    pub fn recall(&self, query: &Query) -> Option<Answer> {
        let mut slots = self.slots.lock();
        let slot = slots.get_mut(query).filter(|slot| slot.is_younger_than(lifetime(query)))?;
        if slot.reusable.is_some() {
            slot.demand = slot.demand.saturating_add(1);
        }
        slot.reusable.as_ref()?.reply.clone().ok()
    }

    /// Runs `read`, unless another caller's read of the same thing starts at or after the fetch's `since`.
    ///
    /// It first waits for `turn`, so that nobody waits for a read that stands in the queue of another namespace.
    pub async fn share<Turn>(
        &self,
        query: &Query,
        FetchOptions { since, request_pool, .. }: FetchOptions<'_>,
        turn: impl Future<Output = Turn>,
        read: impl Future<Output = Fetched>,
    ) -> Fetched {
        let flight = {
            let mut slots = self.slots.lock();
            let slot = slots.entry(query.clone()).or_default();
            let flight = slot.flights[request_pool as usize].upgrade().unwrap_or_default();
            slot.demand = slot.demand.saturating_add(1);
            slot.flights[request_pool as usize] = Arc::downgrade(&flight);
            flight
        };
        let _turn = turn.await;
        let mut last = flight.lock().await;
        if let Some((_, fetched)) = last.as_ref().filter(|(started, _)| *started >= since) {
            return fetched.clone();
        }
        let started = Instant::now();
        let fetched = read.await;
        if let Some(slot) = self.slots.lock().get_mut(query).filter(|slot| slot.last_started <= Some(started)) {
            let is_reusable = match (query, &fetched.reply) {
                (_, Err(_)) => false,
                // These are reused whatever the demand. That also spares the outside host.
                (_, Ok(answer)) if matches!(query, Query::Probe(_)) || is_lasting(query) => answer.is_present(),
                // A catalog stands in for a watch. What is found to be missing from it is confirmed.
                (Query::Catalog(_) | Query::Excerpt { .. }, Ok(Answer::Index(index))) => {
                    let is_long = index.rows(None).len() >= LONG_LIST;
                    slot.is_busy(if is_long { BUSY_LONG_LISTS_PER_SECOND } else { BUSY_PER_SECOND })
                }
                (_, Ok(answer)) => slot.is_busy(BUSY_PER_SECOND) && answer.is_present(),
            };
            slot.last_started = Some(started);
            slot.reusable = is_reusable.then(|| fetched.clone());
        }
        // That one namespace had no room for an answer says nothing of another.
        if !fetched.reply.as_ref().is_err_and(|unknown| unknown.cause == Cause::TooLarge) {
            *last = Some((started, fetched.clone()));
        }
        fetched
    }

    pub fn sweep(&self) {
        let mut slots = self.slots.lock();
        let is_in_flight = |slot: &Slot| slot.flights.iter().any(|flight| flight.strong_count() > 0);
        // A user can have many groups, so permissions are kept for long only while they are few.
        let is_crowded = slots.len() > MAX_LASTING;
        slots.retain(|query, slot| {
            let lifetime = if is_crowded || slot.reusable.is_none() { FRESH_FOR } else { lifetime(query) };
            is_in_flight(slot) || slot.is_younger_than(lifetime + FRESH_FOR)
        });
        slots.shrink_to(64);
    }
}

fn lifetime(query: &Query) -> Duration {
    if is_lasting(query) { LASTING_FOR } else { FRESH_FOR }
}

/// Each permission takes a request of its own, and the schemas of built-in kinds change only with the cluster's version.
fn is_lasting(query: &Query) -> bool {
    match query {
        Query::OpenApi { path } => path.split('/').nth(1).is_some_and(|it| it == "v1" || !kind::is_custom_group(it)),
        // An installer's permission to write is asked for once in each release, and may just have been taken away.
        Query::AccessReview(review) => ["get", "list", "*"].contains(&&*review.verb),
        _ => matches!(query, Query::Access(_)),
    }
}

impl Slot {
    fn is_busy(&mut self, per_second: u32) -> bool {
        let counted_for = self.counted_since.get_or_insert_with(Instant::now).elapsed();
        if counted_for < FRESH_FOR {
            return self.demand >= per_second || self.reusable.is_some();
        }
        self.counted_since = Some(Instant::now());
        f64::from(std::mem::take(&mut self.demand)) >= f64::from(per_second) * counted_for.as_secs_f64()
    }

    fn is_younger_than(&self, age: Duration) -> bool {
        self.last_started.is_some_and(|started| started.elapsed() < age)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use futures_util::future::join_all;

    use super::*;
    use crate::capacity::Tenant;
    use crate::k8s::Object;
    use crate::world::{AnyCatalog, Catalog, Detail, Reply};

    fn query() -> Query {
        Query::Get {
            kind: kind::SERVICE.clone(),
            namespace: "a".to_owned(),
            name: "b".to_owned(),
            detail: Detail::Whole,
        }
    }

    async fn share(recent: &Recent, query: &Query, read: impl Future<Output = Reply>) {
        let fetch_options = FetchOptions {
            since: Instant::now(),
            deadline: Instant::now(),
            request_pool: RequestPool::Write,
            tenant: &Tenant::default(),
        };
        recent.share(query, fetch_options, async {}, async { read.await.into() }).await.reply.unwrap();
    }

    async fn read(reads: &AtomicUsize, is_present: bool) -> Reply {
        reads.fetch_add(1, Ordering::Relaxed);
        tokio::time::sleep(Duration::from_millis(10)).await;
        Ok(Answer::Object(is_present.then(|| Arc::new(Object::new(serde_json::json!({}), "")))))
    }

    #[tokio::test(start_paused = true)]
    async fn latecomers_share_a_new_read_and_never_join_an_older_one() {
        let recent = Recent::default();
        let reads = AtomicUsize::new(0);
        let query = query();
        let ask = async |delay| {
            tokio::time::sleep(Duration::from_millis(delay)).await;
            share(&recent, &query, read(&reads, true)).await
        };
        join_all([0, 2, 4, 6].map(ask)).await;
        assert_eq!(reads.load(Ordering::Relaxed), 2);
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_busy_and_present_fact_is_reused_and_only_briefly() {
        for is_present in [true, false] {
            let recent = Recent::default();
            let reads = AtomicUsize::new(0);
            let query = query();
            for _ in 0..BUSY_PER_SECOND {
                assert!(recent.recall(&query).is_none());
                share(&recent, &query, read(&reads, is_present)).await;
            }
            assert_eq!(recent.recall(&query).is_some(), is_present);
            tokio::time::sleep(FRESH_FOR).await;
            assert!(recent.recall(&query).is_none());
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_few_writes_in_a_row_share_a_long_list_but_each_sees_a_short_one_live() {
        static PODS: Catalog =
            Catalog { name: "pods", kind: kind::POD, selector: "", is_watched: false, entry: |pod| Some(pod.clone()) };
        for (length, is_reused) in [(0, false), (LONG_LIST - 1, false), (LONG_LIST, true)] {
            let recent = Recent::default();
            let query = Query::Catalog(&PODS);
            let pod = AnyCatalog::entry_of(&PODS, &Object::new(serde_json::json!({}), "")).unwrap();
            let list = Answer::Index(Arc::new(std::iter::repeat_n(pod, length).collect()));
            for _ in 0..10 {
                share(&recent, &query, async { Ok(list.clone()) }).await;
            }
            assert_eq!(recent.recall(&query).is_some(), is_reused, "{length}");
        }
    }
}
