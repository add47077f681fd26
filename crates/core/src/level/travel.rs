//! What a move tells of each piece.

use super::{Cell, Colour, Level, Move, Piece, Via, Waypoint};

/// How a piece's part in a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It rests on its last cell, which may be where it began.
    Halted,
    /// It became one with the piece on its last cell.
    Merged,
    /// It left over the edge next to its last cell.
    FellOff,
    /// It left by the hole, pit or spike on its last cell.
    Sank,
    /// It lost the game in the hole or pit of another colour on its last cell.
    WrongHole,
    /// It lost the game against a piece just beyond its last cell.
    Crashed,
    /// It would slide for ever, and so left the board. Its way ends where it began.
    Endless,
    /// It and another of its colour, of which one ran into the other, vanished on its last cell.
    Cancelled,
    /// It vanished on its last cell, where it had come to rest touching one of its colour.
    Matched,
}

#[doc(hidden)]
impl Fate {
    /// Whether the piece is still on the board, on its last cell.
    #[inline]
    pub fn stays(self) -> bool {
        matches!(self, Fate::Halted | Fate::Crashed)
    }

    /// Whether the piece has left the board, which `keep` makes a loss.
    #[inline]
    pub fn leaves(self) -> bool {
        use Fate::*;
        match self {
            FellOff | Sank | Endless | Cancelled | Matched => true,
            Halted | Merged | Crashed | WrongHole => false,
        }
    }
}

/// One piece's way through one *leg* of a move. A move has one leg, and one more for each time that
/// a match makes it again. [`Level::route`] lists its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Travel {
    pub colour: Colour,
    /// Where the piece stood before the move.
    pub origin: Cell,
    /// From 0.
    pub leg: u32,
    pub heading: Move,
    pub from: Cell,
    pub to: Cell,
    /// The ticks for which a box waited until it was struck.
    pub waits: u32,
    /// The cells that it entered, portals aside.
    pub steps: u32,
    /// The ticks for which it stood on its last cell until it was cancelled.
    pub lingers: u32,
    pub fate: Fate,
}

impl Travel {
    /// A piece that has not moved yet.
    pub(super) fn of(Piece { cell, colour }: Piece, heading: Move) -> Self {
        let (origin, from, to, fate) = (cell, cell, cell, Fate::Halted);
        Travel { colour, origin, leg: 0, heading, from, to, waits: 0, steps: 0, lingers: 0, fate }
    }
}

#[doc(hidden)]
impl Level {
    /// Every cell that a piece passed, from its first to its last, with both portals of each pair.
    pub fn route(&self, travel: &Travel) -> Vec<Waypoint> {
        let mut route = vec![Waypoint { cell: travel.from, via: Via::Step }];
        // On its way to the edge, a piece that falls off may pass more portals.
        for _ in 0..travel.steps + u32::from(travel.fate == Fate::FellOff) {
            let last = route[route.len() - 1].cell;
            self.follow(last, travel.heading, |waypoint| route.push(waypoint));
        }
        route
    }
}
