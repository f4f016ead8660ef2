//! Actions Runner Controller: runner sets, and the controllers that judge them.

mod build;
mod chart;
mod command;
mod config_url;
mod config_url_suspect;
mod controller;
mod controller_access;
mod controller_missing;
mod controller_upgrade;
mod credentials;
mod deletion;
mod duplicate_scale_set;
mod github_scope;
mod listener_metrics;
mod listener_needs;
mod listener_pod;
mod listener_template;
mod listener_template_invalid;
mod listener_template_risky;
mod name;
mod pod_security;
mod pod_template;
mod reference_missing;
mod restart_policy;
mod runner_bounds;
mod runner_command;
mod runner_container;
mod runner_set;
mod settings;
mod spec_incomplete;
mod version_label;
mod version_mismatch;

pub use build::Build;
pub use chart::{CONTROLLER_CHART, CONTROLLER_VALUES, ChartControllers, ControllerChart, SET_CHART, SET_VALUES};
pub use controller::Controller;
use controller::ControllerDeployment;
use runner_set::RunnerSet;
pub use runner_set::{RUNNER_PODS, RUNNER_SET, RUNNER_SETS};
pub use settings::Settings;

use super::Rule;

pub fn rules() -> Vec<Rule> {
    vec![
        version_label::rule(),
        version_mismatch::rule(),
        controller_missing::rule(),
        listener_template::rule(),
        listener_template_invalid::rule(),
        listener_template_risky::rule(),
        restart_policy::rule(),
        config_url::rule(),
        config_url_suspect::rule(),
        runner_bounds::rule(),
        runner_container::rule(),
        runner_command::rule(),
        pod_template::rule(),
        name::rule(),
        spec_incomplete::rule(),
        listener_metrics::rule(),
        credentials::rule(),
        reference_missing::rule(),
        controller_access::rule(),
        pod_security::rule(),
        duplicate_scale_set::rule(),
        controller_upgrade::rule(),
    ]
}
