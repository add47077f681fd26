//! Keeps a compiler or an entry to its toolchain and its own folder, with no root and no set-up.
//!
//! Landlock decides which files a process may open, and a seccomp filter refuses the system calls
//! that reach past it. Both are inherited and cannot be undone. `docs/judge.md` lists what they do
//! not stop.

#[cfg(target_os = "linux")]
mod filter;
#[cfg(target_os = "linux")]
mod linux;
mod paths;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::toolchain::Tool;
#[cfg(target_os = "linux")]
use linux as system;

#[cfg(not(target_os = "linux"))]
mod system {
    use super::*;

    pub(super) type Handle = ();

    pub(super) fn is_available() -> bool {
        false
    }

    pub(super) fn apply(_: &Confinement, _: &mut Command, _: &Path, _: &[&File]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Whether this system can confine a process.
pub fn is_available() -> bool {
    system::is_available()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It may start the system's commands, and set the modes of the files that it makes.
    Compiler,
    /// An executable of the entrant's own, which may be a script that starts commands.
    Executable,
    Entry,
}

/// What a process may use, besides the folder that it starts in.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Confinement {
    role: Role,
    paths: paths::Paths,
    writable: Option<PathBuf>,
    search_path: OsString,
    shared_rules: OnceLock<Option<system::Handle>>,
}

impl Confinement {
    /// `workspace` holds the entry's files and the folders of its runs, and `cache` is a folder that compilers share.
    pub(super) fn new(role: Role, tools: &[Tool], workspace: &Path, cache: Option<&Path>) -> Self {
        let paths = paths::of(tools, workspace, role != Role::Entry);
        let folders = tools.iter().filter_map(|tool| tool.path.parent());
        let folders = folders.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        let search_path = std::env::join_paths(folders).unwrap_or_default();
        let (writable, shared_rules) = (cache.map(Path::to_owned), OnceLock::new());
        Confinement { role, paths, writable, search_path, shared_rules }
    }

    /// Confines a command that starts in `folder`, which is its home too. It may open its `streams`
    /// again by names such as `/dev/stdin`. Call this before setting any variable.
    pub(super) fn apply(
        &self,
        command: &mut Command,
        folder: &Path,
        streams: &[&File],
    ) -> io::Result<()> {
        command.env_clear().env("PATH", &self.search_path).env("LANG", "C.UTF-8");
        // OpenSSL, which Node starts, would stop at a file of settings that it may not read.
        command.env("HOME", folder).env("TMPDIR", folder).env("OPENSSL_CONF", "/dev/null");
        system::apply(self, command, folder, streams)
    }
}
