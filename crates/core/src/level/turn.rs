//! One move, piece by piece, for a program that shows it.

use super::{Colour, Fate, Level, Loss, Move, Position, Status, Travel};

/// All that one move did. [`Level::turn`] makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    position: Position,
    status: Status,
    paths: Vec<PiecePath>,
    /// Empty unless there are several.
    legs: Vec<Vec<PiecePath>>,
}

/// One piece's way through one move. Each place is a row and a column, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PiecePath {
    colour: Colour,
    heading: Move,
    waits: usize,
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
        let (position, travels) = self.travels(position, direction);
        let pieces = travels.chunk_by(|one, next| one.origin == next.origin);
        let paths = pieces.map(|legs| self.path(legs)).collect();
        let mut legs = Vec::new();
        if let Some(last @ 1..) = travels.iter().map(|travel| travel.leg as usize).max() {
            legs.resize(last + 1, Vec::new());
            travels.iter().for_each(|&it| legs[it.leg as usize].push(self.path(&[it])));
        }
        Turn { status: self.status(&position), position, paths, legs }
    }

    /// The position after a move, and the travels of one piece after another, each leg by leg.
    #[doc(hidden)]
    pub fn travels(&self, position: &Position, direction: Move) -> (Position, Vec<Travel>) {
        let mut travels = Vec::with_capacity(position.pieces.len());
        let after = self.travel(position, direction, |travel| travels.push(travel));
        travels.sort_unstable_by_key(|travel| (travel.origin, travel.leg));
        (after, travels)
    }

    /// One piece's path through some legs that follow each other.
    fn path(&self, legs: &[Travel]) -> PiecePath {
        let Travel { colour, heading, from, waits, .. } = legs[0];
        let onward = legs.iter().flat_map(|leg| self.route(leg).into_iter().skip(1));
        let cells = std::iter::once(from).chain(onward.map(|waypoint| waypoint.cell));
        let cells = cells.map(|cell| self.row_column(cell)).collect();
        PiecePath { colour, heading, waits: waits as usize, cells, fate: legs[legs.len() - 1].fate }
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

    /// The same paths in parts, to show one after another. A move has one *leg*, and one more for each
    /// time that a match made it again. A leg has a path for each piece that was still on the board.
    ///
    /// ```
    /// use tiltwise::{Fate, Level, Move};
    ///
    /// let level: Level = "match: red\ngoal: clear red\nG.R.\n...R".parse()?;
    /// let turn = level.turn(&level.start(), Move::Right);
    /// let legs = Vec::from_iter(turn.legs());
    /// assert_eq!((legs[0][0].to(), legs[0][1].fate()), ((0, 2), Fate::Matched));
    /// assert_eq!((legs[1].len(), legs[1][0].to()), (1, (0, 3)));
    /// assert_eq!(turn.paths()[0].cells().len(), 4);
    /// # Ok::<(), tiltwise::ReadError>(())
    /// ```
    pub fn legs(&self) -> impl Iterator<Item = &[PiecePath]> {
        let only = self.legs.is_empty().then_some(&self.paths);
        only.into_iter().chain(&self.legs).map(Vec::as_slice)
    }
}

impl PiecePath {
    /// The piece's colour.
    pub fn colour(&self) -> Colour {
        self.colour
    }

    /// The way that it went, or tried to go. See [`Rules::heading`](super::Rules::heading).
    pub fn heading(&self) -> Move {
        self.heading
    }

    /// For a box that was struck, the cells that other pieces went before it set off. Otherwise 0.
    pub fn waits(&self) -> usize {
        self.waits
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
