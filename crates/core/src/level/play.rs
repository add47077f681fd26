//! The plain move. It defines the game, and every faster move is tested against it.

use super::{
    Ahead, Cell, Collision, Colour, Condition, Fate, Feature, Features, Level, Loss, Motion, Move,
    Piece, Position, Status, Tile, Travel,
};

/// The rules under which [`Tilt::one_at_a_time`] gives what the ticks do. All pieces start at once,
/// the same way, along the rows or columns. So a piece never catches up with one that still moves, and
/// each tile meets the pieces in the same order. The only piece that another can meet is the last
/// that halted in its line. Matching and the goal act only after a leg.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Outside, OneWay, Spike, Gate, ShutGate, Door, Button, Key, Swap, Match, Join])
};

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

    /// Whether the level has these pieces, and ground for them. A position of another level may fail.
    #[doc(hidden)]
    pub fn can_hold(&self, position: &Position) -> bool {
        let mut spare = [0usize; 256];
        self.pieces().iter().for_each(|piece| spare[piece.colour.index()] += 1);
        let cells = self.width() * self.height();
        let fits = |piece: &Piece| {
            let spare = &mut spare[piece.colour.index()];
            spare.checked_sub(1).map(|left| *spare = left).is_some()
                && piece.cell.index() < cells
                && self.tile_in(position, piece.cell).holds_a_piece()
        };
        position.spent.iter().all(|&cell| cell.index() < cells && self.tile(cell).can_be_spent())
            && position.pieces.iter().all(fits)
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
            Condition::Join(colour) => self.groups(&position.pieces, |it| it == colour).len() <= 1,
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

    /// One leg of a move: the ticks, before anything matches.
    pub(super) fn leg(
        &self,
        position: &Position,
        direction: Move,
        mut observe: impl FnMut(Travel),
    ) -> Position {
        if !COVERS.covers(self.features) {
            return self.leg_in_ticks(position, direction, &mut observe);
        }
        let mut tilt = Tilt::new(self, position, self.open_doors(position), observe);
        tilt.one_at_a_time(&position.pieces, direction);
        tilt.finish()
    }

    /// It is not generic, since the ticks are much code, and the one-file page must be small.
    fn leg_in_ticks(
        &self,
        position: &Position,
        direction: Move,
        observe: &mut dyn FnMut(Travel),
    ) -> Position {
        let mut tilt = Tilt::new(self, position, self.open_doors(position), observe);
        tilt.in_ticks(&position.pieces, direction);
        tilt.finish()
    }
}

/// A leg under way, and what each tile and each collision does to a piece.
pub(super) struct Tilt<'a, IsOpen, Observe> {
    pub(super) level: &'a Level,
    is_open: IsOpen,
    observe: Observe,
    /// The pieces that have come to rest so far, and what is used up.
    pub(super) after: Position,
}

impl<'a, IsOpen: Fn(Cell) -> bool, Observe: FnMut(Travel)> Tilt<'a, IsOpen, Observe> {
    pub(super) fn new(
        level: &'a Level,
        position: &Position,
        is_open: IsOpen,
        observe: Observe,
    ) -> Self {
        let after =
            Position::new(Vec::with_capacity(position.pieces.len()), position.spent.clone());
        Tilt { level, is_open, observe, after }
    }

    pub(super) fn finish(self) -> Position {
        let mut after = self.after;
        after.pieces.sort_unstable_by_key(|piece| piece.cell);
        Position { loss: self.level.loss(&after), ..after }
    }

    /// Moves each piece as far as it goes, the furthest along first.
    fn one_at_a_time(&mut self, pieces: &[Piece], direction: Move) {
        let (level, count) = (self.level, pieces.len());
        let lines = if direction.is_vertical() { level.width() } else { level.height() };
        let mut last_in_line = vec![None::<Piece>; if count > 1 { lines } else { 1 }];
        for turn in 0..count {
            let piece = pieces[if direction.ascends() { count - 1 - turn } else { turn }];
            let (row, column) = if count > 1 { level.row_column(piece.cell) } else { (0, 0) };
            let in_front = &mut last_in_line[if direction.is_vertical() { column } else { row }];
            let mut travel = Travel::of(piece, direction);
            travel.fate = loop {
                let onward = self.way_on(&travel).and_then(|next| match *in_front {
                    Some(other) if other.cell == next => Err(self.collide(&mut travel, other)),
                    _ => self.enter(&mut travel, next),
                });
                if let Err(fate) = onward {
                    break fate;
                }
            };
            *in_front = self.end(travel).or(*in_front);
        }
    }

    /// The cell that a piece enters next, other pieces aside, or else its fate.
    #[inline(always)]
    pub(super) fn way_on(&self, travel: &Travel) -> Result<Cell, Fate> {
        let next = match self.level.ahead(travel.to, travel.heading) {
            Ahead::Blocked => return Err(Fate::Halted),
            Ahead::Off => return Err(Fate::FellOff),
            Ahead::Cell(next) => next,
        };
        let is_shut = match self.level.tile(next) {
            Tile::Gate => self.after.is_spent(next),
            Tile::Door(_) => !(self.is_open)(next),
            _ => false,
        };
        if is_shut { Err(Fate::Halted) } else { Ok(next) }
    }

    /// The fate of a piece that runs into one which stands still.
    #[inline(always)]
    pub(super) fn collide(&self, travel: &mut Travel, other: Piece) -> Fate {
        let fate = self.collision(travel.colour, other.colour);
        if !fate.stays() {
            (travel.to, travel.steps) = (other.cell, travel.steps + 1);
        }
        fate
    }

    #[inline(always)]
    pub(super) fn collision(&self, colour: Colour, other: Colour) -> Fate {
        match self.level.rules().collision {
            Collision::Merge if colour == other => Fate::Merged,
            Collision::Cancel if colour == other => Fate::Cancelled,
            Collision::Block | Collision::Swap | Collision::Merge | Collision::Cancel => {
                Fate::Halted
            }
            Collision::Crash => Fate::Crashed,
        }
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

    /// Ends a piece's part in the leg, and returns the piece if it stays on the board.
    #[inline(always)]
    pub(super) fn end(&mut self, travel: Travel) -> Option<Piece> {
        self.after.loss = self.after.loss.or(self.level.loss_by(&travel));
        (self.observe)(travel);
        let stays = travel.fate.stays().then_some(Piece { cell: travel.to, colour: travel.colour });
        self.after.pieces.extend(stays);
        stays
    }
}
