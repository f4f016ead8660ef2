//! Argo CD: Applications, and the Secrets that register clusters.

mod application;
mod arc_application;
mod cluster_name;
mod cluster_secret;
mod cluster_server;
mod clusters;
mod destination;
mod manual_sync;
mod rollouts_missing;

pub use application::Application;
pub use clusters::ClusterSecret;
pub use rollouts_missing::Rollouts;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &arc_application::RULE,
    &destination::RULE,
    &manual_sync::RULE,
    &rollouts_missing::RULE,
    &cluster_secret::RULE,
    &cluster_name::RULE,
    &cluster_server::RULE,
];
