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
mod tanzu;
mod trust;
mod trust_ignored;
mod unreachable;
mod untrusted;

use trust::Trust;

use super::Rule;

pub fn rules() -> Vec<Rule> {
    vec![
        config_syntax::rule(),
        ca_encoding::rule(),
        ca_expired::rule(),
        host::rule(),
        skip_verify_value::rule(),
        env_conflict::rule(),
        trust_ignored::rule(),
        skip_verify::rule(),
        untrusted::rule(),
        unreachable::rule(),
    ]
}
