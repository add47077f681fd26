//! How far the pieces are from the formation of the targets, wherever that stands.
//!
//! Where edges wrap and pieces step, a move that nothing blocks shifts them all round the board. So a
//! formation is cheap to move and hard to change, and the distance to the targets themselves misleads.
//! This is no bound: it only guides, and so may serve any rules.

use super::demands::targets;
use super::rating::{Ratings, Term};
use tiltwise_core::level::{Colour, Edge, Level, Motion};
use tiltwise_kernel::{ColumnCodec, PieceColumns};

/// A table has an entry for each cell and each shift.
const MOST_CELLS: usize = 256;
const LANES: usize = 32;

pub(super) struct Formation {
    /// For each colour that has a piece: by cell, and then by shift, the steps from the shifted cell
    /// to the nearest target that fits. A piece that is gone has a row of zeros.
    gaps: Vec<Vec<[u16; LANES]>>,
    /// By member, which table is its own.
    tables: Vec<usize>,
    /// The arrays in the row of one cell.
    row: usize,
}

impl Formation {
    pub(super) fn new(level: &Level, codec: &ColumnCodec) -> Option<Self> {
        let (rules, height, width) = (level.rules(), level.height(), level.width());
        let cells = height * width;
        if (rules.edge, rules.motion) != (Edge::Wrap, Motion::Step) || cells > MOST_CELLS {
            return None;
        }
        targets(level).next()?;
        let (palette, row) = (level.piece_colours(), cells.div_ceil(LANES));
        let table = |&colour: &Colour| {
            let gap = |cell: usize| {
                let around = |one: usize, other, side: usize| {
                    one.abs_diff(other).min(side - one.abs_diff(other))
                };
                let own = targets(level).filter(|&(_, wanted)| colour.fits(wanted));
                let steps = own.map(|(target, _)| level.row_column(target)).map(|(row, column)| {
                    around(cell / width, row, height) + around(cell % width, column, width)
                });
                steps.min().unwrap_or(0) as u16
            };
            let gaps = Vec::from_iter((0..cells).map(gap));
            let mut table = vec![[0; LANES]; (cells + 1) * row];
            for (cell, row) in table.chunks_mut(row).take(cells).enumerate() {
                // Lanes beyond the last shift repeat the first ones.
                for (shift, entry) in (0..cells).cycle().zip(row.as_flattened_mut()) {
                    let row = (cell / width + shift / width) % height;
                    *entry = gaps[row * width + (cell + shift) % width];
                }
            }
            table
        };
        let tables = codec.colours().iter().map(|own| palette.partition_point(|it| it < own));
        Some(Formation { gaps: palette.iter().map(table).collect(), tables: tables.collect(), row })
    }

    pub(super) fn bytes(&self) -> u64 {
        self.gaps.iter().map(|table| size_of_val(&table[..]) as u64).sum()
    }

    /// About the work for one position.
    pub(super) fn work(&self) -> u64 {
        (self.row * (self.tables.len() + 4)) as u64
    }

    #[inline(always)]
    pub(super) fn rate(&self, columns: &PieceColumns, ratings: &mut Ratings) {
        let (mut least, mut sums) = (vec![u16::MAX; columns.len()], Vec::new());
        for part in 0..self.row {
            sums.clear();
            sums.resize(columns.len(), [0; LANES]);
            for (member, &table) in self.tables.iter().enumerate() {
                for (sums, &cell) in sums.iter_mut().zip(columns.member(member)) {
                    let gaps = &self.gaps[table][cell as usize * self.row + part];
                    *sums = std::array::from_fn(|lane| sums[lane] + gaps[lane]);
                }
            }
            for (least, sums) in least.iter_mut().zip(&sums) {
                *least = sums.iter().fold(*least, |least, &sum| least.min(sum));
            }
        }
        ratings.add(Term::Matching, 1.0, least.iter().map(|&least| least.into()));
    }
}
