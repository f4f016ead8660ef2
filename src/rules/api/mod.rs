//! What a rule is, what sets it off, and what it can see and say.

pub mod context;
pub mod rule;
pub mod set;
pub mod trigger;
pub mod view;
