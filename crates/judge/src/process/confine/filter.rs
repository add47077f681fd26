//! The seccomp filter: the system calls that Landlock does not govern, and that reach beyond a
//! process's own files.

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW,
    SECCOMP_RET_ERRNO, c_long, sock_filter,
};

/// From `linux/audit.h`. The numbers of calls mean other things on another architecture.
pub(super) const ARCHITECTURE: Option<u32> = match () {
    _ if cfg!(all(target_arch = "x86_64", target_pointer_width = "64")) => Some(0xc000_003e),
    _ if cfg!(all(target_arch = "aarch64", target_endian = "little")) => Some(0xc000_00b7),
    _ => None,
};

/// The lists below cover the calls with lower numbers. Libraries do without the later ones, as they
/// must on kernels before 6.6, so those are said not to exist. That covers the x32 calls too.
const FIRST_UNKNOWN: u32 = 452;

/// Offsets in `seccomp_data`. An argument's lower half comes first.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: [u32; 2] = [16, 24];

/// Stands for the process's own number, until that is known.
const OWN: u32 = u32::MAX;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod calls {
    use libc::*;

    /// The network, memory and keys that processes share, and ways to watch or slow others.
    pub(super) const OUTSIDE: &[c_long] = &[
        SYS_socket,
        SYS_connect,
        SYS_io_uring_setup,
        SYS_shmget,
        SYS_shmat,
        SYS_shmctl,
        SYS_msgget,
        SYS_msgsnd,
        SYS_msgrcv,
        SYS_msgctl,
        SYS_semget,
        SYS_semop,
        SYS_semtimedop,
        SYS_semctl,
        SYS_mq_open,
        SYS_mq_unlink,
        SYS_add_key,
        SYS_request_key,
        SYS_keyctl,
        SYS_inotify_add_watch,
        SYS_fanotify_init,
        SYS_syslog,
        SYS_bpf,
        SYS_perf_event_open,
        SYS_setpriority,
        SYS_ioprio_set,
    ];

    /// Modes, owners, times and attributes can be changed without opening a file. A process that
    /// left its group would be harder to end.
    pub(super) const FOR_COMPILERS_ONLY: &[c_long] = &[
        SYS_fchmod,
        SYS_fchmodat,
        SYS_fchown,
        SYS_fchownat,
        SYS_utimensat,
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
        SYS_getxattr,
        SYS_lgetxattr,
        SYS_setpgid,
        SYS_setsid,
    ];
    #[cfg(target_arch = "x86_64")]
    pub(super) const OLDER_FORMS: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    #[cfg(target_arch = "aarch64")]
    pub(super) const OLDER_FORMS: &[c_long] = &[];

    /// The first argument of these, and of the signals, is a process. 0 is the caller.
    pub(super) const LIMITS: &[c_long] = &[SYS_prlimit64];
    /// Mono makes these for its own threads, and prints a warning if they fail.
    pub(super) const SCHEDULING: &[c_long] =
        &[SYS_sched_setaffinity, SYS_sched_setattr, SYS_sched_setparam, SYS_sched_setscheduler];
    pub(super) const SIGNALS: &[c_long] = &[
        SYS_kill,
        SYS_tkill,
        SYS_tgkill,
        SYS_rt_sigqueueinfo,
        SYS_rt_tgsigqueueinfo,
        SYS_pidfd_send_signal,
    ];
    /// With the requests that have a file send signals: `F_SETOWN`, `F_SETOWN_EX`, `FIOSETOWN` and
    /// `SIOCSPGRP`.
    pub(super) const SIGNALS_BY_FILE: &[(c_long, [u32; 2])] =
        &[(SYS_fcntl, [8, 15]), (SYS_ioctl, [0x8901, 0x8902])];
}

/// Nothing is confined on these architectures.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod calls {
    pub(super) const OUTSIDE: &[libc::c_long] = &[];
    pub(super) const SIGNALS_BY_FILE: &[(libc::c_long, [u32; 2])] = &[];
    pub(super) use {
        OUTSIDE as FOR_COMPILERS_ONLY, OUTSIDE as OLDER_FORMS, OUTSIDE as LIMITS,
        OUTSIDE as SCHEDULING, OUTSIDE as SIGNALS,
    };
}

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const REFUSE: u32 = SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// The call does nothing, and seems to succeed.
const IGNORE: u32 = SECCOMP_RET_ERRNO;
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | libc::ENOSYS as u32;

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Skips so many instructions if the test of the loaded value holds, and so many if it does not.
fn skip(test: u32, value: u32, if_so: u8, if_not: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: if_so, jf: if_not, k: value }
}

fn end(result: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: result }
}

/// For one call: the first result if an argument has one of the values, and else the second.
fn by_argument(
    call: c_long,
    argument: usize,
    values: [u32; 2],
    ends: [u32; 2],
) -> [sock_filter; 6] {
    [
        skip(BPF_JEQ, call as u32, 0, 5),
        load(ARGUMENTS[argument]),
        skip(BPF_JEQ, values[0], 1, 0),
        skip(BPF_JEQ, values[1], 0, 1),
        end(ends[0]),
        end(ends[1]),
    ]
}

pub(super) struct Filter(Vec<sock_filter>);

impl Filter {
    pub(super) fn new(is_compiler: bool, guards_signals: bool) -> Filter {
        let architecture = ARCHITECTURE.unwrap_or_default();
        let mut program = vec![load(ARCH), skip(BPF_JEQ, architecture, 1, 0), end(UNKNOWN)];
        program.extend([load(NUMBER), skip(BPF_JGE, FIRST_UNKNOWN, 0, 1), end(UNKNOWN)]);
        let more = calls::FOR_COMPILERS_ONLY.iter().chain(calls::OLDER_FORMS);
        for &call in calls::OUTSIDE.iter().chain(more.filter(|_| !is_compiler)) {
            program.extend([skip(BPF_JEQ, call as u32, 0, 1), end(REFUSE)]);
        }
        // A pair of datagram sockets could still send to a socket that has a name.
        program.extend([skip(BPF_JEQ, libc::SYS_socketpair as u32, 0, 4), load(ARGUMENTS[1])]);
        program.extend([skip(BPF_JSET, libc::SOCK_DGRAM as u32, 0, 1), end(REFUSE), end(ALLOW)]);
        for &call in calls::SCHEDULING {
            program.extend(by_argument(call, 0, [0, OWN], [ALLOW, IGNORE]));
        }
        for &call in calls::LIMITS.iter().chain(calls::SIGNALS.iter().filter(|_| guards_signals)) {
            program.extend(by_argument(call, 0, [0, OWN], [ALLOW, REFUSE]));
        }
        for &(call, requests) in calls::SIGNALS_BY_FILE.iter().filter(|_| guards_signals) {
            program.extend(by_argument(call, 1, requests, [REFUSE, ALLOW]));
        }
        program.push(end(ALLOW));
        Filter(program)
    }

    /// The instructions for the process with this number. This allocates nothing.
    pub(super) fn for_process(&mut self, own: u32) -> &mut [sock_filter] {
        self.0.iter_mut().filter(|step| step.k == OWN).for_each(|step| step.k = own);
        &mut self.0
    }
}
