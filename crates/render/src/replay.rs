//! A game as a series of turns: how each piece travelled, and how the game ended.

use tiltwise_core::level::{Cell, Fate, Level, Loss, Move, Position, Status, Travel};

/// How far a falling piece gets past its last cell.
pub(crate) const OVERHANG: f32 = 0.7;

/// A place on the board as column and row, which may lie between cells.
pub type GridPoint = (f32, f32);

pub fn grid_point(level: &Level, cell: Cell) -> GridPoint {
    let (row, column) = level.row_column(cell);
    (column as f32, row as f32)
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    Lost(Loss),
    /// The level's limit is used up.
    OutOfMoves,
}

impl Ending {
    /// How the game stands after `played` moves.
    pub fn at(level: &Level, position: &Position, played: usize) -> Option<Ending> {
        match level.status(position) {
            Status::Won => Some(Ending::Won),
            Status::Lost => level.loss(position).map(Ending::Lost),
            Status::Playing => (level.limit() == Some(played)).then_some(Ending::OutOfMoves),
        }
    }
}

pub(crate) fn shifted((column, row): GridPoint, direction: Move, cells: f32) -> GridPoint {
    let (down, right) = direction.offset();
    (column + right as f32 * cells, row + down as f32 * cells)
}

/// Where a piece is last seen in a move.
fn end_point(level: &Level, travel: Travel) -> GridPoint {
    if travel.fate != Fate::FellOff {
        return grid_point(level, travel.to);
    }
    // It may fall from a portal, where it never stood.
    let last = level.route(&travel).last().map_or(travel.to, |waypoint| waypoint.cell);
    shifted(grid_point(level, last), travel.heading, OVERHANG)
}

/// One move of a game.
#[derive(Clone, Debug)]
pub struct AnimatedTurn {
    /// From 1.
    pub number: usize,
    pub(crate) direction: Move,
    pub before: Position,
    pub after: Position,
    /// In the order of the pieces in `before`, each leg by leg.
    pub(crate) travels: Vec<Travel>,
    pub ending: Option<Ending>,
}

impl AnimatedTurn {
    pub fn play(level: &Level, before: Position, direction: Move, number: usize) -> AnimatedTurn {
        let (after, travels) = level.travels(&before, direction);
        let ending = Ending::at(level, &after, number);
        AnimatedTurn { number, direction, before, after, travels, ending }
    }

    /// Whether the move did nothing at all. A game does not count such a move.
    pub fn is_idle(&self) -> bool {
        self.before == self.after
    }

    /// The place where the move lost the game, if it did.
    pub(crate) fn loss_point(&self, level: &Level) -> Option<GridPoint> {
        let Some(Ending::Lost(loss)) = self.ending else { return None };
        let is_cause = |travel: &Travel| match loss {
            Loss::FewerThan(_) => !travel.fate.stays(),
            _ => level.loss_by(travel) == Some(loss),
        };
        let cause = self.travels.iter().copied().find(is_cause)?;
        let beyond = if loss == Loss::Crash { 0.5 } else { 0.0 };
        Some(shifted(end_point(level, cause), cause.heading, beyond))
    }
}

/// The turns of `moves`, up to the end of the game.
pub fn turns<'a>(level: &'a Level, moves: &'a [Move]) -> impl Iterator<Item = AnimatedTurn> + 'a {
    let start = Some(level.start()).filter(|start| Ending::at(level, start, 0).is_none());
    (1..).zip(moves).scan(start, |position, (number, &direction)| {
        let turn = AnimatedTurn::play(level, position.take()?, direction, number);
        *position = turn.ending.is_none().then(|| turn.after.clone());
        Some(turn)
    })
}
