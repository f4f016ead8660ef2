//! Claims whose access mode does not let their pods share them.

use std::sync::Arc;

use serde_json::Value;

use super::classes;
use super::volumes::{VOLUMES, Volume};
use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::k8s::{Object, kind, selector};
use crate::model::pod::containers;
use crate::unknown::Unknown;
use crate::world::World;

/// How many of the workloads that share a claim are compared with each other.
const MAX_COMPARED: usize = 50;

/// A workload whose pods stay, and keep the claim mounted.
pub struct Mounter<'a> {
    pub position: usize,
    pub path: &'a Path,
    pub object: Arc<Object>,
    pub template_path: Path,
    pub pods: u32,
}

/// The position of a workload that cannot share the claim with the other `mounters`, with its finding.
pub fn conflict(
    namespace: &str,
    name: &str,
    mounters: &[Mounter<'_>],
    world: World<'_>,
) -> Result<Option<(usize, Finding)>, Unknown> {
    let pods: u64 = mounters.iter().map(|mounter| u64::from(mounter.pods)).sum();
    if pods < 2 {
        return Ok(None);
    }
    let Some(claim) = world.get(kind::CLAIM, namespace, name)? else { return Ok(None) };
    let modes = claim.at("spec.accessModes").items();
    let quoted = quote(name);
    let (mounter, message) = if modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        let Some(last) = mounters.last() else { return Ok(None) };
        (last, format!("claim {quoted} is ReadWriteOncePod, so only one of the {pods} pods that mount it can run."))
    } else if modes == ["ReadWriteOnce"]
        && let Some((mounter, reason)) = separated(mounters)
        && is_held_to_one_node(&claim, world)?
    {
        (mounter, format!("claim {quoted} is ReadWriteOnce, so only one node can mount it, but {reason}."))
    } else {
        return Ok(None);
    };
    let remedy = "Use a ReadWriteMany claim, or give each pod a claim of its own, as a StatefulSet does.";
    Ok(Some((mounter.position, Finding::new(mounter.path.clone(), message, remedy).keyed(("shared", name)))))
}

/// A workload whose pods cannot all be on the node of the others, with the reason.
fn separated<'a>(mounters: &'a [Mounter<'a>]) -> Option<(&'a Mounter<'a>, &'static str)> {
    for (index, mounter) in mounters.iter().enumerate().take(MAX_COMPARED) {
        if mounter.pods > 1 && mounter.object.is(kind::DAEMON_SET) {
            return Some((mounter, "the DaemonSet runs on several nodes"));
        }
        let others = &mounters[..index + usize::from(mounter.pods > 1)];
        if let Some(reason) = others.iter().find_map(|other| separation(mounter.template(), other.template())) {
            return Some((mounter, reason));
        }
    }
    None
}

impl Mounter<'_> {
    fn template(&self) -> &Value {
        self.template_path.value_in(&self.object)
    }
}

fn separation(one: &Value, other: &Value) -> Option<&'static str> {
    let differs = |(label, value): (&String, &Value)| {
        other.at("spec.nodeSelector").get(label).is_some_and(|found| found != value)
    };
    if repels(one, other) || repels(other, one) {
        Some("anti-affinity keeps its pods on different nodes")
    } else if host_ports(one).any(|port| host_ports(other).any(|taken| taken == port)) {
        Some("a host port keeps its pods on different nodes")
    } else if one.at("spec.nodeSelector").entries().any(differs) {
        Some("node selectors keep its pods on different nodes")
    } else {
        None
    }
}

fn repels(one: &Value, other: &Value) -> bool {
    let terms = one.at("spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution").items();
    terms.iter().any(|term| {
        let is_plain = ["namespaces", "namespaceSelector", "matchLabelKeys", "mismatchLabelKeys"]
            .iter()
            .all(|field| !term[field].is_truthy());
        is_plain
            && term["labelSelector"].is_object()
            && selector::selects(&term["labelSelector"], other.at("metadata.labels"), |_| true)
    })
}

fn host_ports(template: &Value) -> impl Iterator<Item = (u64, &str, &str)> {
    let field = if template.at("spec.hostNetwork") == true { "containerPort" } else { "hostPort" };
    let ports = containers(&template["spec"]).flat_map(|container| container.value["ports"].items());
    ports.filter_map(move |port| {
        let number = port[field].as_u64().filter(|number| *number > 0)?;
        Some((number, port["protocol"].text_or("TCP"), port["hostIP"].text()))
    })
}

/// Kubernetes enforces ReadWriteOnce only where a volume is attached, and by the modes of the volume itself.
fn is_held_to_one_node(claim: &Object, world: World<'_>) -> Result<bool, Unknown> {
    let stored = world.stored().get(kind::CLAIM, claim.namespace(), claim.name())?;
    let claim = stored.as_deref().unwrap_or(claim);
    let class_name = classes::class_name(claim, world)?;
    let class = classes::class_named(&class_name, world)?.filter(|class| classes::provisions(class));
    let mut volumes = world.look_up(&VOLUMES, Some(&class_name), usize::MAX).complete()?;
    match claim.at("spec.volumeName").text() {
        "" => volumes.retain(|volume| class.is_none() && !volume.claim_ref["uid"].is_truthy()),
        name => volumes.retain(|volume| volume.name == name),
    }
    let is_shareable = |volume: &Volume| {
        volume.is_never_attached || volume.access_modes.items().iter().any(|mode| mode.text().ends_with("Many"))
    };
    if volumes.iter().any(|volume| is_shareable(volume)) || (volumes.is_empty() && class.is_none()) {
        return Ok(false);
    }
    let provisioner = class.as_ref().map_or("", |class| class["provisioner"].text());
    let driver = volumes.first().map_or(provisioner, |volume| &volume.driver);
    // These provisioners make plain NFS or hostPath volumes, and have no CSIDriver that would say so.
    if driver.contains("nfs") || driver.contains("hostpath") {
        return Ok(false);
    }
    Ok(world.get(kind::CSI_DRIVER, "", driver)?.is_none_or(|driver| driver.at("spec.attachRequired") != false))
}
