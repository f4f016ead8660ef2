//! Decodes Helm releases within a pool of memory, and keeps those that Helm is still applying.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::capacity::{self, Overloaded, Pool, Tenant};
use crate::install::{Phase, Release, storage};
use crate::k8s::Object;
use crate::unknown::{Cause, Unknown};

/// What is left for the previous revision of an upgrade, and for the release around an object.
const STORED_MEMORY: usize = 32 << 20;
/// What stays free for the others while one namespace takes all of that.
const SPARE_MEMORY: usize = 8 << 20;
/// A first try gets this much for each unpacked byte, which is enough for most charts.
const USUAL_GROWTH: usize = 10;
/// A release that is being judged keeps its objects parsed, within so much for each unpacked byte and so much in all.
const TREE_GROWTH: usize = 20;
const MAX_ROOM_FOR_TREES: usize = 8 << 20;
/// What even a tiny release is charged, for its lookups and findings.
const LEAST_MEMORY: usize = 256 << 10;
/// Helm applies a release's objects one after another, and waits only for hooks.
const KEPT_FOR: Duration = Duration::from_secs(10);

/// The releases that are read from the cluster. Their pool is apart, since an upgrade holds its own while it waits here.
pub struct StoredReleases {
    pool: Pool,
    kept: Mutex<Vec<Kept>>,
}

/// What has come of decoding one version of a Secret or ConfigMap.
struct Kept {
    version: [String; 2],
    release: Result<Arc<Release>, Unknown>,
    last_used: Instant,
}

/// Books more and more memory until the release fits, and keeps only as much as it needs.
pub async fn decode(
    storage: &Object,
    phase: Phase,
    pool: &Pool,
    tenant: &Tenant,
    deadline: Instant,
    make_room: Option<&(dyn Fn() + Sync)>,
) -> Result<Result<Release, Unknown>, Overloaded> {
    let unpacked = storage::unpacked_size(storage);
    let mut memory = unpacked.saturating_mul(USUAL_GROWTH).max(4 * LEAST_MEMORY);
    // What is free may well do. Two releases that are applied in turn would otherwise push each other out.
    let free = pool.free_for(tenant).saturating_sub(unpacked.saturating_mul(2));
    if make_room.is_some() && free > unpacked.max(4 * LEAST_MEMORY) {
        memory = memory.min(free);
    }
    loop {
        memory = memory.min(pool.share);
        // The unpacked JSON and the manifest in it are needed only while it is decoded.
        let booked = memory.saturating_add(unpacked.saturating_mul(2));
        let wanted = if make_room.is_none() { unpacked.saturating_mul(TREE_GROWTH) } else { 0 };
        let room_for_trees = wanted.min(MAX_ROOM_FOR_TREES).min(pool.share.saturating_sub(booked));
        let booked = booked + room_for_trees;
        let mut reservation = match pool.try_reserve(tenant, booked) {
            Some(reservation) => reservation,
            None => {
                make_room.inspect(|make_room| make_room());
                pool.reserve(tenant, booked, deadline).await?
            }
        };
        match capacity::run_heavy(tenant, deadline, || Release::decode_within(storage, phase, memory, room_for_trees))
            .await?
        {
            Ok(release) => {
                reservation.shrink_to(release.memory + LEAST_MEMORY);
                return Ok(Ok(Release { _reservation: reservation, ..release }));
            }
            Err(unknown) if unknown.cause == Cause::TooLarge && memory < pool.share => memory *= 4,
            Err(unknown) => return Ok(Err(unknown)),
        }
    }
}

impl Default for StoredReleases {
    fn default() -> Self {
        Self { pool: Pool::new(STORED_MEMORY + SPARE_MEMORY, STORED_MEMORY), kept: Mutex::default() }
    }
}

impl StoredReleases {
    /// What has come of the very version of the Secret or ConfigMap whose metadata `header` has.
    pub fn kept(&self, header: &Object) -> Option<Result<Arc<Release>, Unknown>> {
        let version = version_of(header)?;
        let mut all = self.kept.lock();
        let kept = all.iter_mut().find(|kept| kept.version == version)?;
        kept.last_used = Instant::now();
        Some(kept.release.clone())
    }

    pub async fn decode(
        &self,
        storage: &Object,
        phase: Phase,
        tenant: &Tenant,
        deadline: Instant,
    ) -> Result<Arc<Release>, Unknown> {
        let make_room = || self.kept.lock().retain(|kept| kept.release.is_err());
        let decoded = decode(storage, phase, &self.pool, tenant, deadline, Some(&make_room)).await;
        let no_room =
            |Overloaded| Unknown::new(Cause::TimedOut, format!("{}: too many releases are being read", storage.key()));
        decoded.map_err(no_room)?.map(Arc::new)
    }

    /// Keeps a release for the reviews of its other objects, unless someone needs its memory. A lasting failure is kept too.
    pub fn keep(&self, storage: &Object, release: &Result<Arc<Release>, Unknown>) {
        let is_worth_keeping = match release {
            Ok(_) => !self.pool.is_wanted(),
            Err(unknown) => unknown.cause != Cause::TimedOut,
        };
        if let Some(version) = version_of(storage).filter(|_| is_worth_keeping && self.kept(storage).is_none()) {
            self.kept.lock().push(Kept { version, release: release.clone(), last_used: Instant::now() });
        }
    }

    pub fn sweep(&self) {
        self.kept.lock().retain(|kept| kept.last_used.elapsed() < KEPT_FOR);
    }
}

fn version_of(storage: &Object) -> Option<[String; 2]> {
    let field = |name: &str| storage["metadata"][name].as_str().map(str::to_owned);
    Some([field("uid")?, field("resourceVersion")?])
}
