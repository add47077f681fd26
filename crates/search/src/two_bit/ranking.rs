//! A *ranking* gives each position that can be reached a number of its own, its *rank*.

use std::ops::Range;

use super::coloured_shapes::ColouredShapes;
use super::moved::Moved;
use tiltwise_core::level::Move;
use tiltwise_kernel::{Mover, Placings};

pub(crate) enum Ranking<'a> {
    Shapes(Box<ColouredShapes>),
    Placings(Box<Placings>, &'a Mover<'a>),
}

impl Ranking<'_> {
    /// Every rank is below this.
    pub(super) fn size(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.size,
            Ranking::Placings(placings, _) => placings.count().size,
        }
    }

    pub(super) fn start(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.start,
            Ranking::Placings(placings, mover) => {
                let mut ranks = Vec::new();
                placings.rank(&mover.pack(&mover.level().start()), &mut ranks);
                ranks[0]
            }
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        match self {
            Ranking::Shapes(shapes) => shapes.bytes(),
            Ranking::Placings(placings, _) => placings.count().bytes(),
        }
    }

    /// False only if no move leads from one of some ranks to another rank.
    pub(super) fn may_lead(&self, from: Range<u64>, to: u64) -> bool {
        match self {
            Ranking::Shapes(shapes) => shapes.may_lead(from, to),
            Ranking::Placings(..) => true,
        }
    }

    /// Moves the positions of some rising ranks, in one direction or in all. It leaves out the
    /// moves that lose, and may leave out those that cannot find a new position.
    #[inline(always)]
    pub(super) fn expand(&self, ranks: &[u64], direction: Option<Move>, moved: &mut Moved) {
        moved.won.clear();
        match self {
            Ranking::Shapes(shapes) => shapes.expand(ranks, direction, moved),
            Ranking::Placings(placings, mover) => {
                let Moved { playing, won, keys, successors, .. } = moved;
                placings.unrank(ranks, keys);
                mover.expand(
                    keys,
                    direction.as_ref().map_or(&Move::ALL, std::slice::from_ref),
                    successors,
                );
                placings.rank(&successors.keys, playing);
                let marks = &successors.marks;
                if marks.iter().fold(false, |any, mark| any | mark.is_lost() | mark.is_won()) {
                    won.extend(playing.iter().zip(marks).filter(|it| it.1.is_won()).map(|it| it.0));
                    let mut marks = marks.iter();
                    playing
                        .retain(|_| marks.next().is_some_and(|it| !it.is_lost() && !it.is_won()));
                }
            }
        }
    }
}
