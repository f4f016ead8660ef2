use std::collections::HashSet;
use std::sync::Arc;

use super::Consumers;
use super::consumers::Consumer;
use crate::finding::{Finding, Mode};
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::install::{OldObjects, Phase, Step};
use crate::k8s::{Object, ObjectKey, Workload, kind};
use crate::model::rollout;
use crate::model::scheduler::{self, Placement};
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::unknown::Unknown;
use crate::world::{Fact, World};

pub fn rule() -> Rule {
    Rule::new("release-rollout-blocked", Mode::Warn, &DOCS, check).reading(scheduler::reads())
}

const DOCS: Docs = Docs {
    summary: "The first new pod of a rolling update can never start beside the old ones.",
    symptom: "`helm upgrade --wait` times out, or the Deployment reports ProgressDeadlineExceeded. The old pods go on \
        running, and one new pod stays Pending.",
    cause: "With up to three replicas, a Deployment's default strategy stops no pod before a new one is ready. That \
        new pod finds no node if the old ones hold its host port, its ReadWriteOncePod claim or the last room, or if \
        its anti-affinity keeps it away from them.",
    applies_to: "Deployments, and DaemonSets with `maxSurge`, whose pod template changes: in a Helm release, written \
        alone, or in `check --cluster`. The limits of `release-unschedulable` hold, and that rule reports a quota that \
        has no room for the extra pod.",
    remedy: "Set `rollingUpdate` to `{maxSurge: 0, maxUnavailable: 1}`. Helm 4 refuses a change to `type: Recreate`.",
    example: "
 # In the cluster:
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web, namespace: default}
 spec:
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers: [{name: web, image: 'web:1', ports: [{containerPort: 80, hostPort: 8080}]}]
 status: {replicas: 1, readyReplicas: 1}
 ---
 apiVersion: apps/v1
 kind: Deployment
 metadata: {name: web}
 spec:
+  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
   selector: {matchLabels: {app: web}}
   template:
     metadata: {labels: {app: web}}
     spec:
       containers: [{name: web, image: 'web:2', ports: [{containerPort: 80, hostPort: 8080}]}]
",
};

fn check(consumers: &Consumers, context: &mut Context<'_>) -> Outcome {
    let install = context.install;
    if install.phase == Phase::Running || matches!(install.previous.objects, OldObjects::None) {
        return Ok(());
    }
    let mut unchanged: HashSet<ObjectKey> = HashSet::new();
    let mut surging = Vec::new();
    for consumer in consumers.iter().filter(|consumer| consumer.is_workload && consumer.step == Step::Main) {
        let Some(live) = context.known(live(consumer, context)).flatten() else { continue };
        let object = install.members[consumer.position].read();
        let (Some(new), Some(old)) = (Workload::of(&object), Workload::of(&live)) else { continue };
        let replicas = rollout::replicas(&new, &old);
        let running = live.at("status.replicas").as_u64().or(live.at("status.numberReady").as_u64()).unwrap_or(0);
        // Fewer replicas make room by themselves.
        if replicas < old.replicas() || running == 0 {
            continue;
        }
        if !rollout::changes_template(&new, &old, install) {
            unchanged.insert(object.key());
        } else if rollout::has_to_surge(&object, &live, replicas, install) && object.at("spec.paused") != true {
            surging.push((consumer, live));
        }
    }
    for (consumer, live) in surging {
        context.about_member(consumer.position, |context| {
            consumer.with_workload(install, |new| judge(consumer, new, &live, &unchanged, context))
        });
    }
    Ok(())
}

fn live(consumer: &Consumer, context: &Context<'_>) -> Fact {
    let key = &context.install.members[consumer.position].key;
    let kind = [kind::DEPLOYMENT, kind::DAEMON_SET, kind::STATEFUL_SET].into_iter().find(|kind| key.is(kind));
    match (&context.install.previous.objects, kind) {
        (_, None) => Ok(None),
        (OldObjects::Given(old), _) => Ok(Some(old.clone())),
        (_, Some(kind)) => context.world.stored().get(kind, &key.namespace, &key.name),
    }
}

fn judge(
    consumer: &Consumer,
    new: &Workload<'_>,
    live: &Arc<Object>,
    unchanged: &HashSet<ObjectKey>,
    context: &mut Context<'_>,
) -> Outcome {
    let problem = match exclusive_claim(consumer, live, context.world)? {
        Some(claim) => format!("needs the ReadWriteOncePod claim {}, which an old pod holds.", quote(claim)),
        None => {
            let Some(mut placement) = Placement::new(context.install, context.world) else { return Ok(()) };
            placement.add(consumer.position, new, &consumer.step);
            let Some(shortfall) = placement.beside_old_pods(unchanged).complete()?.pop() else { return Ok(()) };
            shortfall.problem
        }
    };
    let field = rollout::strategy_field(new.object);
    let message = format!(
        "the rolling update of {} {} never ends. It stops no old pod before a new one is ready, and beside the old \
         ones the new pod {problem}",
        new.object.kind(),
        quote(new.object.name())
    );
    let remedy =
        format!("Set {field}.rollingUpdate to {{maxSurge: 0, maxUnavailable: 1}}, which stops an old pod first.");
    context.report(Finding::new(field, message, remedy).keyed(field));
    Ok(())
}

/// No node helps with that, so it holds in a cluster of any size.
fn exclusive_claim<'a>(consumer: &'a Consumer, live: &Object, world: World<'_>) -> Result<Option<&'a str>, Unknown> {
    let volumes = live.at("spec.template.spec.volumes").items();
    let is_held = |name: &str| volumes.iter().any(|volume| volume.at("persistentVolumeClaim.claimName") == name);
    for need in consumer.needs.iter().filter(|need| need.kind == kind::CLAIM && is_held(&need.name)) {
        let claim = world.stored().get(kind::CLAIM, &consumer.namespace, &need.name)?;
        if claim
            .is_some_and(|it| it.at("spec.accessModes")[0] == "ReadWriteOncePod" && it.at("status.phase") == "Bound")
        {
            return Ok(Some(&need.name));
        }
    }
    Ok(None)
}
