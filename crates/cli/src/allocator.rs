//! The command's allocator, and its settings. They hold for the whole process, so they are no part
//! of the library.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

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
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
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

/// A frugal allocator needs no trimming.
static SETTLED: Once = Once::new();

pub(crate) fn be_frugal() {
    SETTLED.call_once(|| {});
    // SAFETY: `mallopt` takes the allocator's lock, and changes only how later blocks are found.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}

/// From now on, hands freed memory back to the system every 10 ms, or in a 32nd of the time.
///
/// The GNU allocator keeps what is freed for the thread that first took it. As work shifts between
/// threads, each comes to hold its own peak, and their sum would pass a tight budget.
pub(crate) fn keep_trimming() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    SETTLED.call_once(|| {
        let trim = || loop {
            let began = std::time::Instant::now();
            // SAFETY: `malloc_trim` is safe on any thread, and touches only memory that is free.
            unsafe { libc::malloc_trim(0) };
            std::thread::sleep((began.elapsed() * 32).max(std::time::Duration::from_millis(10)));
        };
        // If the system starts no thread, it starts no workers either.
        let _ = std::thread::Builder::new().stack_size(64 << 10).spawn(trim);
    });
}
