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
#[cfg(target_os = "linux")]
mod spawn;

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::toolchain::Tool;

/// Whether this system can confine a process.
pub fn is_available() -> bool {
    #[cfg(target_os = "linux")]
    return linux::is_available();
    #[cfg(not(target_os = "linux"))]
    false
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
    shared_rules: OnceLock<Option<File>>,
}

impl Confinement {
    /// `workspace` holds the entry's files and the folders of its runs. Compilers share the `cache`.
    pub(super) fn new(role: Role, tools: &[Tool], workspace: &Path, cache: Option<&Path>) -> Self {
        let paths = paths::of(tools, workspace, role != Role::Entry);
        let folders = tools.iter().filter_map(|tool| tool.path.parent());
        let folders = folders.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new));
        let search_path = std::env::join_paths(folders).unwrap_or_default();
        let (writable, shared_rules) = (cache.map(Path::to_owned), OnceLock::new());
        Confinement { role, paths, writable, search_path, shared_rules }
    }

    /// Leaves a command none of the judge's variables. `folder` becomes its home.
    pub(super) fn clean(&self, command: &mut Command, folder: &Path) {
        command.env_clear().env("PATH", &self.search_path).env("LANG", "C.UTF-8");
        // OpenSSL, which Node starts, would stop at a file of settings that it may not read.
        command.env("HOME", folder).env("TMPDIR", folder).env("OPENSSL_CONF", "/dev/null");
    }
}
