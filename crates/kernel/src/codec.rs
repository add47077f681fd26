//! Turns batches of keys into [`PieceColumns`] and back, on any engine.

use std::ops::Range;

use super::columns::{Members, PieceColumns};
use super::mover::{Engine, Mover};
use tiltwise_core::level::{Cell, Colour, Piece, Position, Tile};

pub struct ColumnCodec<'a> {
    mover: &'a Mover<'a>,
    members: Members,
    spendable: Vec<Cell>,
}

impl<'a> ColumnCodec<'a> {
    pub fn new(mover: &'a Mover<'a>) -> Self {
        let level = mover.level();
        let mut colours: Vec<_> = level.pieces().iter().map(|piece| piece.colour).collect();
        colours.sort_unstable();
        let bits = match &mover.engine {
            Engine::Bitboard(engine) => engine.bits_of_cells(),
            _ => Vec::new(),
        };
        let members = Members { colours, gone: (level.width() * level.height()) as u32, bits };
        ColumnCodec { mover, members, spendable: level.cells_where(Tile::can_be_spent) }
    }

    /// The colour of each member.
    pub fn colours(&self) -> &[Colour] {
        &self.members.colours
    }

    pub fn members_of(&self, colour: Colour) -> Range<usize> {
        self.members.of(colour)
    }

    /// The cells that can be used up, by their numbers.
    pub fn spendable(&self) -> &[Cell] {
        &self.spendable
    }

    pub fn list(&self, keys: &[u64], columns: &mut PieceColumns) {
        columns.count = keys.len() / self.mover.words();
        columns.spent_words = self.spendable.len().div_ceil(64);
        columns.cells.clear();
        columns.cells.resize(columns.count * self.members.colours.len(), self.members.gone);
        columns.spent.clear();
        columns.spent.resize(columns.count * columns.spent_words, 0);
        match &self.mover.engine {
            Engine::Bitboard(engine) => {
                engine.list(self.mover.kernel(), &self.members, keys, columns)
            }
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.list(&self.members, keys, columns),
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
                let bit = self.spendable.partition_point(|&other| other < cell);
                columns.spent[number * columns.spent_words + bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// Appends the keys of positions with every member present and nothing spent. `cells` lists them
    /// position by position, and members of one colour may stand in any order.
    pub fn pack(&self, cells: &[u32], keys: &mut Vec<u64>) {
        let (members, words, end) = (self.members.colours.len(), self.mover.words(), keys.len());
        keys.resize(end + cells.len() / members * words, 0);
        let keys = &mut keys[end..];
        match &self.mover.engine {
            Engine::Bitboard(engine) => {
                engine.pack_cells(self.mover.kernel(), &self.members, cells, keys)
            }
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.pack_cells(&self.members, cells, keys),
            ),
            _ => {
                for (cells, key) in cells.chunks_exact(members).zip(keys.chunks_exact_mut(words)) {
                    key.copy_from_slice(&self.mover.pack(&self.position(cells)));
                }
            }
        }
    }

    /// The position with the members on these cells, and nothing spent.
    pub fn position(&self, cells: &[u32]) -> Position {
        let piece = |(&cell, &colour)| Piece { cell: Cell::new(cell as usize), colour };
        let mut pieces: Vec<_> = cells.iter().zip(&self.members.colours).map(piece).collect();
        pieces.retain(|piece| piece.cell.index() != self.members.gone as usize);
        pieces.sort_unstable();
        Position::new(pieces, Vec::new())
    }
}
