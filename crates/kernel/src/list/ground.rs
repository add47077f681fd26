//! The tiles that change or cannot be passed both ways, as each direction's ranks see them.

use std::ops::Range;

use super::{Batch, Numbers};
use crate::lanes::Lanes;
use crate::lookup::Lookup;
use crate::tracks::Tracks;
use tiltwise_core::level::{Ahead, Cell, Feature, Level, Move, Tile};
use tiltwise_core::model::rings;

/// A bit for each must fit in a number.
const MOST_DOORS: usize = 32;
/// With fewer cells to use up, testing each is faster than two look-ups.
const FEWEST_LOOKED_UP: usize = 6;
/// The tables of [`Way::below`] stay too small to need a share of the budget.
const MOST_BELOW: usize = 1 << 13;

/// A cell that can be used up.
pub(super) struct Spendable {
    /// A piece enters it if it starts above this rank and ends at or below it.
    pub(super) rank: u32,
    /// The code of a pit, or else 0.
    pub(super) code: u32,
    pub(super) number: usize,
}

/// A gate, a door, or a wall to boxes.
pub(super) struct Barrier {
    pub(super) rank: u32,
    /// Unless it never changes or is a door, which of a batch's `spent` has its bit.
    pub(super) spent: Option<usize>,
    pub(super) bit: u32,
}

/// One direction.
pub(super) struct Way {
    /// The pits in the order that a piece meets them, then all else unless `below` has it.
    pub(super) spendables: Vec<Spendable>,
    /// For each 32 cells that can be used up, by rank: those of a lower rank, but for pits. A piece
    /// enters the ones that are below its start, and not below its end.
    pub(super) below: Vec<Vec<u32>>,
    pub(super) barriers: Vec<Barrier>,
    /// If the level has boxes, the pickups, keys and spikes. Those that can be used up have a `spent`.
    pub(super) box_walls: Vec<Barrier>,
    /// By rank, if crossings are marked and a tile has no way back: a number that changes at each one-way tile and gate.
    pub(super) sections: Vec<u32>,
}

pub(super) struct Doors {
    cells: Vec<Cell>,
    /// By slot, the doors that a piece holds open from there.
    held: Vec<u32>,
    /// The number of each key among the spendable cells, and its doors.
    keys: Vec<(usize, u32)>,
}

impl Doors {
    /// `None` if there are too many.
    pub(super) fn new(level: &Level, tracks: &Tracks, spendable: &[Cell]) -> Option<Self> {
        let cells = level.cells_where(|tile| matches!(tile, Tile::Door(_)));
        if cells.len() > MOST_DOORS {
            return None;
        }
        let opened_from = |from: &Cell| {
            let opens = |door: &Cell| match level.tile(*from) {
                Tile::Button(name) | Tile::Key(name) => level.tile(*door) == Tile::Door(name),
                _ => door == from,
            };
            cells.iter().rev().fold(0, |doors, door| doors << 1 | u32::from(opens(door)))
        };
        let slots = if cells.is_empty() { &[][..] } else { &tracks.cells };
        let held = slots.iter().map(opened_from).chain([0]).collect();
        let keys = spendable.iter().map(opened_from).enumerate().filter(|key| key.1 != 0).collect();
        Some(Doors { cells, held, keys })
    }

    /// A bit for each door that is open. The batch's tokens have slots.
    #[inline(always)]
    pub(super) fn open(&self, batch: &Batch, lookup: Lookup, colour_bits: usize) -> Numbers {
        let mut open = Lanes::zero();
        if !self.cells.is_empty() {
            for &token in &batch.tokens {
                open |= lookup.of(&self.held, token >> colour_bits);
            }
            for &(number, doors) in &self.keys {
                open |= (batch.spent[number / 32] & (1 << (number % 32))).nonzero() & doors;
            }
        }
        open
    }
}

impl Way {
    /// `None` unless every ring is like a path. A level with boxes leaves its rings to the plain move.
    pub(super) fn new(
        level: &Level,
        tracks: &Tracks,
        (spendable, doors): (&[Cell], &Doors),
        crosses: bool,
        direction: Move,
    ) -> Option<Self> {
        let has_boxes = level.features().has(Feature::Boxes);
        let track = &tracks.tracks[direction.index()];
        let rank = |cell: Cell| track.rank[tracks.slot(cell) as usize];
        // The ranks whose cells a piece enters just if it reaches the lowest rank of their ring: the
        // head, or all of an endless ring, since a piece takes everything there.
        let mut at_head: Vec<(Range<u32>, u32)> = Vec::new();
        for ring in rings(level, direction) {
            if !ring.is_like_a_path && !has_boxes {
                return None;
            }
            let last = rank(ring.cells[0]);
            let first = last - ring.cells.len() as u32;
            at_head.push((if ring.is_endless { first } else { last }..last + 1, first));
        }
        let entered = |cell| {
            let ring = at_head.get(at_head.partition_point(|ring| ring.0.end <= rank(cell)));
            ring.filter(|ring| ring.0.contains(&rank(cell))).map_or(rank(cell), |ring| ring.1)
        };
        let describe = |(number, &cell)| Spendable {
            rank: entered(cell),
            code: if let Tile::Pit(wanted) = level.tile(cell) { tracks.code(wanted) } else { 0 },
            number,
        };
        let mut spendables: Vec<_> = spendable.iter().enumerate().map(describe).collect();
        spendables.sort_by_key(|spendable| (spendable.code == 0, !spendable.rank));
        let (pits, numbers) =
            (spendables.partition_point(|it| it.code != 0), spendable.len().div_ceil(32));
        let mut below = Vec::new();
        if spendables.len() - pits >= FEWEST_LOOKED_UP && numbers * track.slot.len() <= MOST_BELOW {
            below = vec![vec![0; track.slot.len()]; numbers];
            for Spendable { rank, number, .. } in spendables.drain(pits..) {
                below[number / 32][rank as usize + 1..]
                    .iter_mut()
                    .for_each(|it| *it |= 1 << (number % 32));
            }
        }

        let gates = spendable.iter().enumerate().filter(|gate| level.tile(*gate.1) == Tile::Gate);
        let barrier = |cell, spent, bit: usize| Barrier { rank: rank(cell), spent, bit: 1 << bit };
        let barriers = (gates.map(|(number, &cell)| barrier(cell, Some(number / 32), number % 32)))
            .chain(doors.cells.iter().enumerate().map(|(bit, &cell)| barrier(cell, None, bit)));

        let mut section = 0;
        let next_section = |&slot: &u32| {
            let tile = tracks.cells.get(slot as usize).map(|&cell| level.tile(cell));
            let is_border = u32::from(tile.is_some_and(Tile::has_no_way_back));
            section += 2 * is_border;
            section - is_border
        };
        let has_borders = crosses && level.tiles().any(|(_, tile)| tile.has_no_way_back());
        let box_wall = |cell| {
            let number = spendable.binary_search(&cell).ok();
            barrier(cell, number.map(|it| it / 32), number.unwrap_or(0) % 32)
        };
        let box_walls =
            tracks.cells.iter().filter(|&&it| has_boxes && !level.tile(it).admits_a_box());
        let box_walls = box_walls.copied().map(box_wall).collect();
        let sections =
            if has_borders { track.slot.iter().map(next_section).collect() } else { vec![] };
        Some(Way { spendables, below, barriers: barriers.collect(), box_walls, sections })
    }
}

/// By slot, about the run of open cells that crosses `direction` there: in bits 0 and 1 whether the
/// cell is either end of it, and above them a number below 32 that all its cells share.
pub(super) fn run_across(level: &Level, tracks: &Tracks, direction: Move) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    let (mut codes, mut runs) = (vec![UNSEEN; tracks.cells.len()], 0);
    let mut waiting = Vec::new();
    for (slot, &cell) in tracks.cells.iter().enumerate() {
        if codes[slot] == UNSEEN {
            runs += 1;
            waiting.push(cell);
        }
        while let Some(cell) = waiting.pop() {
            let mut code = (runs % 32) << 2;
            for (end, way) in direction.across().into_iter().enumerate() {
                match level.ahead(cell, way) {
                    Ahead::Cell(next) if next == cell => {}
                    Ahead::Cell(next) if codes[tracks.slot(next) as usize] != UNSEEN => {}
                    Ahead::Cell(next) => waiting.push(next),
                    Ahead::Blocked | Ahead::Off => code |= 1 << end,
                }
            }
            codes[tracks.slot(cell) as usize] = code;
        }
    }
    codes.push(3);
    codes
}
