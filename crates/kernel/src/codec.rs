//! Turns batches of keys into [`PieceColumns`] and back, on any engine.

use std::ops::Range;

use super::columns::{Members, PieceColumns, PieceRows};
use super::mover::{Engine, Mover};
use tiltwise_core::level::{Cell, Colour, Piece, Position, Tile};

#[derive(Clone, Copy)]
pub struct ColumnCodec<'a> {
    mover: &'a Mover<'a>,
    members: &'a Members,
}

impl<'a> ColumnCodec<'a> {
    pub fn new(mover: &'a Mover<'a>) -> Self {
        let members = mover.members.get_or_init(|| {
            let level = mover.level();
            let mut colours: Vec<_> = level.pieces().iter().map(|piece| piece.colour).collect();
            colours.sort_unstable();
            let bits = match &mover.engine {
                Engine::Bitboard(engine) => engine.bits_of_cells(),
                _ => Vec::new(),
            };
            let gone = (level.width() * level.height()) as u32;
            Members { colours, gone, bits, spendable: level.cells_where(Tile::can_be_spent) }
        });
        ColumnCodec { mover, members }
    }

    /// The cell of a member that has left or merged.
    pub fn gone(&self) -> u32 {
        self.members.gone
    }

    /// The words that tell what is used up in one position.
    pub fn spent_words(&self) -> usize {
        self.spendable().len().div_ceil(64)
    }

    /// The colour of each member.
    pub fn colours(&self) -> &'a [Colour] {
        &self.members.colours
    }

    pub fn members_of(&self, colour: Colour) -> Range<usize> {
        self.members.of(colour)
    }

    /// The cells that can be used up, by their numbers.
    pub fn spendable(&self) -> &'a [Cell] {
        &self.members.spendable
    }

    pub fn list(&self, keys: &[u64], columns: &mut PieceColumns) {
        columns.count = keys.len() / self.mover.words();
        columns.spent_words = self.spent_words();
        columns.cells.clear();
        columns.cells.resize(columns.count * self.members.colours.len(), self.members.gone);
        columns.spent.clear();
        columns.spent.resize(columns.count * columns.spent_words, 0);
        match &self.mover.engine {
            Engine::Bitboard(engine) => {
                engine.list(self.mover.kernel(), self.members, keys, columns)
            }
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.list(self.members, keys, columns),
            ),
            _ => self.list_one_by_one(keys, columns),
        }
    }

    fn list_one_by_one(&self, keys: &[u64], columns: &mut PieceColumns) {
        let colours = self.members.colours.last().map_or(0, |last| last.index() + 1);
        let first = |colour| self.members_of(Colour::new(colour)).start;
        for (number, key) in keys.chunks_exact(self.mover.words()).enumerate() {
            let position = self.mover.unpack(key);
            let mut next: Vec<usize> = (0..colours).map(first).collect();
            for piece in position.pieces {
                let member = &mut next[piece.colour.index()];
                columns.cells[*member * columns.count + number] = piece.cell.index() as u32;
                *member += 1;
            }
            for cell in position.spent {
                let bit = self.spendable().partition_point(|&other| other < cell);
                columns.spent[number * columns.spent_words + bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// Appends the keys of the rows. The level must have a piece.
    pub fn pack(&self, rows: &PieceRows, keys: &mut Vec<u64>) {
        let (members, words, end) = (self.members.colours.len(), self.mover.words(), keys.len());
        keys.resize(end + rows.cells.len() / members * words, 0);
        let keys = &mut keys[end..];
        match &self.mover.engine {
            Engine::Bitboard(engine) => {
                engine.pack_rows(self.mover.kernel(), self.members, rows, keys)
            }
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.pack_rows(self.members, rows, keys),
            ),
            _ => {
                for (number, key) in keys.chunks_exact_mut(words).enumerate() {
                    key.copy_from_slice(&self.mover.pack(&self.position(rows, number)));
                }
            }
        }
    }

    /// One of the rows as a position.
    pub fn position(&self, rows: &PieceRows, number: usize) -> Position {
        let (colours, words) = (self.colours(), self.spent_words());
        let piece = |(&cell, &colour)| Piece { cell: Cell::new(cell as usize), colour };
        let cells = &rows.cells[number * colours.len()..];
        let mut pieces: Vec<_> = cells.iter().zip(colours).map(piece).collect();
        pieces.retain(|piece| piece.cell.index() != self.members.gone as usize);
        pieces.sort_unstable();
        let is_spent =
            |&(bit, _): &(usize, _)| rows.spent[number * words + bit / 64] >> (bit % 64) & 1 == 1;
        let spent = self.spendable().iter().enumerate().filter(is_spent);
        Position::new(pieces, spent.map(|(_, &cell)| cell).collect())
    }
}
