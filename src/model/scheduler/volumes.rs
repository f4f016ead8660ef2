//! Which nodes can reach a pod's volumes. Whether a claim can be bound at all is another rule's business.

use serde_json::{Value, json};

use super::inquiry::Inquiry;
use crate::formats::json::Json;
use crate::k8s::{Object, Workload, kind};
use crate::model::nodes::{NodeIndex, NodeSet};
use crate::model::storage::{VOLUMES, Volume, classes};

/// How many of a StatefulSet's claims are read for each template. A larger set's volumes are not judged.
const MAX_ORDINALS: u64 = 32;
/// A claim that more volumes could serve is taken to have one within reach of every node.
const MAX_VOLUMES: usize = 64;
const ZONE_LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

/// A claim, or a template for claims, that bears on where pods can run.
pub struct Mount {
    pub claim: String,
    /// The volumes that could serve it.
    supplies: Vec<Supply>,
    /// Whether each pod needs a volume of its own.
    pub is_per_pod: bool,
    /// Whether its access mode is ReadWriteOncePod.
    pub is_exclusive: bool,
}

/// Volumes that the same nodes can reach.
struct Supply {
    /// Node selector terms, or null for any node.
    terms: Value,
    /// The labels by which a volume without node affinity names its zones.
    zones: Value,
    count: u64,
}

/// Where the volumes of a mount can be used.
pub struct Reach<'a> {
    pub mount: &'a Mount,
    /// Some nodes, and how many volumes just those can reach.
    supplies: Vec<(NodeSet, u64)>,
}

impl Reach<'_> {
    /// The nodes that can reach any volume.
    pub fn nodes(&self) -> NodeSet {
        let mut all = NodeSet::default();
        for (nodes, _) in self.supplies.iter().filter(|(_, count)| *count > 0) {
            all.add(nodes);
        }
        all
    }

    /// How many volumes there are whose nodes will do.
    pub fn volumes(&self, will_do: impl Fn(&NodeSet) -> bool) -> u64 {
        self.supplies.iter().filter(|(nodes, _)| will_do(nodes)).map(|(_, count)| count).sum()
    }
}

impl Mount {
    pub fn reach(&self, node_index: &NodeIndex) -> Reach<'_> {
        Reach {
            mount: self,
            supplies: self.supplies.iter().map(|supply| (supply.nodes(node_index), supply.count)).collect(),
        }
    }

    pub fn is_confined(&self) -> bool {
        self.supplies.iter().any(|supply| supply.terms.is_truthy() || supply.zones.is_truthy())
    }
}

impl Supply {
    fn anywhere(count: u64) -> Self {
        Self { terms: Value::Null, zones: Value::Null, count }
    }

    fn of(volume: &Volume) -> Self {
        let zones = ZONE_LABELS.into_iter().filter_map(|label| Some((label, volume.labels.get(label)?.clone())));
        Self { terms: volume.node_selector_terms.clone(), zones: zones.collect(), count: 1 }
    }

    /// A node that names no zone is in every one.
    fn nodes(&self, node_index: &NodeIndex) -> NodeSet {
        self.zones.entries().fold(node_index.matching(&self.terms), |nodes, (label, zones)| {
            let domains = node_index.domains(label);
            let inside = node_index.set_of(zones.text().split("__").chain([""]).flat_map(|zone| domains.having(zone)));
            nodes.without(&domains.covered.clone().without(&inside))
        })
    }
}

pub fn mounts(workload: &Workload<'_>, replicas: u64, inquiry: &Inquiry<'_>) -> Vec<Mount> {
    let namespace = workload.object.namespace();
    let templates: Vec<_> = workload.claim_templates().collect();
    let mut mounts = Vec::new();
    for volume in workload.pod()["volumes"].items() {
        if templates.iter().any(|(_, template)| template["metadata"]["name"] == volume["name"]) {
            continue;
        }
        if let Some(name) = volume["persistentVolumeClaim"]["claimName"].as_str() {
            mounts.extend(shared_mount(namespace, name, inquiry));
        } else if let Some(template) = volume["ephemeral"].get("volumeClaimTemplate")
            // A workload that scales on demand is reviewed too often to list volumes for it.
            && !workload.is_on_demand()
        {
            let supplies = for_unbound(template, namespace, replicas, inquiry);
            mounts.push(Mount {
                claim: volume["name"].text().to_owned(),
                supplies,
                is_per_pod: true,
                is_exclusive: false,
            });
        }
    }
    if replicas <= MAX_ORDINALS {
        let first = workload.object.at("spec.ordinals.start").as_u64().unwrap_or(0);
        for (stem, template) in templates {
            let names = (first..first.saturating_add(replicas)).map(|ordinal| format!("{stem}-{ordinal}"));
            let supplies = for_template(template, namespace, names, inquiry);
            mounts.push(Mount { claim: stem, supplies, is_per_pod: true, is_exclusive: false });
        }
    }
    mounts.retain(|mount| mount.is_exclusive || mount.is_confined());
    mounts
}

/// The stored claim counts before the install's, since only that one says which volume it has got.
fn shared_mount(namespace: &str, name: &str, inquiry: &Inquiry<'_>) -> Option<Mount> {
    let stored = inquiry.stored(kind::CLAIM, namespace, name)?;
    let claim = stored.or_else(|| inquiry.known(inquiry.world.incoming(kind::CLAIM, namespace, name))?)?;
    Some(Mount {
        claim: name.to_owned(),
        supplies: for_claim(&claim, inquiry),
        is_per_pod: false,
        is_exclusive: claim["spec"]["accessModes"].items().iter().any(|mode| mode == "ReadWriteOncePod"),
    })
}

fn for_template(
    template: &Value,
    namespace: &str,
    names: impl Iterator<Item = String>,
    inquiry: &Inquiry<'_>,
) -> Vec<Supply> {
    let mut supplies = Vec::new();
    let mut unmade = 0;
    for name in names {
        let incoming = inquiry.known(inquiry.world.incoming(kind::CLAIM, namespace, &name)).flatten();
        match inquiry.stored(kind::CLAIM, namespace, &name).map(|stored| stored.or(incoming)) {
            Some(Some(claim)) => supplies.extend(for_claim(&claim, inquiry)),
            Some(None) => unmade += 1,
            None => supplies.push(Supply::anywhere(1)),
        }
    }
    if unmade > 0 {
        supplies.extend(for_unbound(template, namespace, unmade, inquiry));
    }
    supplies
}

fn for_claim(claim: &Object, inquiry: &Inquiry<'_>) -> Vec<Supply> {
    let name = claim["spec"]["volumeName"].text();
    if name.is_empty() {
        return for_unbound(claim, claim.namespace(), 1, inquiry);
    }
    let incoming = inquiry.known(inquiry.world.incoming(kind::VOLUME, "", name)).flatten();
    let volume = incoming.or_else(|| inquiry.stored(kind::VOLUME, "", name)?);
    vec![volume.map_or(Supply::anywhere(1), |volume| Supply::of(&Volume::of(&volume)))]
}

/// What could serve so many claims that have no volume yet.
fn for_unbound(claim: &Value, namespace: &str, claims: u64, inquiry: &Inquiry<'_>) -> Vec<Supply> {
    let confined = confined_supplies(claim, namespace, claims, inquiry);
    let is_enough = |supplies: &[Supply]| supplies.iter().map(|supply| supply.count).sum::<u64>() >= claims;
    confined
        .filter(|supplies| is_enough(supplies) && supplies.len() <= MAX_VOLUMES)
        .unwrap_or_else(|| vec![Supply::anywhere(claims)])
}

fn confined_supplies(claim: &Value, namespace: &str, claims: u64, inquiry: &Inquiry<'_>) -> Option<Vec<Supply>> {
    let name = inquiry.known(classes::class_name(claim, inquiry.world))?;
    let class = inquiry.known(classes::class_named(&name, inquiry.world))?;
    let mut supplies = Vec::new();
    if let Some(class) = class.filter(|class| classes::provisions(class)) {
        // With immediate binding it is the driver, not the scheduler, that heeds allowedTopologies or not.
        if class["volumeBindingMode"] != "WaitForFirstConsumer" || !class["allowedTopologies"].is_truthy() {
            return None;
        }
        let terms = class["allowedTopologies"].items().iter().map(as_node_term).collect();
        supplies.push(Supply { terms, ..Supply::anywhere(claims) });
    }
    let volumes = inquiry.known(inquiry.world.look_up(&VOLUMES, Some(&name), usize::MAX).complete())?;
    let serving = volumes.iter().filter(|volume| may_serve(volume, claim, namespace));
    supplies.extend(serving.take(MAX_VOLUMES + 1).map(|volume| Supply::of(volume)));
    Some(supplies)
}

fn as_node_term(topology: &Value) -> Value {
    let expressions = topology["matchLabelExpressions"].items().iter();
    let expressions =
        expressions.map(|label| json!({"key": label["key"], "operator": "In", "values": label["values"]}));
    json!({"matchExpressions": expressions.collect::<Value>()})
}

fn may_serve(volume: &Volume, claim: &Value, namespace: &str) -> bool {
    let holder = &volume.claim_ref;
    // The claims of a template have its name as their start.
    let is_reserved =
        holder["namespace"] == namespace && holder["name"].text().starts_with(claim["metadata"]["name"].text());
    let obstacle = if is_reserved { volume.misfit(claim) } else { volume.obstacle(claim) };
    obstacle.is_none()
}
