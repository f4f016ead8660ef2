//! Whether something will add nodes for pods that find none.

use crate::k8s::{kind, selector};
use crate::model::nodes::NodeIndex;
use crate::unknown::Unknown;
use crate::world::{Detail, FactSource, PublicFact, Read, World};

const CLUSTER_AUTOSCALERS: [&str; 6] = [
    "cluster-autoscaler",
    "aws-cluster-autoscaler",
    "azure-cluster-autoscaler",
    "clusterapi-cluster-autoscaler",
    "gce-cluster-autoscaler",
    "hetzner-cluster-autoscaler",
];

pub fn reads() -> [Read; 3] {
    [Read::get(kind::CONFIG_MAP), Read::list(kind::DEPLOYMENT), Read::Discovery]
}

/// Whether an autoscaler may add nodes. They can be of any kind, since a node group may be empty at present.
pub fn may_add_nodes(node_index: &NodeIndex, world: World<'_>) -> Result<bool, Unknown> {
    if node_index.is_made_to_measure || node_index.is_autoscaled {
        return Ok(true);
    }
    let world = world.telling(PublicFact::NodeCapacity);
    // A managed Cluster Autoscaler runs out of sight, but still writes its status into the cluster.
    let status = world.get_in(Detail::Keys, kind::CONFIG_MAP, "kube-system", "cluster-autoscaler-status");
    let mut signs = vec![status.map(|status| status.is_some())];
    for label in ["app", "app.kubernetes.io/name", "k8s-app"] {
        let deployments = world.list(kind::DEPLOYMENT, "", &selector::having(&[(label, &CLUSTER_AUTOSCALERS)]));
        signs.push(deployments.complete().map(|found| found.iter().any(|one| one["spec"]["replicas"] != 0)));
    }
    if world.request.fact_source == FactSource::Cluster {
        signs.push(world.served_versions("karpenter.sh", "NodePool").map(|versions| !versions.is_empty()));
    }
    if signs.contains(&Ok(true)) {
        return Ok(true);
    }
    signs.into_iter().find(Result::is_err).unwrap_or(Ok(false))
}
