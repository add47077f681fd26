//! Builds an entry with this machine's compilers, and runs it as a confined process.

mod compile;
mod confine;
mod dotnet;
mod java;
mod program;
mod recipes;
mod runner;
mod stack;
mod toolchain;
mod workspace;

use std::path::{Path, PathBuf};

pub use compile::{BuildError, CompileError, executable, prepare};
pub use confine::is_available as can_confine;
pub use program::{Contestant, Program};
pub use stack::if_too_small as stack_if_too_small;
pub use toolchain::{Confining, Toolchain};
pub use workspace::{SourceFile, Sources};

/// The paths in a folder. There are none if it cannot be read.
fn members(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
