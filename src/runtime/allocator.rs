//! Hands freed memory back to the system.
//!
//! The GNU allocator keeps what is freed for the thread that first took it. As work shifts between
//! threads, each comes to hold its own peak, and their sum would pass a tight budget.

use std::sync::Mutex;
use std::time::{Duration, Instant};

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// A pause lasts so many times as long as the release before it, which bounds the cost.
const PAUSE_FACTOR: u32 = 32;

pub(super) fn release_now_and_then() {
    static DUE: Mutex<Option<Instant>> = Mutex::new(None);
    let now = Instant::now();
    if let Ok(mut due) = DUE.try_lock()
        && now >= *due.get_or_insert(now + SHORTEST_PAUSE)
    {
        release();
        *due = Some(now + SHORTEST_PAUSE.max(now.elapsed() * PAUSE_FACTOR));
    }
}

#[allow(unsafe_code)]
fn release() {
    // SAFETY: `malloc_trim` is safe on any thread, and touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
