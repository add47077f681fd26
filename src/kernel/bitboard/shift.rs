//! A move on bitboards.
//!
//! The rules move one piece at a time, the furthest along first. Here all pieces advance together, a
//! cell at a time. The result is the same: pieces never pass each other, so each hole, pit and pickup
//! meets them in the same order, and a piece counts as an obstacle for good only once it is stuck.

// Loops over plane numbers are unrolled into registers, and loops over slices are not.
#![allow(clippy::needless_range_loop)]

use super::{Bitboard, Boards, Heading};
use crate::kernel::lanes::Lanes;
use crate::level::{Collision, Motion};

#[derive(Clone, Copy)]
pub(super) struct Moved<const PLANES: usize> {
    pub(super) boards: Boards<PLANES>,
    /// Not zero where the game is lost.
    pub(super) lost: Lanes<u64>,
    /// Not zero where a piece left or merged.
    pub(super) gone: Lanes<u64>,
}

impl Heading {
    #[inline(always)]
    fn forward(self, cells: Lanes<u64>) -> Lanes<u64> {
        cells << self.rise >> self.fall
    }

    #[inline(always)]
    fn back(self, cells: Lanes<u64>) -> Lanes<u64> {
        cells >> self.rise << self.fall
    }

    /// The cells from which a piece would enter one of `cells`.
    #[inline(always)]
    fn behind(self, cells: Lanes<u64>) -> Lanes<u64> {
        self.back(cells) & self.open
    }

    /// Those of `free` that have an empty cell ahead.
    #[inline(always)]
    pub(super) fn movers(self, free: Lanes<u64>, pieces: Lanes<u64>) -> Lanes<u64> {
        free & self.open & !self.back(pieces)
    }

    #[inline(always)]
    fn advance<const PLANES: usize>(self, boards: &mut Boards<PLANES>, movers: Lanes<u64>) {
        boards.pieces = boards.pieces ^ movers | self.forward(movers);
        for plane in 0..PLANES {
            let moving = boards.planes[plane] & movers;
            boards.planes[plane] = boards.planes[plane] ^ moving | self.forward(moving);
        }
    }

    /// Slides the pieces over bare floor, as far as they can go on it.
    #[inline(always)]
    fn slide<const PLANES: usize>(self, boards: Boards<PLANES>) -> Boards<PLANES> {
        // Spelling out the zero takes its shift out of the loop.
        match self.fall {
            0 => Heading { open: self.clear, fall: 0, ..self }.advance_to_rest(boards),
            _ => Heading { open: self.clear, rise: 0, ..self }.advance_to_rest(boards),
        }
    }

    #[inline(always)]
    fn advance_to_rest<const PLANES: usize>(self, mut boards: Boards<PLANES>) -> Boards<PLANES> {
        loop {
            // Two advances for each test, since the test is the slow part.
            let movers = self.movers(boards.pieces, boards.pieces);
            self.advance(&mut boards, movers);
            let movers = self.movers(boards.pieces, boards.pieces);
            if !movers.any() {
                return boards;
            }
            self.advance(&mut boards, movers);
            // With no planes, the loop is too short to be vectorised without this.
            if PLANES == 0 {
                boards.pieces = boards.pieces.stored();
            }
        }
    }

    /// The pieces that will not advance again. Those of `queuing` are held up by the others.
    #[inline(always)]
    fn stuck(self, pieces: Lanes<u64>, queuing: Lanes<u64>, halted: Lanes<u64>) -> Lanes<u64> {
        let (mut stuck, queuing) = (pieces & !(self.open | self.off) | halted, queuing & self.open);
        loop {
            stuck |= queuing & self.back(stuck);
            let more = queuing & self.back(stuck) & !stuck;
            if !more.any() {
                return stuck;
            }
            stuck |= more;
        }
    }

    /// Of two pieces, one behind the other, the one behind if their colour ids differ.
    #[inline(always)]
    fn unlike<const PLANES: usize>(self, boards: &Boards<PLANES>) -> Lanes<u64> {
        let mut differing = Lanes::zero();
        for plane in 0..PLANES {
            differing |= boards.planes[plane] ^ self.back(boards.planes[plane]);
        }
        differing
    }
}

impl<const PLANES: usize> Moved<PLANES> {
    #[inline(always)]
    fn remove(&mut self, pieces: Lanes<u64>) {
        self.gone |= pieces;
        self.boards.pieces = self.boards.pieces & !pieces;
        for plane in 0..PLANES {
            self.boards.planes[plane] = self.boards.planes[plane] & !pieces;
        }
    }
}

impl Bitboard {
    /// Sliding is the fast loop, then one careful step wherever something can happen, and again.
    /// Stepping is that careful step alone.
    #[inline(always)]
    pub(super) fn shift<const PLANES: usize>(
        &self,
        boards: Boards<PLANES>,
        heading: Heading,
    ) -> Moved<PLANES> {
        let mut moved = Moved { boards, lost: Lanes::zero(), gone: Lanes::zero() };
        let (slides, merges) = (self.motion == Motion::Slide, self.collision == Collision::Merge);
        // The pieces that have entered a stop in this move.
        let mut halted = Lanes::zero();
        loop {
            if slides {
                moved.boards = heading.slide(moved.boards);
                if !self.traits.eventful && self.stops == 0 && self.collision == Collision::Block {
                    return moved;
                }
            }
            let (pieces, free) = (moved.boards.pieces, moved.boards.pieces & !halted);
            let (mut movers, mut merging) = (heading.movers(free, pieces), Lanes::zero());
            if !slides || self.collision != Collision::Block {
                let unlike =
                    if merges { heading.unlike(&moved.boards) } else { Lanes::splat(u64::MAX) };
                // A sliding queue merges all at once, unless a stop could part it as it closes up.
                let queuing = if slides && self.stops == 0 { pieces } else { pieces & unlike };
                let stuck = heading.stuck(pieces, queuing, halted);
                let bumping = free & heading.behind(stuck);
                merging = bumping & !unlike;
                if self.collision == Collision::Crash {
                    moved.lost |= bumping;
                }
                if !slides {
                    movers = pieces & !stuck & !merging & heading.open;
                }
            }
            if slides && !(movers | merging | free & heading.off).any() {
                return moved;
            }
            moved.remove(merging);
            self.carry_out(&mut moved, &mut halted, movers, heading);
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
        heading: Heading,
    ) {
        if heading.off != 0 {
            let falling = moved.boards.pieces & !*halted & heading.off;
            moved.lost |= falling & moved.boards.on(&self.kept);
            moved.remove(falling);
        }
        heading.advance(&mut moved.boards, movers);
        if self.holes | self.pits | self.stops | self.pickups == 0 {
            return;
        }
        let entered = heading.forward(movers);
        *halted |= entered & self.stops;
        if self.holes | self.pits != 0 {
            let sinking = entered & (!moved.boards.spent & self.pits | self.holes);
            moved.lost |= sinking & moved.boards.on(&self.fatal);
            moved.remove(sinking);
        }
        moved.boards.spent |= entered & (self.pits | self.pickups);
    }
}
