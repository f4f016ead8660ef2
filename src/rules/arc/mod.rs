//! Actions Runner Controller: runner sets, and the controllers that judge them.

mod build;
mod config_target;
mod config_url;
mod config_url_suspect;
mod controller;
mod controller_access;
mod controller_missing;
mod controller_upgrade;
mod credentials;
mod duplicate_scale_set;
mod listener_metrics;
mod listener_template;
mod listener_template_invalid;
mod listener_template_risky;
mod name;
mod pod_security;
mod pod_template;
mod reference_missing;
mod restart_policy;
mod runner_bounds;
mod runner_container;
mod runner_set;
mod spec_incomplete;
mod version_label;
mod version_mismatch;

pub use build::Build;
pub use controller::{CONTROLLER_FLAG, CONTROLLERS, Controller, ControllerDeployment};
pub use runner_set::{RUNNER_SETS, RunnerSet, recovery_note, sets_deleted_by};

use super::Rule;

pub const RULES: &[&Rule] = &[
    &version_label::RULE,
    &version_mismatch::RULE,
    &controller_missing::RULE,
    &listener_template::RULE,
    &listener_template_invalid::RULE,
    &listener_template_risky::RULE,
    &restart_policy::RULE,
    &config_url::RULE,
    &config_url_suspect::RULE,
    &runner_bounds::RULE,
    &runner_container::RULE,
    &pod_template::RULE,
    &name::RULE,
    &spec_incomplete::RULE,
    &listener_metrics::RULE,
    &credentials::RULE,
    &reference_missing::RULE,
    &controller_access::RULE,
    &pod_security::RULE,
    &duplicate_scale_set::RULE,
    &controller_upgrade::RULE,
];
