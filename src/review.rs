//! The one loop of evaluating and fetching, under one deadline.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, timeout_at};

use crate::engine::{Engine, Evaluation, Task, Verdict};
use crate::install::Install;
use crate::unknown::Unknown;
use crate::world::{Cache, Lookups, Query, Reply};

/// The answers that have come wait this long for slower ones, so that a slow host holds up only its own rules.
const BATCH_WINDOW: Duration = Duration::from_millis(250);
/// The wait is at least this many times as long as an evaluation, so that a large install is not evaluated too often.
const WAITS_PER_EVALUATION: u32 = 4;

/// Where the answers to queries come from.
pub trait Fetch: Cache {
    /// The answer of a read that starts no earlier than `since`.
    fn fetch(&self, query: &Query, since: Instant) -> impl Future<Output = Reply> + Send;
}

/// What one review may spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// An earlier read may have missed a write that the requester has already made.
    pub since: Instant,
    pub deadline: Instant,
    pub max_lookups: usize,
}

pub struct Review<'a, Source> {
    source: &'a Source,
    allowance: Allowance,
    lookups: Lookups<'a>,
}

impl<'a, Source: Fetch> Review<'a, Source> {
    pub fn new(source: &'a Source, allowance: Allowance) -> Self {
        Self { source, allowance, lookups: Lookups::new(source) }
    }

    pub async fn judge(&mut self, engine: Engine<'_>, install: &Install, task: Task) -> Verdict {
        let mut evaluation = Evaluation::new(engine, install, task);
        self.resolve(|lookups| evaluation.run(lookups)).await
    }

    /// Calls `evaluate` until it asks for nothing new or the deadline has come, and returns its last result.
    pub async fn resolve<T>(&mut self, mut evaluate: impl FnMut(&Lookups<'_>) -> T) -> T {
        let source = self.source;
        let Allowance { since, deadline, max_lookups } = self.allowance;
        let mut asked = HashSet::new();
        let mut fetching = FuturesUnordered::new();
        loop {
            let started = Instant::now();
            let result = evaluate(&self.lookups);
            let wanted = self.lookups.take_wanted();
            if wanted.is_empty() || Instant::now() >= deadline {
                return result;
            }
            drop(result);
            let batch_window = BATCH_WINDOW.max(started.elapsed() * WAITS_PER_EVALUATION);
            for query in wanted.into_iter().filter(|query| asked.insert(query.clone())) {
                if self.lookups.answered() + fetching.len() < max_lookups {
                    fetching.push(async move { (source.fetch(&query, since).await, query) });
                } else {
                    let too_many = Unknown::because(format!("the review takes more than {max_lookups} lookups"));
                    self.lookups.record(query, Err(too_many));
                }
            }
            let mut until = deadline;
            while let Ok(Some((reply, query))) = timeout_at(until, fetching.next()).await {
                self.lookups.record(query, reply);
                until = until.min(Instant::now() + batch_window);
            }
        }
    }
}
