//! Text formats, each read as the Go programs that consume it read it.

pub mod base64;
pub mod json;
pub mod placeholder;
mod range;
pub mod url;
mod version;
pub mod wording;
pub mod x509;
pub mod yaml;

pub use range::VersionRange;
pub use version::Version;

/// `*` stands for any text. No other character is special, so the single-character wildcard is one that no name holds.
pub type Pattern = wildmatch::WildMatchPattern<'*', '\0'>;
