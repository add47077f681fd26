//! The plain move. It defines the game, and every faster move is tested against it.

use super::{
    Ahead, Cell, Collision, Colour, Condition, Level, Loss, Motion, Move, Piece, Position, Status,
    Tile,
};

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
    /// It left by the hole or pit on its last cell.
    Sank,
    /// It lost the game in the hole or pit of another colour on its last cell.
    WrongHole,
    /// It lost the game against the piece just beyond its last cell.
    Crashed,
}

/// One piece's way through one move. It took every pickup between `from` and `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Travel {
    pub(crate) colour: Colour,
    pub(crate) from: Cell,
    pub(crate) to: Cell,
    pub(crate) fate: Fate,
}

impl Level {
    /// The position before any move.
    pub fn start(&self) -> Position {
        Position::new(self.pieces().to_vec(), Vec::new())
    }

    /// The position after one move, and how the game then stands. The level's limit plays no part.
    /// No move changes a position that is lost.
    ///
    /// # Panics
    ///
    /// May panic if `position` belongs to another level.
    pub fn play(&self, position: &Position, direction: Move) -> (Position, Status) {
        let after = self.travel(position, direction, |_| {});
        let status = self.status(&after);
        (after, status)
    }

    /// Whether the game is won, lost or still being played.
    pub fn status(&self, position: &Position) -> Status {
        if self.loss(position).is_some() {
            Status::Lost
        } else if self.rules().goal.iter().all(|&part| self.holds(part, position)) {
            Status::Won
        } else {
            Status::Playing
        }
    }

    /// Why the game is lost, if it is.
    pub fn loss(&self, position: &Position) -> Option<Loss> {
        let fewest = self.rules().fewest_pieces();
        position.loss.or((position.pieces.len() < fewest).then_some(Loss::FewerThan(fewest)))
    }

    /// The pieces of a position, each as its row, its column and its colour's name.
    pub fn pieces_in<'a>(
        &'a self,
        position: &'a Position,
    ) -> impl Iterator<Item = (usize, usize, &'a str)> + 'a {
        position.pieces.iter().map(|piece| {
            let (row, column) = self.row_column(piece.cell);
            (row, column, self.colour_name(piece.colour))
        })
    }

    /// The ground of a cell, with filled pits and taken pickups as floor.
    pub(crate) fn tile_in(&self, position: &Position, cell: Cell) -> Tile {
        let tile = self.tile(cell);
        if tile.can_be_spent() && position.is_spent(cell) { Tile::Floor } else { tile }
    }

    /// Whether one condition holds. [`Condition::Keep`] always does: to break it is a loss.
    pub fn holds(&self, condition: Condition, position: &Position) -> bool {
        match condition {
            Condition::Clear(colour) => position.pieces.iter().all(|piece| piece.colour != colour),
            Condition::Keep(_) => true,
            Condition::Left(count) => position.pieces.len() == count,
            Condition::Cover => self.bare_targets(position) == 0,
            Condition::Collect => self.pickups_left(position) == 0,
            Condition::Never => false,
        }
    }

    pub(super) fn bare_targets(&self, position: &Position) -> usize {
        let covers = |piece: &&Piece| matches!(self.tile(piece.cell), Tile::Target(wanted) if piece.colour.fits(wanted));
        self.targets - position.pieces.iter().filter(covers).count()
    }

    pub(super) fn pickups_left(&self, position: &Position) -> usize {
        let taken = position.spent.iter().filter(|&&cell| self.tile(cell) == Tile::Pickup);
        self.pickups - taken.count()
    }

    /// Makes a move, and tells `observe` how each piece travelled, the furthest along first. A losing
    /// move is played to its end, so that it can be shown.
    pub(crate) fn travel(
        &self,
        position: &Position,
        direction: Move,
        mut observe: impl FnMut(Travel),
    ) -> Position {
        if position.loss.is_some() {
            return position.clone();
        }
        let count = position.pieces.len();
        let mut after = Position::new(Vec::with_capacity(count), position.spent.clone());
        let mut loss = None;
        // The only piece that another can meet is the last one that halted in its row or column.
        let lines = if direction.is_vertical() { self.width() } else { self.height() };
        let mut last_in_line = vec![None; if count > 1 { lines } else { 1 }];
        for turn in 0..count {
            let piece = position.pieces[if direction.ascends() { count - 1 - turn } else { turn }];
            let (row, column) = if count > 1 { self.row_column(piece.cell) } else { (0, 0) };
            let in_front = &mut last_in_line[if direction.is_vertical() { column } else { row }];
            let (to, fate) = self.advance(piece, direction, *in_front, &mut after);
            let colour = piece.colour;
            if matches!(fate, Fate::Halted | Fate::Crashed) {
                *in_front = Some(Piece { cell: to, colour });
                after.pieces.extend(*in_front);
            }
            loss = loss.or(match fate {
                Fate::Crashed => Some(Loss::Crash),
                Fate::WrongHole => Some(Loss::WrongHole(colour)),
                Fate::FellOff | Fate::Sank if self.rules().wants(Condition::Keep(colour)) => {
                    Some(Loss::KeptPieceLeft(colour))
                }
                Fate::FellOff | Fate::Sank | Fate::Halted | Fate::Merged => None,
            });
            observe(Travel { colour, from: piece.cell, to, fate });
        }
        after.pieces.sort_unstable_by_key(|piece| piece.cell);
        let loss = loss.or_else(|| self.loss(&after));
        Position { loss, ..after }
    }

    /// Moves one piece as far as it goes, and spends the pits and pickups that it uses.
    fn advance(
        &self,
        piece: Piece,
        direction: Move,
        in_front: Option<Piece>,
        after: &mut Position,
    ) -> (Cell, Fate) {
        let mut at = piece.cell;
        loop {
            let next = match self.ahead(at, direction) {
                Ahead::Blocked => return (at, Fate::Halted),
                Ahead::Off => return (at, Fate::FellOff),
                Ahead::Cell(next) => next,
            };
            if let Some(other) = in_front.filter(|other| other.cell == next) {
                return match self.rules().collision {
                    Collision::Merge if other.colour == piece.colour => (next, Fate::Merged),
                    Collision::Merge | Collision::Block => (at, Fate::Halted),
                    Collision::Crash => (at, Fate::Crashed),
                };
            }
            let tile = self.tile_in(after, next);
            let fate = match tile {
                Tile::Hole(wanted) | Tile::Pit(wanted) if !piece.colour.fits(wanted) => {
                    return (next, Fate::WrongHole);
                }
                Tile::Hole(_) | Tile::Pit(_) => Some(Fate::Sank),
                Tile::Stop => Some(Fate::Halted),
                Tile::Floor | Tile::Pickup | Tile::Target(_) => match self.rules().motion {
                    Motion::Step => Some(Fate::Halted),
                    Motion::Slide => None,
                },
                Tile::Wall => unreachable!("a wall blocks the way to it"),
            };
            if tile.can_be_spent() {
                after.spent.insert(after.spent.partition_point(|&cell| cell < next), next);
            }
            match fate {
                Some(fate) => return (next, fate),
                None => at = next,
            }
        }
    }
}
