//! Proofs that a goal is out of reach, from counting and one flood of the board.

use std::collections::VecDeque;

use super::demands::left;
use super::relaxed::{self, Chains, longest_chain};
use tiltwise_core::level::{Ahead, Cell, Collision, Colour, Condition, Level, Motion, Move, Tile};
use tiltwise_core::model::{Feature, Features, Model, in_order};
use tiltwise_core::runtime::{Context, Stop};

/// The flood follows relaxed moves. The counting needs that no piece appears or changes its colour,
/// and that pieces go only by holes, pits, spikes, open edges, endless slides and merging.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};

/// In a cell's flags, bit `d` says that a piece can enter it in direction `d`, and bit `4 + d` that a
/// piece can be halted there under that move.
const ENTERED: u8 = 0x0F;
/// The flags after the flood.
const VISITED: u8 = 2;
const IN_A_REGION: u8 = 1;

/// What the pieces of one connected part of the board can use. No piece changes its region.
struct Region {
    /// By colour.
    pieces: Vec<usize>,
    /// By colour, with a last entry for those that take any.
    targets: Vec<usize>,
    pits: Vec<usize>,
    /// The holes, spikes and open edges, and one more if pieces may slide for ever.
    holes: Vec<usize>,
}

/// Whether a quick argument shows that no moves win. It takes time in proportion to the board.
pub(crate) fn is_out_of_reach(model: &Model, context: &Context) -> Result<bool, Stop> {
    let (level, goal, left) = (model.level, &model.goal, left(model.level));
    if !(COVERS.covers(model.features) && relaxed::applies(model)) {
        return Ok(false);
    }
    if goal.never || left.is_some_and(|left| left > level.pieces().len()) {
        return Ok(true);
    }
    let mut steps = 0u32;
    let mut tick = || {
        steps += 1;
        if steps.is_multiple_of(1 << 12) { context.check() } else { Ok(()) }
    };
    let is_visited = visited(level, &mut tick)?;
    let is_missed = |(cell, tile): (Cell, Tile)| {
        is_visited[cell.index()] == 0
            && match tile {
                Tile::Target(_) => goal.cover.is_some(),
                Tile::Pickup => goal.collect,
                _ => false,
            }
    };
    let is_enough = |fewest| left.is_none_or(|left| left >= fewest);
    Ok(level.tiles().any(is_missed)
        || !fewest_survivors(level, is_visited, &mut tick)?.is_some_and(is_enough))
}

/// For each cell, [`VISITED`] if by relaxed moves a piece can stand on it or, unless it is a
/// target, enter it.
fn visited(level: &Level, mut tick: impl FnMut() -> Result<(), Stop>) -> Result<Vec<u8>, Stop> {
    let (mut flags, longest) = (vec![0u8; level.width() * level.height()], longest_chain(level));
    for direction in Move::ALL {
        let mut chains = Chains::default();
        in_order(level, direction, |place| {
            let halts = chains.next(level, place) <= longest
                || level.rules().motion == Motion::Step
                || level.tile(place.cell) == Tile::Stop;
            flags[place.cell.index()] |= u8::from(halts) << (4 + direction.index());
            tick()
        })?;
    }
    let mut resting: VecDeque<Cell> = level.pieces().iter().map(|piece| piece.cell).collect();
    while let Some(from) = resting.pop_front() {
        tick()?;
        for direction in Move::ALL {
            let (mut at, bit) = (from, 1 << direction.index());
            while let Ahead::Cell(next) = level.ahead(at, direction)
                && flags[next.index()] & bit == 0
            {
                let (before, tile) = (flags[next.index()], level.tile(next));
                flags[next.index()] |= bit;
                if tile.is_bottomless() {
                    break;
                }
                if before >> 4 & bit != 0 && before >> 4 & before == 0 {
                    resting.push_back(next);
                }
                if tile == Tile::Stop || level.rules().motion == Motion::Step {
                    break;
                }
                at = next;
            }
        }
    }
    for (flags, (_, tile)) in flags.iter_mut().zip(level.tiles()) {
        let counted = if matches!(tile, Tile::Target(_)) { *flags >> 4 } else { ENTERED };
        *flags = VISITED * u8::from(*flags & counted != 0);
    }
    level.pieces().iter().for_each(|piece| flags[piece.cell.index()] = VISITED);
    Ok(flags)
}

/// No won position has fewer pieces. `None` if some region cannot do its part.
fn fewest_survivors(
    level: &Level,
    mut flags: Vec<u8>,
    mut tick: impl FnMut() -> Result<(), Stop>,
) -> Result<Option<usize>, Stop> {
    let colours = level.draft().colours.len();
    let number = |wanted: Option<Colour>| wanted.map_or(colours, Colour::index);
    let (start, mut survivors) = (level.start(), 0);
    for piece in level.pieces() {
        if flags[piece.cell.index()] & IN_A_REGION != 0 {
            continue;
        }
        let none = || vec![0; colours + 1];
        let mut region = Region { pieces: none(), targets: none(), pits: none(), holes: none() };
        region.holes[colours] =
            usize::from(level.has_jumps() && level.rules().motion == Motion::Slide);
        flags[piece.cell.index()] |= IN_A_REGION;
        let mut waiting = VecDeque::from([piece.cell]);
        while let Some(cell) = waiting.pop_front() {
            tick()?;
            let is_visited = flags[cell.index()] & VISITED != 0;
            if let Some(colour) = start.colour_at(cell) {
                region.pieces[colour.index()] += 1;
            }
            match level.tile(cell) {
                Tile::Target(wanted) if level.rules().wants(Condition::Cover) => {
                    region.targets[number(wanted)] += 1
                }
                Tile::Pit(wanted) if is_visited => region.pits[number(wanted)] += 1,
                _ => {}
            }
            for direction in Move::ALL {
                let next = match level.ahead(cell, direction) {
                    Ahead::Cell(next) => Some(next),
                    // A piece may come from where none can go, and is then of this region too.
                    Ahead::Blocked => (level.behind(cell, direction.opposite()))
                        .filter(|&before| !level.tile(before).is_bottomless()),
                    Ahead::Off => {
                        region.holes[colours] += 1;
                        None
                    }
                };
                let Some(next) = next else { continue };
                match (level.tile(next), &mut flags[next.index()]) {
                    (tile, flags) if tile.is_bottomless() => {
                        region.holes[number(tile.colour())] += usize::from(*flags != 0)
                    }
                    (_, flags) if *flags & IN_A_REGION == 0 => {
                        *flags |= IN_A_REGION;
                        waiting.push_back(next);
                    }
                    _ => {}
                }
            }
        }
        let Some(fewest) = region.fewest_survivors(level) else { return Ok(None) };
        survivors += fewest;
    }
    Ok(Some(survivors))
}

impl Region {
    fn fewest_survivors(&self, level: &Level) -> Option<usize> {
        let (rules, any) = (level.rules(), self.pieces.len() - 1);
        // The pieces that must stay, those that need a pit for any colour to go, and those that may
        // stay.
        let (mut staying, mut waiting, mut allowed) = (0, 0, 0);
        let mut shared_pits = self.pits[any];
        for (index, &pieces) in self.pieces[..any].iter().enumerate() {
            let (colour, targets) = (Colour::new(index), self.targets[index]);
            if pieces == 0 && targets == 0 {
                continue;
            }
            let merged = if rules.collision == Collision::Merge { pieces.min(1) } else { pieces };
            let has_hole = self.holes[index] + self.holes[any] > 0;
            let unsunk = if has_hole { 0 } else { merged.saturating_sub(self.pits[index]) };
            let is_kept = rules.wants(Condition::Keep(colour));
            if rules.wants(Condition::Clear(colour)) {
                if is_kept || targets > 0 {
                    return None;
                }
                shared_pits = shared_pits.checked_sub(unsunk)?;
                continue;
            }
            pieces.checked_sub(targets)?;
            allowed += pieces;
            staying += if is_kept { merged.max(targets) } else { targets };
            waiting += if is_kept { 0 } else { unsunk.saturating_sub(targets) };
        }
        let targets = self.targets.iter().sum();
        (targets <= allowed).then(|| (staying + waiting.saturating_sub(shared_pits)).max(targets))
    }
}
