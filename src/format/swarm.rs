//! Any level as a swarm of particles to gather.

use std::collections::VecDeque;

use super::{ReadError, ReadOptions};
use crate::level::{Ahead, Cell, Colour, Condition, Draft, Edge, Level, Move, Piece, Preset, Tile};

/// Whether a level's goal and collisions are those of `gather`.
pub(super) fn gathers(draft: &Draft) -> bool {
    let gather = Preset::Gather.rules();
    draft.rules.collision == gather.collision && draft.rules.goal == gather.goal
}

/// Whether a level asks to gather on its one target.
fn gathers_on_target(draft: &Draft) -> bool {
    let goal = [Condition::Left(1), Condition::Cover];
    let mut targets = draft.tiles.iter().filter(|tile| matches!(tile, Tile::Target(_)));
    draft.rules.collision == Preset::Gather.rules().collision
        && draft.rules.goal.len() == goal.len()
        && goal.iter().all(|&part| draft.rules.wants(part))
        && targets.next().is_some()
        && targets.next().is_none()
}

/// Puts a particle on every free cell of a board that has no pieces, if the memory allows.
pub(super) fn fill_within(draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
    if draft.pieces.is_empty() {
        let is_free = |tile: Tile| tile.holds_a_piece() && tile != Tile::ShutGate;
        let free = || draft.tiles.iter().enumerate().filter(|(_, tile)| is_free(**tile));
        let count = free().count();
        options.check_memory(draft.bytes() + count * size_of::<Piece>())?;
        let particle = |(index, _)| Piece { cell: Cell::new(index), colour: Colour::PLAIN };
        draft.pieces.reserve_exact(count);
        draft.pieces.extend(free().map(particle));
    }
    Ok(())
}

/// Any level as a swarm to gather: the rules `gather` with the level's own motion, and particles of
/// one colour where it has pieces, or else on every free cell.
///
/// No particle may leave, so an open edge, holes and pits become walls. Pickups become floor, and so
/// do targets, but for the one target of a level that merges and has the goal `left 1, cover`. A
/// wrapping edge, thin walls and all other tiles stay, even those that `gather` refuses. `limit` and
/// `par` stay only if the game is the same. The swarm's [warnings](Level::warnings) name what was
/// set aside.
pub fn swarm(level: &Level) -> Level {
    swarm_with(level, ReadOptions::default())
}

/// Like [`swarm`], but it keeps only the largest connected part of the maze, and walls up the rest.
pub fn largest_swarm(level: &Level) -> Level {
    swarm_with(level, ReadOptions { largest: true, ..ReadOptions::default() })
}

fn swarm_with(level: &Level, options: ReadOptions) -> Level {
    let mut draft = level.draft().clone();
    prepare(&mut draft, options).expect("there is no memory limit");
    draft.finish().expect("every piece keeps its cell, and ground that holds it")
}

/// Makes a draft its [`swarm`], or the largest part of that.
pub(super) fn prepare(draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
    adopt_rules(draft);
    if options.largest && keep_largest_part(draft, options)? {
        // The target may have been in another part.
        adopt_rules(draft);
    }
    fill_within(draft, options)
}

fn adopt_rules(draft: &mut Draft) {
    let gather = Preset::Gather.rules();
    let mut keeps_goal = draft.rules.goal == gather.goal;
    let keeps_target = gathers_on_target(draft);
    let colour = draft.pieces.first().map_or(Colour::PLAIN, |piece| piece.colour);
    let mut has_holes = false;
    for tile in &mut draft.tiles {
        *tile = match *tile {
            Tile::Hole(_) | Tile::Pit(_) => {
                has_holes = true;
                Tile::Wall
            }
            Tile::Target(wanted) if keeps_target => {
                keeps_goal = colour.fits(wanted);
                Tile::Target(None)
            }
            Tile::Pickup | Tile::Target(_) => Tile::Floor,
            Tile::Floor | Tile::Wall | Tile::Stop | Tile::Outside | Tile::Portal(_) => *tile,
            Tile::OneWay(_) | Tile::Spike(_) | Tile::Gate | Tile::ShutGate => *tile,
            Tile::Door(_) | Tile::Button(_) | Tile::Key(_) => *tile,
        };
    }
    let edge = match draft.rules.edge {
        Edge::Wall | Edge::Fall => Edge::Wall,
        Edge::Wrap => Edge::Wrap,
    };
    let changes = [
        (!keeps_goal, "its goal"),
        (draft.rules.collision != gather.collision, "its collisions (particles merge)"),
        (draft.rules.edge != edge, "its open edge (now a wall)"),
        (has_holes, "its holes and pits (now walls)"),
        (draft.pieces.iter().any(|piece| piece.colour != colour), "its colours"),
    ];
    let mut set_aside = Vec::from_iter(changes.iter().filter(|it| it.0).map(|it| it.1));
    if !set_aside.is_empty() {
        set_aside.extend(draft.rules.limit.take().map(|_| "its limit"));
        set_aside.extend(draft.par.take().map(|_| "its par"));
        let list = set_aside.join(", ");
        draft.doubts.0.push(format!("as a swarm to gather, the level sets aside {list}"));
    }
    draft.pieces.iter_mut().for_each(|piece| piece.colour = Colour::PLAIN);
    draft.legend.clear();
    (draft.rules.edge, draft.rules.collision) = (edge, gather.collision);
    if !keeps_target {
        draft.rules.goal = gather.goal;
    }
}

/// Walls up every connected part but the one with the most cells, and says whether there were
/// others. A part without pieces does not count where another has some. Of equals, the first stays.
fn keep_largest_part(draft: &mut Draft, options: ReadOptions) -> Result<bool, ReadError> {
    options.check_memory(2 * draft.bytes())?;
    // The reader reports what is wrong with a draft.
    let Ok(level) = &draft.clone().finish() else { return Ok(false) };
    let mut seen = vec![false; draft.tiles.len()];
    let free = level.tiles().filter(|&(_, tile)| is_in_a_part(tile)).map(|(cell, _)| cell);
    let all = draft.tiles.iter().filter(|&&tile| is_in_a_part(tile)).count();
    let starts = draft.pieces.iter().map(|piece| piece.cell);
    let starts = starts.chain(free.take(if draft.pieces.is_empty() { all } else { 0 }));
    let sizes = starts.map(|start| (flood(level, start, &mut seen), std::cmp::Reverse(start)));
    let Some((size, start)) = sizes.max().filter(|largest| largest.0 < all) else {
        return Ok(false);
    };
    seen.fill(false);
    flood(level, start.0, &mut seen);
    for (tile, &is_kept) in draft.tiles.iter_mut().zip(&seen) {
        if !is_kept && is_in_a_part(*tile) {
            *tile = Tile::Wall;
        }
    }
    draft.pieces.retain(|piece| seen[piece.cell.index()]);
    draft.par = None;

    draft.doubts.0.push(format!("`--largest` keeps {size} of {all} free cells"));
    Ok(true)
}

/// Other tiles stay as they are, since a portal or an outside cell may shape the part that is kept.
fn is_in_a_part(tile: Tile) -> bool {
    tile.is_ground() && !tile.is_bottomless()
}

/// Marks the cells that steps join to `start`, whichever way each may be taken, and counts those
/// that were not yet marked.
fn flood(level: &Level, start: Cell, seen: &mut [bool]) -> usize {
    let mut is_new = |cell: &Cell| {
        is_in_a_part(level.tile(*cell)) && !std::mem::replace(&mut seen[cell.index()], true)
    };
    let (mut waiting, mut size) = (VecDeque::from_iter(Some(start).filter(&mut is_new)), 0);
    while let Some(cell) = waiting.pop_front() {
        size += 1;
        let beside = |side: Move| match level.ahead(cell, side) {
            Ahead::Cell(next) => Some(next),
            Ahead::Blocked | Ahead::Off => level.behind(cell, side.opposite()),
        };
        waiting.extend(Move::ALL.into_iter().filter_map(beside).filter(&mut is_new));
    }
    size
}
