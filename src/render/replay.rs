//! The timing of a move: where each piece is at each moment.
//!
//! All pieces accelerate alike, so none can run into the one ahead.

use crate::level::{Cell, Fate, Level, Loss, Move, Position, Status, Tile, Travel};

/// The seconds that a piece takes over its first cell.
const FIRST_CELL: f32 = 0.16;
/// The seconds that a piece takes to drop out of sight.
pub(crate) const DROP: f32 = 0.24;
/// How far a falling piece gets past its last cell.
const OVERHANG: f32 = 0.7;

fn seconds_for(cells: f32) -> f32 {
    FIRST_CELL * cells.sqrt()
}

/// A place on the board as column and row, which may lie between cells.
pub(crate) type GridPoint = (f32, f32);

pub(crate) fn grid_point(level: &Level, cell: Cell) -> GridPoint {
    let (row, column) = level.row_column(cell);
    (column as f32, row as f32)
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Won,
    Lost(Loss),
    /// The level's limit is used up.
    OutOfMoves,
}

impl Ending {
    /// How the game stands after `played` moves.
    pub(crate) fn at(level: &Level, position: &Position, played: usize) -> Option<Ending> {
        match level.status(position) {
            Status::Won => Some(Ending::Won),
            Status::Lost => level.loss(position).map(Ending::Lost),
            Status::Playing => (level.limit() == Some(played)).then_some(Ending::OutOfMoves),
        }
    }
}

/// One piece's part in a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glide {
    pub(crate) travel: Travel,
    pub(crate) from: GridPoint,
    pub(crate) to: GridPoint,
    /// When it arrives.
    pub(crate) seconds: f32,
    /// Whether it then drops out of sight.
    pub(crate) drops: bool,
}

impl Glide {
    fn new(level: &Level, travel: Travel, direction: Move) -> Glide {
        let from = grid_point(level, travel.from);
        let (overhang, drops) = match travel.fate {
            Fate::Halted | Fate::Crashed => (0.0, false),
            Fate::Merged | Fate::Sank | Fate::Endless | Fate::WrongHole => (0.0, true),
            Fate::FellOff => (OVERHANG, true),
        };
        let to = shifted(grid_point(level, travel.to), direction, overhang);
        Glide { travel, from, to, drops, seconds: seconds_for(distance(from, to)) }
    }

    /// Where the piece is `time` seconds into the move, and its size, from 1 down to 0.
    pub(crate) fn pose(&self, time: f32) -> (GridPoint, f32) {
        let eased = |share: f32| share.clamp(0.0, 1.0).powi(2);
        let way = if time < self.seconds { eased(time / self.seconds) } else { 1.0 };
        let between = |from: f32, to: f32| from + (to - from) * way;
        let size = if self.drops { 1.0 - eased((time - self.seconds) / DROP) } else { 1.0 };
        ((between(self.from.0, self.to.0), between(self.from.1, self.to.1)), size)
    }
}

fn shifted((column, row): GridPoint, direction: Move, cells: f32) -> GridPoint {
    let (down, right) = direction.offset();
    (column + right as f32 * cells, row + down as f32 * cells)
}

fn distance(from: GridPoint, to: GridPoint) -> f32 {
    (to.0 - from.0).abs() + (to.1 - from.1).abs()
}

/// One move of a game, with the timing of each piece.
#[derive(Clone, Debug)]
pub(crate) struct AnimatedTurn {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) direction: Move,
    pub(crate) before: Position,
    pub(crate) after: Position,
    /// In the order of the pieces in `before`.
    pub(crate) glides: Vec<Glide>,
    pub(crate) ending: Option<Ending>,
}

impl AnimatedTurn {
    pub(crate) fn play(
        level: &Level,
        before: Position,
        direction: Move,
        number: usize,
    ) -> AnimatedTurn {
        let mut glides = Vec::with_capacity(before.pieces.len());
        let after = level
            .travel(&before, direction, |travel| glides.push(Glide::new(level, travel, direction)));
        glides.sort_unstable_by_key(|glide| glide.travel.from);
        let ending = Ending::at(level, &after, number);
        AnimatedTurn { number, direction, before, after, glides, ending }
    }

    /// Whether the move did nothing at all. A game does not count such a move.
    #[cfg(feature = "cli")]
    pub(crate) fn is_idle(&self) -> bool {
        self.before == self.after
    }

    /// When the last piece has come to rest or is gone.
    pub(crate) fn seconds(&self) -> f32 {
        let end = |glide: &Glide| glide.seconds + if glide.drops { DROP } else { 0.0 };
        self.glides.iter().map(end).fold(0.0, f32::max)
    }

    /// The pickups that the move takes and the pits that it fills, each with the time at which it
    /// disappears, in the order of their cells.
    pub(crate) fn spends(&self, level: &Level) -> Vec<(Cell, f32)> {
        let mut spends = Vec::new();
        for glide in self.glides.iter().filter(|_| self.before.spent != self.after.spent) {
            let onward = |&cell: &Cell| {
                level.draft().neighbour(cell, self.direction).filter(|_| cell != glide.travel.to)
            };
            for cell in std::iter::successors(Some(glide.travel.from), onward) {
                if self.after.is_spent(cell) && !self.before.is_spent(cell) {
                    let wait = if level.tile(cell) == Tile::Pickup { 0.0 } else { DROP };
                    spends.push((
                        cell,
                        seconds_for(distance(glide.from, grid_point(level, cell))) + wait,
                    ));
                }
            }
        }
        spends.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        spends.dedup_by_key(|spend| spend.0);
        spends
    }

    /// The place where the move lost the game, if it did.
    pub(crate) fn loss_point(&self) -> Option<GridPoint> {
        let Some(Ending::Lost(loss)) = self.ending else { return None };
        let is_cause = |glide: &&Glide| match loss {
            Loss::Crash => glide.travel.fate == Fate::Crashed,
            Loss::WrongHole(_) => glide.travel.fate == Fate::WrongHole,
            Loss::KeptPieceLeft(colour) => {
                glide.travel.colour == colour
                    && matches!(glide.travel.fate, Fate::Sank | Fate::FellOff)
            }
            Loss::FewerThan(_) => glide.drops,
        };
        let glide = self.glides.iter().find(is_cause)?;
        Some(shifted(glide.to, self.direction, if loss == Loss::Crash { 0.5 } else { 0.0 }))
    }
}

/// The turns of `moves`, up to the end of the game.
pub(crate) fn turns<'a>(
    level: &'a Level,
    moves: &'a [Move],
) -> impl Iterator<Item = AnimatedTurn> + 'a {
    let start = Some(level.start()).filter(|start| Ending::at(level, start, 0).is_none());
    (1..).zip(moves).scan(start, |position, (number, &direction)| {
        let turn = AnimatedTurn::play(level, position.take()?, direction, number);
        *position = turn.ending.is_none().then(|| turn.after.clone());
        Some(turn)
    })
}
