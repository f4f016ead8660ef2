//! Judges and repairs what `check` has collected.

pub mod fix;
pub mod idle;
pub mod judged;
