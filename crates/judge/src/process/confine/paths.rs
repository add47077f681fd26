//! The files that make up a toolchain.
//!
//! Landlock can only allow, so a folder with something to hide is allowed one member at a time.

use std::fs;
use std::path::{Path, PathBuf};

use crate::process::members;
use crate::process::toolchain::Tool;

/// A *prefix* is a folder such as `/usr`, with `bin`, `lib` and `include` in it. One may be a
/// user's home, so only those parts are allowed.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const LIBRARIES: [&str; 2] = ["lib", "lib64"];
const COMMANDS: [&str; 3] = ["bin", "libexec", "include"];
/// Debian's runtimes keep parts of themselves in `/usr/share` and their settings in `/etc`. The
/// rest is what runtimes read to learn the size of the machine.
const SYSTEM_FILES: [&str; 12] = [
    "/usr/share",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mono",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
];
/// Where packages are installed, and the solver itself.
const HIDDEN: [&str; 4] = ["site-packages", "dist-packages", "node_modules", "tiltwise"];

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Paths {
    pub(super) whole: Vec<PathBuf>,
    /// The same in smaller parts, which leave out what is hidden.
    pub(super) without_packages: Vec<PathBuf>,
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_python(path: &Path) -> bool {
    ["python", "pypy"].iter().any(|start| name(path).starts_with(start))
}

pub(super) fn of(tools: &[Tool], workspace: &Path, has_commands: bool) -> Paths {
    let programs = Vec::from_iter(tools.iter().flat_map(|tool| fs::canonicalize(&tool.path)));
    let own = programs.iter().filter_map(|program| program.parent()?.parent());
    let mut folders = Vec::new();
    for prefix in own.chain(SYSTEM_PREFIXES.map(Path::new)) {
        folders.extend(LIBRARIES.iter().chain(&["conf"]).map(|part| prefix.join(part)));
        if has_commands {
            folders.extend(COMMANDS.map(|part| prefix.join(part)));
            // A cross-compiler, such as conda's, has its headers under the name of its target.
            folders.extend(members(prefix).filter(|path| name(path).contains("-linux-")));
        }
    }
    folders.extend(SYSTEM_FILES.map(PathBuf::from));
    folders.extend(members("/etc".as_ref()).filter(|path| name(path).starts_with("java")));
    folders.extend(tools.iter().filter_map(|tool| tool.home.clone()));
    let mut folders = Vec::from_iter(folders.iter().flat_map(fs::canonicalize));
    folders.sort();
    folders.dedup();

    let is_for_python = programs.iter().any(|program| is_python(program));
    let parts = folders.iter().flat_map(|folder| without_packages(folder, is_for_python));
    let own = programs.iter().cloned().chain([workspace.to_owned()]);
    Paths {
        without_packages: parts.chain(own.clone()).collect(),
        whole: folders.into_iter().chain(own).collect(),
    }
}

fn without_packages(path: &Path, is_for_python: bool) -> Vec<PathBuf> {
    let is_hidden = |path: &Path| HIDDEN.contains(&name(path));
    let has_packages = |path: &Path| is_python(path) && path.is_dir();
    let inside = Vec::from_iter(members(path));
    if !inside.iter().any(|member| is_hidden(member) || has_packages(member)) {
        return vec![path.to_owned()];
    }
    // A link may lead anywhere. If what it leads to is allowed, it needs no rule.
    let kept = inside.into_iter().filter(|member| !member.is_symlink() && !is_hidden(member));
    let parts = |member: PathBuf| match has_packages(&member) {
        true if is_for_python => without_packages(&member, is_for_python),
        true => Vec::new(),
        false => vec![member],
    };
    kept.flat_map(parts).collect()
}
