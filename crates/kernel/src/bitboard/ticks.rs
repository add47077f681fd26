//! A move on bitboards in the very ticks of the rules. Where pieces wait, meet or hold each other back,
//! it matters when each arrives, so none may lag as it does in `shift`.

// Loops over plane numbers are unrolled into registers, and loops over slices are not.
#![allow(clippy::needless_range_loop)]

use std::hint::black_box;

use super::boards::ByColour;
use super::course::{Course, Moved};
use super::touch::Bonds;
use super::{Bitboard, Heading};
use crate::lanes::Lanes;
use tiltwise_core::level::{Collision, Motion};

/// A leg under way. `WAYS` is 2 if some pieces go against the move, and otherwise 1.
pub(super) struct Leg<'a, const PLANES: usize, const WAYS: usize> {
    pub(super) board: &'a Bitboard,
    pub(super) moved: Moved<PLANES>,
    pub(super) headings: [Heading; WAYS],
    /// For each heading, the pieces that still move.
    pub(super) moving: [Lanes<u64>; WAYS],
    pub(super) waiting: Lanes<u64>,
    pub(super) bonds: Option<Bonds>,
}

impl<const PLANES: usize, const WAYS: usize> Leg<'_, PLANES, WAYS> {
    /// `boxes` has their colour ids, and their walls.
    #[inline(always)]
    pub(super) fn finish(mut self, boxes: Option<(&ByColour, u64)>) -> Self {
        loop {
            if let Some((colours, walls)) = boxes {
                self.strike(colours, walls);
            }
            self.look_ahead();
            if WAYS == 2 {
                self.meet();
            }
            self.collide();
            if !self.all_moving().stored().any() {
                return self;
            }
            self.advance();
            if self.board.motion == Motion::Step {
                return self;
            }
        }
    }

    /// Ends each step, for the reason of [`Lanes::stored`].
    #[inline(always)]
    fn store(&mut self) {
        black_box(self);
    }

    #[inline(always)]
    fn all_moving(&self) -> Lanes<u64> {
        self.moving[0] | self.moving[WAYS - 1]
    }

    #[inline(always)]
    fn unites(&self) -> bool {
        matches!(self.board.collision, Collision::Merge | Collision::Cancel)
    }

    /// Halts the boxes at their own walls, and sets off those that are struck.
    #[inline(always)]
    fn strike(&mut self, colours: &ByColour, walls: u64) {
        let (heading, boards) = (self.headings[0], &self.moved.boards);
        let mut free = Lanes::splat(u64::MAX);
        if walls != 0 {
            free = !(boards.on(colours) & heading.behind(!boards.spent & walls)).stored();
        }
        let mut able = Lanes::splat(heading.open);
        if self.unites() {
            able = (able & heading.unlike(boards)).stored();
        }
        let able = able.stored();
        loop {
            self.moving[0] = self.moving[0] & free;
            self.store();
            let struck = (heading.forward(self.moving[0] & able) & self.waiting).stored();
            if !struck.any() {
                return;
            }
            (self.moving[0], self.waiting) = (self.moving[0] | struck, self.waiting ^ struck);
        }
    }

    /// Drops the pieces at an open edge, and halts those whose way is blocked.
    #[inline(always)]
    fn look_ahead(&mut self) {
        for way in 0..WAYS {
            let Heading { off, open, .. } = self.headings[way];
            if off != 0 {
                self.leave(self.moving[way] & off);
            }
            self.moving[way] = self.moving[way] & open;
            self.store();
        }
    }

    #[inline(always)]
    fn leave(&mut self, pieces: Lanes<u64>) {
        self.moved.lost |= pieces & self.moved.boards.on(&self.board.kept);
        self.moved.remove(pieces);
        self.store();
    }

    /// Halts the pieces that would enter the same cell, or each other's, from opposite sides.
    #[inline(always)]
    fn meet(&mut self) {
        let blocks = if self.board.collision == Collision::Swap { 0 } else { u64::MAX };
        let entered = [
            self.headings[0].forward(self.moving[0]),
            self.headings[WAYS - 1].forward(self.moving[WAYS - 1]),
        ];
        for way in 0..WAYS {
            let coming = entered[1 - way];
            self.halt(way, self.moving[way] & (self.headings[way].back(coming) | coming & blocks));
        }
    }

    /// Halts pieces that have run into others.
    #[inline(always)]
    fn halt(&mut self, way: usize, pieces: Lanes<u64>) {
        self.moving[way] = self.moving[way] ^ pieces;
        if self.board.collision == Collision::Crash {
            self.moved.lost |= pieces;
        }
        self.store();
    }

    /// Deals with the pieces that run into a standing one or are bound to one, until none is left.
    #[inline(always)]
    fn collide(&mut self) {
        loop {
            let (standing, mut all) =
                (self.moved.boards.pieces & !self.all_moving(), Lanes::zero());
            for way in 0..WAYS {
                let heading = self.headings[way];
                let mut held = heading.back(standing);
                if let Some(bonds) = &self.bonds {
                    held |= bonds.bound_to(standing);
                }
                held = (held & self.moving[way]).stored();
                all = if way == 0 { held } else { (all | held).stored() };
                self.halt(way, held);
                if self.unites() {
                    let alike = (held & !heading.unlike(&self.moved.boards)).stored();
                    if self.board.collision == Collision::Merge {
                        self.moved.remove(alike);
                    } else {
                        self.leave(alike | heading.forward(alike));
                        self.waiting = self.waiting & self.moved.boards.pieces;
                    }
                    self.store();
                }
            }
            if !all.any() {
                return;
            }
        }
    }

    /// A set of pieces, after those that still move have advanced.
    #[inline(always)]
    fn advanced(&self, pieces: Lanes<u64>) -> Lanes<u64> {
        let mut after = pieces & !self.all_moving();
        for way in 0..WAYS {
            after |= self.headings[way].forward(pieces & self.moving[way]);
        }
        after
    }

    /// Advances every piece that still moves, and lets its new tile act on it.
    #[inline(always)]
    fn advance(&mut self) {
        self.moved.boards.pieces = self.advanced(self.moved.boards.pieces);
        for plane in 0..PLANES {
            self.moved.boards.planes[plane] = self.advanced(self.moved.boards.planes[plane]);
        }
        if let Some(mut bonds) = self.bonds {
            bonds.sides = [self.advanced(bonds.sides[0]), self.advanced(bonds.sides[1])];
            self.bonds = Some(bonds);
        }
        for way in 0..WAYS {
            self.moving[way] = self.headings[way].forward(self.moving[way]);
        }
        self.store();
        let board = self.board;
        if board.holes | board.stops | board.spendable != 0 {
            let entered = self.all_moving();
            board.enter(&mut self.moved, entered);
            for way in 0..WAYS {
                self.moving[way] = self.moving[way] & self.moved.boards.pieces & !board.stops;
            }
            self.store();
        }
    }
}
