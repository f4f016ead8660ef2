//! YAML as Helm and kubectl read it: go-yaml's rules over the events of libyaml, which go-yaml is a port of.

#[cfg(test)]
mod differential;
pub mod edit;
mod events;
pub mod list;
pub mod outline;
mod read;
mod scalar;
mod split;

pub use self::read::{Document, documents, documents_within, first_document, values};
pub use libyaml_safer::ScalarStyle;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    pub line: usize,
    pub cause: String,
}

impl Error {
    fn at(text: &str, position: usize, cause: impl ToString) -> Self {
        Self { line: line_of(text, position), cause: cause.to_string() }
    }
}

/// Counts lines as editors do. The parser also counts NEL and Unicode's line separators.
fn line_of(text: &str, position: usize) -> usize {
    let bytes = text.as_bytes();
    let ends_line = |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
    (0..position.min(text.len().saturating_sub(1))).filter(ends_line).count() + 1
}
