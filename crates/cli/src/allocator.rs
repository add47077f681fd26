//! The command's allocator, and its settings. They hold for the whole process, so they are no part
//! of the library.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Exit, interrupt};

/// The system's allocator, for `#[global_allocator]`. When that has no more memory for a command,
/// the process ends with the exit code of a spent budget and does not abort.
pub struct Allocator;

/// Python has this allocator too, and is not to be ended unless it runs the command.
static RUNS_A_COMMAND: AtomicBool = AtomicBool::new(false);

pub(crate) fn begin_command() {
    RUNS_A_COMMAND.store(true, Ordering::Relaxed);
}

// SAFETY: each method passes its arguments to `System` unchanged, and returns what that returns.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        before_taking(layout.size());
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        before_taking(layout.size());
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        before_taking(size);
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() && RUNS_A_COMMAND.load(Ordering::Relaxed) {
        let message = b"error: the memory ran out: the system grants no more\n";
        interrupt::end_at_once(message, Exit::BudgetSpent.code());
    }
    block
}

/// If the system limits allocation, trades some speed for memory that is really given back. Otherwise
/// the GNU allocator reserves 64 MiB of addresses for each thread, which no budget counts, and keeps
/// each thread's large blocks after they are freed.
pub fn be_frugal_if_limited() {
    if tiltwise_core::runtime::address_room().is_some() {
        be_frugal();
    }
}

pub(crate) fn be_frugal() {
    // SAFETY: `mallopt` takes the allocator's lock, and changes only how later blocks are found.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// From now on, freed memory is handed back to the system whenever the process is about to grow.
///
/// The GNU allocator keeps what is freed for the thread that first took it. As work shifts between
/// threads, each comes to hold its own peak, and their sum would pass a tight budget.
pub(crate) fn keep_trimming() {
    TRIMS.store(true, Ordering::Relaxed);
}

static TRIMS: AtomicBool = AtomicBool::new(false);

#[inline]
fn before_taking(bytes: usize) {
    if bytes >= 16 << 10 && TRIMS.load(Ordering::Relaxed) {
        trim_now_and_then();
    }
}

/// At most once in 10 ms, and in a 32nd of the time. It allocates nothing.
#[cold]
fn trim_now_and_then() {
    const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
    static DUE: Mutex<Option<Instant>> = Mutex::new(None);
    let now = Instant::now();
    if let Ok(mut due) = DUE.try_lock()
        && now >= *due.get_or_insert(now + SHORTEST_PAUSE)
    {
        // SAFETY: `malloc_trim` is safe on any thread, and touches only memory that is free.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        unsafe {
            libc::malloc_trim(0);
        }
        *due = Some(now + SHORTEST_PAUSE.max(now.elapsed() * 32));
    }
}
