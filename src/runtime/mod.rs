//! All that differs between machines and platforms: options, the processor, memory, the clock and
//! threads. Each call of the library turns its [`Options`] into one [`Context`].

mod context;
mod cpu;
mod machine;
mod options;
mod parallel;
mod progress;

pub(crate) use context::Context;
pub use cpu::Kernel;
pub(crate) use cpu::{prefetch, prefetch_address};
pub(crate) use machine::free_space;
#[cfg(feature = "cli")]
pub(crate) use machine::{address_room, measure_again};
pub(crate) use options::Allowance;
pub use options::Options;
pub use progress::{Progress, Stop};
/// The standard library's `Instant`, except in a browser, where that one panics.
pub(crate) use web_time::Instant;
