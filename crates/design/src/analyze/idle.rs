//! The pieces, walls and other tiles that a level can do without.

use super::solutions::{self, Shortest};
use crate::graph::Explorer;
use tiltwise_core::level::{Cell, Edge, Level, Move, Tile};
use tiltwise_core::runtime::{Context, Stop};

/// The work of a bounded effort, in positions visited. Copying and replaying a level count too.
const BOUNDED_WORK: u64 = 2_000_000;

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
    /// The parts that the effort or the memory did not suffice to test.
    pub(super) untested: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleEffort {
    Bounded,
    Thorough,
}

/// Compares the solution with those of the level without some part.
struct Comparison<'a> {
    solution: &'a [Move],
    is_unique: bool,
    work_left: u64,
    context: &'a Context,
}

pub(super) fn find(
    level: &Level,
    solution: &[Move],
    is_unique: bool,
    effort: IdleEffort,
    context: &Context,
) -> Result<Idle, Stop> {
    let work_left = if effort == IdleEffort::Bounded { BOUNDED_WORK } else { u64::MAX };
    let mut comparison = Comparison { solution, is_unique, work_left, context };
    let replay =
        (level.width() * level.height() / 4 + 8 * solution.len() * level.pieces().len()) as u64;
    let (mut idle, mut survivors) = (Idle::default(), Vec::new());
    // A replay rules out most parts cheaply, so replays come first. They get half of the work.
    for part in parts(level) {
        if comparison.work_left < work_left / 2 + replay {
            idle.untested += 1;
            continue;
        }
        context.check()?;
        comparison.work_left -= replay;
        survivors.extend(without(level, part).verify(solution).wins().then_some(part));
    }
    for part in survivors {
        match comparison.is_still_best(&without(level, part)) {
            Ok(Some(is_idle)) => idle.parts.extend(is_idle.then_some(part)),
            Ok(None) => idle.untested += 1,
            Err(Stop::Memory) => idle.untested += 1,
            Err(stop) => return Err(stop),
        }
    }
    Ok(idle)
}

/// The cell of each idle part, as a thorough analysis finds them.
pub(crate) fn idle_cells(
    level: &Level,
    shortest: &Shortest,
    context: &Context,
) -> Result<Vec<Cell>, Stop> {
    let idle = find(level, &shortest.moves, shortest.is_unique, IdleEffort::Thorough, context)?;
    let cells = idle.parts.iter().map(|part| level.cell(part.cell.0, part.cell.1));
    if idle.untested > 0 { Err(Stop::Memory) } else { Ok(cells.collect()) }
}

impl Comparison<'_> {
    /// Judges a level that the solution wins. `None` if the work runs out.
    fn is_still_best(&mut self, level: &Level) -> Result<Option<bool>, Stop> {
        let mut explorer = Explorer::new(level, [level.start()], self.context)?;
        while explorer.graph.first_win.is_none() {
            let graph = &explorer.graph;
            let work = graph.layer(graph.depth()).len() as u64;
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
pub(super) fn parts(level: &Level) -> impl Iterator<Item = IdlePart> {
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
