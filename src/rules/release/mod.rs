//! What any install needs from the cluster.

mod api_missing;
mod backend;
mod class_missing;
mod consumers;
mod grants;
mod images;
mod immutability;
mod immutable;
mod invalid;
mod limit_range;
mod makers;
mod namespace_missing;
mod operators;
mod pod_count;
mod pod_security;
pub mod quota;
mod reference_missing;
mod rehearsal;
mod storage;
mod targets;
mod unschedulable;
mod validation;
mod webhook_down;
mod webhooks;
mod writes;

pub use api_missing::{brings_api_service, brings_installer};
use consumers::Consumers;
pub use consumers::workload_of;
pub use makers::{Makers, Wanted};
pub use reference_missing::is_filled_later;
pub use storage::{CLASSES as STORAGE_CLASSES, VOLUMES, named_class};
use writes::Writes;

use super::Rule;

/// The rules with few and sweeping findings come first, so that the warning budget never cuts them off.
pub fn rules() -> Vec<Rule> {
    vec![
        api_missing::rule(),
        namespace_missing::rule(),
        webhook_down::rule(),
        invalid::rule(),
        immutable::rule(),
        pod_security::rule(),
        unschedulable::rule(),
        quota::rule(),
        limit_range::rule(),
        class_missing::rule(),
        storage::rule(),
        reference_missing::rule(),
        targets::rule(),
        images::rule(),
        rehearsal::rule(),
    ]
}
