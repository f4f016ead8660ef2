//! What any install needs from the cluster.

mod class_missing;
mod consumers;
mod grants;
mod makers;
mod pod_security;
mod reference_missing;
mod unschedulable;

use consumers::Consumers;

use super::Rule;

/// The rules with few and sweeping findings come first, so that the warning budget never cuts them off.
pub fn rules() -> Vec<Rule> {
    vec![pod_security::rule(), unschedulable::rule(), class_missing::rule(), reference_missing::rule()]
}
