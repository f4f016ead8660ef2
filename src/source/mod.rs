//! Answers the rules' queries: live, from a watch, from an earlier read, or with no cluster at all.

pub mod api;
mod cause;
mod entries;
mod kubeconfig;
mod live;
pub mod memory;
mod pages;
mod payload;
mod probe;
mod recent;
mod rehearsal;
pub mod releases;
mod served;
pub mod snapshot;
mod watch;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::Instant;

pub use self::api::Api;
pub use self::kubeconfig::PlainHttp;
use self::recent::Recent;
pub use self::releases::StoredReleases;
use self::snapshot::Snapshot;
pub use self::watch::Watch;
use crate::capacity::Pool;
use crate::metrics::METRICS;
use crate::review::{Fetch, FetchOptions, Fetched, RequestPool};
use crate::unknown::Unknown;
use crate::world::{Answer, AnyCatalog, Cache, Cached, Query, Reply};

const USER_AGENT: &str = concat!("forecheck/", env!("CARGO_PKG_VERSION"));
/// How many answers a command keeps before it starts afresh.
const MAX_KEPT_ANSWERS: usize = 1_000;
/// For the answers that all reviews hold, and for those of one namespace.
const ANSWER_MEMORY: usize = 32 << 20;
const ANSWER_SHARE: usize = 24 << 20;
/// How many of a request pool's requests one namespace may have under way.
const REQUEST_SHARE: usize = api::MAX_CONCURRENT_REQUESTS * 2 / 3;

pub struct Source {
    cluster: Cluster,
    recent: Recent,
    releases: StoredReleases,
    /// The replies that a command has had so far. `serve` keeps none here.
    answered: Mutex<HashMap<Query, Reply>>,
}

enum Cluster {
    /// The cluster of `serve`, which keeps changing.
    Watched(Box<Shares>, Vec<Arc<Watch>>),
    /// The cluster of a command, which reads each fact once.
    Live(Api),
    Saved(Box<Snapshot>),
    /// All that is not in the input is unknown.
    Unknown,
    /// All that is not in the input is absent.
    Empty,
}

/// What the reviews of `serve` have to share.
struct Shares {
    /// Each request pool's client, and the turns that limit one namespace's use of it.
    request_pools: [(Api, Pool); RequestPool::COUNT],
    answers: Pool,
}

impl Source {
    /// Keeps `catalogs` up to date in the background.
    pub fn watching(api: Api, catalogs: &[&'static AnyCatalog]) -> Self {
        let api = api.sparing();
        let watches = catalogs.iter().map(|catalog| Watch::start(api.clone(), catalog)).collect();
        let request_pools =
            std::array::from_fn(|_| (api.with_own_slots(), Pool::new(u32::MAX as usize >> 3, REQUEST_SHARE)));
        Self::of(Cluster::Watched(
            Box::new(Shares { request_pools, answers: Pool::new(ANSWER_MEMORY, ANSWER_SHARE) }),
            watches,
        ))
    }

    pub fn live(api: Api) -> Self {
        Self::of(Cluster::Live(api))
    }

    pub fn saved(snapshot: Snapshot) -> Self {
        Self::of(Cluster::Saved(Box::new(snapshot)))
    }

    pub fn offline(is_input_complete: bool) -> Self {
        Self::of(if is_input_complete { Cluster::Empty } else { Cluster::Unknown })
    }

    fn of(cluster: Cluster) -> Self {
        Self { cluster, recent: Recent::default(), releases: StoredReleases::default(), answered: Mutex::default() }
    }

    pub fn watches(&self) -> &[Arc<Watch>] {
        if let Cluster::Watched(_, watches) = &self.cluster { watches } else { &[] }
    }

    async fn read(
        &self,
        query: &Query,
        FetchOptions { deadline, request_pool, tenant, .. }: FetchOptions<'_>,
    ) -> Fetched {
        let reply = match (&self.cluster, query) {
            (_, Query::Probe(probe)) => probe::send(probe).await.map(|response| Answer::Response(Arc::new(response))),
            (Cluster::Live(api), Query::DryRun(write)) => rehearsal::send(api, write).await,
            (_, Query::DryRun(_)) => Err(Unknown::because("only `check --cluster` sends dry runs")),
            (Cluster::Watched(shares, _), _) => {
                let api = shares.request_pools[request_pool as usize].0.for_review(tenant, deadline);
                return live::read(&api, query, Some(&shares.answers), tenant).await;
            }
            (Cluster::Live(api), _) => return live::read(api, query, None, tenant).await,
            (Cluster::Saved(snapshot), _) => snapshot.answer(query),
            (Cluster::Unknown | Cluster::Empty, _) => self.without_cluster(query),
        };
        reply.into()
    }

    /// Waits until the fetch's namespace may send another request. The review gives up at its deadline.
    async fn turn(&self, query: &Query, fetch_options: FetchOptions<'_>) -> Option<impl Send + use<>> {
        match &self.cluster {
            Cluster::Watched(shares, _) if !matches!(query, Query::Probe(_)) => shares.request_pools
                [fetch_options.request_pool as usize]
                .1
                .reserve(fetch_options.tenant, 1, fetch_options.deadline)
                .await
                .ok(),
            _ => None,
        }
    }

    fn without_cluster(&self, query: &Query) -> Reply {
        match self.cluster {
            Cluster::Empty => Ok(query.absent()),
            _ => Err(query.not_in_input()),
        }
    }

    /// Drops the reads that are too old to be of use.
    pub fn sweep(&self) {
        self.recent.sweep();
        self.releases.sweep();
    }
}

/// Counts a lookup even if the review's deadline cuts it short.
async fn measured(query: &Query, read: impl Future<Output = Fetched>) -> Fetched {
    struct Measure {
        resource: Cow<'static, str>,
        result: &'static str,
        started: Instant,
    }

    impl Drop for Measure {
        fn drop(&mut self) {
            METRICS.lookups.get_or_create(&[("resource", self.resource.clone()), ("result", self.result.into())]).inc();
            METRICS.lookup_seconds.observe(self.started.elapsed().as_secs_f64());
        }
    }

    let mut measure = Measure { resource: query.resource(), result: "timeout", started: Instant::now() };
    let fetched = read.await;
    measure.result = if fetched.reply.is_ok() { "ok" } else { "error" };
    fetched
}

impl Fetch for Source {
    async fn fetch(&self, query: &Query, fetch_options: FetchOptions<'_>) -> Fetched {
        let read = measured(query, self.read(query, fetch_options));
        let fetched = self.recent.share(query, fetch_options, self.turn(query, fetch_options), read).await;
        if !matches!(self.cluster, Cluster::Watched(..)) {
            let mut answered = self.answered.lock();
            if answered.len() >= MAX_KEPT_ANSWERS {
                answered.retain(|query, _| {
                    matches!(query, Query::Catalog(_) | Query::OpenApi { .. } | Query::CrdSchemas { .. })
                });
                self.sweep();
            }
            answered.insert(query.clone(), fetched.reply.clone());
        }
        fetched
    }

    fn stored_releases(&self) -> &StoredReleases {
        &self.releases
    }
}

impl Cache for Source {
    fn cached(&self, query: &Query) -> Cached {
        match (&self.cluster, query) {
            (Cluster::Watched(_, watches), Query::Catalog(catalog)) if catalog.is_watched => {
                let index = watches.iter().find(|watch| watch.catalog == *catalog).and_then(|watch| watch.index());
                index.map_or(Cached::Nothing, |index| Cached::Recent(Answer::Index(index)))
            }
            (Cluster::Watched(_, watches), Query::Excerpt { catalog, namespace, fields })
                if catalog.is_watched && fields.is_empty() =>
            {
                let watch = watches.iter().find(|watch| watch.catalog == *catalog);
                let index = watch.and_then(|watch| watch.excerpt(namespace));
                index.map_or(Cached::Nothing, |index| Cached::Recent(Answer::Index(index)))
            }
            // A finding is no less true if its requester has just lost a permission, so that needs no confirmation.
            (Cluster::Watched(..), Query::AccessReview(_)) => {
                self.recent.recall(query).map_or(Cached::Nothing, |answer| Cached::Final(Ok(answer)))
            }
            (Cluster::Watched(..), _) => self.recent.recall(query).map_or(Cached::Nothing, Cached::Recent),
            (Cluster::Live(_) | Cluster::Saved(_), _) | (_, Query::Probe(_)) => {
                self.answered.lock().get(query).cloned().map_or(Cached::Nothing, Cached::Final)
            }
            (Cluster::Unknown | Cluster::Empty, _) => Cached::Final(self.without_cluster(query)),
        }
    }
}
