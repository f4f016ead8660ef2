//! Small text formats, each read as the Go programs that consume it read it.

pub mod base64;
pub mod placeholder;
pub mod url;
mod version;

pub use version::Version;
