//! The answers that one review has, and the questions that it still has to ask.

use std::cell::RefCell;
use std::collections::HashMap;

use super::{Answer, Query, Reply};
use crate::unknown::{Cause, Unknown};

/// Answers that are at hand without I/O.
pub trait Memory: Sync {
    fn recall(&self, query: &Query) -> Recall;
}

pub enum Recall {
    /// From a watch or a read of a moment ago: enough to admit or repair on, never to deny.
    Recent(Answer),
    /// No better answer is to be had: it was read for this very command, or there is no cluster to ask.
    Final(Reply),
    Nothing,
}

pub struct Ledger<'a> {
    memory: &'a dyn Memory,
    live: HashMap<Query, Reply>,
    recalled: RefCell<Vec<Query>>,
    wanted: RefCell<Vec<Query>>,
}

impl<'a> Ledger<'a> {
    pub fn new(memory: &'a dyn Memory) -> Self {
        Self { memory, live: HashMap::new(), recalled: RefCell::default(), wanted: RefCell::default() }
    }

    pub fn ask(&self, query: Query) -> Reply {
        if let Some(reply) = self.live.get(&query) {
            return reply.clone();
        }
        match self.memory.recall(&query) {
            Recall::Final(reply) => reply,
            Recall::Recent(answer) => {
                self.recalled.borrow_mut().push(query);
                Ok(answer)
            }
            Recall::Nothing => {
                let unknown = Unknown::new(Cause::TimedOut, format!("{query}: no answer in time"));
                self.wanted.borrow_mut().push(query);
                Err(unknown)
            }
        }
    }

    /// Starts a new rule: what earlier ones recalled no longer needs confirming.
    pub fn forget_recalled(&self) {
        self.recalled.borrow_mut().clear();
    }

    /// Asks live for all that the current rule recalled. Until then its findings are unknown.
    pub fn confirm_recalled(&self) -> Result<(), Unknown> {
        let mut recalled = self.recalled.borrow_mut();
        let Some(first) = recalled.first() else { return Ok(()) };
        let unknown = Unknown::because(format!("{first}: no confirmation in time"));
        self.wanted.borrow_mut().append(&mut recalled);
        Err(unknown)
    }

    /// The result of `read`, once nothing that it asked for came from memory.
    pub fn live<T>(&self, read: impl FnOnce() -> Result<T, Unknown>) -> Result<T, Unknown> {
        self.forget_recalled();
        let result = read();
        self.confirm_recalled().and(result)
    }

    /// The open questions, in the order asked.
    pub fn take_wanted(&mut self) -> Vec<Query> {
        self.wanted.take()
    }

    /// How many live answers it holds.
    pub fn len(&self) -> usize {
        self.live.len()
    }

    pub fn record(&mut self, query: Query, reply: Reply) {
        self.live.insert(query, reply);
    }
}
