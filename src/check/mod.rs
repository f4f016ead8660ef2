//! Judges and repairs what `check` has collected.

pub mod fix;
mod idle;
mod judge;
mod live;
mod report;

pub use self::idle::idle_rules;
pub use self::judge::{Judge, Judged};
pub use self::report::report;
