//! The stored objects that an install replaces or deletes, whose share of a quota is given back.

use std::sync::Arc;

use super::ledger::Precision;
use crate::formats::json::Json;
use crate::install::{Extent, Install, Member, OldObjects, Phase};
use crate::k8s::{Kind, Object, WorkloadKinds, kind};
use crate::unknown::Unknown;
use crate::world::{Detail, Fact, Read, World};

const READABLE: [&Kind; 8] = [
    kind::CLAIM,
    kind::CRON_JOB,
    kind::DAEMON_SET,
    kind::DEPLOYMENT,
    kind::JOB,
    kind::REPLICA_SET,
    kind::SERVICE,
    kind::STATEFUL_SET,
];

/// The kinds that the webhook may read. For any other, Helm's previous revision stands in for the cluster.
fn readable(workloads: WorkloadKinds) -> impl Iterator<Item = &'static Kind> {
    READABLE.into_iter().chain(workloads.custom.iter().map(|extractor| extractor.kind))
}

pub fn reads(workloads: WorkloadKinds) -> impl Iterator<Item = Read> {
    readable(workloads).map(Read::get).chain([Read::AnyObject])
}

pub fn kind_of(object: &Object) -> Kind {
    Kind::guessed(object["apiVersion"].text(), object.kind())
}

/// The version of `object` that the cluster has now.
pub fn stored(object: &Arc<Object>, precision: Precision, install: &Install, world: World<'_>) -> Fact {
    match &install.previous.objects {
        _ if install.phase == Phase::Running => return Ok(Some(object.clone())),
        OldObjects::Given(old) => return Ok(Some(old.clone())),
        _ if install.extent == Extent::Partial && install.release.is_none() => return Ok(None),
        _ if precision == Precision::Estimate => return Ok(None),
        _ => {}
    }
    let kind = kind_of(object);
    if install.is_in_files || readable(world.workloads).any(|kind| object.is(kind)) {
        let detail = if object.is(kind::SECRET) || object.is(kind::CONFIG_MAP) { Detail::Keys } else { Detail::Whole };
        return world.stored().get_in(detail, &kind, object.namespace(), object.name());
    }
    Ok(install
        .previous
        .release
        .clone()?
        .and_then(|release| release.objects.with_key(&object.key()).next().map(Member::read)))
}

/// The stored objects of `namespace` that the install deletes, of those that `matters` picks.
pub fn removed(
    namespace: &str,
    precision: Precision,
    install: &Install,
    world: World<'_>,
    matters: impl Fn(&Arc<Object>) -> bool,
) -> Result<Vec<Arc<Object>>, Unknown> {
    let previous = &install.previous;
    let (Precision::Exact, Ok(Some(release))) = (precision, &previous.release) else { return Ok(Vec::new()) };
    let keys = previous.removed.iter().filter(|key| key.namespace == namespace);
    let objects = keys.filter_map(|key| release.objects.with_key(key).next()).map(Member::read).filter(matters);
    let facts: Vec<Fact> = objects.map(|object| stored(&object, precision, install, world)).collect();
    facts.into_iter().filter_map(Result::transpose).collect()
}
