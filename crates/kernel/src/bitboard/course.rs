//! Sets of cells, shifted along one direction.

// Loops over plane numbers are unrolled into registers, and loops over slices are not.
#![allow(clippy::needless_range_loop)]

use super::{Bitboard, Boards, Heading};
use crate::lanes::Lanes;

/// Sixteen positions during and after a move.
#[derive(Clone, Copy)]
pub(super) struct Moved<const PLANES: usize> {
    pub(super) boards: Boards<PLANES>,
    /// Not zero where the game is lost.
    pub(super) lost: Lanes<u64>,
    /// Not zero where a piece left or merged.
    pub(super) gone: Lanes<u64>,
}

impl<const PLANES: usize> Moved<PLANES> {
    #[inline(always)]
    pub(super) fn remove(&mut self, pieces: Lanes<u64>) {
        self.gone |= pieces;
        self.boards.pieces = self.boards.pieces & !pieces;
        for plane in 0..PLANES {
            self.boards.planes[plane] = self.boards.planes[plane] & !pieces;
        }
    }
}

/// The way that the pieces of sixteen positions take through one move.
pub(super) trait Course: Copy {
    /// Whether it can have rings. A method would say so too late: with that branch still in the loop,
    /// the vectoriser takes the lanes of two planes apart, and such levels take 40% longer.
    const WINDS: bool;

    /// The cells that pieces on these enter. Each must have one ahead.
    fn forward(&self, cells: Lanes<u64>) -> Lanes<u64>;

    /// The inverse of `forward`. Its result means nothing for a cell that has none ahead.
    fn back(&self, cells: Lanes<u64>) -> Lanes<u64>;

    /// The cells that a piece can leave for the cell ahead.
    fn open(&self) -> Lanes<u64>;

    /// The cells that a piece leaves over the edge.
    fn off(&self) -> u64;

    /// Slides the pieces over bare floor, as far as they can go on it.
    fn slide<const PLANES: usize>(&mut self, boards: Boards<PLANES>) -> Boards<PLANES>;

    /// Whether a full ring may have to turn, although none of its pieces has an empty cell ahead.
    #[inline(always)]
    fn can_jam(&self) -> bool {
        false
    }

    /// Is called before each stretch of a move, to take account of what has been used up.
    #[inline(always)]
    fn update<const PLANES: usize>(&mut self, _: &Bitboard, _: &mut Moved<PLANES>) {}

    /// Is told the cells that pieces leave.
    #[inline(always)]
    fn note(&mut self, _movers: Lanes<u64>) {}

    /// The cells from which a piece would enter one of `cells`.
    #[inline(always)]
    fn behind(&self, cells: Lanes<u64>) -> Lanes<u64> {
        self.back(cells) & self.open()
    }

    /// Those of `free` that have an empty cell ahead.
    #[inline(always)]
    fn movers(&self, free: Lanes<u64>, pieces: Lanes<u64>) -> Lanes<u64> {
        free & self.open() & !self.back(pieces)
    }

    #[inline(always)]
    fn advance<const PLANES: usize>(&mut self, boards: &mut Boards<PLANES>, movers: Lanes<u64>) {
        self.note(movers);
        boards.pieces = boards.pieces ^ movers | self.forward(movers);
        for plane in 0..PLANES {
            let moving = boards.planes[plane] & movers;
            boards.planes[plane] = boards.planes[plane] ^ moving | self.forward(moving);
        }
    }

    #[inline(always)]
    fn advance_to_rest<const PLANES: usize>(
        &mut self,
        mut boards: Boards<PLANES>,
    ) -> Boards<PLANES> {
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
    fn stuck(&self, pieces: Lanes<u64>, queuing: Lanes<u64>, halted: Lanes<u64>) -> Lanes<u64> {
        let mut stuck = pieces & !(self.open() | self.off()) | halted;
        let queuing = queuing & self.open();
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
    fn unlike<const PLANES: usize>(&self, boards: &Boards<PLANES>) -> Lanes<u64> {
        let mut differing = Lanes::zero();
        for plane in 0..PLANES {
            differing |= boards.planes[plane] ^ self.back(boards.planes[plane]);
        }
        differing
    }
}

/// Every step is one and the same shift, and no wall comes or goes.
impl Course for Heading {
    const WINDS: bool = false;

    #[inline(always)]
    fn forward(&self, cells: Lanes<u64>) -> Lanes<u64> {
        cells << self.rise >> self.fall
    }

    #[inline(always)]
    fn back(&self, cells: Lanes<u64>) -> Lanes<u64> {
        cells >> self.rise << self.fall
    }

    #[inline(always)]
    fn open(&self) -> Lanes<u64> {
        Lanes::splat(self.open)
    }

    #[inline(always)]
    fn off(&self) -> u64 {
        self.off
    }

    #[inline(always)]
    fn slide<const PLANES: usize>(&mut self, boards: Boards<PLANES>) -> Boards<PLANES> {
        // Spelling out the zero takes its shift out of the loop.
        match self.fall {
            0 => Heading { open: self.clear, fall: 0, ..*self }.advance_to_rest(boards),
            _ => Heading { open: self.clear, rise: 0, ..*self }.advance_to_rest(boards),
        }
    }
}
