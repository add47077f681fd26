//! Bitboards as lists of cells, and back.

use super::{Bitboard, Boards, MOST_PLANES};
use crate::columns::{Members, PieceColumns, PieceRows};
use crate::lanes::{LANES, Lanes, Squeeze};
use tiltwise_core::runtime::Kernel;

impl Bitboard {
    pub(crate) fn bits_of_cells(&self) -> Vec<u8> {
        let first = self.cells[0].index();
        let mut bits = vec![0; self.cells[self.cells.len() - 1].index() + 1 - first];
        (0..).zip(&self.cells).for_each(|(bit, cell)| bits[cell.index() - first] = bit);
        bits
    }

    pub(crate) fn list(
        &self,
        kernel: Kernel,
        members: &Members,
        keys: &[u64],
        columns: &mut PieceColumns,
    ) {
        kernel.dispatch(
            #[inline(always)]
            || match self.goal.colour_bits() {
                0 | 1 => self.list_with::<1>(members, keys, columns),
                _ => self.list_with::<MOST_PLANES>(members, keys, columns),
            },
        );
    }

    #[inline(always)]
    fn list_with<const PLANES: usize>(
        &self,
        members: &Members,
        keys: &[u64],
        columns: &mut PieceColumns,
    ) {
        let mut cells = [members.gone; 65];
        cells.iter_mut().zip(&self.cells).for_each(|(to, cell)| *to = cell.index() as u32);
        let spendable = (columns.spent_words > 0).then(|| Squeeze::new(self.spendable));
        for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * self.words())) {
            let (boards, used) = (self.layout.unpack::<PLANES>(keys), keys.len() / self.words());
            for (colour_id, &colour) in self.goal.colours.iter().enumerate() {
                let mut rest = boards.of_colour(colour_id);
                for member in members.of(colour) {
                    let column = &mut columns.cells[member * columns.count + first..][..used];
                    for (cell, set) in column.iter_mut().zip(rest.0) {
                        *cell = cells[set.trailing_zeros() as usize];
                    }
                    rest = rest & (rest - 1);
                }
            }
            if let Some(spendable) = &spendable {
                let spent = spendable.gather(boards.spent);
                columns.spent[first..][..used].copy_from_slice(&spent.0[..used]);
            }
        }
    }

    pub(crate) fn pack_rows(
        &self,
        kernel: Kernel,
        members: &Members,
        rows: &PieceRows,
        keys: &mut [u64],
    ) {
        kernel.dispatch(
            #[inline(always)]
            || match self.goal.colour_bits() {
                0 | 1 => self.pack_rows_with::<1>(members, rows, keys),
                _ => self.pack_rows_with::<MOST_PLANES>(members, rows, keys),
            },
        );
    }

    #[inline(always)]
    fn pack_rows_with<const PLANES: usize>(
        &self,
        members: &Members,
        rows: &PieceRows,
        keys: &mut [u64],
    ) {
        let (count, first) = (members.colours.len(), self.cells[0].index());
        let ranges: Vec<_> = self.goal.colours.iter().map(|&own| members.of(own)).collect();
        let spendable = (self.spendable != 0).then(|| Squeeze::new(self.spendable));
        let batches = rows.cells.chunks(LANES * count).zip(keys.chunks_mut(LANES * self.words()));
        for (batch, (cells, keys)) in batches.enumerate() {
            let mut boards = Boards::<PLANES>::empty();
            if let Some(spendable) = &spendable {
                let used = cells.len() / count;
                boards.spent.0[..used].copy_from_slice(&rows.spent[batch * LANES..][..used]);
                boards.spent = spendable.scatter(boards.spent);
            }
            for (colour_id, range) in ranges.iter().enumerate() {
                let mut sets = Lanes::<u64>::zero();
                for (set, cells) in sets.0.iter_mut().zip(cells.chunks_exact(count)) {
                    for &cell in &cells[range.clone()] {
                        *set |= members.bits.get(cell as usize - first).map_or(0, |bit| 1 << bit);
                    }
                }
                boards.add(colour_id, sets);
            }
            self.layout.pack(&boards, keys);
        }
    }
}
