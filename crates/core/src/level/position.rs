//! The state of a game between two moves.

use super::{Cell, Colour, Piece};

/// Where the pieces stand, and which pits, pickups, keys and gates are used up. It also remembers
/// a loss, so a lost position stays lost. The methods of its [`Level`](crate::level::Level) read it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// In the order of their cells.
    #[doc(hidden)]
    pub pieces: Vec<Piece>,
    /// Filled pits, taken pickups and keys, and gates that a piece has entered, in order.
    #[doc(hidden)]
    pub spent: Vec<Cell>,
    /// Set by the move that lost the game.
    pub(super) loss: Option<Loss>,
}

#[doc(hidden)]
impl Position {
    /// A position that no move has lost. Both lists are in the order of their cells.
    pub fn new(pieces: Vec<Piece>, spent: Vec<Cell>) -> Self {
        Position { pieces, spent, loss: None }
    }

    pub fn lost_by(self, loss: Loss) -> Self {
        Position { loss: Some(loss), ..self }
    }

    #[inline]
    pub fn is_spent(&self, cell: Cell) -> bool {
        self.spent.binary_search(&cell).is_ok()
    }

    #[inline]
    pub(super) fn spend(&mut self, cell: Cell) {
        self.spent.insert(self.spent.partition_point(|&other| other < cell), cell);
    }

    #[inline]
    pub fn colour_at(&self, cell: Cell) -> Option<Colour> {
        let found = self.pieces.binary_search_by_key(&cell, |piece| piece.cell);
        found.ok().map(|index| self.pieces[index].colour)
    }
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// Neither won nor lost.
    Playing,
    /// Every condition of the goal holds, and the game ends.
    Won,
    /// The game is lost.
    Lost,
}

/// Why a game is lost. [`Level::describe_loss`](crate::level::Level::describe_loss) puts it into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Loss {
    /// Two pieces met, and the rules make that a crash.
    #[error("two pieces crash")]
    Crash,
    /// A piece of this colour dropped into a hole or pit of another.
    #[error("a piece drops into a hole or pit of another colour")]
    WrongHole(Colour),
    /// A piece of this colour left the board, and the goal keeps that colour.
    #[error("a piece that must stay leaves the board")]
    KeptPieceLeft(Colour),
    /// Fewer pieces are left than the goal asks for.
    #[error("fewer than {0} pieces are left")]
    FewerThan(usize),
}
