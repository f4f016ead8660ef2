//! The lookups of one review: the answers that it has, and the queries that it still has to send.

mod guard;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use tokio::time::Instant;

pub use self::guard::{PublicFact, is_public};
use super::{Answer, Query, Reply};
use crate::k8s::kind;
use crate::unknown::{Cause, Unknown};

/// Answers that are at hand without I/O.
pub trait Cache: Sync {
    fn cached(&self, query: &Query) -> Cached;
}

pub enum Cached {
    /// It comes from a watch or from a read of a moment ago. That is enough to admit or repair, but never to deny.
    Recent(Answer),
    /// No better answer is to be had: it was read for this very command, or there is no cluster to ask.
    Final(Reply),
    Nothing,
}

pub struct Lookups<'a> {
    cache: &'a dyn Cache,
    live: HashMap<Query, Reply>,
    /// The queries that were answered by [`Cached::Recent`].
    unconfirmed: RefCell<Vec<Query>>,
    /// The queries that have yet to be sent.
    wanted: RefCell<Vec<Wanted>>,
    /// Every query that has been wanted, answered or not.
    asked: RefCell<HashSet<Query>>,
    /// How often the work had to go without an answer that is still to come.
    waits: Cell<usize>,
    /// How often an answer was given that the readers of the request's namespace may not learn.
    private_answers: Cell<usize>,
    /// How often an object of the install was looked up whose spec has yet to be filled in.
    pub unfilled_answers: Cell<usize>,
    /// How many of the queries are for the live version of a member.
    live_objects: Cell<usize>,
    pub max_lookups: usize,
    /// When rules have to stop.
    cutoff: Option<Instant>,
    is_cut_short: Cell<bool>,
    /// Whether the cache stands in for each answer that has not come, and needs no confirmation.
    is_presuming: bool,
}

pub struct Wanted {
    pub query: Query,
    /// Whether it has an answer from the cache, on which a finding rests.
    pub is_confirmation: bool,
}

/// What a piece of work has rested on.
pub struct Dependencies {
    /// Whether one of its queries has no answer yet.
    pub is_waiting: bool,
    /// Whether it read something that the readers of the request's namespace may not learn.
    pub is_private: bool,
    unconfirmed: Vec<Query>,
}

impl<'a> Lookups<'a> {
    pub fn new(cache: &'a dyn Cache) -> Self {
        Self {
            cache,
            live: HashMap::new(),
            unconfirmed: RefCell::default(),
            wanted: RefCell::default(),
            asked: RefCell::default(),
            waits: Cell::new(0),
            private_answers: Cell::new(0),
            unfilled_answers: Cell::new(0),
            live_objects: Cell::new(0),
            max_lookups: usize::MAX,
            cutoff: None,
            is_cut_short: Cell::new(false),
            is_presuming: false,
        }
    }

    /// Private, so that only the guard can call it.
    fn ask(&self, query: Query) -> Reply {
        if let Some(reply) = self.live.get(&query).filter(|reply| reply.is_ok() || !self.is_presuming) {
            return reply.clone();
        }
        match self.cache.cached(&query) {
            Cached::Final(reply) => reply,
            Cached::Recent(answer) if self.is_presuming => Ok(answer),
            Cached::Recent(answer) => {
                self.unconfirmed.borrow_mut().push(query);
                Ok(answer)
            }
            Cached::Nothing => {
                let unknown = Unknown::new(Cause::TimedOut, format!("{query}: no answer in time"));
                self.want(Wanted { query, is_confirmation: false }).and(Err(unknown))
            }
        }
    }

    /// Fails if the query is one too many, and so will never be answered.
    fn want(&self, wanted: Wanted) -> Result<(), Unknown> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&wanted.query) {
            // There is one of these for each member, so the size of the install bounds them.
            if matches!(wanted.query, Query::Live { .. }) {
                self.live_objects.update(|count| count + 1);
            } else if asked.len().saturating_sub(self.live_objects.get()) >= self.max_lookups {
                return Err(Unknown::because(format!("the review takes more than {} lookups", self.max_lookups)));
            }
            asked.insert(wanted.query.clone());
            self.wanted.borrow_mut().push(wanted);
        }
        self.waits.set(self.waits.get() + 1);
        Ok(())
    }

    /// Runs `work`, and tells what its result rests on.
    pub fn track<T>(&self, work: impl FnOnce() -> T) -> (T, Dependencies) {
        let waits_before = self.waits.get();
        let private_before = self.private_answers.get();
        let unconfirmed_before = self.unconfirmed.borrow().len();
        let result = work();
        let dependencies = Dependencies {
            is_waiting: self.waits.get() > waits_before,
            is_private: self.private_answers.get() > private_before,
            unconfirmed: self.unconfirmed.borrow_mut().split_off(unconfirmed_before),
        };
        (result, dependencies)
    }

    /// Runs `work` on what the cache says wherever the cluster has not answered. No denial may rest on its result.
    pub fn presuming<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        self.stop_at(None);
        self.is_presuming = true;
        let result = work(self);
        self.is_presuming = false;
        result
    }

    pub(super) fn is_presuming(&self) -> bool {
        self.is_presuming
    }

    /// Asks live for all that came from the cache. Until those answers have come, the result is unknown.
    pub fn confirm(&self, dependencies: Dependencies) -> Result<(), Unknown> {
        let Some(first) = dependencies.unconfirmed.first() else { return Ok(()) };
        let unknown = Unknown::new(Cause::TimedOut, format!("{first}: no confirmation in time"));
        for query in dependencies.unconfirmed {
            self.want(Wanted { query, is_confirmation: true })?;
        }
        Err(unknown)
    }

    /// The result of `read`, once nothing that it asked for comes from the cache.
    pub fn live<T>(&self, read: impl FnOnce() -> Result<T, Unknown>) -> Result<T, Unknown> {
        let (result, dependencies) = self.track(read);
        self.confirm(dependencies).and(result)
    }

    /// Ends a round. Returns the new queries in the order in which they were asked, or `None` if no answer was missed.
    pub fn take_wanted(&mut self) -> Option<Vec<Wanted>> {
        self.unconfirmed.get_mut().clear();
        (self.waits.take() > 0).then(|| self.wanted.take())
    }

    /// Sets the time at which the next round has to stop.
    pub fn stop_at(&mut self, cutoff: Option<Instant>) {
        self.cutoff = cutoff;
        self.is_cut_short.set(false);
    }

    /// Whether some work of this round was left undone for want of time.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }

    /// Fails once the round's time is up, so that no install can keep a thread busy for nobody.
    pub fn in_time(&self) -> Result<(), Unknown> {
        if self.cutoff.is_some_and(|cutoff| Instant::now() >= cutoff) {
            self.is_cut_short.set(true);
            return Err(Unknown::new(Cause::TimedOut, "the install is too large to be judged in time"));
        }
        Ok(())
    }

    /// Lets a new piece of work ask for what an earlier one gave up on.
    pub fn forget_unanswered(&mut self) {
        self.wanted.get_mut().clear();
        self.waits.set(0);
        self.asked.get_mut().retain(|query| self.live.contains_key(query));
    }

    pub fn answer_count(&self) -> usize {
        self.live.len()
    }

    pub fn record(&mut self, query: Query, reply: Reply) {
        self.live.insert(query, reply);
    }
}

impl Dependencies {
    /// Lets a result rest on the watch of the nodes, whose list can take fifty megabytes.
    pub fn trusting_nodes(mut self) -> Self {
        self.unconfirmed.retain(|query| !matches!(query, Query::Catalog(catalog) if catalog.kind == kind::NODE));
        self
    }
}
