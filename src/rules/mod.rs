//! The rules. Each is one file with its ID, its explanation, an example and a pure check.
//!
//! Only the folder of a family knows that family's product.

mod addcluster;
mod allowed_host;
pub mod api;
mod arc;
mod argocd;
mod codefresh;
mod outside;
mod precondition;
mod registry;
mod release;
#[cfg(test)]
mod shipped;

pub use self::allowed_host::AllowedHost;
pub use self::api::context::{Context, Observed, Outcome, Parts};
pub use self::api::rule::{Docs, Offline, Rule, RuleId};
pub use self::api::set::{Group, RuleSet};
pub use self::api::trigger::{Objects, Trigger};
pub use self::api::view::{Input, View};
pub use self::arc::Settings as ArcSettings;
pub use self::precondition::{Declaration, WrittenDeclaration, schema as preconditions_schema, wrong_kind};
use crate::k8s::{Object, Workload, WorkloadKinds};

/// A family lists here how its kinds make pods, and the rules for any install then judge those pods too.
pub const WORKLOADS: WorkloadKinds = WorkloadKinds { custom: &[arc::RUNNER_PODS] };

/// What the operator tells the rules, since they cannot find it out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub arc: ArcSettings,
    pub allowed_hosts: Vec<AllowedHost>,
    pub preconditions: Vec<Declaration>,
}

/// The pods that `object` makes, whether its kind is built in or not.
pub fn workload_of(object: &Object) -> Option<Workload<'_>> {
    WORKLOADS.of(object)
}

/// The title under which rules know the values of that chart. They judge such a chart without its being rendered.
pub fn values_title(chart_name: &str) -> Option<&'static str> {
    match chart_name {
        arc::SET_CHART => Some(arc::SET_VALUES),
        arc::CONTROLLER_CHART => Some(arc::CONTROLLER_VALUES),
        codefresh::CHART => Some(codefresh::VALUES),
        _ => None,
    }
}

fn all(declarations: &[Declaration]) -> Vec<Rule> {
    let families = [arc::rules, argocd::rules, codefresh::rules, addcluster::rules, registry::rules, release::rules];
    families.into_iter().flat_map(|rules| rules()).chain(precondition::rules(declarations)).collect()
}
