//! Positions as a table with a column for each piece, for searches that look at single pieces.

use std::ops::Range;

use tiltwise_core::level::{Cell, Colour};

/// Where the pieces of some positions stand. The *members* are the start's pieces in the order of
/// their colours. Within a colour they stand in the order of their cells, and those gone come last.
#[derive(Default)]
pub struct PieceColumns {
    pub(crate) count: usize,
    /// Member by member.
    pub(crate) cells: Vec<u32>,
    /// Position by position, a bit for each cell that can be used up, in order.
    pub(crate) spent: Vec<u64>,
    pub(crate) spent_words: usize,
}

impl PieceColumns {
    /// The number of positions.
    pub fn len(&self) -> usize {
        self.count
    }

    /// The cell of one member in each position, or one past the last cell if it is gone.
    #[inline(always)]
    pub fn member(&self, member: usize) -> &[u32] {
        &self.cells[member * self.count..][..self.count]
    }

    /// The cells of all members, one member after another.
    #[inline(always)]
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    /// A bit for each cell that can be used up, in order.
    #[inline(always)]
    pub fn spent(&self, position: usize) -> &[u64] {
        &self.spent[position * self.spent_words..][..self.spent_words]
    }

    /// The numbers of the cells that are used up.
    pub fn spent_numbers(&self, position: usize) -> impl Iterator<Item = usize> {
        let words = (0..).step_by(64).zip(self.spent(position));
        words.flat_map(|(first, &word)| bits(word).map(move |bit| first + bit))
    }

    /// [`PieceColumns::is_spent`] for each position.
    #[inline(always)]
    pub fn spent_column(&self, number: usize) -> impl Iterator<Item = bool> {
        (0..self.count).map(move |position| self.is_spent(position, number))
    }

    /// Whether the cell of this number, among those that can be, is used up.
    #[inline(always)]
    pub fn is_spent(&self, position: usize, number: usize) -> bool {
        self.spent[position * self.spent_words + number / 64] >> (number % 64) & 1 == 1
    }
}

/// The numbers of the bits of a set, from the lowest.
#[inline(always)]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Positions to be packed, one after another.
#[derive(Default)]
pub struct PieceRows {
    /// For each position, the cell of each member. Those of one colour may stand in any order.
    pub cells: Vec<u32>,
    /// For each position, its words of [`PieceColumns::spent`].
    pub spent: Vec<u64>,
}

impl PieceRows {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.spent.clear();
    }
}

/// What an engine must know of the members, to fill their columns.
pub(crate) struct Members {
    /// The colour of each member.
    pub(crate) colours: Vec<Colour>,
    /// The cell of a member that has left or merged: one past the last.
    pub(crate) gone: u32,
    /// On a bitboard, the bit of each cell from the first that has one.
    pub(crate) bits: Vec<u8>,
    pub(crate) spendable: Vec<Cell>,
}

impl Members {
    pub(crate) fn of(&self, colour: Colour) -> Range<usize> {
        let before = self.colours.partition_point(|&other| other < colour);
        before..self.colours.partition_point(|&other| other <= colour)
    }
}
