//! Positions as a table with a column for each piece, for searches that look at single pieces.

use std::ops::Range;

use tiltwise_core::level::Colour;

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

    /// Whether the cell of this number, among those that can be, is used up.
    #[inline(always)]
    pub fn is_spent(&self, position: usize, number: usize) -> bool {
        self.spent[position * self.spent_words + number / 64] >> (number % 64) & 1 == 1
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
}

impl Members {
    pub(crate) fn of(&self, colour: Colour) -> Range<usize> {
        let before = self.colours.partition_point(|&other| other < colour);
        before..self.colours.partition_point(|&other| other <= colour)
    }
}
