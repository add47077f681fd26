//! The four moves.

use std::fmt::{self, Write};

/// A tilt of the board, which shifts every piece. `Up` is towards the first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// `U`, towards the first row.
    Up,
    /// `D`, towards the last row.
    Down,
    /// `L`, towards the first column.
    Left,
    /// `R`, towards the last column.
    Right,
}

impl Move {
    /// The four moves, in the order `U`, `D`, `L`, `R`.
    pub const ALL: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

    /// The change of row and of column in one step.
    pub const fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self.index()]
    }
}

#[doc(hidden)]
impl Move {
    /// The move's place in [`Move::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    pub const fn letter(self) -> char {
        b"UDLR"[self.index()] as char
    }

    pub const fn opposite(self) -> Move {
        Move::ALL[self.index() ^ 1]
    }

    pub const fn is_vertical(self) -> bool {
        matches!(self, Move::Up | Move::Down)
    }

    /// The two moves at right angles to this one, in the order of [`Move::ALL`].
    pub const fn across(self) -> [Move; 2] {
        if self.is_vertical() { [Move::Left, Move::Right] } else { [Move::Up, Move::Down] }
    }

    /// Whether the move leads to cells of higher index.
    pub const fn ascends(self) -> bool {
        matches!(self, Move::Down | Move::Right)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char(self.letter())
    }
}

/// Moves as one word, such as `LDRDL`.
pub fn letters(moves: &[Move]) -> String {
    moves.iter().map(|direction| direction.letter()).collect()
}
