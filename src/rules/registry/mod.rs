//! Trust in private registries: Tanzu's CLI, Cluster API and kapp-controller.

mod ca_encoding;
mod ca_expired;
mod carvel;
mod cluster_api;
mod config_syntax;
mod env_conflict;
mod host;
mod settings;
mod skip_verify;
mod skip_verify_value;
pub mod tanzu;
mod trust;
mod trust_ignored;
mod unreachable;
mod untrusted;

pub use carvel::KAPP_CONFIG;
pub use trust::Trust;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &config_syntax::RULE,
    &ca_encoding::RULE,
    &ca_expired::RULE,
    &host::RULE,
    &skip_verify_value::RULE,
    &env_conflict::RULE,
    &trust_ignored::RULE,
    &skip_verify::RULE,
    &untrusted::RULE,
    &unreachable::RULE,
];
