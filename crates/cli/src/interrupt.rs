//! Signals that ask the process to end. A signal ends it at once, with a message and the exit code
//! of unfinished work. While a [`Catcher`] lives, it cancels the work instead, which can then report
//! or clean up.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use super::Exit;

/// A terminal shows `^C`, and perhaps a line of progress, before it.
const MESSAGE: &[u8] = b"\nerror: interrupted: the rest of the work is not done\n";

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The exit code with which a signal ends the process now, or 0 while it is caught.
static ENDS_WITH: AtomicU8 = AtomicU8::new(0);
/// How many catchers live, and the exit code if a signal came now.
static STATE: Mutex<(usize, Exit)> = Mutex::new((0, Exit::BudgetSpent));

pub(crate) fn install() {
    change_state(|_| {});
    let message = &MESSAGE[usize::from(!io::stderr().is_terminal())..];
    // Without a handler a signal still ends the process, only without the report.
    for signal in signals() {
        let requested = flag();
        let handle = move || match ENDS_WITH.load(Ordering::SeqCst) {
            0 => requested.store(true, Ordering::SeqCst),
            code => end_at_once(message, code),
        };
        // SAFETY: the handler uses only atomics, `write` and `_exit`, which a signal may interrupt.
        let _ = unsafe { low_level::register(signal, handle) };
    }
    // A write past `ulimit -f` then fails like any other, and its temporary file is removed.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::default());
}

/// Allocates nothing, and on Unix takes no lock. On Windows, a signal has a thread of its own.
pub(crate) fn end_at_once(message: &[u8], code: u8) -> ! {
    // SAFETY: the pointer and the length are those of a live slice.
    #[cfg(unix)]
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
    }
    #[cfg(not(unix))]
    let _ = io::Write::write_all(&mut io::stderr(), message);
    low_level::exit(code.into())
}

#[cfg(not(unix))]
fn signals() -> [c_int; 2] {
    [SIGINT, SIGTERM]
}

/// A hang-up stays ignored under `nohup`.
#[cfg(unix)]
fn signals() -> impl Iterator<Item = c_int> {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let is_ignored = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    };
    let others = [libc::SIGHUP, libc::SIGQUIT].into_iter().filter(move |&it| !is_ignored(it));
    [SIGINT, SIGTERM].into_iter().chain(others)
}

/// While one of these lives, a signal only raises [`flag()`].
#[must_use]
pub(crate) struct Catcher(());

pub(crate) fn catch() -> Catcher {
    change_state(|(catchers, _)| *catchers += 1);
    Catcher(())
}

impl Drop for Catcher {
    fn drop(&mut self) {
        change_state(|(catchers, _)| *catchers -= 1);
    }
}

/// Tells of a failed check or bad input, which outranks a signal in the exit code.
pub(crate) fn exit_at_least(exit: Exit) {
    change_state(|(_, code)| *code = exit.max(*code));
}

fn change_state(change: impl FnOnce(&mut (usize, Exit))) {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut state);
    ENDS_WITH.store(if state.0 == 0 { state.1.code() } else { 0 }, Ordering::SeqCst);
}

pub(crate) fn flag() -> Arc<AtomicBool> {
    REQUESTED.clone()
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
