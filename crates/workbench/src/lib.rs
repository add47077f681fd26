//! All that the workbench's page asks for, as calls from bytes to bytes.
//!
//! A call keeps no state: each request brings its level as text. Nothing here uses the network,
//! files or threads of its own, so any host can offer the calls: the server does, and so does
//! `bindings/wasm`. What is public here is for those hosts alone. The terminal game shares the hints
//! and the built-in pack, and the practice page shares the frames.

mod advice;
mod brushes;
mod buttons;
mod calls;
mod document;
mod edit;
mod frames;
mod generator;
mod host;
mod job;
mod marking;
mod pack;
mod spoken;
mod study;
#[cfg(test)]
mod tests;
mod texts;
mod wording;

pub use advice::{Advice, winning_moves};
pub use calls::{CALLS, JSON, JSON_LINES, Queue, Reply};
pub use frames::{WantedFrames, drawing, frames_of};
pub use host::Host;
pub use job::{CallError, MOST_REQUEST_BYTES};
pub use pack::{BUILT_IN_PACK, OpenFile, opening, opening_with};
pub use texts::heading_and_levels;
pub use wording::without_flags;
