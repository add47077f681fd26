//! Small boards that share their rules, but each have their own ground and make their own move.
//!
//! A search has one level and one direction in all lanes. Here each lane has a course of its own, and
//! the same `shift` moves them. To a lane's course, a hole is an edge that pieces fall over.

use std::ops::Range;

use super::Bitboard;
use super::boards::Boards;
use super::course::{Course, Moved};
use crate::lanes::{LANES, Lanes};
use crate::successors::Mark;
use tiltwise_core::level::{Cell, Colour, Draft, Edge, Level, Move, Piece, Status, Symbol, Tile};
use tiltwise_core::model::{Feature, Features, Model};
use tiltwise_core::runtime::Kernel;

/// The ground never changes and treats all colours alike, and a piece leaves by a hole just as it does
/// over the edge. So two sets of cells say all that a move depends on.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC.without(&[ThinWall, ColouredHole, Pit, Stop, Pickup, Collect]).with(&[Outside])
};
const PLANES: usize = 2;

/// The cells with a piece, and then the planes of their colour ids.
pub type SmallPosition = [u64; 1 + PLANES];

/// One board, as sets of cells.
#[derive(Clone, Copy, Default)]
pub struct SmallBoard {
    pub position: SmallPosition,
    walls: u64,
    holes: u64,
    targets: u64,
    /// The targets for one colour, as if they were pieces of that colour.
    wanted: SmallPosition,
}

/// The boards that are moved at once, one in each lane.
#[derive(Clone, Copy)]
pub struct BoardGroup {
    boards: Boards<PLANES>,
    walls: Lanes<u64>,
    holes: Lanes<u64>,
    targets: Lanes<u64>,
    wanted: [Lanes<u64>; 1 + PLANES],
}

impl Default for BoardGroup {
    fn default() -> Self {
        let (zero, boards) = (Lanes::zero(), Boards::empty());
        BoardGroup { boards, walls: zero, holes: zero, targets: zero, wanted: [zero; 1 + PLANES] }
    }
}

impl BoardGroup {
    pub const LANES: usize = LANES;

    #[inline]
    pub fn set(&mut self, lane: usize, board: &SmallBoard) {
        (self.walls.0[lane], self.holes.0[lane]) = (board.walls, board.holes);
        self.targets.0[lane] = board.targets;
        for (sets, set) in self.wanted.iter_mut().zip(board.wanted) {
            sets.0[lane] = set;
        }
        let Boards { pieces, planes: [low, high], .. } = &mut self.boards;
        [pieces.0[lane], low.0[lane], high.0[lane]] = board.position;
    }

    #[inline]
    pub fn position(&self, lane: usize) -> SmallPosition {
        let Boards { pieces, planes: [low, high], .. } = &self.boards;
        [pieces.0[lane], low.0[lane], high.0[lane]]
    }

    /// The bit and the colour id of each piece in a lane, in the order of their cells.
    #[inline]
    pub fn pieces(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> {
        let [pieces, low, high] = self.position(lane);
        crate::bits(pieces).map(move |bit| (bit, (low >> bit & 1 | (high >> bit & 1) << 1) as usize))
    }
}

/// What the boards share.
pub struct Assorted {
    /// It has the rules and a piece of each colour, but no ground of its own.
    rules: Bitboard,
    /// What every level must share with the first.
    first: Level,
    kernel: Kernel,
    /// The rectangle that has a bit for each cell.
    rows: Range<usize>,
    columns: Range<usize>,
    /// By direction, the cells from which it leads out of that.
    rims: [u64; 4],
}

/// A direction and a ground for each lane.
#[derive(Clone, Copy)]
struct Ways {
    rise: Lanes<u64>,
    fall: Lanes<u64>,
    open: Lanes<u64>,
    off: Lanes<u64>,
}

impl Course for Ways {
    const WINDS: bool = false;

    #[inline(always)]
    fn forward(&self, cells: Lanes<u64>) -> Lanes<u64> {
        cells.zip(self.rise, |it, by| it << (by % 64)).zip(self.fall, |it, by| it >> (by % 64))
    }

    #[inline(always)]
    fn back(&self, cells: Lanes<u64>) -> Lanes<u64> {
        Ways { rise: self.fall, fall: self.rise, ..*self }.forward(cells)
    }

    #[inline(always)]
    fn open(&self) -> Lanes<u64> {
        self.open
    }

    #[inline(always)]
    fn off(&self) -> Lanes<u64> {
        self.off
    }

    #[inline(always)]
    fn can_fall(&self) -> bool {
        true
    }

    #[inline(always)]
    fn slide<const N: usize>(&mut self, boards: Boards<N>) -> Boards<N> {
        self.advance_to_rest(boards)
    }
}

impl Assorted {
    /// For boards with no ground but where one of `levels` has some, and no colours but theirs and those
    /// of `symbols`. `None` if those are too many.
    pub fn new<'a>(
        levels: impl Iterator<Item = &'a Level> + Clone,
        symbols: impl Iterator<Item = Symbol>,
        kernel: Kernel,
    ) -> Option<Self> {
        let first = levels.clone().next().filter(|level| COVERS.covers(level.features()))?;
        let mut colours = Vec::from_iter(symbols.flat_map(|it| it.piece.into_iter().chain(it.tile.colour())));
        let (mut rows, mut columns) = (usize::MAX..0, usize::MAX..0);
        for level in levels {
            colours.extend(level.pieces().iter().map(|piece| piece.colour));
            for (cell, tile) in level.tiles() {
                colours.extend(tile.colour());
                // Where pieces fall, the rectangle must end where the grid does.
                if tile.is_ground() || first.rules().edge == Edge::Fall {
                    let (row, column) = level.row_column(cell);
                    rows = rows.start.min(row)..rows.end.max(row + 1);
                    columns = columns.start.min(column)..columns.end.max(column + 1);
                }
            }
            colours.sort_unstable();
            colours.dedup();
        }
        let (width, cells) = (columns.len(), rows.len() * columns.len());
        if !(1..=64).contains(&cells) || !(1..=1 << PLANES).contains(&colours.len()) {
            return None;
        }
        let rim = |is_on: &dyn Fn(usize) -> bool| (0..cells).filter(|&it| is_on(it)).map(|it| 1 << it).sum();
        let rims = [
            rim(&|bit| bit < width),
            rim(&|bit| bit + width >= cells),
            rim(&|bit| bit % width == 0),
            rim(&|bit| bit % width == width - 1),
        ];
        let rules = rules(first, &colours, kernel)?;
        Some(Assorted { rules, first: first.clone(), kernel, rows, columns, rims })
    }

    /// By colour id.
    pub fn colours(&self) -> &[Colour] {
        &self.rules.goal.colours
    }

    /// The row and the column of a bit.
    pub fn place(&self, bit: usize) -> (usize, usize) {
        (self.rows.start + bit / self.columns.len(), self.columns.start + bit % self.columns.len())
    }

    /// The same for each bit.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| (row, column)))
    }

    /// A level with these pieces. `None` unless it has the rules of the first, and those are covered.
    pub fn board(&self, level: &Level, pieces: &[Piece]) -> Option<SmallBoard> {
        let [own, first] = [level, &self.first].map(|level| {
            let (rules, colours) = (level.rules(), &level.draft().colours);
            (rules.motion, rules.edge, rules.collision, &rules.goal, colours)
        });
        if own != first || !COVERS.covers(level.features()) {
            return None;
        }
        let mut board = SmallBoard::default();
        for place @ (row, column) in self.places() {
            self.lay(&mut board, place, Symbol::tile(level.tile_at(row, column).unwrap_or(Tile::Outside)))?;
        }
        for piece in pieces {
            self.lay(&mut board, level.row_column(piece.cell), Symbol::piece(piece.colour))?;
        }
        Some(board)
    }

    /// Adds a tile or a piece at a row and a column. `None` if the tile is not covered.
    #[inline]
    pub fn lay(&self, board: &mut SmallBoard, (row, column): (usize, usize), symbol: Symbol) -> Option<()> {
        let bit = 1 << ((row - self.rows.start) * self.columns.len() + column - self.columns.start);
        let paint = |sets: &mut SmallPosition, colour| {
            let bits = u64::from(self.rules.goal.colour_id(colour)?) << 1 | 1;
            (0..).zip(sets).for_each(|(at, set)| *set |= bit * (bits >> at & 1));
            Some(())
        };
        match symbol.tile {
            Tile::Outside if self.first.rules().edge == Edge::Fall => board.holes |= bit,
            Tile::Outside | Tile::Wall => board.walls |= bit,
            Tile::Hole(None) => board.holes |= bit,
            Tile::Target(wanted) if self.rules.goal.cover.is_some() => {
                board.targets |= bit;
                wanted.map_or(Some(()), |colour| paint(&mut board.wanted, colour))?;
            }
            Tile::Floor | Tile::Target(_) => {}
            _ => return None,
        }
        symbol.piece.map_or(Some(()), |colour| paint(&mut board.position, colour))
    }

    /// How each game stands, if no move has lost it.
    pub fn statuses(&self, group: &BoardGroup) -> [Status; LANES] {
        self.judge(group, &Moved { boards: group.boards, lost: Lanes::zero(), gone: Lanes::zero() })
    }

    /// Makes a move in each of the first lanes, and tells how each game then stands. A losing move is
    /// played to its end, as the plain move is.
    pub fn play(&self, group: &mut BoardGroup, moves: &[Move]) -> [Status; LANES] {
        self.kernel.dispatch(
            #[inline(always)]
            || {
                let moved = self.rules.shift::<PLANES, false, _>(group.boards, &mut self.ways(group, moves));
                group.boards = moved.boards;
                self.judge(group, &moved)
            },
        )
    }

    #[inline(always)]
    fn ways(&self, group: &BoardGroup, moves: &[Move]) -> Ways {
        let (zero, width) = (Lanes::zero(), self.columns.len() as u64);
        let (mut ways, mut rim) = (Ways { rise: zero, fall: zero, open: zero, off: zero }, !zero);
        let shifts = [(0, width), (width, 0), (0, 1), (1, 0)];
        for (lane, direction) in (0..LANES).zip(moves) {
            (ways.rise.0[lane], ways.fall.0[lane]) = shifts[direction.index()];
            rim.0[lane] = self.rims[direction.index()];
        }
        let falls = if self.first.rules().edge == Edge::Fall { u64::MAX } else { 0 };
        ways.open = (!rim & !ways.back(group.walls | group.holes)).stored();
        ways.off = (rim & falls | !rim & ways.back(group.holes)).stored();
        ways
    }

    #[inline(always)]
    fn judge(&self, group: &BoardGroup, moved: &Moved<PLANES>) -> [Status; LANES] {
        let (Boards { pieces, planes, .. }, [choosy, low, high]) = (moved.boards, group.wanted);
        let is_bare = (group.targets & !pieces | (planes[0] ^ low | planes[1] ^ high) & choosy).nonzero();
        let marks = self.rules.judge(moved, Lanes::zero(), |it| it) & !(is_bare & u64::from(Mark::WON));
        marks.stored().0.map(|mark| match Mark(mark as u8) {
            mark if mark.is_lost() => Status::Lost,
            mark if mark.is_won() => Status::Won,
            _ => Status::Playing,
        })
    }
}

/// A bitboard that judges as `level` does, but for its targets.
fn rules(level: &Level, colours: &[Colour], kernel: Kernel) -> Option<Bitboard> {
    // With an open edge, it expects that pieces may leave.
    let mut draft = Draft::new(colours.len(), 1, level.rules().clone().with_edge(Edge::Fall)).ok()?;
    let pieces = colours.iter().enumerate();
    draft.pieces = pieces.map(|(at, &colour)| Piece { cell: Cell::new(at), colour }).collect();
    let mut board = Bitboard::new(&Model::new(&draft.finish().ok()?), kernel)?;
    board.goal.left = board.goal.left.map(|_| level.rules().fewest_pieces().min(65) as u32);
    Some(board)
}
