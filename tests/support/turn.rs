//! Controllers and webhook configurations are cluster-wide, so a control plane holds one scene at a time.
//!
//! There are several, so that tests that mostly wait can overlap. One starts only when those before it are all in use.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, LazyLock, Mutex};

use super::Lab;

const MAX_LABS: usize = 3;

static LABS: [LazyLock<Lab>; MAX_LABS] = [const { LazyLock::new(|| Lab::start(&[])) }; MAX_LABS];
static WITH_CONTROLLERS: LazyLock<Lab> = LazyLock::new(Lab::with_controllers);
/// The last is for [`WITH_CONTROLLERS`].
static IN_USE: Mutex<[bool; MAX_LABS + 1]> = Mutex::new([false; MAX_LABS + 1]);
static FREED: Condvar = Condvar::new();
static TURNS: AtomicUsize = AtomicUsize::new(1);

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

pub fn current_lab() -> &'static Lab {
    LABS.get(CURRENT.get()).unwrap_or(&WITH_CONTROLLERS)
}

/// The sole use of one control plane, which becomes this thread's current one.
pub struct Turn {
    /// No other turn has the same.
    pub number: usize,
    lab: usize,
}

impl Turn {
    pub fn take(has_controllers: bool) -> Self {
        let labs = if has_controllers { MAX_LABS..MAX_LABS + 1 } else { 0..MAX_LABS };
        let free = |in_use: &[bool]| labs.clone().find(|lab| !in_use[*lab]);
        let mut in_use = FREED.wait_while(IN_USE.lock().unwrap(), |in_use| free(in_use).is_none()).unwrap();
        let lab = free(&*in_use).unwrap();
        in_use[lab] = true;
        CURRENT.set(lab);
        Self { number: TURNS.fetch_add(1, Ordering::Relaxed), lab }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        IN_USE.lock().unwrap()[self.lab] = false;
        FREED.notify_all();
    }
}
