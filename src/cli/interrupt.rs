//! Signals that ask the process to end. A signal ends it at once, with the exit code of unfinished
//! work. While a [`Catcher`] lives, it cancels the work instead, which can then report or clean up.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Exit;

/// The exit codes that a run can have when a signal cuts it short.
const EXITS: [Exit; 3] = [Exit::BudgetSpent, Exit::CheckFailed, Exit::BadInput];

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// For each of [`EXITS`], whether a signal ends the process with it now.
static ENDS_WITH: LazyLock<[Arc<AtomicBool>; 3]> = LazyLock::new(Default::default);
/// How many catchers live, and the exit code if a signal came now.
static STATE: Mutex<(usize, Exit)> = Mutex::new((0, Exit::BudgetSpent));

pub(super) fn install() {
    change_state(|_| {});
    // Without a handler a signal still ends the process, only without the report.
    for signal in signals() {
        for (exit, ends) in EXITS.iter().zip(&*ENDS_WITH) {
            let _ = flag::register_conditional_shutdown(signal, exit.code().into(), ends.clone());
        }
        let _ = flag::register(signal, flag());
    }
    // A write past `ulimit -f` then fails like any other, and its temporary file is removed.
    #[cfg(unix)]
    let _ = flag::register(libc::SIGXFSZ, Arc::default());
}

#[cfg(not(unix))]
fn signals() -> [c_int; 2] {
    [SIGINT, SIGTERM]
}

/// A hang-up stays ignored under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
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
pub(super) struct Catcher(());

pub(super) fn catch() -> Catcher {
    change_state(|(catchers, _)| *catchers += 1);
    Catcher(())
}

impl Drop for Catcher {
    fn drop(&mut self) {
        change_state(|(catchers, _)| *catchers -= 1);
    }
}

/// Tells of a failed check or bad input, which outranks a signal in the exit code.
pub(super) fn exit_at_least(exit: Exit) {
    change_state(|(_, code)| *code = exit.max(*code));
}

fn change_state(change: impl FnOnce(&mut (usize, Exit))) {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut state);
    for (&exit, ends) in EXITS.iter().zip(&*ENDS_WITH).rev() {
        ends.store(*state == (0, exit), Ordering::SeqCst);
    }
}

pub(super) fn flag() -> Arc<AtomicBool> {
    REQUESTED.clone()
}

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
