//! Bitboards as lists of cells, and back.

use super::{Bitboard, Boards, MOST_PLANES};
use crate::kernel::lanes::{LANES, Lanes, Squeeze};
use crate::kernel::{Lister, Roster};
use crate::runtime::Kernel;

impl Bitboard {
    pub(in crate::kernel) fn bits_of_cells(&self) -> Vec<u8> {
        let first = self.cells[0].index();
        let mut bits = vec![0; self.cells[self.cells.len() - 1].index() + 1 - first];
        (0..).zip(&self.cells).for_each(|(bit, cell)| bits[cell.index() - first] = bit);
        bits
    }

    pub(in crate::kernel) fn list(
        &self,
        kernel: Kernel,
        lister: &Lister,
        keys: &[u64],
        roster: &mut Roster,
    ) {
        kernel.dispatch(
            #[inline(always)]
            || match self.goal.shade_bits() {
                0 | 1 => self.list_with::<1>(lister, keys, roster),
                _ => self.list_with::<MOST_PLANES>(lister, keys, roster),
            },
        );
    }

    #[inline(always)]
    fn list_with<const PLANES: usize>(&self, lister: &Lister, keys: &[u64], roster: &mut Roster) {
        let mut cells = [lister.gone(); 65];
        cells.iter_mut().zip(&self.cells).for_each(|(to, cell)| *to = cell.index() as u32);
        let spendable = (roster.spent_words > 0).then(|| Squeeze::new(self.pits | self.pickups));
        for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * self.words())) {
            let (boards, used) = (self.layout.unpack::<PLANES>(keys), keys.len() / self.words());
            for (shade, &colour) in self.goal.colours.iter().enumerate() {
                let mut rest = boards.pieces;
                for (number, &plane) in boards.planes.iter().enumerate() {
                    rest = rest & if shade >> number & 1 == 1 { plane } else { !plane };
                }
                for member in lister.members_of(colour) {
                    let column = &mut roster.cells[member * roster.count + first..][..used];
                    for (cell, set) in column.iter_mut().zip(rest.0) {
                        *cell = cells[set.trailing_zeros() as usize];
                    }
                    rest = rest & (rest - 1);
                }
            }
            if let Some(spendable) = &spendable {
                let spent = spendable.gather(boards.spent);
                roster.spent[first..][..used].copy_from_slice(&spent.0[..used]);
            }
        }
    }

    pub(in crate::kernel) fn pack_cells(
        &self,
        kernel: Kernel,
        lister: &Lister,
        cells: &[u32],
        keys: &mut [u64],
    ) {
        kernel.dispatch(
            #[inline(always)]
            || match self.goal.shade_bits() {
                0 | 1 => self.pack_cells_with::<1>(lister, cells, keys),
                _ => self.pack_cells_with::<MOST_PLANES>(lister, cells, keys),
            },
        );
    }

    #[inline(always)]
    fn pack_cells_with<const PLANES: usize>(
        &self,
        lister: &Lister,
        cells: &[u32],
        keys: &mut [u64],
    ) {
        let (members, first) = (lister.colours.len(), self.cells[0].index());
        let ranges: Vec<_> = self.goal.colours.iter().map(|&own| lister.members_of(own)).collect();
        for (cells, keys) in
            cells.chunks(LANES * members).zip(keys.chunks_mut(LANES * self.words()))
        {
            let mut boards = Boards::<PLANES>::empty();
            for (shade, range) in ranges.iter().enumerate() {
                let mut sets = Lanes::<u64>::zero();
                for (set, cells) in sets.0.iter_mut().zip(cells.chunks_exact(members)) {
                    for &cell in &cells[range.clone()] {
                        *set |= 1 << lister.bits[cell as usize - first];
                    }
                }
                boards.pieces |= sets;
                for plane in (0..PLANES).filter(|plane| shade >> plane & 1 == 1) {
                    boards.planes[plane] |= sets;
                }
            }
            self.layout.pack(&boards, keys);
        }
    }
}
