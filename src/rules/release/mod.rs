//! What any Helm release, or any stream of manifests, needs from the cluster.

mod class_missing;
mod hook;
mod makers;
mod manifest;
mod pod_security;
mod reference_missing;
mod tally;
mod unschedulable;
mod workload;

pub use manifest::Manifest;

use super::Rule;

/// Those with few and sweeping findings come first, so that the warning budget never cuts them off.
pub const RULES: &[&Rule] =
    &[&pod_security::RULE, &unschedulable::RULE, &class_missing::RULE, &reference_missing::RULE];
