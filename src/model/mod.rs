//! What engines need to know of a level, worked out once: its features, its goal, and where a lone
//! piece goes.
//!
//! The matches here are exhaustive, so a new tile, edge or condition does not compile until it has a
//! [`Feature`]. No fast path covers that feature until its own `COVERS` says so.

mod features;
mod goal;
mod lone;
mod order;

pub(crate) use features::{Feature, Features};
pub(crate) use goal::Goal;
pub(crate) use lone::{LoneMove, lone_moves};
pub(crate) use order::{Place, in_order, rings};

use crate::level::Level;

/// A level with its features and its goal.
pub(crate) struct Model<'a> {
    pub(crate) level: &'a Level,
    pub(crate) features: Features,
    pub(crate) goal: Goal,
}

impl<'a> Model<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        Model { level, features: Features::of(level), goal: Goal::new(level) }
    }
}
