//! Tokens as lists of cells, and back.

use super::List;
use crate::columns::{Members, PieceColumns, PieceRows};
use crate::lanes::LANES;
use tiltwise_core::level::Cell;

impl List {
    #[inline(always)]
    pub(crate) fn list(&self, members: &Members, keys: &[u64], columns: &mut PieceColumns) {
        let (mut batch, mut words) = self.blank();
        let colours = self.tracks.goal.colours.iter();
        let firsts: Vec<_> = colours.map(|&colour| members.of(colour).start).collect();
        let (mut next, width) = (firsts.clone(), words.len());
        for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * width)) {
            self.read(keys, &mut words, &mut batch);
            for lane in 0..keys.len() / width {
                next.copy_from_slice(&firsts);
                for token in batch.tokens.iter().map(|token| token.0[lane] as usize) {
                    let Some(cell) = self.tracks.cells.get(token >> self.colour_bits) else {
                        break;
                    };
                    let member = &mut next[token & ((1 << self.colour_bits) - 1)];
                    columns.cells[*member * columns.count + first + lane] = cell.index() as u32;
                    *member += 1;
                }
                for (number, spent) in batch.spent.iter().enumerate() {
                    columns.spent[(first + lane) * columns.spent_words + number / 2] |=
                        u64::from(spent.0[lane]) << (number % 2 * 32);
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn pack_rows(&self, members: &Members, rows: &PieceRows, keys: &mut [u64]) {
        let (mut batch, mut words) = self.blank();
        let colour_id =
            |&colour| self.tracks.goal.colour_id(colour).expect("each piece has a colour id");
        let colour_ids: Vec<u32> = members.colours.iter().map(colour_id).collect();
        let (gone, spent_words) =
            (self.tracks.gone() << self.colour_bits, batch.spent.len().div_ceil(2));
        let batches =
            rows.cells.chunks(LANES * self.pieces).zip(keys.chunks_mut(LANES * words.len()));
        for (first, (cells, keys)) in (0..).step_by(LANES).zip(batches) {
            for (lane, cells) in cells.chunks_exact(self.pieces).enumerate() {
                for ((token, &cell), colour_id) in
                    batch.tokens.iter_mut().zip(cells).zip(&colour_ids)
                {
                    token.0[lane] = match cell == members.gone {
                        true => gone,
                        false => {
                            self.tracks.slot(Cell::new(cell as usize)) << self.colour_bits
                                | colour_id
                        }
                    };
                }
                for (number, spent) in batch.spent.iter_mut().enumerate() {
                    let word = rows.spent[(first + lane) * spent_words + number / 2];
                    spent.0[lane] = (word >> (number % 2 * 32)) as u32;
                }
            }
            self.network.sort(&mut batch.tokens);
            self.write(&batch, &mut words, keys);
        }
    }
}
