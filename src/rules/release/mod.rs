//! What any install needs from the cluster.

pub mod addresses;
mod api_missing;
mod class_missing;
mod conflict;
mod consumers;
mod crd_outdated;
mod deletes_data;
mod field_dropped;
mod forbidden;
mod images;
mod immutable;
mod invalid;
mod limit_range;
mod namespace_missing;
mod pod_security;
mod quota;
mod reference_missing;
mod rehearsal;
mod rollout_blocked;
mod storage;
mod subjects;
mod targets;
mod unschedulable;
mod webhook_down;
mod writes;

pub use self::api_missing::brings_api_service;
use self::consumers::Consumers;
pub use self::reference_missing::is_filled_later;
use self::writes::Writes;
use super::Rule;

/// The rules with few and sweeping findings come first, so that the warning budget never cuts them off.
pub fn rules() -> Vec<Rule> {
    vec![
        deletes_data::rule(),
        api_missing::rule(),
        namespace_missing::rule(),
        forbidden::rule(),
        webhook_down::rule(),
        invalid::rule(),
        immutable::rule(),
        conflict::rule(),
        crd_outdated::rule(),
        pod_security::rule(),
        unschedulable::rule(),
        rollout_blocked::rule(),
        quota::rule(),
        limit_range::rule(),
        class_missing::rule(),
        storage::rule(),
        reference_missing::rule(),
        targets::rule(),
        field_dropped::rule(),
        images::rule(),
        rehearsal::rule(),
    ]
}
