//! The one loop of evaluating and fetching, under one deadline.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{Instant, timeout_at};

use crate::capacity::{self, Overloaded, Reservation, Tenant};
use crate::engine::{Engine, Evaluation, Task, Verdict};
use crate::install::{Install, Part};
use crate::k8s::kind;
use crate::source::StoredReleases;
use crate::unknown::{Cause, Unknown};
use crate::world::{Cache, Detail, Lookups, Query, Reply, Wanted};

/// The answers that have come wait this long for slower ones, so that a slow host holds up only its own rules.
const BATCH_WINDOW: Duration = Duration::from_millis(250);
/// The wait is at least this many times as long as an evaluation, so that a large install is not evaluated too often.
const WAITS_PER_EVALUATION: u32 = 4;
/// For each queue. A read that has been started takes kilobytes, so the others wait as plain queries.
const MAX_STARTED_READS: usize = 32;
/// How long the last evaluation may go on after the deadline.
const GRACE: Duration = Duration::from_millis(400);
/// An evaluation that takes longer than this leaves the thread that serves connections, and starts again as heavy work.
const TIME_SLICE: Duration = Duration::from_millis(10);

/// Where the answers to queries come from.
pub trait Fetch: Cache {
    fn fetch(&self, query: &Query, fetch_options: FetchOptions<'_>) -> impl Future<Output = Fetched> + Send;

    fn stored_releases(&self) -> &StoredReleases;
}

/// A reply, with the memory that stays booked for as long as anyone keeps it.
#[derive(Clone)]
pub struct Fetched {
    pub reply: Reply,
    pub memory: Option<Arc<Reservation>>,
}

impl From<Reply> for Fetched {
    fn from(reply: Reply) -> Self {
        Self { reply, memory: None }
    }
}

/// Each request pool has its own share of the requests to the API server, so that none can crowd out another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestPool {
    /// The writes that fail closed, or are repaired.
    Guard,
    /// The live reads that a finding on one of those waits for.
    GuardConfirmation,
    /// Their access reviews, of which the first write in a namespace takes dozens.
    GuardAccess,
    /// The live reads that any other finding waits for, and the few facts that all other reviews share.
    Confirmation,
    /// Any other object that is written alone.
    Write,
    /// Whole installs, which also take their turn at the processor.
    Bulk,
}

impl RequestPool {
    pub const COUNT: usize = Self::Bulk as usize + 1;

    /// The request pool for one read of a review in this request pool.
    fn for_read(self, wanted: &Wanted) -> Self {
        match self {
            Self::Guard if matches!(wanted.query, Query::Access(_) | Query::AccessReview(_)) => Self::GuardAccess,
            Self::Guard if wanted.is_confirmation => Self::GuardConfirmation,
            Self::Guard => Self::Guard,
            _ if is_urgent(wanted) => Self::Confirmation,
            _ => self,
        }
    }
}

/// When and how a read is to be made.
#[derive(Clone, Copy)]
pub struct FetchOptions<'a> {
    /// An earlier read may have missed a write that the requester has already made.
    pub since: Instant,
    pub deadline: Instant,
    pub request_pool: RequestPool,
    pub tenant: &'a Tenant,
}

/// What one review may spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub since: Instant,
    pub deadline: Instant,
    pub max_lookups: usize,
    pub request_pool: RequestPool,
}

impl Allowance {
    /// For a command that started at `since`. A larger install gets more.
    pub fn in_command(install: &Install, since: Instant) -> Self {
        let objects = install.members.members().len();
        let extra_time = Duration::from_millis(100).saturating_mul(objects.try_into().unwrap_or(u32::MAX));
        let deadline = Instant::now() + Duration::from_secs(60) + extra_time;
        Self { since, deadline, max_lookups: 2_000 + 100 * objects, request_pool: RequestPool::Bulk }
    }
}

/// Probes, urgent reads, live objects and other reads each have a queue, so that slow ones hold up only their like.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<Wanted>,
    started: usize,
}

impl Queue {
    fn position_for(wanted: &Wanted) -> usize {
        match wanted {
            Wanted { query: Query::Probe(_), .. } => 0,
            _ if is_urgent(wanted) => 1,
            Wanted { query: Query::Live { .. }, .. } => 2,
            _ => 3,
        }
    }

    fn start_next(&mut self) -> Option<Wanted> {
        let next = self.waiting.pop_front_if(|_| self.started < MAX_STARTED_READS)?;
        self.started += 1;
        Some(next)
    }
}

/// Denials wait for these reads, which must not queue behind an install's hundreds of references.
fn is_urgent(wanted: &Wanted) -> bool {
    wanted.is_confirmation
        || match &wanted.query {
            Query::Discovery { .. } | Query::OpenApi { .. } | Query::Catalog(_) | Query::AccessReview(_) => true,
            Query::Get { kind, .. } => kind == kind::NAMESPACE,
            Query::List { namespace, detail: Detail::Whole, .. } => namespace.is_empty(),
            _ => false,
        }
}

pub struct Review<'a, Source> {
    source: &'a Source,
    allowance: Allowance,
    tenant: Tenant,
    lookups: Lookups<'a>,
    /// What the answers take.
    memory: Vec<Arc<Reservation>>,
}

/// Where an evaluation runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    /// In place and to its end, since nothing in the write can make it long.
    Brief,
    /// In place for one time slice.
    Light,
    Heavy,
}

impl<'a, Source: Fetch> Review<'a, Source> {
    pub fn new(source: &'a Source, allowance: Allowance) -> Self {
        let mut lookups = Lookups::new(source);
        lookups.max_lookups = allowance.max_lookups;
        Self { source, allowance, tenant: Tenant::default(), lookups, memory: Vec::new() }
    }

    pub fn on_behalf_of(self, tenant: Tenant) -> Self {
        Self { tenant, ..self }
    }

    pub fn tenant(&self) -> &Tenant {
        &self.tenant
    }

    pub fn deadline(&self) -> Instant {
        self.allowance.deadline
    }

    pub fn stored_releases(&self) -> &'a StoredReleases {
        self.source.stored_releases()
    }

    pub async fn judge(&mut self, engine: Engine<'_>, install: &Install, task: Task) -> Verdict {
        let mut evaluation = Evaluation::new(engine, install, task);
        let work = match self.allowance.request_pool {
            RequestPool::Bulk => Work::Heavy,
            _ if task.is_for_guard() || task == Task::Repair => Work::Brief,
            _ => Work::Light,
        };
        let verdict = self.rounds(work, |lookups| evaluation.run(lookups)).await;
        verdict.unwrap_or_else(|| {
            let unknown = Unknown::new(Cause::TimedOut, "too many large installs are being judged at once");
            Verdict::unreadable(install.subject(Part::Whole), unknown)
        })
    }

    /// What the rules that guard against a deletion would say if the cache were right.
    pub fn presume(&mut self, engine: Engine<'_>, install: &Install) -> Verdict {
        self.lookups.presuming(|lookups| Evaluation::new(engine, install, Task::Guard).run(lookups))
    }

    /// Calls `evaluate` until it asks for nothing new or the deadline has come, and returns its last result.
    pub async fn resolve<T>(&mut self, mut evaluate: impl FnMut(&Lookups<'_>) -> T) -> T {
        let result = self.rounds(Work::Brief, &mut evaluate).await;
        result.unwrap_or_else(|| evaluate(&self.lookups))
    }

    /// `None` if heavy work never got its turn.
    async fn rounds<T>(&mut self, mut work: Work, mut evaluate: impl FnMut(&Lookups<'_>) -> T) -> Option<T> {
        let source = self.source;
        let Allowance { since, deadline, request_pool, .. } = self.allowance;
        let tenant = &self.tenant;
        self.lookups.forget_unanswered();
        // Most reviews need no lookup, and this is a large allocation.
        let mut fetching = None;
        let mut queues: [Queue; 4] = Default::default();
        let mut earlier = None;
        loop {
            let (lookups, evaluate) = (&mut self.lookups, &mut evaluate);
            let mut round = move || {
                let started = Instant::now();
                lookups.stop_at(match work {
                    Work::Brief => None,
                    Work::Light => Some(started + TIME_SLICE),
                    Work::Heavy => Some(deadline + GRACE),
                });
                (evaluate(lookups), started.elapsed())
            };
            let outcome = if work == Work::Heavy {
                capacity::run_heavy(tenant, deadline + GRACE, round).await
            } else {
                Ok(round())
            };
            let (result, took) = match outcome {
                Ok(_) if work == Work::Light && self.lookups.is_cut_short() => {
                    work = Work::Heavy;
                    continue;
                }
                // A round that was cut short says less than the one before it.
                Ok(_) if earlier.is_some() && self.lookups.is_cut_short() => return earlier,
                Ok(round) => round,
                Err(Overloaded) => return earlier,
            };
            // The last round has to start early enough to end in time.
            let last_start = deadline.checked_sub(took).unwrap_or(deadline);
            let Some(wanted) = self.lookups.take_wanted().filter(|_| Instant::now() < last_start) else {
                return Some(result);
            };
            earlier = Some(result);
            let fetching = fetching.get_or_insert_with(FuturesUnordered::new);
            for wanted in wanted {
                queues[Queue::position_for(&wanted)].waiting.push_back(wanted);
            }
            let batch_window = BATCH_WINDOW.max(took * WAITS_PER_EVALUATION);
            let mut until = last_start;
            loop {
                while let Some(wanted) = queues.iter_mut().find_map(Queue::start_next) {
                    let fetch_options =
                        FetchOptions { since, deadline, request_pool: request_pool.for_read(&wanted), tenant };
                    fetching.push(async move { (source.fetch(&wanted.query, fetch_options).await, wanted) });
                }
                let Ok(Some((Fetched { reply, memory }, wanted))) = timeout_at(until, fetching.next()).await else {
                    break;
                };
                queues[Queue::position_for(&wanted)].started -= 1;
                self.lookups.record(wanted.query, reply);
                self.memory.extend(memory);
                until = until.min(Instant::now() + batch_window);
            }
        }
    }
}
