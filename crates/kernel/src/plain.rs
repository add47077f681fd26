//! The engine that takes every level: positions of any size, packed bit by bit and moved by the
//! plain move.

use super::lanes::bits_for;
use super::successors::{Mark, Successors, Traits};
use tiltwise_core::level::{Cell, Colour, Level, Move, Piece, Position, Status};
use tiltwise_core::model::Model;

/// A key holds the pieces, then one bit for each cell that can be used up. The pieces are a list of cells and
/// colours, or a bit for each cell and then the colours in order, whichever is shorter.
pub(crate) struct Plain<'a> {
    level: &'a Level,
    colours: Vec<Colour>,
    spendable: Vec<Cell>,
    colour_bits: usize,
    /// The bits of a cell in a list, where 0 is no piece. `None` for a bit for each cell.
    cell_bits: Option<usize>,
    /// Where the bits for what is used up begin.
    piece_bits: usize,
    /// It does not look for crossings: where there can be any, every move is marked as one.
    crossing: u8,
    /// See [`Model::paired`].
    paired: Vec<Colour>,
}

fn write(key: &mut [u64], at: usize, value: usize) {
    let spread = (value as u128) << (at % 64);
    for (word, part) in key[at / 64..].iter_mut().zip([spread as u64, (spread >> 64) as u64]) {
        *word |= part;
    }
}

fn read(key: &[u64], at: usize, bits: usize) -> usize {
    let word = |index| u128::from(key.get(index).copied().unwrap_or(0));
    ((word(at / 64) | word(at / 64 + 1) << 64) >> (at % 64)) as usize & ((1 << bits) - 1)
}

impl<'a> Plain<'a> {
    pub(crate) fn new(model: &Model<'a>) -> Self {
        let Model { level, features, .. } = *model;
        let colours = level.piece_colours();
        let (cells, pieces) = (level.width() * level.height(), level.pieces().len());
        let colour_bits = bits_for(colours.len().saturating_sub(1));
        let as_list = pieces * bits_for(cells);
        Plain {
            level,
            colours,
            spendable: level.cells_where(|tile| tile.can_be_spent()),
            colour_bits,
            cell_bits: (as_list <= cells).then_some(bits_for(cells)),
            piece_bits: as_list.min(cells) + pieces * colour_bits,
            crossing: if Traits::of(features).crosses { Mark::CROSSING } else { 0 },
            paired: model.paired(),
        }
    }

    pub(crate) fn words(&self) -> usize {
        (self.piece_bits + self.spendable.len()).div_ceil(64).max(1)
    }

    fn colour_at(&self, number: usize) -> usize {
        self.piece_bits - (number + 1) * self.colour_bits
    }

    pub(crate) fn pack(&self, position: &Position, key: &mut [u64]) {
        key.fill(0);
        for (number, piece) in position.pieces.iter().enumerate() {
            match self.cell_bits {
                Some(bits) => write(key, number * bits, piece.cell.index() + 1),
                None => write(key, piece.cell.index(), 1),
            }
            write(key, self.colour_at(number), self.colours.partition_point(|&c| c < piece.colour));
        }
        for cell in &position.spent {
            write(key, self.piece_bits + self.spendable.partition_point(|other| other < cell), 1);
        }
    }

    pub(crate) fn unpack(&self, key: &[u64]) -> Position {
        let piece = |(number, cell)| Piece {
            cell: Cell::new(cell),
            colour: self.colours[read(key, self.colour_at(number), self.colour_bits)],
        };
        let pieces = match self.cell_bits {
            Some(bits) => (0..self.level.pieces().len())
                .map_while(|number| read(key, number * bits, bits).checked_sub(1))
                .enumerate()
                .map(piece)
                .collect(),
            None => (0..self.level.width() * self.level.height())
                .filter(|&cell| key[cell / 64] >> (cell % 64) & 1 == 1)
                .enumerate()
                .map(piece)
                .collect(),
        };
        let is_spent = |&(number, _): &(usize, &Cell)| read(key, self.piece_bits + number, 1) == 1;
        let spent = self.spendable.iter().enumerate().filter(is_spent).map(|(_, &cell)| cell);
        Position::new(pieces, spent.collect())
    }

    pub(crate) fn expand(&self, keys: &[u64], directions: &[Move], out: &mut Successors) {
        let words = self.words();
        for (number, key) in keys.chunks_exact(words).enumerate() {
            let position = self.unpack(key);
            for (turn, &direction) in directions.iter().enumerate() {
                let (after, mark) = self.play(&position, direction);
                let at = turn * (keys.len() / words) + number;
                self.pack(&after, &mut out.keys[at * words..][..words]);
                out.marks[at] = mark;
            }
        }
    }

    #[inline]
    pub(crate) fn play(&self, position: &Position, direction: Move) -> (Position, Mark) {
        let (after, status) = self.level.play(position, direction);
        let sizes = |position: &Position| (position.pieces.len(), position.spent.len());
        let event = if sizes(&after) == sizes(position) { 0 } else { Mark::EVENT };
        let is_lone = |&it: &_| after.pieces.iter().filter(|piece| piece.colour == it).count() == 1;
        let mark = match status {
            _ if self.paired.iter().any(is_lone) => Mark::LOST,
            Status::Playing => event | self.crossing,
            Status::Won => event | Mark::WON,
            Status::Lost => Mark::LOST,
        };
        (after, Mark(mark))
    }
}
