//! The workload that a HorizontalPodAutoscaler scales.

use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::{did_you_mean, quote};
use crate::k8s::{Kind, Object, kind};
use crate::model::producers::Producers;
use crate::rules::release::consumers::missing;
use crate::rules::{Context, Outcome};

pub const SCALABLE: [&Kind; 4] =
    [kind::DEPLOYMENT, kind::STATEFUL_SET, kind::REPLICA_SET, kind::REPLICATION_CONTROLLER];

pub fn judge(autoscaler: &Object, context: &mut Context<'_>) -> Outcome {
    let reference = autoscaler.at("spec.scaleTargetRef");
    if kind::is_custom_group(kind::group_of(reference["apiVersion"].text())) {
        return Ok(());
    }
    let Some(kind) = SCALABLE.into_iter().find(|kind| reference["kind"].text() == kind.name) else { return Ok(()) };
    let namespace = autoscaler.namespace();
    let name = reference["name"].text();
    let world = context.world;
    if world.get(kind, namespace, name)?.is_some()
        || Producers::of(context.install).may_bring_target(kind, namespace, name)?
    {
        return Ok(());
    }
    let has_namesake = |other: &&Kind| world.incoming_of_kind(other, namespace).any(|member| member.key.name == name);
    let hint = match SCALABLE.into_iter().chain([kind::DAEMON_SET]).filter(|other| *other != kind).find(has_namesake) {
        Some(other) => format!(" The install has a {} of that name.", other.name),
        None => did_you_mean(name, world.incoming_of_kind(kind, namespace).map(|member| member.key.name.as_str())),
    };
    let message =
        format!("there is no {} {} in namespace {namespace}, so nothing is scaled.{hint}", kind.name, quote(name));
    let finding = Finding::new("spec.scaleTargetRef.name", message, "Correct the kind or the name.");
    context.report(missing(finding.keyed((kind, name)), context.install));
    Ok(())
}
