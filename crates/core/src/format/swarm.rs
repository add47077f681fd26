//! Which levels are swarms, and the swarm on the ground of any other.

use std::collections::VecDeque;

use super::{Purpose, ReadError, ReadOptions};
use crate::level::{
    Ahead, Cell, Colour, Condition, Draft, Feature, Level, Move, Piece, Preset, Tile,
};

/// Which of a level's collisions, colours, kinds and goal are not a swarm's. Particles are ordinary,
/// merge, and have one colour. Their goal is `left 1`, perhaps with `keep`, and with `cover` for a
/// single target.
pub fn unlike_a_swarm(draft: &Draft) -> Vec<&'static str> {
    let colour = particle_colour(draft);
    let is_a_swarms = |part: &Condition| match part {
        Condition::Left(1) | Condition::Keep(_) => true,
        Condition::Cover => {
            let mut targets = draft.tiles.iter().filter(|tile| matches!(tile, Tile::Target(_)));
            targets.next().is_none_or(|it| colour.fits(it.colour())) && targets.next().is_none()
        }
        _ => false,
    };
    let gathers = draft.rules.wants(Condition::Left(1)) && draft.rules.goal.iter().all(is_a_swarms);
    let parts = [
        (draft.rules.collision != Preset::Gather.rules().collision, "collisions"),
        (draft.pieces.iter().any(|piece| piece.colour != colour), "colours"),
        (!gathers, "goal"),
    ];
    let kinds = draft.rules.kinds_in_use().map(|kind| Feature::of_kind(kind).name());
    parts.iter().filter(|part| part.0).map(|part| part.1).chain(kinds).collect()
}

fn particle_colour(draft: &Draft) -> Colour {
    draft.pieces.first().map_or(Colour::PLAIN, |piece| piece.colour)
}

/// If a swarm's own rules may let it lose particles and still win: the condition that forbids it.
pub fn missing_keep(draft: &Draft) -> Option<Condition> {
    let keep = Condition::Keep(particle_colour(draft));
    (!draft.rules.wants(keep) && draft.may_have_an_exit()).then_some(keep)
}

/// Puts a particle on every free cell of a board that has no pieces, if the memory allows.
fn fill_within(draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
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

/// Any level as a swarm to gather, with a particle on every free cell if it has no pieces.
///
/// A level that has a swarm's collisions, colours and goal keeps its rules. Any other keeps its
/// ground, its edge and its motion, and its pieces become particles of one colour. It gets the goal
/// `left 1`, with `keep plain` if a particle could leave the board, and loses its `limit` and `par`.
/// The swarm's [warnings](Level::warnings) name what was set aside.
pub fn swarm(level: &Level) -> Level {
    swarm_with(level, false)
}

/// Like [`swarm`], but it keeps only the largest connected part of the maze, and walls up the rest.
pub fn largest_swarm(level: &Level) -> Level {
    swarm_with(level, true)
}

fn swarm_with(level: &Level, largest: bool) -> Level {
    let options = ReadOptions { largest, purpose: Purpose::Ground, ..ReadOptions::default() };
    let mut draft = level.draft().clone();
    prepare(&mut draft, options).expect("there is no memory limit");
    draft.finish().expect("every piece keeps its cell, and ground that holds it")
}

/// Makes a draft its [`swarm`], or the largest part of that. Only [`Purpose::Ground`] changes a level
/// that is no swarm.
pub(super) fn prepare(draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
    let mut set_aside = unlike_a_swarm(draft);
    if !set_aside.is_empty() {
        if options.purpose != Purpose::Ground {
            return Ok(());
        }
        set_aside.extend(draft.rules.limit.take().map(|_| "limit"));
        set_aside.extend(draft.par.take().map(|_| "par"));
        let list = set_aside.join(", ");
        draft.doubts.0.push(format!("as a swarm to gather, the level sets aside its {list}"));
        adopt_rules(draft);
    }
    fill_within(draft, options)?;
    if options.largest { keep_largest_part(draft, options) } else { Ok(()) }
}

/// Gives a level the collisions, the colour and the goal of a swarm that may lose no particle.
pub fn adopt_rules(draft: &mut Draft) {
    let gather = Preset::Gather.rules();
    // These served the old goal alone.
    let is_idle = |tile: &&mut Tile| matches!(tile, Tile::Pickup | Tile::Target(_));
    draft.tiles.iter_mut().filter(is_idle).for_each(|tile| *tile = Tile::Floor);
    draft.pieces.iter_mut().for_each(|piece| piece.colour = Colour::PLAIN);
    draft.legend.clear();
    draft.rules.kinds.clear();
    (draft.rules.collision, draft.rules.goal) = (gather.collision, gather.goal);
    draft.rules.goal.extend(missing_keep(draft));
}

/// Walls up every connected part but the one with the most cells. A part without particles does not
/// count, and of equals the first stays.
fn keep_largest_part(draft: &mut Draft, options: ReadOptions) -> Result<(), ReadError> {
    options.check_memory(2 * draft.bytes())?;
    // The reader reports what is wrong with a draft.
    let Ok(level) = &draft.clone().finish() else { return Ok(()) };
    let mut seen = vec![false; draft.tiles.len()];
    let all = draft.tiles.iter().filter(|tile| tile.is_safe()).count();
    let starts = draft.pieces.iter().map(|piece| piece.cell);
    let sizes = starts.map(|start| (flood(level, start, &mut seen), std::cmp::Reverse(start)));
    let Some((size, start)) = sizes.max().filter(|largest| largest.0 < all) else { return Ok(()) };
    seen.fill(false);
    flood(level, start.0, &mut seen);
    for (tile, &is_kept) in draft.tiles.iter_mut().zip(&seen) {
        // A portal or an outside cell may shape the part that is kept, and a target is its goal.
        if !is_kept && tile.is_safe() && !matches!(tile, Tile::Target(_)) {
            *tile = Tile::Wall;
        }
    }
    draft.pieces.retain(|piece| seen[piece.cell.index()]);
    draft.par = None;
    draft.doubts.0.push(format!("`--largest` keeps {size} of {all} free cells"));
    Ok(())
}

/// Marks the cells that steps join to `start`, whichever way each may be taken, and counts those
/// that were not yet marked.
fn flood(level: &Level, start: Cell, seen: &mut [bool]) -> usize {
    let mut is_new = |cell: &Cell| {
        level.tile(*cell).is_safe() && !std::mem::replace(&mut seen[cell.index()], true)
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
