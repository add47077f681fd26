//! Builds an entry with this machine's compilers, and runs it as a process.

mod compile;
mod java;
mod program;
mod runner;
mod stack;
mod toolchain;

pub use compile::{BuildError, CompileError, prepare};
pub use program::{Contestant, Program};
pub use stack::if_too_small as stack_if_too_small;
pub use toolchain::Toolchain;
