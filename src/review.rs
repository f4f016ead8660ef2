//! The one loop of evaluating and fetching, under one deadline.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, timeout_at};

use crate::engine::{Engine, Subject, Task, Verdict};
use crate::source::Source;
use crate::unknown::Unknown;
use crate::world::Ledger;

const MAX_LOOKUPS: usize = 2_000;
/// How long answers that have come wait for slower ones, so that a slow host holds up only its own rules.
const PATIENCE: Duration = Duration::from_millis(250);

/// The span of time in which a review's live reads have to start.
#[derive(Clone, Copy)]
pub struct Window {
    /// An earlier read may have missed a write that the requester has already made.
    pub since: Instant,
    pub deadline: Instant,
}

pub async fn review(engine: Engine<'_>, subject: &Subject, task: Task, source: &Source, window: Window) -> Verdict {
    let mut ledger = Ledger::new(source);
    let mut asked = HashSet::new();
    let mut fetching = FuturesUnordered::new();
    loop {
        let verdict = engine.evaluate(subject, task, &ledger);
        let wanted = ledger.take_wanted();
        if wanted.is_empty() || Instant::now() >= window.deadline {
            return verdict;
        }
        for query in wanted.into_iter().filter(|query| asked.insert(query.clone())) {
            if ledger.len() + fetching.len() >= MAX_LOOKUPS {
                ledger.record(query, Err(Unknown::because(format!("it takes more than {MAX_LOOKUPS} lookups"))));
                continue;
            }
            fetching.push(async move { (source.fetch(&query, window.since).await, query) });
        }
        let mut until = window.deadline;
        while let Ok(Some((reply, query))) = timeout_at(until, fetching.next()).await {
            ledger.record(query, reply);
            until = until.min(Instant::now() + PATIENCE);
        }
    }
}
