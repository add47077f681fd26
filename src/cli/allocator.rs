//! The command's allocator: the system's, but where that has no more memory, the process ends with
//! the exit code of a spent budget and does not abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use super::Exit;

/// For `#[global_allocator]` in the binary.
pub struct Allocator;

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
    if block.is_null() { give_up() } else { block }
}

/// Allocates nothing, and takes no lock that its own thread cannot take again.
#[cold]
fn give_up() -> ! {
    let message = b"error: the memory ran out: the system grants no more\n";
    let _ = std::io::Write::write_all(&mut std::io::stderr(), message);
    signal_hook::low_level::exit(Exit::BudgetSpent.code().into())
}

/// Trades some speed for memory that is really given back. Otherwise the GNU allocator reserves
/// 64 MiB of addresses for each thread, and keeps each thread's large blocks after they are freed.
pub(super) fn be_frugal() {
    // SAFETY: `mallopt` takes the allocator's lock, and changes only how later blocks are found.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}
