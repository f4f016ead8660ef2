//! Answers the rules' queries: live, from a watch, from an earlier read, or with no cluster at all.

pub mod api;
mod live;
mod probe;
mod recent;
mod watch;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::time::Instant;

pub use self::api::Api;
use self::recent::Recent;
pub use self::watch::Watch;
use crate::metrics::METRICS;
use crate::unknown::{Cause, Unknown};
use crate::world::{Answer, Catalog, Memory, Query, Recall, Reply};

const USER_AGENT: &str = concat!("forecheck/", env!("CARGO_PKG_VERSION"));
/// How many answers a command keeps before it starts afresh.
const MAX_KEPT_ANSWERS: usize = 1_000;

pub struct Source {
    cluster: Cluster,
    recent: Recent,
    /// A command reads each fact once.
    kept: Mutex<HashMap<Query, Reply>>,
}

enum Cluster {
    /// For a server, whose cluster keeps changing.
    Watched(Api, Vec<Arc<Watch>>),
    Visited(Api),
    /// All that is not in the input is unknown.
    Unknown,
    /// All that is not in the input is absent.
    Empty,
}

impl Source {
    /// Keeps `catalogs` up to date in the background.
    pub fn watching(api: Api, catalogs: &[&'static Catalog]) -> Self {
        let watches = catalogs.iter().map(|catalog| Watch::start(api.clone(), catalog)).collect();
        Self::of(Cluster::Watched(api, watches))
    }

    pub fn visiting(api: Api) -> Self {
        Self::of(Cluster::Visited(api))
    }

    pub fn offline(is_input_complete: bool) -> Self {
        Self::of(if is_input_complete { Cluster::Empty } else { Cluster::Unknown })
    }

    fn of(cluster: Cluster) -> Self {
        Self { cluster, recent: Recent::default(), kept: Mutex::default() }
    }

    pub fn watches(&self) -> &[Arc<Watch>] {
        if let Cluster::Watched(_, watches) = &self.cluster { watches } else { &[] }
    }

    /// The answer of a read that starts no earlier than `since`.
    pub async fn fetch(&self, query: &Query, since: Instant) -> Reply {
        let reply = self.recent.share(query, since, measured(query, self.read(query))).await;
        if !matches!(self.cluster, Cluster::Watched(..)) {
            let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
            if kept.len() >= MAX_KEPT_ANSWERS {
                kept.retain(|query, _| matches!(query, Query::Catalog(_)));
                self.sweep();
            }
            kept.insert(query.clone(), reply.clone());
        }
        reply
    }

    async fn read(&self, query: &Query) -> Reply {
        match (&self.cluster, query) {
            (_, Query::Probe(probe)) => probe::send(probe).await.map(|response| Answer::Response(Arc::new(response))),
            (Cluster::Watched(api, _) | Cluster::Visited(api), _) => live::read(api, query).await,
            (Cluster::Unknown | Cluster::Empty, _) => self.without_cluster(query),
        }
    }

    fn without_cluster(&self, query: &Query) -> Reply {
        match self.cluster {
            Cluster::Empty => Ok(query.absent()),
            _ => Err(Unknown::new(Cause::NotInInput, format!("{query}: not in the input"))),
        }
    }

    /// Drops the reads that are too old to be of use.
    pub fn sweep(&self) {
        self.recent.sweep();
    }
}

/// Counts a lookup even if the review's deadline cuts it short.
async fn measured(query: &Query, read: impl Future<Output = Reply>) -> Reply {
    struct Measure(&'static str, &'static str, Instant);

    impl Drop for Measure {
        fn drop(&mut self) {
            METRICS.lookups.get_or_create(&[("resource", self.0), ("result", self.1)]).inc();
            METRICS.lookup_seconds.observe(self.2.elapsed().as_secs_f64());
        }
    }

    let mut measure = Measure(query.resource(), "timeout", Instant::now());
    let reply = read.await;
    measure.1 = if reply.is_ok() { "ok" } else { "error" };
    reply
}

impl Memory for Source {
    fn recall(&self, query: &Query) -> Recall {
        match (&self.cluster, query) {
            (Cluster::Watched(_, watches), Query::Catalog(catalog)) => {
                let index = watches.iter().find(|watch| watch.catalog == *catalog).and_then(|watch| watch.index());
                index.map_or(Recall::Nothing, |index| Recall::Recent(Answer::Index(index)))
            }
            (Cluster::Watched(..), _) => self.recent.recall(query).map_or(Recall::Nothing, Recall::Recent),
            (Cluster::Visited(_), _) | (_, Query::Probe(_)) => self
                .kept
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get(query)
                .cloned()
                .map_or(Recall::Nothing, Recall::Final),
            (Cluster::Unknown | Cluster::Empty, _) => Recall::Final(self.without_cluster(query)),
        }
    }
}
