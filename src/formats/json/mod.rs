//! JSON values: reading them within a memory budget, looking into them, and naming a field in them.

mod lenient;
mod path;
pub mod tree;
pub mod typed;

pub use self::lenient::Json;
pub use self::path::{Path, Segment, Trail};
