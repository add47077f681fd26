//! One move, piece by piece, for a program that shows it.

use super::{Colour, Fate, Level, Loss, Move, Position, Status};

/// All that one move did. [`Level::turn`] makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    position: Position,
    status: Status,
    paths: Vec<PiecePath>,
}

/// One piece's way through one move. Each place is a row and a column, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PiecePath {
    colour: Colour,
    cells: Vec<(usize, usize)>,
    fate: Fate,
}

impl Level {
    /// Makes a move as [`Level::play`] does, and follows each piece through it. A losing move is
    /// played to its end, so that it can be shown.
    ///
    /// ```
    /// use tiltwise::{Colour, Fate, Level, Loss, Move};
    ///
    /// let level: Level = "rules: marble-escape\nR.#\nB.O".parse()?;
    /// let turn = level.turn(&level.start(), Move::Right);
    /// let [red, blue] = turn.paths() else { panic!("there are two pieces") };
    /// assert_eq!((red.cells(), red.fate()), (&[(0, 0), (0, 1)][..], Fate::Halted));
    /// assert_eq!((blue.to(), blue.fate()), ((1, 2), Fate::Sank));
    /// assert_eq!(turn.loss(), Some(Loss::KeptPieceLeft(Colour::BLUE)));
    /// # Ok::<(), tiltwise::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// May panic if `position` belongs to another level.
    pub fn turn(&self, position: &Position, direction: Move) -> Turn {
        let mut paths = Vec::with_capacity(position.pieces.len());
        let position = self.travel(position, direction, |travel| {
            let route = self.route(&travel, direction);
            let cells = route.iter().map(|waypoint| self.row_column(waypoint.cell)).collect();
            paths.push(PiecePath { colour: travel.colour, cells, fate: travel.fate });
        });
        paths.sort_unstable_by_key(PiecePath::from);
        Turn { status: self.status(&position), position, paths }
    }
}

impl Turn {
    /// The position after the move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position after the move, to play on from.
    pub fn into_position(self) -> Position {
        self.position
    }

    /// How the game stands after the move.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Why the game is lost, if it is.
    pub fn loss(&self) -> Option<Loss> {
        self.position.loss
    }

    /// A path for each piece, in the order in which [`Level::pieces_in`] listed them before the
    /// move. There is none if an earlier move had lost the game.
    pub fn paths(&self) -> &[PiecePath] {
        &self.paths
    }
}

impl PiecePath {
    /// The piece's colour.
    pub fn colour(&self) -> Colour {
        self.colour
    }

    /// Every cell that the piece passed, in order. A piece that did not move has one. Where it went
    /// through a portal, both of the pair are listed. Over a wrapping edge, the cell at the far end
    /// comes next.
    pub fn cells(&self) -> &[(usize, usize)] {
        &self.cells
    }

    /// Its first cell.
    pub fn from(&self) -> (usize, usize) {
        self.cells[0]
    }

    /// Its last cell.
    pub fn to(&self) -> (usize, usize) {
        self.cells[self.cells.len() - 1]
    }

    /// What became of it there.
    pub fn fate(&self) -> Fate {
        self.fate
    }
}
