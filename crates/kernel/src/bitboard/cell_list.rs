//! A key that lists the pieces' cells, colour by colour, and then what is spent. It needs no bit for
//! an empty cell, so up to ten pieces fit one word where the usual key takes two.

use super::Boards;
use crate::lanes::{self, LANES, Lanes, Squeeze};
use tiltwise_core::runtime::Kernel;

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
    kernel: Kernel,
}

impl CellList {
    /// `None` unless it fits one word.
    pub(super) fn new(
        counts: Vec<usize>,
        resting: u64,
        spendable: u64,
        kernel: Kernel,
    ) -> Option<Self> {
        let spent_at = CELL_BITS * counts.iter().sum::<usize>();
        (spent_at + spendable.count_ones() as usize <= 64 && resting != u64::MAX).then(|| {
            CellList {
                counts,
                kernel,
                rotation: resting.leading_ones(),
                resting,
                spent_at,
                spendable: (spendable != 0).then(|| Squeeze::new(spendable)),
            }
        })
    }

    /// Packs as many positions as `keys` has room for. This and [`CellList::unpack`] stay apart from
    /// the move, whose code they would otherwise make worse for the usual key.
    #[inline(never)]
    pub(super) fn pack<const PLANES: usize>(&self, boards: Boards<PLANES>, keys: &mut [u64]) {
        self.kernel.dispatch(
            #[inline(always)]
            || self.pack_lanes(&boards, keys),
        )
    }

    /// Lanes beyond the keys hold no position that matters.
    #[inline(never)]
    pub(super) fn unpack<const PLANES: usize>(&self, keys: &[u64]) -> Boards<PLANES> {
        self.kernel.dispatch(
            #[inline(always)]
            || self.unpack_lanes(keys),
        )
    }

    #[inline(always)]
    fn pack_lanes<const PLANES: usize>(&self, boards: &Boards<PLANES>, keys: &mut [u64]) {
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
                lanes::keep_loop();
            }
        }
        lanes::store(&[all], keys);
    }

    #[inline(always)]
    fn unpack_lanes<const PLANES: usize>(&self, keys: &[u64]) -> Boards<PLANES> {
        let (mut boards, mut rest) = (Boards::empty(), [Lanes([0; LANES])]);
        lanes::load(keys, &mut rest);
        let [mut rest] = rest;
        for (colour_id, &count) in self.counts.iter().enumerate() {
            let mut set = Lanes::zero();
            for _ in 0..count {
                set |= rest.map(|cells| 1 << (cells % 64));
                rest = rest >> CELL_BITS;
                lanes::keep_loop();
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
