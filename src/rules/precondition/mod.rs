//! Preconditions that are declared as data: by a chart, by the operator, and by the library that ships in the binary.

mod declaration;
mod declared;
mod dependency_missing;
mod document;
mod fields;
mod format;
mod invalid;
mod judge;
mod reach;
mod template;
mod unmet;
mod value_path;

pub use declaration::{Declaration, WrittenDeclaration};
pub use document::{schema, wrong_kind};

use super::Rule;

/// `declarations` are those of the config file. The kinds that they match trigger the rules too.
pub fn rules(declarations: &[Declaration]) -> Vec<Rule> {
    let triggers = declarations.iter().filter_map(Declaration::trigger);
    vec![dependency_missing::rule(), unmet::rule().also_triggered_by(triggers), invalid::rule()]
}
