//! A *ranking* gives each position that can be reached a number of its own, its *rank*.

use std::ops::Range;

use super::coloured_shapes::ColouredShapes;
use super::placings::Placings;
use crate::kernel::{PieceColumns, Successors};
use crate::level::Move;

pub(in crate::search) enum Ranking<'a> {
    Shapes(Box<ColouredShapes>),
    Placings(Box<Placings<'a>>),
}

/// The ranks that some moves lead to, and the memory that finding them needs.
#[derive(Default)]
pub(super) struct Moved {
    pub(super) playing: Vec<u64>,
    pub(super) won: Vec<u64>,
    /// Colourings or cells.
    pub(super) numbers: Vec<u32>,
    pub(super) keys: Vec<u64>,
    pub(super) successors: Successors,
    pub(super) columns: PieceColumns,
}

impl Ranking<'_> {
    /// Every rank is below this.
    pub(super) fn size(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.size,
            Ranking::Placings(placings) => placings.size,
        }
    }

    pub(super) fn start(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.start,
            Ranking::Placings(placings) => placings.start(),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.bytes(),
            Ranking::Placings(placings) => placings.bytes(),
        }
    }

    /// False only if no move leads from one of some ranks to another rank.
    pub(super) fn may_lead(&self, from: Range<u64>, to: u64) -> bool {
        match self {
            Ranking::Shapes(shapes) => shapes.may_lead(from, to),
            Ranking::Placings(_) => true,
        }
    }

    /// Moves the positions of some rising ranks, of which there is at least one. It leaves out the
    /// moves that lose, and may leave out those that cannot find a new position.
    #[inline(always)]
    pub(super) fn expand(&self, ranks: &[u64], directions: &[Move], moved: &mut Moved) {
        moved.playing.clear();
        moved.won.clear();
        match self {
            Ranking::Shapes(shapes) => shapes.expand(ranks, directions, moved),
            Ranking::Placings(placings) => placings.expand(ranks, directions, moved),
        }
    }
}
