//! Argo CD: Applications, and the Secrets that register clusters.

mod application;
mod arc_application;
mod clusters;
mod destination;
mod manual_sync;
mod rollouts_missing;

pub use application::Application;
pub use rollouts_missing::Rollouts;

use super::Rule;

pub const RULES: &[&Rule] = &[&arc_application::RULE, &destination::RULE, &manual_sync::RULE, &rollouts_missing::RULE];
