//! YAML as Helm and kubectl read it: go-yaml's rules over a stock parser's events.

#[cfg(test)]
mod differential;
pub mod edit;
pub mod outline;
mod read;
mod scalar;

pub use read::{Document, documents, first_document, values};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    pub line: usize,
    pub cause: String,
}

impl From<granit_parser::ScanError> for Error {
    fn from(error: granit_parser::ScanError) -> Self {
        Self { line: error.marker().line(), cause: error.info() }
    }
}

type Parser<'a> = granit_parser::Parser<'a, granit_parser::StrInput<'a>>;

fn parser(text: &str) -> Parser<'_> {
    let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
    Parser::new_from_str_with_options(text, options)
}

fn offset(marker: granit_parser::Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}
