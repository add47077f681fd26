//! All that differs between machines and platforms: options, the processor, memory, the clock and
//! threads. Each call of the library turns its [`Options`] into one [`Context`].

mod context;
mod cpu;
mod files;
mod first_try;
mod machine;
mod options;
mod parallel;
mod progress;

pub use context::Context;
pub use cpu::{Kernel, prefetch, prefetch_address};
pub use files::{folder_of, write_whole};
pub use first_try::first_try;
pub use machine::{address_room, folder_on_disk, free_space, measure_again};
pub use options::{Allowance, Options};
pub use progress::{Progress, Stop};
/// The standard library's `Instant`, except in a browser, where that one panics.
pub use web_time::Instant;
