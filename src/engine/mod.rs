//! Runs the rules over a subject and decides what becomes of their findings. Still no I/O.

mod evaluate;
pub mod patch;
mod skips;
mod subject;
mod verdict;

pub use evaluate::{Engine, Task};
pub use subject::{Previous, Subject};
pub use verdict::{Report, Unchecked, Verdict};

#[cfg(test)]
mod tests;
