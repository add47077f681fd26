//! Keys as lists of cells and back, in batches, for searches that look at single pieces.

use std::ops::Range;

use super::Mover;
use super::mover::Engine;
use crate::level::{Cell, Colour, Piece, Position, Tile};

/// Where the pieces of some positions stand. The *members* are the start's pieces in the order of
/// their colours. Within a colour they stand in the order of their cells, and those gone come last.
#[derive(Default)]
pub(crate) struct Roster {
    pub(super) count: usize,
    /// Member by member.
    pub(super) cells: Vec<u32>,
    /// Position by position, a bit for each pit and pickup in the order of their cells.
    pub(super) spent: Vec<u64>,
    pub(super) spent_words: usize,
}

impl Roster {
    /// The number of positions.
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// The cell of one member in each position, or [`Lister::gone`].
    #[inline(always)]
    pub(crate) fn member(&self, member: usize) -> &[u32] {
        &self.cells[member * self.count..][..self.count]
    }

    /// Whether the level's pit or pickup of this number is spent.
    #[inline(always)]
    pub(crate) fn is_spent(&self, position: usize, number: usize) -> bool {
        self.spent[position * self.spent_words + number / 64] >> (number % 64) & 1 == 1
    }
}

pub(crate) struct Lister<'a> {
    mover: &'a Mover<'a>,
    pub(super) colours: Vec<Colour>,
    spendable: Vec<Cell>,
    /// On a bitboard, the bit of each cell from the first that has one.
    pub(super) bits: Vec<u8>,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(mover: &'a Mover<'a>) -> Self {
        let level = mover.level();
        let mut colours: Vec<_> = level.pieces().iter().map(|piece| piece.colour).collect();
        colours.sort_unstable();
        let bits = match &mover.engine {
            Engine::Bitboard(engine) => engine.bits_of_cells(),
            _ => Vec::new(),
        };
        Lister { mover, colours, spendable: level.cells_where(Tile::can_be_spent), bits }
    }

    /// The colour of each member.
    pub(crate) fn colours(&self) -> &[Colour] {
        &self.colours
    }

    pub(crate) fn members_of(&self, colour: Colour) -> Range<usize> {
        let before = self.colours.partition_point(|&other| other < colour);
        before..self.colours.partition_point(|&other| other <= colour)
    }

    /// The pits and pickups, by their numbers.
    pub(crate) fn spendable(&self) -> &[Cell] {
        &self.spendable
    }

    /// The cell of a member that has left or merged: one past the last.
    pub(crate) fn gone(&self) -> u32 {
        (self.mover.level().width() * self.mover.level().height()) as u32
    }

    pub(crate) fn list(&self, keys: &[u64], roster: &mut Roster) {
        roster.count = keys.len() / self.mover.words();
        roster.spent_words = self.spendable.len().div_ceil(64);
        roster.cells.clear();
        roster.cells.resize(roster.count * self.colours.len(), self.gone());
        roster.spent.clear();
        roster.spent.resize(roster.count * roster.spent_words, 0);
        match &self.mover.engine {
            Engine::Bitboard(engine) => engine.list(self.mover.kernel(), self, keys, roster),
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.list(self, keys, roster),
            ),
            _ => self.list_one_by_one(keys, roster),
        }
    }

    fn list_one_by_one(&self, keys: &[u64], roster: &mut Roster) {
        let colours = self.colours.last().map_or(0, |last| last.index() + 1);
        let first = |colour| self.members_of(Colour::new(colour)).start;
        for (number, key) in keys.chunks_exact(self.mover.words()).enumerate() {
            let position = self.mover.unpack(key);
            let mut next: Vec<usize> = (0..colours).map(first).collect();
            for piece in position.pieces {
                let member = &mut next[piece.colour.index()];
                roster.cells[*member * roster.count + number] = piece.cell.index() as u32;
                *member += 1;
            }
            for cell in position.spent {
                let bit = self.spendable.partition_point(|&other| other < cell);
                roster.spent[number * roster.spent_words + bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// Appends the keys of positions with every member present and nothing spent. `cells` lists them
    /// position by position, and members of one colour may stand in any order.
    pub(crate) fn pack(&self, cells: &[u32], keys: &mut Vec<u64>) {
        let (members, words, end) = (self.colours.len(), self.mover.words(), keys.len());
        keys.resize(end + cells.len() / members * words, 0);
        let keys = &mut keys[end..];
        match &self.mover.engine {
            Engine::Bitboard(engine) => engine.pack_cells(self.mover.kernel(), self, cells, keys),
            Engine::List(engine) => self.mover.kernel().dispatch(
                #[inline(always)]
                || engine.pack_cells(self, cells, keys),
            ),
            _ => {
                for (cells, key) in cells.chunks_exact(members).zip(keys.chunks_exact_mut(words)) {
                    key.copy_from_slice(&self.mover.pack(&self.position(cells)));
                }
            }
        }
    }

    /// The position with the members on these cells, and nothing spent.
    pub(crate) fn position(&self, cells: &[u32]) -> Position {
        let piece = |(&cell, &colour)| Piece { cell: Cell::new(cell as usize), colour };
        let mut pieces: Vec<_> = cells.iter().zip(&self.colours).map(piece).collect();
        pieces.retain(|piece| piece.cell.index() != self.gone() as usize);
        pieces.sort_unstable();
        Position::new(pieces, Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::{Lister, Mover, Roster};
    use crate::kernel::tests::visited;
    use crate::level::random;
    use crate::runtime::Kernel;

    #[test]
    fn every_engine_lists_and_packs_the_pieces_of_its_keys() {
        for seed in 0..400 {
            let level = random::level(seed, 2..=12, 1..=10);
            let positions = visited(&level, seed);
            let movers = Kernel::available().map(|kernel| Mover::new(&level, kernel));
            for mover in movers.chain([Mover::without_tables(&level, Kernel::Portable)]) {
                let (lister, mut roster) = (Lister::new(&mover), Roster::default());
                let keys: Vec<_> = positions.iter().flat_map(|at| mover.pack(at)).collect();
                lister.list(&keys, &mut roster);
                let (mut whole, mut expected, mut packed) = (Vec::new(), Vec::new(), Vec::new());
                for (number, position) in positions.iter().enumerate() {
                    let members = 0..level.pieces().len();
                    let cells: Vec<_> = members.map(|at| roster.member(at)[number]).collect();
                    assert!(lister.colours().iter().zip(&cells).is_sorted(), "seed {seed}");
                    assert_eq!(lister.position(&cells).pieces, position.pieces, "seed {seed}");
                    for (bit, &cell) in lister.spendable().iter().enumerate() {
                        assert_eq!(roster.is_spent(number, bit), position.is_spent(cell));
                    }
                    if position.pieces.len() == cells.len() && position.spent.is_empty() {
                        whole.extend(cells);
                        expected.extend(mover.pack(position));
                    }
                }
                if !whole.is_empty() {
                    lister.pack(&whole, &mut packed);
                    assert_eq!(packed, expected, "seed {seed}");
                }
            }
        }
    }
}
