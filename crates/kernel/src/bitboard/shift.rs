//! A move on bitboards.
//!
//! All pieces advance together, a cell at a time, as in the ticks of the rules. But while they slide,
//! a piece waits until the cell ahead of it is empty, and at any tile that does something. The result
//! is the same: pieces never pass each other, so each tile meets them in the same order, and a piece
//! counts as an obstacle for good only once it is stuck. Only a full ring must turn without waiting.

use super::course::{Course, Moved};
use super::{Bitboard, Boards};
use crate::lanes::Lanes;
use tiltwise_core::level::{Collision, Motion};

impl Bitboard {
    /// Sliding is the fast loop, then one careful step wherever something can happen, and again.
    /// Stepping is that careful step alone. `CANCELS` is for `collision: cancel`.
    #[inline(always)]
    pub(super) fn shift<const PLANES: usize, const CANCELS: bool, C: Course>(
        &self,
        boards: Boards<PLANES>,
        course: &mut C,
    ) -> Moved<PLANES> {
        let mut moved = Moved { boards, lost: Lanes::zero(), gone: Lanes::zero() };
        let (slides, merges) =
            (self.motion == Motion::Slide, CANCELS || self.collision == Collision::Merge);
        let can_jam = C::WINDS && course.can_jam();
        // The pieces that have entered a stop in this move.
        let mut halted = Lanes::zero();
        let only_blocks = !self.traits.eventful && self.collision == Collision::Block;
        if !C::WINDS && slides && only_blocks && self.stops != 0 {
            // All that is left of the careful step is so little that it needs no fast loop beside it.
            loop {
                let movers = course.movers(moved.boards.pieces & !halted, moved.boards.pieces);
                if !movers.any() {
                    return moved;
                }
                course.advance(&mut moved.boards, movers);
                halted |= course.forward(movers) & self.stops;
            }
        }
        loop {
            course.update(self, &mut moved);
            if slides {
                moved.boards = course.slide(moved.boards);
                if only_blocks && self.stops == 0 {
                    return moved;
                }
            }
            let (pieces, free) = (moved.boards.pieces, moved.boards.pieces & !halted);
            let (mut movers, mut merging) = (course.movers(free, pieces), Lanes::zero());
            if !slides || can_jam || self.collision != Collision::Block {
                let unlike =
                    if merges { course.unlike(&moved.boards) } else { Lanes::splat(u64::MAX) };
                // A sliding queue merges all at once, unless a stop could part it as it closes up.
                let queuing =
                    if slides && self.stops == 0 && !CANCELS { pieces } else { pieces & unlike };
                let stuck = course.stuck(pieces, queuing, halted);
                let bumping = free & course.behind(stuck);
                merging = bumping & !unlike;
                if self.collision == Collision::Crash {
                    moved.lost |= bumping;
                }
                if !slides || can_jam {
                    movers = pieces & !stuck & !merging & course.open();
                }
            }
            if slides && !(movers | merging | free & course.off()).any() {
                return moved;
            }
            if CANCELS {
                merging |= course.forward(merging);
                moved.lost |= merging & moved.boards.on(&self.kept);
                halted = halted & !merging;
            }
            moved.remove(merging);
            self.carry_out(&mut moved, &mut halted, movers, course);
            if !slides {
                return moved;
            }
        }
    }

    /// Drops the pieces at an open edge, advances `movers`, and applies the cells that they enter.
    #[inline(always)]
    fn carry_out<const PLANES: usize>(
        &self,
        moved: &mut Moved<PLANES>,
        halted: &mut Lanes<u64>,
        movers: Lanes<u64>,
        course: &mut impl Course,
    ) {
        if course.off() != 0 {
            let falling = moved.boards.pieces & !*halted & course.off();
            moved.lost |= falling & moved.boards.on(&self.kept);
            moved.remove(falling);
        }
        course.advance(&mut moved.boards, movers);
        if self.holes | self.stops | self.spendable == 0 {
            return;
        }
        let entered = course.forward(movers);
        *halted |= entered & self.stops;
        self.enter(moved, entered);
    }

    /// Sinks the pieces that have entered a hole or a pit, and uses up what they have found.
    #[inline(always)]
    pub(super) fn enter<const PLANES: usize>(
        &self,
        moved: &mut Moved<PLANES>,
        entered: Lanes<u64>,
    ) {
        if self.holes | self.pits != 0 {
            let sinking = entered & (!moved.boards.spent & self.pits | self.holes);
            moved.lost |= sinking & moved.boards.on(&self.fatal);
            moved.remove(sinking);
        }
        moved.boards.spent |= entered & self.spendable;
    }
}
