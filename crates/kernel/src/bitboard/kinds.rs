//! Kinds of piece on bitboards: a leg of a move, then what matches, and then the goal `join`.

use super::Bitboard;
use super::boards::{Boards, ByColour, by_colour};
use super::course::Moved;
use super::movement::Movement;
use super::touch::Touch;
use crate::lanes::{self, LANES, Lanes};
use crate::successors::{Mark, Successors};
use tiltwise_core::level::{Cell, Collision, Colour, Condition, Motion, Move, PieceKind};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Kernel;

/// Under these, every piece moves as an ordinary one does, by `shift`.
const ORDINARY: Features = super::STRAIGHT.with(&[Feature::Cancel, Feature::Match, Feature::Join]);
/// The rules that `ticks` carries out as well, step by step as they are defined.
pub(super) const COVERS: Features = {
    use Feature::*;
    ORDINARY.with(&[Swap, Stick, Boxes, Mirror, Reverse])
};

pub(super) struct Kinds {
    movement: Option<Movement>,
    touch: Touch,
    /// Each of these two has every cell for the colour ids in question.
    sticking: Option<ByColour>,
    matching: Option<ByColour>,
    /// Colour ids: those of [`Model::paired`], and those that the goal joins.
    paired: Vec<usize>,
    joining: Vec<usize>,
}

impl Kinds {
    /// `cells` has the level's cell for each bit, in rows of this `width`.
    pub(super) fn new(model: &Model, cells: &[Cell], width: usize) -> Self {
        let (level, rules) = (model.level, model.level.rules());
        let ids = |is_in: &dyn Fn(Colour) -> bool| {
            let colours = model.goal.colours.iter().enumerate();
            Vec::from_iter(colours.filter(|it| is_in(*it.1)).map(|it| it.0))
        };
        let of_kind = |kind| by_colour(&model.goal, |colour| rules.is_kind(colour, kind));
        let paired = model.paired();
        Kinds {
            movement: (!ORDINARY.covers(model.features)).then(|| Movement::new(model, cells)),
            touch: Touch::new(level, cells, width),
            sticking: of_kind(PieceKind::Stick),
            matching: of_kind(PieceKind::Match),
            paired: ids(&|colour| paired.contains(&colour)),
            joining: ids(&|colour| rules.wants(Condition::Join(colour))),
        }
    }

    /// One leg of each move.
    pub(super) fn expand<const PLANES: usize>(
        &self,
        board: &Bitboard,
        kernel: Kernel,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        let (words, count) = (board.words(), keys.len() / board.words());
        kernel.dispatch(
            #[inline(always)]
            || {
                for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * words)) {
                    let before = board.layout.unpack::<PLANES>(keys).stored();
                    for (at, &direction) in (first..).step_by(count).zip(directions) {
                        let (after, marks) = self.leg(board, kernel, before, direction);
                        board.layout.pack(&after, &mut out.keys[at * words..][..keys.len()]);
                        let marks = marks.map(|mark| Mark(mark as u8));
                        lanes::store_marks(marks, &mut out.marks[at..][..keys.len() / words]);
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn leg<const PLANES: usize>(
        &self,
        board: &Bitboard,
        kernel: Kernel,
        before: Boards<PLANES>,
        direction: Move,
    ) -> (Boards<PLANES>, Lanes<u64>) {
        let (mut moved, mut marks) = match &self.movement {
            None => (shift(board, kernel, &before, direction), Lanes::zero()),
            Some(movement) => {
                let bodies = self.sticking.as_ref().map(|colours| (&self.touch, colours));
                let (moved, crossing) = movement.run(board, kernel, before, bodies, direction);
                let mark = if board.traits.crosses { Mark::CROSSING } else { 0 };
                (moved, crossing.nonzero() & u64::from(mark))
            }
        };
        moved.boards = moved.boards.stored();
        if let Some(matching) = &self.matching {
            let matched = self.vanish(board, matching, &mut moved);
            if board.motion == Motion::Slide {
                marks |= matched.nonzero() & u64::from(Mark::AGAIN);
            }
        }
        marks |= board.judge_straight(&moved, before.spent, direction).stored();
        for &colour_id in &self.joining {
            if (marks & u64::from(Mark::WON)).any() {
                let apart = self.touch.apart(moved.boards.of_colour(colour_id));
                marks = marks & !(apart.nonzero() & u64::from(Mark::WON));
            }
        }
        (moved.boards, marks)
    }

    /// Takes the pieces that match off the board, and returns them.
    #[inline(always)]
    fn vanish<const PLANES: usize>(
        &self,
        board: &Bitboard,
        matching: &ByColour,
        moved: &mut Moved<PLANES>,
    ) -> Lanes<u64> {
        let bonds = self.touch.bonds(&moved.boards, matching);
        let matched = bonds.bound_to(moved.boards.pieces).stored();
        moved.lost |= matched & moved.boards.on(&board.kept);
        moved.remove(matched);
        std::hint::black_box(&mut *moved);
        for &colour_id in &self.paired {
            let pieces = moved.boards.of_colour(colour_id);
            moved.lost = (moved.lost | pieces & !(pieces & (pieces - 1)).nonzero()).stored();
        }
        matched
    }
}

/// Compiled by itself, since the vectoriser fails on a loop that has this much around it.
#[inline(never)]
fn shift<const PLANES: usize>(
    board: &Bitboard,
    kernel: Kernel,
    before: &Boards<PLANES>,
    direction: Move,
) -> Moved<PLANES> {
    let heading = board.headings[direction.index()];
    match board.collision {
        Collision::Cancel => kernel.dispatch(
            #[inline(always)]
            || board.shift::<PLANES, true, _>(*before, &mut { heading }),
        ),
        _ => kernel.dispatch(
            #[inline(always)]
            || board.shift::<PLANES, false, _>(*before, &mut { heading }),
        ),
    }
}
