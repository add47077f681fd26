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

use crate::level::{Cell, Level, Tile};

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

    /// A bit for each of up to 64 cells, set where it has a pickup that the goal asks for.
    pub fn wanted_pickups(&self, cells: &[Cell]) -> u64 {
        let is_wanted = |cell| self.goal.collect && self.level.tile(cell) == Tile::Pickup;
        cells.iter().rev().fold(0, |set, &cell| set << 1 | u64::from(is_wanted(cell)))
    }
}
