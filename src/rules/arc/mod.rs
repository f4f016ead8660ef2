//! Actions Runner Controller: runner sets, and the controllers that judge them.

mod build;
mod controller;
mod controller_missing;
mod listener_template;
mod runner_set;
mod version_label;
mod version_mismatch;

pub use controller::CONTROLLERS;
pub use runner_set::{RUNNER_SETS, RunnerSet};

use super::Rule;

pub const RULES: &[&Rule] =
    &[&version_label::RULE, &version_mismatch::RULE, &controller_missing::RULE, &listener_template::RULE];
