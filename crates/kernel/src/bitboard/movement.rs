//! Picks the loop that moves a level's boxes, bodies or opposed pieces, and finds the crossings.

use std::hint::black_box;

use super::boards::{Boards, ByColour, by_colour};
use super::course::{Course, Moved};
use super::ticks::Leg;
use super::touch::Touch;
use super::{Bitboard, Heading, set_of, sliding};
use crate::lanes::Lanes;
use tiltwise_core::level::{Cell, Collision, Move, PieceKind};
use tiltwise_core::model::Model;
use tiltwise_core::runtime::Kernel;

pub(super) struct Movement {
    boxes: Option<ByColour>,
    /// By direction, the colour ids that go against it.
    opposed: [Option<ByColour>; 4],
    /// The tiles that are walls to a box while they are not used up.
    box_walls: u64,
    only_slides: bool,
}

impl Movement {
    pub(super) fn new(&Model { level, ref goal, features, .. }: &Model, cells: &[Cell]) -> Self {
        let rules = level.rules();
        Movement {
            boxes: by_colour(goal, |colour| rules.is_kind(colour, PieceKind::Box)),
            opposed: Move::ALL.map(|way| by_colour(goal, |it| rules.heading(it, way) != way)),
            box_walls: set_of(cells, |cell| !level.tile(cell).admits_a_box()),
            only_slides: sliding::COVERS.covers(features),
        }
    }

    /// Makes a leg, and tells in which lanes it has a crossing.
    #[inline(never)]
    pub(super) fn run<const PLANES: usize>(
        &self,
        board: &Bitboard,
        kernel: Kernel,
        before: Boards<PLANES>,
        bodies: Option<(&Touch, &ByColour)>,
        direction: Move,
    ) -> (Moved<PLANES>, Lanes<u64>) {
        let [forth, back] = [direction, direction.opposite()].map(|it| board.headings[it.index()]);
        let moved = Moved { boards: before, lost: Lanes::zero(), gone: Lanes::zero() };
        let (waiting, bonds) = (Lanes::zero(), None);
        let (opposed, boxes) = (&self.opposed[direction.index()], &self.boxes.unwrap_or_default());
        match (opposed, bodies) {
            (Some(opposed), _) if self.only_slides => kernel.dispatch(
                #[inline(always)]
                || {
                    let against = before.on(opposed).stored();
                    let boards = sliding::oppose(before, against, [forth, back]).stored();
                    (Moved { boards, ..moved }, meets(back, [before.pieces ^ against, against]))
                },
            ),
            (Some(opposed), _) => kernel.dispatch(
                #[inline(always)]
                || {
                    let against = before.on(opposed).stored();
                    let (headings, moving) = ([forth, back], [before.pieces ^ against, against]);
                    let moved =
                        Leg { board, moved, headings, moving, waiting, bonds }.finish(None).moved;
                    let is_plain = matches!(board.collision, Collision::Block | Collision::Crash);
                    let may_meet = is_plain && board.traits.crosses;
                    (moved, if may_meet { meets(back, moving) } else { Lanes::splat(u64::MAX) })
                },
            ),
            (None, Some((touch, colours))) if self.only_slides => kernel.dispatch(
                #[inline(always)]
                || {
                    let bonds = black_box(touch.bonds(&before, colours));
                    let (boards, old) = black_box(sliding::move_bodies(before, bonds, forth));
                    (Moved { boards, ..moved }, old.unlike(&touch.bonds(&boards, colours)))
                },
            ),
            (None, Some((touch, colours))) => kernel.dispatch(
                #[inline(always)]
                || {
                    let (moving, bonds) = ([before.pieces], Some(touch.bonds(&before, colours)));
                    let leg = Leg { board, moved, headings: [forth], moving, waiting, bonds }
                        .finish(None);
                    let new = touch.bonds(&leg.moved.boards, colours);
                    (leg.moved, new.unlike(&leg.bonds.unwrap_or(new)))
                },
            ),
            (None, None) if self.only_slides => kernel.dispatch(
                #[inline(always)]
                || {
                    let waiting = before.on(boxes).stored();
                    let boards = sliding::push_boxes(before, waiting, forth).stored();
                    (Moved { boards, ..moved }, waiting ^ boards.on(boxes))
                },
            ),
            (None, None) => kernel.dispatch(
                #[inline(always)]
                || {
                    let waiting = before.on(boxes).stored();
                    let (headings, moving) = ([forth], [before.pieces ^ waiting]);
                    let leg = Leg { board, moved, headings, moving, waiting, bonds };
                    let moved = leg.finish(Some((boxes, self.box_walls))).moved;
                    (moved, waiting ^ moved.boards.on(boxes))
                },
            ),
        }
    }
}

/// Not zero where one of the first pieces, on its way along a heading, would come to one of the others.
#[inline(always)]
fn meets(heading: Heading, [mut front, others]: [Lanes<u64>; 2]) -> Lanes<u64> {
    let mut met = Lanes::zero();
    while front.any() {
        front = heading.forward(front & heading.open).stored();
        met = (met | front & others).stored();
    }
    met
}
