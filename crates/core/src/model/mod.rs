//! What engines need to know of a level, worked out once: its features, its goal, and where a lone
//! piece goes.

mod goal;
mod lone;
mod order;

pub use crate::level::{Feature, Features};
pub use goal::Goal;
pub use lone::{LoneMove, lone_moves};
pub use order::{Place, in_order, rings};

use crate::level::{Cell, Colour, Condition, Level, PieceKind, Tile};

/// Under these, a piece goes only together with another of its colour, or by merging with one.
const GO_IN_PAIRS: Features = {
    use Feature::*;
    (Features::CLASSIC.without(&[OpenEdge, Hole, ColouredHole, Pit]))
        .with(&[Outside, OneWay, Gate, ShutGate, Door, Button, Key])
        .with(&[Cancel, Swap, Match, Stick, Boxes, Mirror, Reverse, Join])
};

/// A level with its features and its goal.
pub struct Model<'a> {
    pub level: &'a Level,
    pub features: Features,
    pub goal: Goal,
    /// A move may then count as lost if no win can follow it.
    pub wants_only_wins: bool,
}

impl<'a> Model<'a> {
    pub fn new(level: &'a Level) -> Self {
        Model { level, features: level.features(), goal: Goal::new(level), wants_only_wins: false }
    }

    /// The colours of which a last piece is as good as a loss. It can never match, so where nothing
    /// else can take it, a goal that needs it gone is out of reach.
    pub fn paired(&self) -> Vec<Colour> {
        let rules = self.level.rules();
        let applies = self.wants_only_wins && GO_IN_PAIRS.covers(self.features);
        let must_go = |it| rules.wants(Condition::Clear(it)) || rules.wants(Condition::Left(0));
        rules.colours_of(PieceKind::Match).filter(|&it| applies && must_go(it)).collect()
    }

    /// A bit for each of up to 64 cells, set where it has a pickup that the goal asks for.
    pub fn wanted_pickups(&self, cells: &[Cell]) -> u64 {
        let is_wanted = |cell| self.goal.collect && self.level.tile(cell) == Tile::Pickup;
        cells.iter().rev().fold(0, |set, &cell| set << 1 | u64::from(is_wanted(cell)))
    }
}
