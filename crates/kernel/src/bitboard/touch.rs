//! Which pieces of one colour touch.

use super::boards::{Boards, ByColour};
use super::set_of;
use crate::lanes::Lanes;
use tiltwise_core::level::{Cell, Level, Move};

/// The cells that touch the one to their right, and those that touch the one below.
pub(super) struct Touch {
    sides: [u64; 2],
    width: usize,
}

/// The pieces that are bound to the one to their right, and those bound to the one below.
#[derive(Clone, Copy)]
pub(super) struct Bonds {
    pub(super) sides: [Lanes<u64>; 2],
    width: usize,
}

impl Touch {
    pub(super) fn new(level: &Level, cells: &[Cell], width: usize) -> Self {
        let touches =
            |cell, side| level.beside(cell, side).is_some_and(|it| level.tile(it).is_ground());
        let sides = [Move::Right, Move::Down].map(|side| set_of(cells, |cell| touches(cell, side)));
        Touch { sides, width }
    }

    /// Between the pieces of these colours and their like.
    #[inline(always)]
    pub(super) fn bonds<const PLANES: usize>(
        &self,
        boards: &Boards<PLANES>,
        colours: &ByColour,
    ) -> Bonds {
        let mut bonds = self.among(boards.on(colours));
        for plane in boards.planes {
            bonds.sides[0] = bonds.sides[0] & !(plane ^ plane >> 1);
            bonds.sides[1] = bonds.sides[1] & !(plane ^ plane >> self.width);
        }
        bonds
    }

    #[inline(always)]
    fn among(&self, pieces: Lanes<u64>) -> Bonds {
        let ([right, below], width) = (self.sides, self.width);
        Bonds { sides: [pieces & pieces >> 1 & right, pieces & pieces >> width & below], width }
    }

    /// Those of the pieces to which touch does not lead from the first.
    #[inline(always)]
    pub(super) fn apart(&self, pieces: Lanes<u64>) -> Lanes<u64> {
        let (bonds, mut apart) = (self.among(pieces), pieces & (pieces - 1));
        loop {
            let reached = apart & bonds.bound_to(pieces & !apart);
            if !reached.any() {
                return apart;
            }
            apart = (apart ^ reached).stored();
        }
    }
}

impl Bonds {
    /// Not zero where the two differ.
    #[inline(always)]
    pub(super) fn unlike(&self, other: &Bonds) -> Lanes<u64> {
        self.sides[0] ^ other.sides[0] | self.sides[1] ^ other.sides[1]
    }

    /// The pieces that are bound to one of these.
    #[inline(always)]
    pub(super) fn bound_to(&self, pieces: Lanes<u64>) -> Lanes<u64> {
        let [right, below] = self.sides;
        (pieces & right) << 1
            | pieces >> 1 & right
            | (pieces & below) << self.width
            | pieces >> self.width & below
    }
}
