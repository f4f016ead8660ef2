//! Claims, classes and volumes, and how the volume binder matches them.

pub mod claims;
pub mod classes;
pub mod matching;
pub mod volumes;
