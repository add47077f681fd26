//! Small boards that share their rules, each with its own ground, moved one position at a time.
//!
//! The other engines take microseconds to set up for a level, and then move many of its positions the
//! same way. Here a board is a few sets of cells, so samples and batches can go through millions. A
//! move has no branch that depends on the board, since the processor could not foresee it.

use std::ops::Range;

use tiltwise_core::level::{
    Collision, Colour, Condition, Edge, Level, Motion, Move, Piece, Status, Symbol, Tile,
};
use tiltwise_core::model::{Feature, Features};

/// The ground never changes, and treats all colours alike. A piece that would leave if it were alone
/// does so among others too, since those ahead of it leave first, and it holds up none behind it. The
/// others only queue. One that crashes halts as if it were blocked.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Merge, ThinWall, ColouredHole, Pit, Stop, Pickup, Collect])
        .with(&[Outside])
};
const MOST_COLOURS: usize = 4;

/// The cells with a piece, and those where its colour id has the low bit, and the high bit.
pub type SmallPosition = [u64; 3];

#[derive(Clone, Copy, Default)]
pub struct SmallBoard {
    pub position: SmallPosition,
    walls: u64,
    holes: u64,
    targets: u64,
    /// The targets for one colour, as if they were pieces of that colour.
    wanted: SmallPosition,
}

/// A board as one direction sees it.
#[derive(Clone, Copy)]
pub struct Way {
    /// How far a step rotates a bit.
    turn: u32,
    /// The cells that a piece can leave for the next, and those from which a lone one leaves the board.
    open: u64,
    exits: u64,
}

pub struct SmallMover {
    /// It has what every level must share.
    first: Level,
    /// By colour id: the colour, and every cell if the goal keeps it, or clears it.
    colours: Vec<Colour>,
    kept: [u64; MOST_COLOURS],
    cleared: [u64; MOST_COLOURS],
    /// With fewer pieces the game is lost, and with more it is not won.
    fewest: u32,
    most: u32,
    can_win: bool,
    covers: bool,
    /// The rectangle that has a bit for each cell.
    rows: Range<usize>,
    columns: Range<usize>,
    /// By direction: how far a step rotates a bit, and the cells from which it leads out.
    rims: [(u32, u64); 4],
    /// The most steps that a line of the rectangle has room for.
    steps: usize,
}

/// The pieces whose colour ids are in a set.
#[inline(always)]
fn among([pieces, low, high]: SmallPosition, set: &[u64; MOST_COLOURS]) -> u64 {
    pieces & (!high & (!low & set[0] | low & set[1]) | high & (!low & set[2] | low & set[3]))
}

impl SmallMover {
    /// For boards with no ground but where one of `levels` has some, and no colours but theirs and those
    /// of `symbols`. `None` if those are too many.
    pub fn new<'a>(
        levels: impl Iterator<Item = &'a Level> + Clone,
        symbols: impl Iterator<Item = Symbol>,
    ) -> Option<Self> {
        let first = levels.clone().next().filter(|level| COVERS.covers(level.features()))?;
        let (rules, mut colours) = (first.rules(), Vec::new());
        let mut note =
            |colour: Option<Colour>| colours.extend(colour.filter(|it| !colours.contains(it)));
        symbols.for_each(|symbol| {
            [symbol.piece, symbol.tile.colour()].into_iter().for_each(&mut note)
        });
        let (mut top, mut bottom, mut left, mut right) = (usize::MAX, 0, usize::MAX, 0);
        for level in levels {
            level.pieces().iter().for_each(|piece| note(Some(piece.colour)));
            // Where pieces fall, the rectangle must end where the grid does.
            for (cell, tile) in
                level.tiles().filter(|it| it.1.is_ground() || rules.edge == Edge::Fall)
            {
                let (row, column) = level.row_column(cell);
                (top, bottom, left, right) =
                    (top.min(row), bottom.max(row), left.min(column), right.max(column));
                note(tile.colour());
            }
        }
        let (rows, columns) = (top..bottom + 1, left..right + 1);
        let (width, cells) = (columns.len(), rows.len() * columns.len());
        if !(1..=64).contains(&cells) || colours.len() > MOST_COLOURS {
            return None;
        }
        let rim = |turn: usize, is_on: &dyn Fn(usize) -> bool| {
            (turn as u32, (0..cells).filter(|&bit| is_on(bit)).map(|bit| 1 << bit).sum())
        };
        let wanted = |condition: fn(Colour) -> Condition| {
            let is_wanted = |id| colours.get(id).is_some_and(|&it| rules.wants(condition(it)));
            std::array::from_fn(|id| if is_wanted(id) { u64::MAX } else { 0 })
        };
        let most = (0..=64).find(|&count| rules.wants(Condition::Left(count)));
        Some(SmallMover {
            kept: wanted(Condition::Keep),
            cleared: wanted(Condition::Clear),
            fewest: rules.fewest_pieces().min(65) as u32,
            most: most.unwrap_or(64) as u32,
            can_win: !rules.wants(Condition::Never),
            covers: rules.wants(Condition::Cover),
            rims: [
                rim(64 - width, &|bit| bit < width),
                rim(width, &|bit| bit + width >= cells),
                rim(63, &|bit| bit % width == 0),
                rim(1, &|bit| bit % width == width - 1),
            ],
            steps: rows.len().max(width) - 1,
            first: first.clone(),
            colours,
            rows,
            columns,
        })
    }

    /// By colour id.
    pub fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// The row and the column of each bit.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| (row, column)))
    }

    /// A level with these pieces. `None` unless it has the rules of the first, and those are covered.
    pub fn board(&self, level: &Level, pieces: &[Piece]) -> Option<SmallBoard> {
        let [own, first] = [level, &self.first].map(|level| {
            let (rules, colours) = (level.rules(), &level.draft().colours);
            (rules.motion, rules.edge, rules.collision, &rules.goal, colours)
        });
        let mut board =
            (own == first && COVERS.covers(level.features())).then(SmallBoard::default)?;
        for place @ (row, column) in self.places() {
            self.lay(
                &mut board,
                place,
                Symbol::tile(level.tile_at(row, column).unwrap_or(Tile::Outside)),
            )?;
        }
        for piece in pieces {
            self.lay(&mut board, level.row_column(piece.cell), Symbol::piece(piece.colour))?;
        }
        Some(board)
    }

    /// Adds a tile or a piece at a row and a column. `None` if the tile is not covered.
    #[inline]
    pub fn lay(
        &self,
        board: &mut SmallBoard,
        (row, column): (usize, usize),
        symbol: Symbol,
    ) -> Option<()> {
        let bit = 1 << ((row - self.rows.start) * self.columns.len() + column - self.columns.start);
        let paint = |sets: &mut SmallPosition, colour| {
            let bits = (self.colours.iter().position(|&it| it == colour)? as u64) << 1 | 1;
            (0..).zip(sets).for_each(|(at, set)| *set |= bit * (bits >> at & 1));
            Some(())
        };
        match symbol.tile {
            Tile::Outside if self.first.rules().edge == Edge::Fall => board.holes |= bit,
            Tile::Outside | Tile::Wall => board.walls |= bit,
            Tile::Hole(None) => board.holes |= bit,
            Tile::Target(wanted) if self.covers => {
                board.targets |= bit;
                wanted.map_or(Some(()), |colour| paint(&mut board.wanted, colour))?;
            }
            Tile::Floor | Tile::Target(_) => {}
            _ => return None,
        }
        symbol.piece.map_or(Some(()), |colour| paint(&mut board.position, colour))
    }

    #[inline(always)]
    pub fn way(&self, board: &SmallBoard, direction: Move) -> Way {
        let ((turn, rim), rules) = (self.rims[direction.index()], &self.first.draft().rules);
        let open = !rim & !(board.walls | board.holes).rotate_right(turn);
        let mut exits =
            !rim & board.holes.rotate_right(turn) | if rules.edge == Edge::Fall { rim } else { 0 };
        if rules.motion == Motion::Slide {
            (0..self.steps).for_each(|_| exits |= open & exits.rotate_right(turn));
        }
        Way { turn, open, exits }
    }

    /// The position after a move, and how the game then stands. A losing move is played to its end, as
    /// the plain move is.
    #[inline(always)]
    pub fn play(
        &self,
        board: &SmallBoard,
        way: &Way,
        before: SmallPosition,
    ) -> (SmallPosition, Status) {
        let (Way { turn, open, exits }, rules) = (*way, &self.first.draft().rules);
        let (mut after, has_high) = (before.map(|set| set & !exits), self.colours.len() > 2);
        let advance = |[pieces, low, high]: SmallPosition, movers: u64| {
            let shifted = |set: u64| set & !movers | (set & movers).rotate_left(turn);
            [shifted(pieces), shifted(low), if has_high { shifted(high) } else { 0 }]
        };
        let stuck = if rules.motion == Motion::Slide {
            // A piece waits for the cell ahead to be empty. A queue is shorter by as much as it waits.
            for _ in 0..self.steps {
                after = advance(after, after[0] & open & !after[0].rotate_right(turn));
            }
            after[0]
        } else {
            let mut stuck = after[0] & !open;
            (0..self.steps).for_each(|_| stuck |= after[0] & stuck.rotate_right(turn));
            after = advance(after, after[0] & !stuck);
            stuck
        };
        let crashed = if rules.collision == Collision::Crash { stuck & open } else { 0 };
        (after, self.judge(board, after, crashed | among(before, &self.kept) & exits))
    }

    /// How the game stands at a board's own position.
    pub fn status(&self, board: &SmallBoard) -> Status {
        self.judge(board, board.position, 0)
    }

    /// `fatal` is not empty if the move has lost.
    #[inline(always)]
    fn judge(&self, board: &SmallBoard, position: SmallPosition, fatal: u64) -> Status {
        let (mut lacking, mut is_lost) = (among(position, &self.cleared), fatal != 0);
        if self.covers {
            let ([pieces, low, high], [choosy, wanted_low, wanted_high]) = (position, board.wanted);
            lacking |= board.targets & !pieces | choosy & (low ^ wanted_low | high ^ wanted_high);
        }
        if (self.fewest, self.most) != (0, 64) {
            is_lost |= position[0].count_ones() < self.fewest;
            lacking |= u64::from(position[0].count_ones() > self.most);
        }
        let is_won = (lacking == 0) & self.can_win;
        [Status::Playing, Status::Won, Status::Lost, Status::Lost]
            [usize::from(is_won) + 2 * usize::from(is_lost)]
    }
}
