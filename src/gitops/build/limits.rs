//! What all builds of a run may take together, since a few lines can ask for any amount of work.

use std::time::{Duration, Instant};

use crate::formats::json::tree::Budget;

const MAX_HELD_BYTES: usize = 1 << 30;
const MAX_GROWTH_BYTES: usize = 64 << 20;

/// Each error completes "it was not built, because ...".
pub struct Limits {
    started: Instant,
    timeout: Duration,
    held: Budget,
    growth: Budget,
}

impl Limits {
    pub fn new(timeout: Duration) -> Self {
        Self {
            started: Instant::now(),
            timeout,
            held: Budget::of(MAX_HELD_BYTES),
            growth: Budget::of(MAX_GROWTH_BYTES),
        }
    }

    pub fn time_left(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    /// Fails once no further build may start.
    pub fn check(&self) -> Result<(), String> {
        if self.time_left().is_zero() {
            let limit = humantime::format_duration(self.timeout);
            return Err(format!("all builds together took longer than the --total-build-timeout of {limit}"));
        }
        if self.held.is_overdrawn() {
            let limit = MAX_HELD_BYTES >> 30;
            return Err(format!("all builds together read and put out more than the limit of {limit} GiB"));
        }
        Ok(())
    }

    /// Charges a staged file, a chart's values, a build's output or an object.
    pub fn hold(&self, bytes: usize) -> Result<(), String> {
        self.held.spend(bytes).ok();
        self.check()
    }

    /// Charges what a substitution or a generator adds.
    pub fn grow(&self, bytes: usize) -> Result<(), String> {
        self.growth.spend(bytes).map_err(|_| {
            format!("Flux's variables and ApplicationSets add more than the limit of {} MiB", MAX_GROWTH_BYTES >> 20)
        })
    }
}
