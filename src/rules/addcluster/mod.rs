//! Adding a managed cluster to a Codefresh runtime, by Helm, Terraform, Kustomize or `cf cluster add`.

mod config;
mod install;
mod namespace;
mod permissions;
mod server;
mod token;

pub use install::{AddCluster, NAME};

use super::Rule;

pub const RULES: &[&Rule] = &[&config::RULE, &token::RULE, &namespace::RULE, &permissions::RULE, &server::RULE];
