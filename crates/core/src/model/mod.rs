//! What engines need to know of a level, worked out once: its features, its goal, and where a lone
//! piece goes.
//!
//! The matches here are exhaustive, so a new tile, edge or condition does not compile until it has a
//! [`Feature`]. No fast path covers that feature until its own `COVERS` says so.

mod features;
mod goal;
mod lone;
mod order;

pub use features::{Feature, Features};
pub use goal::Goal;
pub use lone::{LoneMove, lone_moves};
pub use order::{Place, in_order, rings};

use crate::level::Level;

/// A level with its features and its goal.
pub struct Model<'a> {
    pub level: &'a Level,
    pub features: Features,
    pub goal: Goal,
}

impl<'a> Model<'a> {
    pub fn new(level: &'a Level) -> Self {
        Model { level, features: Features::of(level), goal: Goal::new(level) }
    }
}
