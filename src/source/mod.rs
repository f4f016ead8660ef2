//! Answers the rules' queries: from a watch, from a read of a moment ago, or live.

pub mod api;
mod live;
mod recent;
mod watch;

use std::sync::Arc;

use tokio::time::Instant;

pub use self::api::Api;
use self::recent::Recent;
pub use self::watch::Watch;
use crate::facts::{Answer, Catalog, Memory, Query, Recall, Reply};

pub struct Source {
    api: Api,
    recent: Recent,
    watches: Vec<Arc<Watch>>,
}

impl Source {
    /// For a server, which keeps `catalogs` up to date in the background.
    pub fn watching(api: Api, catalogs: &[&'static Catalog]) -> Self {
        let watches = catalogs.iter().map(|catalog| Watch::start(api.clone(), catalog)).collect();
        Self { api, recent: Recent::default(), watches }
    }

    pub fn watches(&self) -> &[Arc<Watch>] {
        &self.watches
    }

    /// The answer of a read that starts no earlier than `since`.
    pub async fn fetch(&self, query: &Query, since: Instant) -> Reply {
        self.recent.share(query, since, live::read(&self.api, query)).await
    }

    /// Drops the reads that are too old to be of use.
    pub fn sweep(&self) {
        self.recent.sweep();
    }
}

impl Memory for Source {
    fn recall(&self, query: &Query) -> Recall {
        let answer = match query {
            Query::Catalog(catalog) => {
                self.watches.iter().find(|watch| watch.catalog == *catalog).and_then(|it| it.index()).map(Answer::Index)
            }
            _ => self.recent.recall(query),
        };
        answer.map_or(Recall::Nothing, Recall::Recent)
    }
}
