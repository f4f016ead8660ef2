//! Adding a managed cluster to a Codefresh runtime, by Helm, Terraform, Kustomize or `cf cluster add`.

mod config;
mod install;
mod namespace;
mod permissions;
mod server;
mod token;

use install::AddCluster;

use super::Rule;

pub fn rules() -> Vec<Rule> {
    vec![config::rule(), token::rule(), namespace::rule(), permissions::rule(), server::rule()]
}
