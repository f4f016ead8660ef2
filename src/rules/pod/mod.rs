//! What several families need to know about pods.

mod flags;

pub use flags::{flag, has_switch, words};
