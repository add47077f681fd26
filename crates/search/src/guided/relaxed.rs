//! The moves of a few pieces, when all that is known of the others is how many they are.
//!
//! A piece ends short of where it would alone only behind another piece. That one has halted too, so
//! it stands at a wall, or slid onto a stop, or stands behind a third. To hold a piece back thus takes
//! an unbroken chain of pieces from the cell ahead of it to a wall or stop:
//!
//! ```text
//! #??R..   two other pieces can keep R where it is under `L`, and one cannot
//! ```
//!
//! A *relaxed* move lets each piece of a group end wherever such chains can be made from the rest of
//! the group and the pieces outside it, and lets a pit be open or filled. Whatever a group does in a
//! real move is a relaxed move, so no group needs more relaxed moves than the game needs real ones.
//!
//! No move is taken to be undone, so one-way tiles need nothing more. A door or gate may be shut or
//! not, for each piece anew: it ends a chain as a wall does, and may also be passed. A ring is cut open
//! at its head, which changes no move if the ring is like a path. If pieces step, it may have doors and
//! gates too, since one of them is then the head, and no chain needs to go on beyond that.

use std::convert::Infallible;

use tiltwise_core::level::{Ahead, Cell, Collision, Colour, Condition, Level, Motion, Move, Tile};
use tiltwise_core::model::{Feature, Features, Model, Place, in_order, rings};

/// The rules of the argument above, and of every table of relaxed moves.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .with(&[Wrap, Outside, Portal, OneWay, Spike, Gate, ShutGate, Door, Button, Key])
};
/// More pieces than any level has.
const ENDLESS: u32 = 1 << 30;

/// One piece's part in a relaxed move. A *rank* numbers the cells track by track, the furthest along
/// first, and a *slot* numbers the cells that are ground.
#[derive(Clone, Copy, Default)]
pub(super) struct Leg {
    pub(super) from_slot: u32,
    from: u32,
    to: u32,
    /// The length of the chain that holds it at `to`, or 0 if it ends there alone.
    chain: u32,
}

#[derive(Default)]
struct Arrivals {
    /// By slot: where its legs begin.
    starts: Vec<u32>,
    legs: Vec<Leg>,
    /// The legs that leave the board, each with the only colour that may, if there is one.
    exits: Vec<(Leg, Option<Colour>)>,
}

pub(super) struct Relaxed<'a> {
    level: &'a Level,
    /// By slot.
    cells: Vec<Cell>,
    /// By cell, with a last entry for a piece that is gone.
    slots: Vec<u32>,
    arrivals: [Arrivals; 4],
}

/// Whether the argument holds for a level's rules and its rings.
pub(super) fn applies(&Model { level, features, .. }: &Model) -> bool {
    let mut all = Move::ALL.into_iter().flat_map(|direction| rings(level, direction));
    COVERS.covers(features) && (features.has(Feature::Step) || all.all(|ring| ring.is_like_a_path))
}

/// The most pieces that can stand in a chain ahead of another.
#[deny(clippy::wildcard_enum_match_arm)]
pub(super) fn longest_chain(level: &Level) -> u32 {
    let blocks = match level.rules().collision {
        Collision::Block => true,
        Collision::Merge => level.pieces().windows(2).any(|pair| pair[0].colour != pair[1].colour),
        Collision::Crash => false,
        Collision::Cancel | Collision::Swap => unreachable!("`COVERS` has neither"),
        _ => unreachable!(),
    };
    if blocks { level.pieces().len().saturating_sub(1) as u32 } else { 0 }
}

/// Follows the cells in their order.
#[derive(Default)]
pub(super) struct Chains {
    /// The pieces that it takes to have one halted on the last cell, itself included.
    filled: u32,
}

impl Chains {
    /// The length of the chain that keeps a piece from going beyond the next cell.
    pub(super) fn next(&mut self, level: &Level, Place { cell, ahead, .. }: Place) -> u32 {
        let chain = match ahead {
            Ahead::Blocked => 0,
            Ahead::Off => ENDLESS,
            Ahead::Cell(next) if level.tile(next).can_be_shut() => 0,
            Ahead::Cell(_) => self.filled,
        };
        self.filled = match level.tile(cell) {
            tile if tile.is_bottomless() => ENDLESS,
            Tile::Stop if level.rules().motion == Motion::Slide => 1,
            _ => chain + 1,
        };
        chain
    }
}

impl<'a> Relaxed<'a> {
    /// At least the number of legs.
    pub(super) fn most_legs(level: &Level) -> u64 {
        let ends = 1 + u64::from(longest_chain(level));
        let (height, width) = (level.height() as u64, level.width() as u64);
        // Portals may join any lines into one track, and each door or gate may end more chains.
        let count =
            |wanted: fn(Tile) -> bool| level.tiles().filter(|it| wanted(it.1)).count() as u64;
        let (ends, joined) = (
            ends * (1 + count(Tile::can_be_shut)),
            1 + count(|tile| matches!(tile, Tile::Portal(_))),
        );
        let along =
            |length: u64| if level.rules().motion == Motion::Step { 2 } else { joined * length };
        let has = |wanted| level.tiles().any(|(_, tile)| matches!(tile, Tile::Pit(_)) == wanted);
        let exits = u64::from(has(true));
        2 * height * width * (ends.min(along(height)) + ends.min(along(width)) + 2 * exits)
    }

    pub(super) fn new(level: &'a Level) -> Self {
        let cells = level.cells_where(|tile| tile.is_ground());
        let mut slots = vec![cells.len() as u32; level.width() * level.height() + 1];
        (0..).zip(&cells).for_each(|(slot, cell)| slots[cell.index()] = slot);
        let mut relaxed = Relaxed { level, cells, slots, arrivals: Default::default() };
        relaxed.arrivals = Move::ALL.map(|direction| relaxed.lay(direction));
        relaxed
    }

    fn lay(&self, direction: Move) -> Arrivals {
        let (level, longest) = (self.level, longest_chain(self.level));
        let (mut found, mut exits, mut rank) = (Vec::new(), Vec::new(), 0);
        // Where a piece that enters the last cell may end: the slot, its rank and the chain.
        let mut rests: Vec<(u32, u32, u32)> = Vec::new();
        let mut ways_out: Vec<(u32, Option<Colour>)> = Vec::new();
        let mut chains = Chains::default();
        let Ok(()) = in_order::<Infallible>(level, direction, |place| {
            let (Place { cell, ahead, is_start }, chain) = (place, chains.next(level, place));
            let (tile, from_slot, from) = (level.tile(cell), self.slot(cell), rank);
            rank += 1;
            if !matches!(ahead, Ahead::Cell(_)) {
                rests.clear();
                ways_out.clear();
                ways_out.extend((ahead == Ahead::Off).then_some((from, None)));
            }
            rests.extend((chain <= longest).then_some((from_slot, from, chain)));
            let leg = |to, chain| Leg { from_slot, from, to, chain };
            if is_start && !tile.is_bottomless() {
                found.extend(rests.iter().map(|&(slot, to, chain)| (slot, leg(to, chain))));
                exits.extend(ways_out.iter().map(|&(to, wanted)| (leg(to, 0), wanted)));
            }
            let halts = tile == Tile::Stop || level.rules().motion == Motion::Step;
            let is_pit = matches!(tile, Tile::Pit(_));
            let is_bottomless = tile.is_bottomless() || is_pit && level.pieces().len() == 1;
            if halts || is_bottomless {
                rests.clear();
                ways_out.clear();
                rests.extend((!is_bottomless).then_some((from_slot, from, 0)));
            }
            if is_pit || is_bottomless {
                // Of two like exits, the further one allows no move that the nearer does not.
                ways_out.retain(|&(_, other)| other != tile.colour());
                ways_out.push((from, tile.colour()));
            }
            Ok(())
        });
        found.sort_by_key(|&(slot, _)| slot);
        let mut starts = vec![0; self.cells.len() + 1];
        found.iter().for_each(|&(slot, _)| starts[slot as usize + 1] += 1);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        Arrivals { starts, legs: found.into_iter().map(|(_, leg)| leg).collect(), exits }
    }

    pub(super) fn level(&self) -> &'a Level {
        self.level
    }

    pub(super) fn bytes(&self) -> u64 {
        let each =
            |way: &Arrivals| 4 * way.starts.len() + 16 * way.legs.len() + 20 * way.exits.len();
        (4 * (self.cells.len() + self.slots.len()) + self.arrivals.iter().map(each).sum::<usize>())
            as u64
    }

    /// The legs of the direction that has the most.
    pub(super) fn legs(&self) -> usize {
        self.arrivals.iter().map(|way| way.legs.len() + way.exits.len() + 1).max().unwrap_or(0)
    }

    /// The slot of a piece that is gone. It is the last.
    pub(super) fn gone(&self) -> u32 {
        self.cells.len() as u32
    }

    pub(super) fn slot(&self, cell: Cell) -> u32 {
        self.slots[cell.index()]
    }

    pub(super) fn slots(&self) -> &[u32] {
        &self.slots
    }

    pub(super) fn cell(&self, slot: u32) -> Option<Cell> {
        self.cells.get(slot as usize).copied()
    }

    /// The legs that end on a slot of the board.
    #[inline(always)]
    pub(super) fn arrivals(&self, slot: u32, direction: Move) -> &[Leg] {
        let Arrivals { starts, legs, .. } = &self.arrivals[direction.index()];
        &legs[starts[slot as usize] as usize..starts[slot as usize + 1] as usize]
    }

    /// The legs after which a piece of this colour is gone, and the game is not lost.
    pub(super) fn departures(&self, colour: Colour, direction: Move) -> Vec<Leg> {
        let may_leave = !self.level.rules().wants(Condition::Keep(colour));
        let exits = self.arrivals[direction.index()].exits.iter();
        let open = exits.filter(|&&(_, wanted)| may_leave && colour.fits(wanted));
        let stays_gone = Leg { from_slot: self.gone(), from: u32::MAX, to: u32::MAX, chain: 0 };
        open.map(|&(leg, _)| leg).chain([stays_gone]).collect()
    }

    /// Whether these legs together are a relaxed move. Two pieces that have merged share a cell.
    #[inline(always)]
    pub(super) fn allows<const N: usize>(
        &self,
        legs: [Leg; N],
        colours: [Colour; N],
        is_gone: [bool; N],
    ) -> bool {
        let rules = self.level.rules();
        let (mut outsiders, merges) = (0, rules.collision == Collision::Merge);
        for (own, leg) in legs.iter().enumerate().filter(|(_, leg)| leg.from != u32::MAX) {
            let mut unfilled = leg.chain;
            for (other, front) in legs.iter().enumerate() {
                if other == own || front.from > leg.from {
                    continue;
                }
                let may_share = merges && colours[own] == colours[other];
                if front.from == leg.from {
                    if !may_share || front.to != leg.to || is_gone[own] != is_gone[other] {
                        return false;
                    }
                    // The two are one piece, whose chain counts once.
                    unfilled *= u32::from(own < other);
                    continue;
                }
                let is_in_chain = front.from + leg.chain >= leg.to;
                let has_moved = front.to != front.from || is_gone[other];
                if rules.motion == Motion::Step && leg.chain > 0 && is_in_chain && has_moved {
                    return false;
                }
                if is_gone[other] {
                    continue;
                }
                if front.to > leg.to || front.to == leg.to && (!may_share || is_gone[own]) {
                    return false;
                }
                unfilled = unfilled.min((leg.to - front.to).saturating_sub(1));
            }
            outsiders += unfilled as usize;
        }
        outsiders + N <= self.level.pieces().len()
    }
}
