//! The key of a bitboard: the pieces' colour ids in order, what is spent, and which cells are taken.

use super::cell_list::CellList;
use super::{Boards, MOST_WORDS};
use crate::extract::Extractor;
use crate::lanes::{self, Field, Lanes, Squeeze};
use tiltwise_core::runtime::Kernel;

pub(super) struct Layout {
    pub(super) words: usize,
    pieces: usize,
    planes: usize,
    spent: Option<(Field, Squeeze)>,
    taken: (Field, Squeeze),
    pub(super) resting: u64,
    spendable: u64,
    /// It makes the same keys as the vector code, several times as fast.
    extractor: Option<Extractor>,
    /// If there is one, it makes the keys instead.
    pub(super) cell_list: Option<CellList>,
}

// Loops over plane numbers are unrolled into registers, and loops over slices are not.
#[allow(clippy::needless_range_loop)]
impl Layout {
    pub(super) fn new(
        resting: u64,
        spendable: u64,
        pieces: usize,
        planes: usize,
        kernel: Kernel,
    ) -> Self {
        let spent = Field { at: pieces * planes, bits: spendable.count_ones() as usize };
        let taken = Field { at: spent.at + spent.bits, bits: resting.count_ones() as usize };
        Layout {
            words: (taken.at + taken.bits).div_ceil(64),
            pieces,
            planes,
            spent: (spendable != 0).then(|| (spent, Squeeze::new(spendable))),
            taken: (taken, Squeeze::new(resting)),
            resting,
            spendable,
            extractor: Extractor::for_kernel(kernel),
            cell_list: None,
        }
    }

    /// With a [`CellList`] for so many pieces of each colour id, if that saves a word.
    pub(super) fn shortened(self, counts: Vec<usize>, kernel: Kernel) -> Self {
        match CellList::new(counts, self.resting, self.spendable, kernel).filter(|_| self.words > 1)
        {
            None => self,
            cell_list => Layout { words: 1, cell_list, ..self },
        }
    }

    #[inline(always)]
    fn plane(&self, plane: usize) -> Field {
        Field { at: plane * self.pieces, bits: self.pieces }
    }

    /// Packs as many positions as `keys` has room for.
    #[inline(always)]
    pub(super) fn pack<const PLANES: usize>(&self, boards: &Boards<PLANES>, keys: &mut [u64]) {
        if let Some(cell_list) = &self.cell_list {
            return cell_list.pack(*boards, keys);
        }
        match (self.extractor, self.words) {
            (Some(extractor), 1) => self.extract::<PLANES, 1>(extractor, boards, keys),
            (Some(extractor), 2) => self.extract::<PLANES, 2>(extractor, boards, keys),
            _ => self.squeeze(boards, keys),
        }
    }

    /// Lanes beyond the keys hold no position that matters.
    #[inline(always)]
    pub(super) fn unpack<const PLANES: usize>(&self, keys: &[u64]) -> Boards<PLANES> {
        if let Some(cell_list) = &self.cell_list {
            return cell_list.unpack(keys);
        }
        match (self.extractor, self.words) {
            (Some(extractor), 1) => self.deposit::<PLANES, 1>(extractor, keys),
            (Some(extractor), 2) => self.deposit::<PLANES, 2>(extractor, keys),
            _ => self.unsqueeze(keys),
        }
    }

    #[inline(always)]
    pub(super) fn taken_cells(&self, words: &[Lanes<u64>]) -> Lanes<u64> {
        let (field, squeeze) = &self.taken;
        squeeze.scatter(field.read(words))
    }

    /// Leaves the colour ids and what is spent as they are.
    #[inline(always)]
    pub(super) fn set_taken_cells(&self, words: &mut [Lanes<u64>], pieces: Lanes<u64>) {
        let (field, squeeze) = &self.taken;
        field.flip(words, field.read(words) ^ squeeze.gather(pieces));
    }

    #[inline(always)]
    fn extract<const PLANES: usize, const WORDS: usize>(
        &self,
        extractor: Extractor,
        boards: &Boards<PLANES>,
        keys: &mut [u64],
    ) {
        let shifted = |bits: u64, at: usize| {
            if WORDS == 1 {
                bits.wrapping_shl(at as u32).into()
            } else {
                u128::from(bits).wrapping_shl(at as u32)
            }
        };
        for (lane, key) in (0..lanes::LANES).zip(keys.as_chunks_mut::<WORDS>().0) {
            let pieces = boards.pieces.0[lane];
            let mut all = shifted(extractor.gather(pieces, self.resting), self.taken.0.at);
            for plane in 0..PLANES {
                all |= shifted(
                    extractor.gather(boards.planes[plane].0[lane], pieces),
                    self.plane(plane).at,
                );
            }
            if let Some((field, _)) = &self.spent {
                all |= shifted(extractor.gather(boards.spent.0[lane], self.spendable), field.at);
            }
            *key = std::array::from_fn(|word| (all >> (64 * word)) as u64);
        }
    }

    #[inline(always)]
    fn deposit<const PLANES: usize, const WORDS: usize>(
        &self,
        extractor: Extractor,
        keys: &[u64],
    ) -> Boards<PLANES> {
        let mut boards = Boards::empty();
        let coloured: [u64; PLANES] =
            std::array::from_fn(|plane| if plane < self.planes { u64::MAX } else { 0 });
        for (lane, key) in (0..lanes::LANES).zip(keys.as_chunks::<WORDS>().0) {
            let from =
                |at: usize| match WORDS {
                    1 => key[0].wrapping_shr(at as u32),
                    _ => (u128::from(key[WORDS - 1]) << 64 | u128::from(key[0]))
                        .wrapping_shr(at as u32) as u64,
                };
            let pieces = extractor.scatter(from(self.taken.0.at), self.resting);
            boards.pieces.0[lane] = pieces;
            for plane in 0..PLANES {
                boards.planes[plane].0[lane] =
                    extractor.scatter(from(self.plane(plane).at), pieces & coloured[plane]);
            }
            if let Some((field, _)) = &self.spent {
                boards.spent.0[lane] = extractor.scatter(from(field.at), self.spendable);
            }
        }
        boards
    }

    #[inline(always)]
    fn squeeze<const PLANES: usize>(&self, boards: &Boards<PLANES>, keys: &mut [u64]) {
        let (mut rest, mut colour_ids) = (boards.pieces, [Lanes::<u64>::zero(); PLANES]);
        for _ in 0..if self.planes > 0 { self.pieces } else { 0 } {
            // Of all the pieces, only the lowest that is left has no bit in this.
            let others = rest - 1;
            for plane in 0..PLANES {
                // Negating a single bit sets the top bit.
                let top = (Lanes::zero() - (boards.planes[plane] & !others)) & (1 << 63);
                colour_ids[plane] = colour_ids[plane] >> 1 | top;
            }
            rest = rest & others;
        }
        let mut buffer = [Lanes::zero(); MOST_WORDS];
        let words = &mut buffer[..self.words];
        for (plane, colour_ids) in colour_ids.into_iter().enumerate().take(self.planes) {
            self.plane(plane).flip(words, colour_ids >> (64 - self.pieces));
        }
        if let Some((field, squeeze)) = &self.spent {
            field.flip(words, squeeze.gather(boards.spent));
        }
        self.taken.0.flip(words, self.taken.1.gather(boards.pieces));
        lanes::store(words, keys);
    }

    #[inline(always)]
    fn unsqueeze<const PLANES: usize>(&self, keys: &[u64]) -> Boards<PLANES> {
        let mut buffer = [Lanes::zero(); MOST_WORDS];
        let words = &mut buffer[..self.words];
        lanes::load(keys, words);
        let mut boards = Boards::empty();
        boards.pieces = self.taken_cells(words);
        if let Some((field, squeeze)) = &self.spent {
            boards.spent = squeeze.scatter(field.read(words));
        }
        let (mut rest, mut colour_ids) = (boards.pieces, [Lanes::<u64>::zero(); PLANES]);
        for (plane, colour_ids) in colour_ids.iter_mut().enumerate().take(self.planes) {
            *colour_ids = self.plane(plane).read(words);
        }
        for _ in 0..if self.planes > 0 { self.pieces } else { 0 } {
            let later = rest & (rest - 1);
            for plane in 0..PLANES {
                boards.planes[plane] |= (rest ^ later) & (Lanes::zero() - (colour_ids[plane] & 1));
                colour_ids[plane] = colour_ids[plane] >> 1;
            }
            rest = later;
        }
        boards
    }
}
