//! Merges identical lookups in flight, and spares the API server when one fact is asked for again and again.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::world::{Answer, Query, Reply};

/// How long a fact that was present may be reused.
const FRESH_FOR: Duration = Duration::from_secs(1);
/// A fact is reused only while it is asked for this often, so that a quiet cluster always gets live answers.
const BUSY_PER_SECOND: u32 = 32;

#[derive(Default)]
pub struct Recent {
    slots: Mutex<HashMap<Query, Slot>>,
}

#[derive(Default)]
struct Slot {
    /// This lock is held while a read is in flight, and lives for as long as anyone waits for that read.
    flight: std::sync::Weak<tokio::sync::Mutex<Option<(Instant, Reply)>>>,
    last_started: Option<Instant>,
    reusable: Option<Answer>,
    /// How often the query has been asked since `counted_since`.
    demand: u32,
    counted_since: Option<Instant>,
}

impl Recent {
    pub fn recall(&self, query: &Query) -> Option<Answer> {
        let mut slots = self.slots.lock();
        let slot = slots.get_mut(query).filter(|slot| slot.is_younger_than(FRESH_FOR))?;
        if slot.reusable.is_some() {
            slot.demand = slot.demand.saturating_add(1);
        }
        slot.reusable.clone()
    }

    /// Runs `read`, unless another caller's read of the same thing starts at or after `since`.
    pub async fn share(&self, query: &Query, since: Instant, read: impl Future<Output = Reply>) -> Reply {
        let flight = {
            let mut slots = self.slots.lock();
            let slot = slots.entry(query.clone()).or_default();
            let flight = slot.flight.upgrade().unwrap_or_default();
            slot.demand = slot.demand.saturating_add(1);
            slot.flight = Arc::downgrade(&flight);
            flight
        };
        let mut last = flight.lock().await;
        if let Some((_, reply)) = last.as_ref().filter(|(started, _)| *started >= since) {
            return reply.clone();
        }
        let started = Instant::now();
        let reply = read.await;
        if let Some(slot) = self.slots.lock().get_mut(query) {
            // A probe's answer is reused whatever the demand, to spare the outside host.
            let is_busy = slot.is_busy() || matches!(query, Query::Probe(_));
            slot.last_started = Some(started);
            slot.reusable = reply.as_ref().ok().filter(|answer| is_busy && answer.is_present()).cloned();
        }
        *last = Some((started, reply.clone()));
        reply
    }

    pub fn sweep(&self) {
        let mut slots = self.slots.lock();
        slots.retain(|_, slot| slot.flight.strong_count() > 0 || slot.is_younger_than(FRESH_FOR * 2));
        slots.shrink_to(64);
    }
}

impl Slot {
    fn is_busy(&mut self) -> bool {
        let counted_for = self.counted_since.get_or_insert_with(Instant::now).elapsed();
        if counted_for < FRESH_FOR {
            return self.demand >= BUSY_PER_SECOND || self.reusable.is_some();
        }
        self.counted_since = Some(Instant::now());
        f64::from(std::mem::take(&mut self.demand)) >= f64::from(BUSY_PER_SECOND) * counted_for.as_secs_f64()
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
    use crate::k8s::{Object, kind};
    use crate::world::Detail;

    fn query() -> Query {
        Query::Get {
            kind: kind::SERVICE.clone(),
            namespace: "a".to_owned(),
            name: "b".to_owned(),
            detail: Detail::Whole,
        }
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
            recent.share(&query, Instant::now(), read(&reads, true)).await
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
                recent.share(&query, Instant::now(), read(&reads, is_present)).await.unwrap();
            }
            assert_eq!(recent.recall(&query).is_some(), is_present);
            tokio::time::sleep(FRESH_FOR).await;
            assert!(recent.recall(&query).is_none());
        }
    }
}
