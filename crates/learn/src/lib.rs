//! What learning machines need: observations, batches of games, and prompts for language models.

mod batch;
mod channels;
mod games;
mod levels;
mod observer;
mod prompt;
#[cfg(test)]
mod tests;

pub use batch::{Batch, Episode, level_for};
pub use channels::{Channels, Misfit, frame_colours};
pub use levels::Levels;
pub use observer::Observer;
pub use prompt::prompt;
