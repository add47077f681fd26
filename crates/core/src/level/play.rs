//! The plain move. It defines the game, and every faster move is tested against it.

use super::{
    Ahead, Cell, Collision, Colour, Condition, Level, Loss, Motion, Move, Piece, Position, Status,
    Tile, Via, Waypoint,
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
    /// It left by the hole, pit or spike on its last cell.
    Sank,
    /// It lost the game in the hole or pit of another colour on its last cell.
    WrongHole,
    /// It lost the game against the piece just beyond its last cell.
    Crashed,
    /// It would slide for ever, and so left the board. Its way is one whole round.
    Endless,
}

/// One piece's way through one move. [`Level::route`] lists its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Travel {
    pub colour: Colour,
    pub from: Cell,
    pub to: Cell,
    /// The cells that it entered, portals aside.
    pub steps: u32,
    pub fate: Fate,
}

impl Travel {
    /// A piece that has not moved yet.
    pub(super) fn of(piece: Piece) -> Self {
        let Piece { cell, colour } = piece;
        Travel { colour, from: cell, to: cell, steps: 0, fate: Fate::Halted }
    }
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

    /// The ground of a cell, with what is used up as that has become.
    #[doc(hidden)]
    #[inline]
    pub fn tile_in(&self, position: &Position, cell: Cell) -> Tile {
        let tile = self.tile(cell);
        tile.when_spent().filter(|_| position.is_spent(cell)).unwrap_or(tile)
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
        self.kinds.targets - position.pieces.iter().filter(covers).count()
    }

    pub(super) fn pickups_left(&self, position: &Position) -> usize {
        let taken = position.spent.iter().filter(|&&cell| self.tile(cell) == Tile::Pickup);
        self.kinds.pickups - taken.count()
    }

    /// Every cell that a piece passed, from its first to its last, with both portals of each pair.
    #[doc(hidden)]
    pub fn route(&self, travel: &Travel, direction: Move) -> Vec<Waypoint> {
        let mut route = vec![Waypoint { cell: travel.from, via: Via::Step }];
        // On its way to the edge, a piece that falls off may pass more portals.
        for _ in 0..travel.steps + u32::from(travel.fate == Fate::FellOff) {
            self.follow(route[route.len() - 1].cell, direction, |waypoint| route.push(waypoint));
        }
        route
    }

    /// Makes a move, and tells `observe` how each piece travelled. A losing move is played to its
    /// end, so that it can be shown.
    #[doc(hidden)]
    pub fn travel(
        &self,
        position: &Position,
        direction: Move,
        observe: impl FnMut(Travel),
    ) -> Position {
        if position.loss.is_some() {
            return position.clone();
        }
        let mut tilt = Tilt::new(self, position, direction, self.open_doors(position), observe);
        match self.has_jumps() {
            true => tilt.in_ticks(&position.pieces),
            false => tilt.one_at_a_time(&position.pieces),
        }
        tilt.finish()
    }
}

/// A move under way, and what each tile and each collision does to a piece.
pub(super) struct Tilt<'a, IsOpen, Observe> {
    pub(super) level: &'a Level,
    direction: Move,
    is_open: IsOpen,
    observe: Observe,
    /// The pieces that have come to rest so far, and what is used up.
    after: Position,
}

impl<'a, IsOpen: Fn(Cell) -> bool, Observe: FnMut(Travel)> Tilt<'a, IsOpen, Observe> {
    pub(super) fn new(
        level: &'a Level,
        position: &Position,
        direction: Move,
        is_open: IsOpen,
        observe: Observe,
    ) -> Self {
        let after =
            Position::new(Vec::with_capacity(position.pieces.len()), position.spent.clone());
        Tilt { level, direction, is_open, observe, after }
    }

    pub(super) fn finish(self) -> Position {
        let mut after = self.after;
        after.pieces.sort_unstable_by_key(|piece| piece.cell);
        Position { loss: self.level.loss(&after), ..after }
    }

    /// Moves each piece as far as it goes, the furthest along first. Without jumps that gives what
    /// the ticks do: a piece never catches up with one that still moves, so each tile meets the pieces
    /// in the same order. The only piece that another can meet is the last that halted in its line.
    pub(super) fn one_at_a_time(&mut self, pieces: &[Piece]) {
        let (level, direction, count) = (self.level, self.direction, pieces.len());
        let lines = if direction.is_vertical() { level.width() } else { level.height() };
        let mut last_in_line = vec![None::<Piece>; if count > 1 { lines } else { 1 }];
        for turn in 0..count {
            let piece = pieces[if direction.ascends() { count - 1 - turn } else { turn }];
            let (row, column) = if count > 1 { level.row_column(piece.cell) } else { (0, 0) };
            let in_front = &mut last_in_line[if direction.is_vertical() { column } else { row }];
            let halted_on = |cell| in_front.filter(|it| it.cell == cell).map(|it| it.colour);
            let mut travel = Travel::of(piece);
            let fate = loop {
                let next = self.way_on(&mut travel, halted_on);
                if let Err(fate) = next.and_then(|next| self.enter(&mut travel, next)) {
                    break fate;
                }
            };
            *in_front = self.end(travel, fate).or(*in_front);
        }
    }

    /// The cell that a piece enters next, or else its fate. `halted_on` tells of pieces at rest.
    #[inline(always)]
    pub(super) fn way_on(
        &self,
        travel: &mut Travel,
        halted_on: impl Fn(Cell) -> Option<Colour>,
    ) -> Result<Cell, Fate> {
        let next = match self.level.ahead(travel.to, self.direction) {
            Ahead::Blocked => return Err(Fate::Halted),
            Ahead::Off => return Err(Fate::FellOff),
            Ahead::Cell(next) => next,
        };
        let is_shut = match self.level.tile(next) {
            Tile::Gate => self.after.is_spent(next),
            Tile::Door(_) => !(self.is_open)(next),
            _ => false,
        };
        if is_shut {
            return Err(Fate::Halted);
        }
        let Some(other) = halted_on(next) else { return Ok(next) };
        Err(match self.level.rules().collision {
            Collision::Merge if other == travel.colour => {
                (travel.to, travel.steps) = (next, travel.steps + 1);
                Fate::Merged
            }
            Collision::Merge | Collision::Block => Fate::Halted,
            Collision::Crash => Fate::Crashed,
        })
    }

    /// Advances a piece, and uses up what it finds there. The error is its fate, if that ends its way.
    #[inline(always)]
    pub(super) fn enter(&mut self, travel: &mut Travel, next: Cell) -> Result<(), Fate> {
        use Tile::*;
        (travel.to, travel.steps) = (next, travel.steps + 1);
        let tile = self.level.tile_in(&self.after, next);
        let onward = match tile {
            Hole(wanted) | Pit(wanted) if !travel.colour.fits(wanted) => {
                return Err(Fate::WrongHole);
            }
            Hole(_) | Pit(_) | Spike(_) => Err(Fate::Sank),
            Stop => Err(Fate::Halted),
            Floor | Pickup | Target(_) | OneWay(_) | Gate | Door(_) | Button(_) | Key(_) => {
                match self.level.rules().motion {
                    Motion::Step => Err(Fate::Halted),
                    Motion::Slide => Ok(()),
                }
            }
            Wall | Outside | Portal(_) | ShutGate => unreachable!("no way leads onto it"),
        };
        if tile.can_be_spent() {
            self.after.spend(next);
        }
        onward
    }

    /// Ends a piece's part in the move, and returns the piece if it stays on the board.
    #[inline(always)]
    pub(super) fn end(&mut self, travel: Travel, fate: Fate) -> Option<Piece> {
        let Travel { colour, to: cell, .. } = travel;
        self.after.loss = self.after.loss.or(match fate {
            Fate::Crashed => Some(Loss::Crash),
            Fate::WrongHole => Some(Loss::WrongHole(colour)),
            Fate::FellOff | Fate::Sank | Fate::Endless => {
                let is_kept = self.level.rules().wants(Condition::Keep(colour));
                is_kept.then_some(Loss::KeptPieceLeft(colour))
            }
            Fate::Halted | Fate::Merged => None,
        });
        (self.observe)(Travel { fate, ..travel });
        let stays = matches!(fate, Fate::Halted | Fate::Crashed).then_some(Piece { cell, colour });
        self.after.pieces.extend(stays);
        stays
    }
}
