//! Puts a confinement into force, between the start of a child and that of its program.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use super::filter::{self, Filter};
use super::spawn::{check, spawn};
use super::{Confinement, Role};

/// That of Linux 6.2. Before it, Landlock let a process empty any file.
const RIGHTS: ABI = ABI::V3;
/// From `linux/landlock.h` and `linux/capability.h`.
const RULE_PATH_BENEATH: libc::c_int = 1;
const CAPABILITY_VERSION_3: u32 = 0x2008_0522;

type Rules = Result<Option<OwnedFd>, RulesetError>;

#[repr(C, packed)]
struct PathBeneathAttribute {
    allowed_access: u64,
    parent_fd: i32,
}

fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Landlock keeps signals in from Linux 6.12. Before that, the filter has to.
static SCOPES_SIGNALS: LazyLock<bool> = LazyLock::new(|| required().scope(Scope::Signal).is_ok());

pub(super) fn is_available() -> bool {
    // Without a filter to read, a kernel that has filters complains of the address.
    // SAFETY: the kernel checks the pointer, and refuses a null one.
    let refusal = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, 0usize) };
    let has_filters =
        refusal < 0 && io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT);
    let rights = required().handle_access(AccessFs::from_all(RIGHTS));
    has_filters && filter::ARCHITECTURE.is_some() && rights.and_then(Ruleset::create).is_ok()
}

/// The rules that hide packages. They are many, so all runs of a program share them. A process may
/// do only what both these and those of its own run allow.
fn shared_rules(Confinement { paths, writable, .. }: &Confinement) -> Rules {
    let reading = AccessFs::ReadFile | AccessFs::Execute | AccessFs::Refer;
    let others = writable.as_deref().into_iter().chain(["/proc", "/dev/null"].map(Path::new));
    let allowed = paths.without_packages.iter().map(PathBuf::as_path).chain(others);
    let ruleset = required().handle_access(reading)?.create()?;
    Ok(ruleset.add_rules(path_beneath_rules(allowed, reading))?.into())
}

fn own_rules(
    Confinement { paths, writable, .. }: &Confinement,
    folder: &Path,
    streams: &[&File],
) -> Rules {
    let (all, read) = (AccessFs::from_all(RIGHTS), AccessFs::from_read(RIGHTS));
    let contents = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let mut ruleset = required().handle_access(all)?;
    if *SCOPES_SIGNALS {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    // A pipe takes no rule, and needs none.
    let streams = streams.iter().filter(|file| file.metadata().is_ok_and(|it| it.is_file()));
    let streams = streams.map(|file| Ok::<_, RulesetError>(PathBeneath::new(file, contents)));
    let ruleset = (ruleset.create()?)
        .add_rules(path_beneath_rules(&paths.whole, read))?
        .add_rules(path_beneath_rules(writable.as_deref().into_iter().chain([folder]), all))?
        .add_rules(path_beneath_rules(["/dev/null"], contents))?
        .add_rules(streams)?;
    Ok(ruleset.into())
}

impl Confinement {
    /// Starts a command, confined to its folder, and gives the number of its process. It may open its
    /// standard `streams` again by names such as `/dev/stdin`.
    pub(in crate::process) fn start(
        &self,
        command: &Command,
        streams: [&File; 3],
    ) -> io::Result<u32> {
        let folder = command.get_current_dir().expect("it is confined to one");
        let shared =
            self.shared_rules.get_or_init(|| shared_rules(self).ok().flatten().map(File::from));
        let own = own_rules(self, folder, &streams).map_err(io::Error::other)?;
        let (shared, own) = shared.as_ref().zip(own).ok_or(io::ErrorKind::Unsupported)?;
        let rules = [shared.as_raw_fd(), own.as_raw_fd()];
        let mut filter = Filter::new(self.role == Role::Compiler, !*SCOPES_SIGNALS);
        let reading = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
        // SAFETY: `enter` makes only system calls.
        unsafe {
            spawn(command, streams.map(File::as_raw_fd), &mut || enter(rules, reading, &mut filter))
        }
    }
}

/// Runs in the child. If a step fails, the program is not started.
fn enter([shared, own]: [RawFd; 2], reading: u64, filter: &mut Filter) -> io::Result<()> {
    let instructions = filter.for_process(std::process::id());
    let length = instructions.len() as u16;
    let program = libc::sock_fprog { len: length, filter: instructions.as_mut_ptr() };
    let (header, no_capabilities) = ([CAPABILITY_VERSION_3, 0], [0u32; 6]);
    // SAFETY: each pointer is to a live value with the layout that its call reads, and no call
    // keeps one.
    unsafe {
        // Files that the judge's own parent left open would be a way round every rule.
        check(libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC))?;
        // Runtimes read about themselves here. It stays open, or the kernel may forget its rule.
        let parent_fd = libc::open(c"/proc/self".as_ptr(), libc::O_PATH);
        let rule = PathBeneathAttribute { allowed_access: reading, parent_fd };
        libc::syscall(libc::SYS_landlock_add_rule, own, RULE_PATH_BENEATH, &raw const rule, 0);
        // Where the judge runs as root, the entry gets none of root's powers.
        check(libc::syscall(libc::SYS_capset, header.as_ptr(), no_capabilities.as_ptr()))?;
        check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize))?;
        check(libc::syscall(libc::SYS_landlock_restrict_self, shared, 0))?;
        check(libc::syscall(libc::SYS_landlock_restrict_self, own, 0))?;
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW);
        check(libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program))
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::CommandExt;

    use super::*;

    /// The rule for older kernels, which no other test reaches on a new one.
    #[test]
    fn the_filter_alone_lets_a_process_signal_only_itself() {
        if !is_available() {
            return;
        }
        let succeeds = |script: &str, guards_signals| {
            let rights = required().handle_access(AccessFs::MakeFifo).unwrap();
            let ruleset = Option::<OwnedFd>::from(rights.create().unwrap()).unwrap();
            let (mut shell, mut filter) = (Command::new("sh"), Filter::new(false, guards_signals));
            // SAFETY: as in `start`.
            unsafe { shell.pre_exec(move || enter([ruleset.as_raw_fd(); 2], 0, &mut filter)) };
            shell.args(["-c", script]).output().unwrap().status.success()
        };
        assert!(succeeds("kill -0 $$", true) && succeeds("kill -0 $PPID", false));
        assert!(!succeeds("kill -0 $PPID", true));
    }
}
