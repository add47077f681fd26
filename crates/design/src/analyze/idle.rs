//! The pieces, walls and other tiles that a level can do without.

use super::solutions::{self, Shortest};
use super::survey::Survey;
use crate::graph::Explorer;
use tiltwise_core::level::{Cell, Edge, Level, Move, Tile};
use tiltwise_core::runtime::{Context, Stop};

/// The work of a bounded effort. One unit is the time that a search takes for a position on a bitboard.
const BOUNDED_WORK: u64 = 2_000_000;
/// The work of a search, beside that of its positions: for its tables, and for each depth.
const WORK_PER_CELL: u64 = 2;
const WORK_PER_DEPTH: u64 = 16;
/// What an idle part takes until it is printed.
const BYTES_PER_PART: u64 = 256;

/// A piece, a wall or another tile that a level can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IdlePart {
    pub(super) kind: PartKind,
    pub(super) cell: (usize, usize),
    pub(super) side: Option<Move>,
}

/// What an [`IdlePart`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartKind {
    /// A wall that fills its cell.
    Wall,
    /// A wall on one side of its cell.
    ThinWall,
    /// A piece that starts on the cell.
    Piece,
    /// Any other tile, such as a stop or a target. Both portals of an idle pair are listed.
    Tile(Tile),
}

impl IdlePart {
    /// What it is.
    pub fn kind(&self) -> PartKind {
        self.kind
    }

    /// The row and the column of its cell, from 0.
    pub fn cell(&self) -> (usize, usize) {
        self.cell
    }

    /// For a thin wall, the side of the cell on which it stands.
    pub fn side(&self) -> Option<Move> {
        self.side
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Idle {
    pub(super) parts: Vec<IdlePart>,
    /// The parts that the effort or a budget did not suffice to test.
    pub(super) untested: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleEffort {
    Skipped,
    Bounded,
    Thorough,
}

/// Compares the solution with those of the level without some part.
struct Comparison<'a> {
    level: &'a Level,
    solution: &'a [Move],
    is_unique: bool,
    context: &'a Context,
    work_left: u64,
    /// Once this is set, no more parts are tested.
    stop: Option<Stop>,
}

/// The idle parts, and the budget that ended the test early, if one did.
pub(super) fn find(
    level: &Level,
    solution: &[Move],
    is_unique: bool,
    survey: Option<&Survey>,
    effort: IdleEffort,
    context: &Context,
) -> (Idle, Option<Stop>) {
    let work_left = if effort == IdleEffort::Thorough { u64::MAX } else { BOUNDED_WORK };
    let mut comparison = Comparison { level, solution, is_unique, context, work_left, stop: None };
    let surveyed = |part: IdlePart| {
        let cell = level.cell(part.cell.0, part.cell.1);
        let is_tile = matches!(part.kind, PartKind::Wall | PartKind::Tile(_));
        survey.filter(|_| is_tile)?.is_idle(cell, level.tile(cell))
    };
    let replay = replay_work(level, solution);
    let (mut parts_left, mut untested) = (Vec::new(), 0);
    // A replay rules out most parts cheaply, so replays come first. They get half of the work.
    for part in parts(level) {
        let may_be_idle = surveyed(part).or_else(|| {
            let is_allowed = comparison.work_left >= work_left / 2 + replay;
            (is_allowed && comparison.spend(replay))
                .then(|| without(level, part).verify(solution).wins())
        });
        let fits = || context.require(BYTES_PER_PART * (parts_left.len() as u64 + 1)).is_ok();
        match may_be_idle {
            Some(false) => {}
            Some(true) if fits() => parts_left.push(part),
            _ => untested += 1,
        }
    }
    parts_left.retain(|&part| {
        let is_idle = surveyed(part).or_else(|| comparison.is_still_best_without(part));
        untested += usize::from(is_idle.is_none());
        is_idle == Some(true)
    });
    (Idle { parts: parts_left, untested }, comparison.stop)
}

/// The work of copying the level and replaying its solution. Each move copies all that is used up.
fn replay_work(level: &Level, solution: &[Move]) -> u64 {
    let spendable = level.tiles().filter(|(_, tile)| tile.can_be_spent()).count();
    let per_piece = 8 + level.width().max(level.height()) / 32;
    let per_move = per_piece * level.pieces().len() + spendable / 32;
    (level.width() * level.height() / 4 + spendable + solution.len() * per_move) as u64
}

/// The cell of each idle part, as a thorough analysis finds them.
pub(crate) fn idle_cells(
    level: &Level,
    shortest: &Shortest,
    context: &Context,
) -> Result<Vec<Cell>, Stop> {
    let Shortest { moves, is_unique, .. } = shortest;
    let (idle, stop) = find(level, moves, *is_unique, None, IdleEffort::Thorough, context);
    let cells = idle.parts.iter().map(|part| level.cell(part.cell.0, part.cell.1));
    if idle.untested > 0 { Err(stop.unwrap_or(Stop::Memory)) } else { Ok(cells.collect()) }
}

impl Comparison<'_> {
    /// False if that much work is not left, or a budget has run out.
    fn spend(&mut self, work: u64) -> bool {
        let Some(left) = self.work_left.checked_sub(work) else { return false };
        self.stop = self.stop.or_else(|| self.context.check().err());
        self.work_left = left;
        self.stop.is_none()
    }

    /// Judges a part without which the solution still wins. `None` if that is too costly.
    fn is_still_best_without(&mut self, part: IdlePart) -> Option<bool> {
        let cells = (self.level.width() * self.level.height()) as u64;
        let level = self.spend(WORK_PER_CELL * cells).then(|| without(self.level, part))?;
        self.is_still_best(&level).unwrap_or_else(|stop| {
            // The next part's search may need less memory.
            self.stop = Some(stop).filter(|&stop| stop != Stop::Memory);
            None
        })
    }

    fn is_still_best(&mut self, level: &Level) -> Result<Option<bool>, Stop> {
        let mut explorer = Explorer::new(level, [level.start()], self.context)?;
        let work_per_position = explorer.work_per_position();
        while explorer.graph.first_win.is_none() {
            let positions = explorer.graph.layer(explorer.graph.depth()).len() as u64;
            let work = WORK_PER_DEPTH + positions * work_per_position;
            let Some(left) = self.work_left.checked_sub(work) else { return Ok(None) };
            self.work_left = left;
            explorer.advance()?;
        }
        let graph = &explorer.graph;
        Ok(Some(
            graph.depth() == self.solution.len()
                && (!self.is_unique || solutions::count(graph, self.context)? == 1u8.into()),
        ))
    }
}

/// Tells the cells of a whole ring of walls around the board.
pub(crate) fn is_frame(level: &Level) -> impl Fn(Cell) -> bool {
    let draft = level.draft();
    let is_framed = level.tiles().all(|(cell, tile)| tile == Tile::Wall || !draft.is_outer(cell));
    move |cell| is_framed && draft.is_outer(cell)
}

/// Every piece, tile and thin wall, but for what outlines the board: a frame, the outside, and thin
/// walls on a walled edge.
pub(crate) fn parts(level: &Level) -> impl Iterator<Item = IdlePart> {
    let draft = level.draft();
    let part = |kind, cell, side| IdlePart { kind, cell: level.row_column(cell), side };
    let is_frame = is_frame(level);
    let tiles = level.tiles().filter_map(move |(cell, tile)| match tile {
        Tile::Floor | Tile::Outside => None,
        Tile::Wall => (!is_frame(cell)).then(|| part(PartKind::Wall, cell, None)),
        _ => Some(part(PartKind::Tile(tile), cell, None)),
    });
    let edge_blocks = level.rules().edge == Edge::Wall;
    let is_listed = move |&(cell, side): &(Cell, Move)| {
        draft.has_thin_wall(cell, side)
            && draft.neighbour(cell, side).map_or(!edge_blocks, |_| side.ascends())
    };
    let sides = level.tiles().flat_map(|(cell, _)| Move::ALL.map(|side| (cell, side)));
    (level.pieces().iter().map(move |piece| part(PartKind::Piece, piece.cell, None)))
        .chain(tiles)
        .chain(
            sides
                .filter(is_listed)
                .map(move |(cell, side)| part(PartKind::ThinWall, cell, Some(side))),
        )
}

pub(super) fn without(level: &Level, part: IdlePart) -> Level {
    let mut draft = level.draft().clone();
    draft.rules.limit = None;
    let cell = level.cell(part.cell.0, part.cell.1);
    match part.kind {
        PartKind::Tile(portal @ Tile::Portal(_)) => {
            draft.tiles.iter_mut().filter(|tile| **tile == portal).for_each(|it| *it = Tile::Floor);
        }
        PartKind::Wall | PartKind::Tile(_) => draft.tiles[cell.index()] = Tile::Floor,
        PartKind::ThinWall => draft.set_thin_wall(cell, part.side.expect("it has a side"), false),
        PartKind::Piece => draft.pieces.retain(|piece| piece.cell != cell),
    }
    draft.finish().expect("a level stays legal when a part is removed")
}
