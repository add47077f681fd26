//! A key that lists the pieces' cells, colour by colour, and then what is spent. It needs no bit for
//! an empty cell, so up to ten pieces fit one word where the usual key takes two.

use super::Boards;
use crate::lanes::{LANES, Lanes, Squeeze};

const CELL_BITS: usize = 6;
/// The code of a piece that is gone. The board is rotated so that no piece can rest on that bit.
const GONE: u64 = 1 << 63;

pub(super) struct CellList {
    /// By colour id, its pieces at the start.
    counts: Vec<usize>,
    rotation: u32,
    resting: u64,
    /// Where what is spent begins.
    spent_at: usize,
    spendable: Option<Squeeze>,
}

impl CellList {
    /// `None` unless it fits one word.
    pub(super) fn new(counts: Vec<usize>, resting: u64, spendable: u64) -> Option<Self> {
        let spent_at = CELL_BITS * counts.iter().sum::<usize>();
        (spent_at + spendable.count_ones() as usize <= 64 && resting != u64::MAX).then(|| {
            CellList {
                counts,
                rotation: resting.leading_ones(),
                resting,
                spent_at,
                spendable: (spendable != 0).then(|| Squeeze::new(spendable)),
            }
        })
    }

    /// Packs as many positions as `keys` has room for.
    #[inline(always)]
    pub(super) fn pack<const PLANES: usize>(&self, boards: &Boards<PLANES>, keys: &mut [u64]) {
        let (mut all, mut at) = (Lanes::zero(), 0);
        if let Some(spendable) = &self.spendable {
            all = spendable.gather(boards.spent) << self.spent_at;
        }
        for (colour_id, &count) in self.counts.iter().enumerate() {
            let mut rest =
                boards.of_colour(colour_id).map(|set| set.rotate_left(self.rotation)).stored();
            for _ in 0..count {
                rest = rest | GONE;
                let later = rest & (rest - 1);
                all |= (rest ^ later).bit_number() << at;
                (rest, at) = (later, at + CELL_BITS);
                crate::lanes::keep_loop();
            }
        }
        crate::lanes::store(&[all], keys);
    }

    /// Lanes beyond the keys hold no position that matters.
    #[inline(always)]
    pub(super) fn unpack<const PLANES: usize>(&self, keys: &[u64]) -> Boards<PLANES> {
        let (mut boards, mut rest) = (Boards::empty(), [Lanes([0; LANES])]);
        crate::lanes::load(keys, &mut rest);
        let [mut rest] = rest;
        for (colour_id, &count) in self.counts.iter().enumerate() {
            let mut set = Lanes::zero();
            for _ in 0..count {
                set |= rest.map(|cells| 1 << (cells % 64));
                rest = rest >> CELL_BITS;
                crate::lanes::keep_loop();
            }
            set = set.map(|set: u64| set.rotate_right(self.rotation)) & self.resting;
            boards.add(colour_id, set);
        }
        if let Some(spendable) = &self.spendable {
            boards.spent = spendable.scatter(rest);
        }
        boards
    }
}
