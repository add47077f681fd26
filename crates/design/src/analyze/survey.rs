//! One look at the positions up to the par, which tells of most tiles whether they are idle. Any
//! other part needs a search of its own.
//!
//! **A tile that no piece comes to is idle.** A move depends only on the cells that its pieces stand
//! on, enter or are stopped by. These lie straight ahead of the pieces, up to the first wall, or one
//! step ahead if pieces step. Without a tile that is on none of these cells, the same moves lead to
//! the same positions up to the par. Nor does the goal want that tile, since the solution wins.
//!
//! **A pickup changes no move.** Without it, the game is also won where it is all that the goal
//! lacks. So it is idle unless there is such a position before the par, or at the par while the
//! solution is unique.

use std::collections::BTreeSet;

use crate::graph::Explorer;
use tiltwise_core::level::{Cell, Condition, Level, Motion, Move, Position, Tile};
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::Context;

/// Under these, pieces go straight, and no further than a step if they step. Portals and wrapping edges
/// are missing, and so are boxes, to which a pickup is a wall.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Outside, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
        .with(&[Cancel, Swap, Match, Stick, Mirror, Reverse, Join])
};
/// The work of unpacking a position, where few tiles can be used up.
const UNPACKING_WORK: u64 = 8;
/// A survey may take as much work as the search that it looks at, and this much more.
const SPARE_WORK: u64 = 1_000_000;
/// It is expected to spare the search for one tile in so many.
const TILES_PER_SEARCH: u64 = 4;
/// A piece may enter the cell, or be stopped by it.
const REACHED: u8 = 1 << 4;

pub(super) struct Survey {
    /// For each cell, a bit for each direction in which a piece may leave it, and [`REACHED`].
    ways: Vec<u8>,
    needed_pickups: BTreeSet<Cell>,
}

impl Survey {
    /// `explorer` has searched `level` up to its par at least. `None` if the searches that a survey
    /// would spare cost less, or if a budget runs out.
    pub(super) fn if_worth_it(
        level: &Level,
        explorer: &Explorer,
        par: usize,
        is_unique: bool,
        context: &Context,
    ) -> Option<Self> {
        let positions = explorer.graph.layer(par).end as u64;
        // The outer cells are often a frame, which is not tested.
        let counts = |&(cell, tile): &_| tile != Tile::Floor && !level.draft().is_outer(cell);
        let tiles = level.tiles().filter(counts).count() as u64;
        let search = positions * explorer.work_per_position();
        let survey = positions * UNPACKING_WORK + search / 8;
        let is_worth_it = survey <= (search + SPARE_WORK).min(search * tiles / TILES_PER_SEARCH);
        is_worth_it.then(|| Survey::new(level, explorer, par, is_unique, context))?
    }

    pub(super) fn new(
        level: &Level,
        explorer: &Explorer,
        par: usize,
        is_unique: bool,
        context: &Context,
    ) -> Option<Self> {
        if !COVERS.covers(level.features()) {
            return None;
        }
        let ways = vec![0; level.width() * level.height()];
        let mut survey = Survey { ways, needed_pickups: BTreeSet::new() };
        let wants_pickups = level.rules().wants(Condition::Collect);
        let pickups = level.cells_where(|tile| wants_pickups && tile == Tile::Pickup);
        let last = explorer.graph.layer(par);
        for number in 0..last.end {
            if number % 64 == 0 {
                context.check().ok()?;
            }
            let position = explorer.position(number);
            position.pieces.iter().for_each(|piece| survey.mark_ways(level, piece.cell));
            if number < last.start || is_unique {
                survey.needed_pickups.extend(only_lack(level, &position, &pickups));
            }
        }
        Some(survey)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn mark_ways(&mut self, level: &Level, from: Cell) {
        let slides = match level.rules().motion {
            Motion::Slide => true,
            Motion::Step => false,
            _ => unreachable!(),
        };
        for direction in Move::ALL {
            let (mut cell, way) = (from, 1 << direction.index());
            while self.ways[cell.index()] & way == 0 {
                self.ways[cell.index()] |= way;
                let Some(next) = level.draft().neighbour(cell, direction) else { break };
                self.ways[next.index()] |= REACHED;
                if !slides || level.tile(next) == Tile::Wall {
                    break;
                }
                cell = next;
            }
        }
    }

    /// Whether the tile on `cell` is idle, if the survey can tell.
    pub(super) fn is_idle(&self, cell: Cell, tile: Tile) -> Option<bool> {
        match tile {
            Tile::Pickup => Some(!self.needed_pickups.contains(&cell)),
            _ => (self.ways[cell.index()] == 0).then_some(true),
        }
    }
}

/// The one of `pickups` that is all that the goal lacks, if there is one.
fn only_lack(level: &Level, position: &Position, pickups: &[Cell]) -> Option<Cell> {
    if position.spent.len() + 1 < pickups.len() {
        return None;
    }
    let mut left = pickups.iter().filter(|&&cell| !position.is_spent(cell));
    let only = left.next().filter(|_| left.next().is_none())?;
    let holds = |&part: &Condition| part == Condition::Collect || level.holds(part, position);
    level.rules().goal.iter().all(holds).then_some(*only)
}
