//! A proof that some pods will find no node.

use super::demand::Demand;
use crate::formats::json::Path;
use crate::formats::wording::list;

pub struct Shortfall {
    /// The positions of the workloads that cannot all be placed. It is reported at the first.
    pub positions: Vec<usize>,
    pub path: Path,
    pub cause: Constraint,
    /// Names the workloads, and starts the message.
    pub subject: String,
    /// The rest of the message, which other workloads may share.
    pub problem: String,
    pub(super) is_cured_by_nodes: bool,
}

/// The kind of filter that the pods fail.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Constraint {
    NoNode,
    DaemonNode,
    Resources,
    HostPort,
    AntiAffinity,
    Affinity,
    Spread,
    Volumes,
    ExclusiveClaim,
    Combination,
}

impl Shortfall {
    pub(super) fn of(demand: &Demand<'_>, cause: Constraint, problem: String) -> Self {
        Self::among(demand, &[], cause, problem)
    }

    pub(super) fn among(first: &Demand<'_>, others: &[&Demand<'_>], cause: Constraint, problem: String) -> Self {
        let all = || std::iter::once(first).chain(others.iter().copied());
        let is_tied = all().all(|demand| demand.due_on.is_some() || demand.pods.names_its_node());
        Self {
            positions: all().map(|demand| demand.pods.position).collect(),
            path: first.pods.spec_path.clone(),
            cause,
            subject: list(all().map(Demand::title)),
            problem,
            is_cured_by_nodes: !is_tied && cause != Constraint::ExclusiveClaim,
        }
    }
}

impl Constraint {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::NoNode => "Change its requests or placement, or add a node that fits.",
            Self::DaemonNode => "Make room on those nodes, or keep the DaemonSet off them.",
            Self::Resources => "Lower the requests or the replicas, or add a node.",
            Self::HostPort => "Drop the host port, lower the replicas, or add a node.",
            Self::AntiAffinity => "Lower the replicas, make the anti-affinity preferred, or add a node.",
            Self::Affinity => "Lower the requests or the replicas, or make the affinity preferred.",
            Self::Spread => "Set whenUnsatisfiable to ScheduleAnyway, or make room in the other domains.",
            Self::Volumes => "Let the pods run where the volumes are, or add volumes.",
            Self::ExclusiveClaim => "Give each pod a claim of its own, or use another access mode.",
            Self::Combination => "Lower the requests or the replicas, loosen the placement, or add a node.",
        }
    }
}
