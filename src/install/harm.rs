//! The cases in which a denial would leave things worse than admission, once the deployer has reacted to it.

use std::fmt;

use super::{Phase, Release, storage};
use crate::finding::Basis;
use crate::unknown::Unknown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// Helm prunes its history before it stores a revision. Flux takes that for a failure, and never tries again.
    FluxStalls,
    /// Flux notes a change of `postRenderers` or `commonMetadata` as done even if it is denied.
    FluxDropsChange,
    /// After a failed revision Flux remediates, by a rollback or an uninstall.
    FluxRemediates,
    /// A controller that cannot write a status goes on showing the old one.
    StatusFreezes,
    /// The deployer may have deleted the object in order to create it again.
    ObjectStaysDeleted,
}

impl Harm {
    /// `previous` is the revision that `release` replaces.
    pub fn of_release(release: &Release, previous: Result<Option<&Release>, &Unknown>) -> Option<Self> {
        if release.helm_release.is_none() || release.phase != Phase::Upgrade {
            return None;
        }
        let is_last_and_deployed = |previous: &Release| {
            let next = storage::revision(&previous.storage).and_then(|revision| revision.checked_add(1));
            previous.storage.label("status") == "deployed" && next == storage::revision(&release.storage)
        };
        Some(match previous {
            Ok(None) => Self::FluxStalls,
            Ok(Some(previous)) if !is_last_and_deployed(previous) => Self::FluxRemediates,
            Ok(Some(previous)) if previous.inputs == release.inputs => Self::FluxDropsChange,
            Ok(Some(_)) => Self::FluxStalls,
            Err(_) => Self::FluxRemediates,
        })
    }

    /// Whether a finding only warns because of it. `leads_to_deletion` says that the object would not last anyway.
    pub fn outweighs(self, basis: Basis, leads_to_deletion: bool, loses_data: bool) -> bool {
        match self {
            Self::FluxStalls => basis == Basis::Absence,
            Self::FluxDropsChange => !loses_data,
            Self::FluxRemediates | Self::StatusFreezes => true,
            Self::ObjectStaysDeleted => !leads_to_deletion,
        }
    }
}

/// Completes "forecheck only warns, ...".
impl fmt::Display for Harm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::FluxStalls => "since what is missing may still arrive, and Flux would not try the upgrade again",
            Self::FluxDropsChange => "since Flux would report a denied change with the same chart and values as done",
            Self::FluxRemediates => {
                "since the last revision may have failed, and Flux could then uninstall the release"
            }
            Self::StatusFreezes => "since this write changes only the status",
            Self::ObjectStaysDeleted => "since the deployer may have deleted this object in order to create it again",
        })
    }
}
