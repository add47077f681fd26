//! The system calls that the standard library lacks.

#![allow(unsafe_code)]

/// Kills every process in the group that `leader` started.
pub(super) fn kill_group(leader: u32) {
    // SAFETY: the call takes no pointer. It fails harmlessly if the group is empty.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// Gives programs that start from now on a stack of `bytes`, or the largest that is allowed, and
/// returns its size. macOS allows no change in a process that was linked with a stack size, as
/// Python is.
pub(in super::super) fn raise_stack_limit(bytes: u64) -> u64 {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both values outlive the calls, and are of the type that those write and read.
    unsafe {
        libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
        let raised = libc::rlimit { rlim_cur: limit.rlim_max.min(bytes as libc::rlim_t), ..limit };
        if libc::setrlimit(libc::RLIMIT_STACK, &raised) == 0 {
            limit = raised;
        }
    }
    // A limit has only 32 bits on some systems.
    #[allow(clippy::useless_conversion)]
    limit.rlim_cur.into()
}

#[cfg(target_os = "linux")]
pub(super) use linux::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::time::Duration;

    /// Makes orphans among this process's descendants its children, so that it can find them.
    pub(in super::super) fn adopt_orphans() {
        // SAFETY: this option takes one number and no pointer.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
    }

    /// The size of a page in bytes, and the clock ticks in a second: the units of `/proc`.
    pub(in super::super) fn units() -> (u64, u64) {
        // SAFETY: the call takes no pointer, and Linux knows both names.
        let read = |name| unsafe { libc::sysconf(name) } as u64;
        (read(libc::_SC_PAGESIZE), read(libc::_SC_CLK_TCK))
    }

    /// Limits that the kernel holds a process to, even if the judge is killed. It dumps no core.
    pub(in super::super) fn restrict(process: u32, seconds: u64, file_size: u64) {
        let limits =
            [(libc::RLIMIT_CPU, seconds), (libc::RLIMIT_FSIZE, file_size), (libc::RLIMIT_CORE, 0)];
        for (resource, most) in limits {
            // A limit has only 32 bits on some systems.
            #[allow(clippy::useless_conversion)]
            let most = most.try_into().unwrap_or(libc::RLIM_INFINITY);
            let limit = libc::rlimit { rlim_cur: most, rlim_max: most };
            // SAFETY: `limit` outlives the call, and a null pointer declines the old limit.
            unsafe {
                libc::prlimit(process as libc::pid_t, resource, &limit, std::ptr::null_mut())
            };
        }
    }

    /// Kills a child that has not been waited for, and waits for it. Says whether that worked.
    pub(in super::super) fn kill_child(child: u32) -> bool {
        // SAFETY: neither call is given memory to write to.
        unsafe {
            libc::kill(child as libc::pid_t, libc::SIGKILL) == 0
                && libc::waitpid(child as libc::pid_t, std::ptr::null_mut(), 0) > 0
        }
    }

    /// Returns when a child that has not been waited for ends, or after `most`. Before Linux 5.3 there
    /// is no descriptor for a process, and `poll` passes over the -1.
    pub(in super::super) fn wait(child: u32, most: Duration) {
        // SAFETY: `poll` gets one live value, and the descriptor is this function's own.
        unsafe {
            let fd = libc::syscall(libc::SYS_pidfd_open, child, 0) as libc::c_int;
            let milliseconds = most.as_millis().max(1) as libc::c_int;
            libc::poll(&mut libc::pollfd { fd, events: libc::POLLIN, revents: 0 }, 1, milliseconds);
            libc::close(fd);
        }
    }

    /// Sends `SIGABRT` to a child that has not been waited for.
    pub(in super::super) fn abort(child: u32) -> bool {
        // SAFETY: the call takes no pointer.
        unsafe { libc::kill(child as libc::pid_t, libc::SIGABRT) == 0 }
    }

    fn no_usage() -> libc::rusage {
        // SAFETY: `rusage` holds only numbers, for which all zeros are valid.
        unsafe { std::mem::zeroed() }
    }

    /// The most memory that this process has held, in bytes.
    pub(in super::super) fn own_peak() -> u64 {
        let mut usage = no_usage();
        // SAFETY: the pointer is to a live value of the type that the call writes.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) };
        (usage.ru_maxrss as u64) << 10
    }

    /// If the child has ended: its status, its processor time and its peak memory in bytes.
    pub(in super::super) fn try_wait(
        child: u32,
    ) -> io::Result<Option<(ExitStatus, Duration, u64)>> {
        let (mut status, mut usage) = (0, no_usage());
        // SAFETY: both pointers are to live values of the types that the call writes.
        match unsafe { libc::wait4(child as libc::pid_t, &mut status, libc::WNOHANG, &mut usage) } {
            -1 => Err(io::Error::last_os_error()),
            0 => Ok(None),
            _ => {
                let span = |time: libc::timeval| {
                    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
                };
                let time = span(usage.ru_utime) + span(usage.ru_stime);
                Ok(Some((ExitStatus::from_raw(status), time, (usage.ru_maxrss as u64) << 10)))
            }
        }
    }
}
