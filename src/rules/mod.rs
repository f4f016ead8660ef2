//! The rules. Each is one file: its ID, its explanation, an example, and a pure check.

mod addcluster;
mod allowed_host;
mod arc;
mod argocd;
pub mod codefresh;
mod context;
mod outside;
mod pod;
pub mod registry;
mod release;
mod rule;
mod secrets;
mod values;
mod view;

pub use allowed_host::AllowedHost;
pub use arc::recovery_note;
pub use context::{Context, Outcome};
pub use rule::{Check, Rule};
pub use view::{AUDITED, AUDITED_SECRETS, View};

use crate::config::KnownRule;
use crate::world::Catalog;

/// What nearly every review of a runner set or a release asks for.
pub static WATCHED: &[&Catalog] = &[&arc::CONTROLLERS, &arc::RUNNER_SETS, &pod::scheduling::NODES];

const FAMILIES: &[&[&Rule]] =
    &[arc::RULES, argocd::RULES, codefresh::RULES, addcluster::RULES, registry::RULES, release::RULES];

/// Every rule, in the order in which repairs are made and findings are reported.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().copied().flatten().copied()
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

pub fn known() -> Vec<KnownRule> {
    all().map(|rule| KnownRule { id: rule.id, can_repair: rule.can_repair() }).collect()
}
