//! Lookups that go on past a missing answer, so that independent ones are made together.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::k8s::{Kind, Object};
use crate::unknown::Unknown;
use crate::world::World;

/// How many claims and volumes one review reads by name. The others are taken to be within reach of every node.
const MAX_STORAGE_READS: usize = 200;

pub struct Inquiry<'a> {
    pub world: World<'a>,
    gap: RefCell<Option<Unknown>>,
    storage_reads: Cell<usize>,
}

impl<'a> Inquiry<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self { world, gap: RefCell::default(), storage_reads: Cell::default() }
    }

    /// The caller must take `None` in the way that lets more pods be placed.
    pub fn known<T>(&self, fact: Result<T, Unknown>) -> Option<T> {
        fact.map_err(|unknown| self.gap.borrow_mut().get_or_insert(unknown).cause).ok()
    }

    /// The first lookup that had no answer.
    pub fn gap(&self) -> Option<Unknown> {
        self.gap.borrow().clone()
    }

    /// A claim or a volume as the cluster has it. The outer `None` means that it is not known.
    pub fn stored(&self, kind: &Kind, namespace: &str, name: &str) -> Option<Option<Arc<Object>>> {
        if self.storage_reads.get() >= MAX_STORAGE_READS {
            return None;
        }
        self.storage_reads.set(self.storage_reads.get() + 1);
        self.known(self.world.stored().get(kind, namespace, name))
    }
}
