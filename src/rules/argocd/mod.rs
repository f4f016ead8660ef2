//! Argo CD: Applications, and the Secrets that register clusters.

mod arc_application;
mod cluster_client;
mod cluster_config;
mod cluster_name;
mod cluster_namespace;
mod cluster_secret;
mod cluster_server;
mod clusters;
mod destination;
mod installation;
mod manual_sync;
mod project;
mod registrations;
mod rollouts_missing;

use self::clusters::ClusterSecret;
use super::{Context, Input, Objects, Rule, Trigger, View};
pub use crate::deploy::argocd::{APPLICATION, Application};
use crate::unknown::Unknown;

pub fn rules() -> Vec<Rule> {
    vec![
        arc_application::rule(),
        destination::rule(),
        project::rule(),
        manual_sync::rule(),
        rollouts_missing::rule(),
        cluster_secret::rule(),
        cluster_name::rule(),
        cluster_server::rule(),
        cluster_namespace::rule(),
    ]
}

impl View for Application {
    fn triggers() -> Vec<Trigger> {
        vec![Trigger::Object(Objects::of(APPLICATION))]
    }

    fn of(input: Input<'_>, _: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        input.wrapped(Self)
    }
}
