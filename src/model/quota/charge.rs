//! What one member of an install adds to quotas, and what it gives back.

use super::usage::Usage;
use crate::formats::json::Path;
use crate::install::Timing;
use crate::k8s::Object;

/// So many objects that count alike.
#[derive(Clone, Default)]
pub struct Batch {
    pub usage: Usage,
    pub count: u32,
}

#[derive(Clone)]
pub struct Charge {
    /// The member's position. `None` for an object that the install deletes, or that is not a member.
    pub position: Option<usize>,
    pub timing: Timing,
    pub path: Path,
    /// What is counted, such as "pod".
    pub noun: String,
    /// What is there afterwards.
    pub wanted: Batch,
    /// What is there now, and so is part of a quota's `used`.
    pub held: Batch,
    pub span: Span,
    pub renewal: Renewal,
    /// Whether a controller creates the objects, and so tries again after a refusal.
    pub is_retried: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// The objects stay, so they add up with all others that do.
    Lasting,
    /// They go again, and may come before the lasting ones of their step.
    Brief,
    /// They go again, and come only once the lasting ones are there.
    Recurring,
    /// They wait for their turn, so they only have to fit an unused quota.
    Queued,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Renewal {
    /// What is held stays, and a quota judges only an increase.
    None,
    /// What is held is deleted and made again.
    Replace,
    /// Each replacement has to be ready before an old pod goes.
    Surge,
}

impl Batch {
    pub fn total(&self, quota: &Object, key: &str) -> i128 {
        self.usage.amount(quota, key).saturating_mul(self.count.into())
    }
}

impl Charge {
    /// The start of a message, as in "its 3 pods need".
    pub fn needs(&self) -> String {
        match self.wanted.count {
            _ if !self.is_retried => format!("this {} needs", self.noun),
            1 => format!("its {} needs", self.noun),
            count => format!("its {count} {}s need", self.noun),
        }
    }

    /// Whether the quota is asked for anything under `key`.
    pub fn draws_on(&self, quota: &Object, key: &str) -> bool {
        let wanted = self.wanted.total(quota, key);
        wanted > 0 && (self.renewal != Renewal::None || wanted > self.held.total(quota, key))
    }
}

impl Default for Charge {
    fn default() -> Self {
        Self {
            position: None,
            timing: Timing::main(),
            path: Path::default(),
            noun: String::new(),
            wanted: Batch::default(),
            held: Batch::default(),
            span: Span::Lasting,
            renewal: Renewal::None,
            is_retried: false,
        }
    }
}
