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
#[cfg(feature = "cli")]
pub(crate) use machine::address_room;
#[cfg(feature = "cli")]
pub use machine::measure_again;
pub(crate) use machine::{folder_on_disk, free_space};
pub(crate) use options::Allowance;
pub use options::Options;
pub use progress::{Progress, Stop};
/// The standard library's `Instant`, except in a browser, where that one panics.
pub(crate) use web_time::Instant;
