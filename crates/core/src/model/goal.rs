//! A level's goal, in the terms that engines test.

use std::ops::Range;

use crate::level::{Colour, Condition, Level, MAX_COLOURS, Tile};

/// Engines number only the colours that have a piece, in an order that makes "is kept" and "must be
/// cleared" tests of a range. Such a number is a *colour id*.
#[derive(Clone, Default)]
pub struct Goal {
    /// By colour id.
    pub colours: Vec<Colour>,
    /// The colour ids below this must not leave.
    pub kept: u32,
    pub cleared: Range<u32>,
    /// No position is won: the goal is `none`, or asks for two different numbers of pieces.
    pub never: bool,
    /// The number of pieces that must be left. It is at most one more than the level has.
    pub left: Option<u32>,
    /// The number of targets, if they must be covered.
    pub cover: Option<u32>,
    pub collect: bool,
}

impl Goal {
    pub(crate) fn new(level: &Level) -> Self {
        const KEPT: u8 = 1;
        const CLEARED: u8 = 2;
        let (mut goal, mut demands) = (Goal::default(), [0; MAX_COLOURS]);
        let fewest = level.rules().fewest_pieces();
        for &condition in &level.rules().goal {
            match condition {
                Condition::Keep(colour) => demands[colour.index()] |= KEPT,
                Condition::Clear(colour) => demands[colour.index()] |= CLEARED,
                Condition::Left(count) => {
                    goal.left = Some(fewest.min(level.pieces().len() + 1) as u32);
                    goal.never |= count != fewest;
                }
                Condition::Cover => {
                    let targets = level.tiles().filter(|(_, tile)| matches!(tile, Tile::Target(_)));
                    goal.cover = Some(targets.count() as u32);
                }
                Condition::Collect => goal.collect = true,
                // The kernel that covers it reads it from the rules.
                Condition::Join(_) => {}
                Condition::Never => goal.never = true,
            }
        }
        // The order is: only kept, both, only cleared, neither.
        let class = |colour: &Colour| [3, 0, 2, 1][usize::from(demands[colour.index()])];
        let mut listed = [false; MAX_COLOURS];
        let colours = level.pieces().iter().map(|piece| piece.colour);
        goal.colours.extend(colours.filter(|it| !std::mem::replace(&mut listed[it.index()], true)));
        goal.colours.sort_by_key(class);
        let before = |wanted| goal.colours.partition_point(|colour| class(colour) < wanted) as u32;
        (goal.kept, goal.cleared) = (before(2), before(1)..before(3));
        goal
    }

    /// `None` if no piece has the colour.
    #[inline]
    pub fn colour_id(&self, colour: Colour) -> Option<u32> {
        self.colours.iter().position(|&known| known == colour).map(|id| id as u32)
    }

    /// By colour id, the level's pieces.
    pub fn counts(&self, level: &Level) -> Vec<usize> {
        let count = |&colour| level.pieces().iter().filter(|piece| piece.colour == colour).count();
        self.colours.iter().map(count).collect()
    }

    /// The bits that hold any colour id.
    #[inline]
    pub fn colour_bits(&self) -> usize {
        self.colours.len().next_power_of_two().ilog2() as usize
    }
}
