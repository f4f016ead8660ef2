//! Shares memory, processor time and requests among reviews, so that no namespace can take all of any of them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout_at};

/// More at once would only take the processor from ordinary writes, and each holds memory while it runs.
static HEAVY_WORKERS: LazyLock<Pool> = LazyLock::new(|| Pool::new(2, 1));
/// A pool forgets the tenants that hold nothing once it knows this many.
const MAX_IDLE_TENANTS: usize = 4_096;

/// On whose behalf work is done. The default is forecheck itself.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tenant {
    namespace: Arc<str>,
    /// Whether the namespace is only what an unknown caller claims.
    is_claimed: bool,
}

/// Bytes or turns that are booked before they are taken.
pub struct Pool {
    all: Arc<Semaphore>,
    /// The most that one tenant holds at a time.
    pub share: usize,
    tenants: Mutex<HashMap<Tenant, Weak<Semaphore>>>,
    waiting: AtomicUsize,
}

/// What it has booked is free again when it is dropped.
#[derive(Default)]
pub struct Reservation(Option<[OwnedSemaphorePermit; 2]>);

/// There was no room before the deadline.
#[derive(Debug)]
pub struct Overloaded;

struct Waiter<'a>(&'a AtomicUsize);

impl Tenant {
    pub fn new(namespace: &str, is_verified: bool) -> Self {
        // No namespace has a longer name, and a caller can send anything.
        let namespace = namespace.get(..namespace.len().min(63)).unwrap_or_default().into();
        Self { namespace, is_claimed: !is_verified }
    }

    /// For what is scarce, all unknown callers have one share, since each can claim any number of namespaces.
    pub fn for_large_work(&self) -> Self {
        if self.is_claimed { Self::new("", false) } else { self.clone() }
    }
}

impl Pool {
    pub fn new(size: usize, share: usize) -> Self {
        Self { all: Arc::new(Semaphore::new(size)), share, tenants: Mutex::default(), waiting: AtomicUsize::new(0) }
    }

    /// What is larger than a share gets a whole one.
    pub fn try_reserve(&self, tenant: &Tenant, amount: usize) -> Option<Reservation> {
        let own = self.share_of(tenant).try_acquire_many_owned(self.permits(amount)).ok()?;
        Some(Reservation(Some([own, self.all.clone().try_acquire_many_owned(self.permits(amount)).ok()?])))
    }

    /// A tenant first waits for its own share, so that its queue holds up nobody else.
    pub async fn reserve(&self, tenant: &Tenant, amount: usize, deadline: Instant) -> Result<Reservation, Overloaded> {
        if let Some(reservation) = self.try_reserve(tenant, amount) {
            return Ok(reservation);
        }
        self.waiting.fetch_add(1, Ordering::Relaxed);
        let _waiter = Waiter(&self.waiting);
        let both = async {
            let own = self.share_of(tenant).acquire_many_owned(self.permits(amount)).await.ok()?;
            Some([own, self.all.clone().acquire_many_owned(self.permits(amount)).await.ok()?])
        };
        Ok(Reservation(timeout_at(deadline, both).await.map_err(|_| Overloaded)?))
    }

    pub fn free_for(&self, tenant: &Tenant) -> usize {
        self.all.available_permits().min(self.share_of(tenant).available_permits())
    }

    /// Whether someone is waiting for room.
    pub fn is_wanted(&self) -> bool {
        self.waiting.load(Ordering::Relaxed) > 0
    }

    fn share_of(&self, tenant: &Tenant) -> Arc<Semaphore> {
        let mut tenants = self.tenants.lock();
        if let Some(share) = tenants.get(tenant).and_then(Weak::upgrade) {
            return share;
        }
        if tenants.len() >= MAX_IDLE_TENANTS {
            tenants.retain(|_, share| share.strong_count() > 0);
        }
        let share = Arc::new(Semaphore::new(self.share));
        tenants.insert(tenant.clone(), Arc::downgrade(&share));
        share
    }

    fn permits(&self, amount: usize) -> u32 {
        u32::try_from(amount.min(self.share)).unwrap_or(u32::MAX)
    }
}

impl Reservation {
    pub fn shrink_to(&mut self, amount: usize) {
        for permit in self.0.iter_mut().flatten() {
            drop(permit.split(permit.num_permits().saturating_sub(amount)));
        }
    }

    /// Takes over another reservation of the same pool and tenant.
    pub fn absorb(&mut self, other: Self) {
        match (&mut self.0, other.0) {
            (Some(own), Some(more)) => own.iter_mut().zip(more).for_each(|(own, more)| own.merge(more)),
            (own, more) => *own = own.take().or(more),
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Runs `work` once a worker is free, while another thread takes over this one's connections.
///
/// The caller's task stays until `work` ends, even if its client hangs up, and so do its reservations.
pub async fn run_heavy<T>(tenant: &Tenant, deadline: Instant, work: impl FnOnce() -> T) -> Result<T, Overloaded> {
    if !serves_connections() {
        return Ok(work());
    }
    let _turn = HEAVY_WORKERS.reserve(&tenant.for_large_work(), 1, deadline).await?;
    Ok(tokio::task::block_in_place(work))
}

/// Runs short `work` that takes much memory, when no other such work is running.
pub fn run_alone<T>(work: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let in_turn = || {
        let _turn = TURN.lock();
        work()
    };
    if serves_connections() { tokio::task::block_in_place(in_turn) } else { in_turn() }
}

fn serves_connections() -> bool {
    Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_tenant_that_has_used_its_share_waits_and_holds_up_no_other() {
        let pool = Pool::new(10, 6);
        let [greedy, other] = ["greedy", "other"].map(|namespace| Tenant::new(namespace, true));
        let deadline = Instant::now() + Duration::from_secs(1);
        let mut held = pool.reserve(&greedy, 100, deadline).await.unwrap();
        let (second, others) = tokio::join!(pool.reserve(&greedy, 1, deadline), async { pool.try_reserve(&other, 4) });
        assert!(second.is_err() && others.is_some());
        held.shrink_to(2);
        held.absorb(pool.try_reserve(&greedy, 1).unwrap());
        assert_eq!(pool.free_for(&greedy), 3);
        drop((held, others));
        assert_eq!(pool.free_for(&greedy), 6);
    }
}
