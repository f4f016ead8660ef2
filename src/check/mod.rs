//! Judges and repairs what `check` has collected.

pub mod base;
pub mod fix;
mod idle;
mod judge;
mod live;
mod report;
mod snapshots;

pub use self::idle::idle_rules;
pub use self::judge::{Judge, Judged};
pub use self::report::{merge_causes, report};
pub use self::snapshots::Snapshots;
