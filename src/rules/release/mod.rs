//! What any install needs from the cluster.

pub mod addresses;
mod api_missing;
mod build_failed;
mod class_missing;
mod conflict;
mod consumers;
mod crd_outdated;
mod deletes_data;
mod embedded_env;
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
mod stuck;
mod subjects;
mod targets;
mod unschedulable;
mod webhook_down;
mod writes;

pub use self::api_missing::brings_api_service;
use self::consumers::Consumers;
pub use self::reference_missing::is_filled_later;
use self::writes::Writes;
use super::Offline::{Idle, Proves, Suspects};
use super::Rule;

/// The rules with few and sweeping findings come first, so that the warning budget never cuts them off.
pub fn rules() -> Vec<Rule> {
    vec![
        build_failed::rule(),
        deletes_data::rule().offline(Proves),
        api_missing::rule().offline(Proves),
        namespace_missing::rule().offline(Suspects),
        forbidden::rule().offline(Idle),
        webhook_down::rule().offline(Idle),
        invalid::rule().offline(Proves),
        immutable::rule().offline(Proves),
        conflict::rule().offline(Idle),
        crd_outdated::rule().offline(Idle),
        pod_security::rule().offline(Proves),
        unschedulable::rule().offline(Idle),
        rollout_blocked::rule().offline(Idle),
        quota::rule().offline(Idle),
        limit_range::rule().offline(Proves),
        class_missing::rule().offline(Idle),
        storage::rule().offline(Idle),
        reference_missing::rule().offline(Suspects),
        targets::rule().offline(Suspects),
        field_dropped::rule().offline(Proves),
        stuck::rule().offline(Proves),
        images::rule(),
        rehearsal::rule(),
    ]
}
