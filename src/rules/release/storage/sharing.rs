//! Claims whose access mode does not let their pods share them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::finding::Finding;
use crate::formats::json::{Json, Path};
use crate::formats::wording::quote;
use crate::install::Step;
use crate::k8s::{Object, Workload, kind, selector};
use crate::model::pod::containers;
use crate::model::pod_count;
use crate::model::storage::classes;
use crate::model::storage::volumes::{VOLUMES, Volume};
use crate::rules::release::Consumers;
use crate::rules::release::consumers::missing;
use crate::rules::{Context, Outcome, workload_of};
use crate::unknown::Unknown;
use crate::world::World;

/// How many of the workloads that share a claim are compared with each other.
const MAX_COMPARED: usize = 50;

/// A workload whose pods stay, and keep the claim mounted.
struct Mounter<'a> {
    position: usize,
    path: &'a Path,
    object: Arc<Object>,
    template_path: Path,
    pods: u32,
}

pub fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    let mut by_claim = BTreeMap::<(&str, &str), Vec<Mounter<'_>>>::new();
    for consumer in consumers.iter().filter(|consumer| consumer.step == Step::Main) {
        for need in consumer.needs.iter().filter(|need| need.kind == kind::CLAIM) {
            let object = context.install.members[consumer.position].read();
            let stays =
                |it: &Workload<'_>| it.pod()["restartPolicy"].text_or("Always") == "Always" || it.is_on_demand();
            let Some(workload) = workload_of(&object).filter(stays) else { continue };
            let pods = pod_count::of(&workload, context.world)?;
            let template_path = workload.template_path;
            let mounters = by_claim.entry((&consumer.namespace, &need.name)).or_default();
            if pods > 0 && mounters.last().is_none_or(|last| last.position != consumer.position) {
                mounters.push(Mounter { position: consumer.position, path: &need.path, object, template_path, pods });
            }
        }
    }
    context.each(by_claim, |((namespace, name), mounters), context| judge(namespace, name, &mounters, context))
}

fn judge(namespace: &str, name: &str, mounters: &[Mounter<'_>], context: &mut Context<'_>) -> Outcome {
    let pods: u64 = mounters.iter().map(|mounter| u64::from(mounter.pods)).sum();
    if pods < 2 {
        return Ok(());
    }
    let Some(claim) = context.world.get(kind::CLAIM, namespace, name)? else { return Ok(()) };
    let modes = claim.at("spec.accessModes").items();
    let quoted = quote(name);
    let (mounter, message) = if modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        let Some(last) = mounters.last() else { return Ok(()) };
        (last, format!("claim {quoted} is ReadWriteOncePod, so only one of the {pods} pods that mount it can run."))
    } else if modes == ["ReadWriteOnce"]
        && let Some((mounter, reason)) = separated(mounters)
        && is_held_to_one_node(&claim, context.world)?
    {
        (mounter, format!("claim {quoted} is ReadWriteOnce, so only one node can mount it, but {reason}."))
    } else {
        return Ok(());
    };
    let remedy = "Use a ReadWriteMany claim, or give each pod a claim of its own, as a StatefulSet does.";
    let finding = Finding::new(mounter.path.clone(), message, remedy).keyed(("shared", name));
    context.report_about(mounter.position, missing(finding, context.install));
    Ok(())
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
