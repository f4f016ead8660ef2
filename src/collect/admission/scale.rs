//! Judges a write to a Deployment's `scale` subresource as the update of the Deployment that it amounts to.

use std::sync::Arc;

use crate::engine::{Engine, Task, Verdict};
use crate::install::{Install, SAID_ELSEWHERE};
use crate::k8s::{Object, kind};
use crate::review::{Fetch, Review};
use crate::world::{Lookups, PublicFact, World};

pub fn is_scale(object: &Object) -> bool {
    object.kind() == "Scale" && object.group() == "autoscaling"
}

/// Only ever warns: autoscalers and people in an emergency write here.
pub async fn judge(
    scale: &Arc<Object>,
    task: Task,
    engine: Engine<'_>,
    review: &mut Review<'_, impl Fetch>,
) -> Verdict {
    let Some(stored) = review.resolve(|lookups| watched_deployment(scale, engine, lookups)).await else {
        return Verdict::default();
    };
    let mut scaled = Object::clone(&stored).into_value();
    let Some(spec) = scaled["spec"].as_object_mut() else { return Verdict::default() };
    // A Scale leaves out a count of zero.
    spec.insert("replicas".to_owned(), scale["spec"]["replicas"].as_u64().unwrap_or(0).into());
    let mut install = Install::alone(Arc::new(Object::new(scaled, "")), Some(stored));
    install.doubts.whole = Some(SAID_ELSEWHERE);
    review.judge(engine, &install, task).await
}

/// The stored Deployment, if some rule keeps a watch on it. Any other costs no request, and never gets a warning.
fn watched_deployment(scale: &Arc<Object>, engine: Engine<'_>, lookups: &Lookups<'_>) -> Option<Arc<Object>> {
    let world = World::of_cluster(lookups, engine.request);
    let mut catalogs =
        engine.config.rules.watched_catalogs().into_iter().filter(|catalog| catalog.kind == kind::DEPLOYMENT);
    let telling = world.telling(PublicFact::ControllerVersion);
    if !catalogs.any(|catalog| telling.is_listed(catalog, scale.namespace(), scale.name())) {
        return None;
    }
    let stored = lookups.live(|| world.get(kind::DEPLOYMENT, scale.namespace(), scale.name()));
    stored.ok()?.filter(|stored| !stored.is_terminating())
}
