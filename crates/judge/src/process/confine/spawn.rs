//! Starts a command as `posix_spawn` does, but with a step of our own before its program.
//!
//! `Command::pre_exec` would do, but it copies the judge's page tables for every run, which takes as
//! long as a small program does. Here the child borrows the memory, while its thread waits.

#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

/// The child only makes system calls.
const STACK_BYTES: usize = 64 << 10;

struct Child<'a> {
    run: &'a mut dyn FnMut() -> io::Result<()>,
    result: io::Result<()>,
}

pub(super) fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn joined(parts: &[&OsStr]) -> io::Result<CString> {
    Ok(CString::new(parts.join("=".as_ref()).as_bytes())?)
}

fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
}

extern "C" fn start(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own value, and does not touch it until this has ended.
    let child = unsafe { &mut *child.cast::<Child>() };
    child.result = (child.run)();
    1
}

/// Gives the number of the process, which leads a group of its own. It has only the variables that
/// were set on the command, whose program must be a full path. `streams` are its standard streams.
///
/// # Safety
///
/// `prepare` runs in the judge's memory, so it must not allocate, take a lock or panic.
pub(super) unsafe fn spawn(
    command: &Command,
    streams: [RawFd; 3],
    prepare: &mut dyn FnMut() -> io::Result<()>,
) -> io::Result<u32> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words = words.map(|word| joined(&[word])).collect::<io::Result<Vec<_>>>()?;
    let variables = command.get_envs().filter_map(|(name, value)| Some(joined(&[name, value?])));
    let variables = variables.collect::<io::Result<Vec<_>>>()?;
    let folder = joined(&[command.get_current_dir().unwrap_or(".".as_ref()).as_os_str()])?;
    let (words, variables) = (pointers(&words), pointers(&variables));
    // SAFETY: the strings are shadowed but alive, and both lists end with a null pointer. Rust keeps
    // descriptors 0 to 2 open, so no stream is replaced before its turn.
    let mut run = || unsafe {
        check(libc::setpgid(0, 0))?;
        (0..).zip(streams).try_for_each(|(number, stream)| check(libc::dup2(stream, number)))?;
        check(libc::chdir(folder.as_ptr()))?;
        // Rust ignores this signal, and a program would inherit that.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        prepare()?;
        check(libc::execve(words[0], words.as_ptr(), variables.as_ptr()))
    };
    let mut child = Child { run: &mut run, result: Ok(()) };
    let mut stack = [MaybeUninit::<u128>::uninit(); STACK_BYTES / size_of::<u128>()];
    let (top, flags) = (stack.as_mut_ptr_range().end, libc::CLONE_VM | libc::CLONE_VFORK);
    // SAFETY: the stack is aligned and grows down. This thread goes on only when the child has ended
    // or started its program, so both outlive their use.
    let number =
        unsafe { libc::clone(start, top.cast(), flags | libc::SIGCHLD, (&raw mut child).cast()) };
    check(number)?;
    if child.result.is_err() {
        // SAFETY: the call is given no memory to write to.
        unsafe { libc::waitpid(number, std::ptr::null_mut(), 0) };
    }
    child.result.map(|()| number as u32)
}
