//! Steps with no ranks: one look-up gives a piece's neighbour in all four directions.
//!
//! Without jumps, `U` and `L` lead to a lower slot, and `D` and `R` to a higher one. So the order of the
//! slots, or its reverse, takes each piece after the one that may be in its way. A piece then stays
//! just if an earlier one has ended on its neighbour.

use super::{Batch, List, Numbers};
use crate::lanes::{LANES, Lanes};
use crate::successors::{Mark, Successors};
use crate::tracks::Tracks;
use tiltwise_core::level::{Ahead, Cell, Move};
use tiltwise_core::model::{Feature, Features, Model};

/// Here no piece goes, and only a pickup changes.
const COVERS: Features = {
    use Feature::*;
    (Features::CLASSIC.without(&[Slide, OpenEdge, Merge, Crash, Hole, ColouredHole, Pit]))
        .with(&[Outside, OneWay, ShutGate, Button])
};
/// Each piece is compared with all earlier ones.
const MOST_PIECES: usize = 16;
const SLOT_BITS: usize = 12;

pub(super) struct Steps {
    /// By slot: those that `U` and `D` lead to, and then whether `L` and `R` lead on.
    neighbours: Vec<u32>,
    /// For each 32 pickups, by slot: the bit of its own.
    pickups: Vec<Vec<u32>>,
}

impl Steps {
    pub(super) fn new(model: &Model, tracks: &Tracks, pickups: &[Cell]) -> Option<Self> {
        let level = model.level;
        let neighbours = |&cell: &Cell| {
            let [up, down, left, right] = Move::ALL.map(|way| match level.ahead(cell, way) {
                Ahead::Cell(next) => tracks.slot(next),
                Ahead::Blocked | Ahead::Off => tracks.slot(cell),
            });
            let sideways = (tracks.slot(cell) - left) | (right - tracks.slot(cell)) << 1;
            (sideways << SLOT_BITS | down) << SLOT_BITS | up
        };
        let bits = |some: &[Cell]| {
            let bit = |cell| some.binary_search(cell).map_or(0, |bit| 1 << bit);
            tracks.cells.iter().map(bit).collect()
        };
        let fits = level.pieces().len() <= MOST_PIECES && tracks.cells.len() <= 1 << SLOT_BITS;
        (COVERS.covers(model.features) && fits).then(|| Steps {
            neighbours: tracks.cells.iter().map(neighbours).collect(),
            pickups: pickups.chunks(32).map(bits).collect(),
        })
    }

    #[inline(always)]
    fn look_around(&self, list: &List, batch: &Batch, neighbours: &mut [Numbers]) {
        for (neighbours, &token) in neighbours.iter_mut().zip(&batch.tokens) {
            *neighbours = list.lookup.of(&self.neighbours, token >> list.colour_bits);
        }
    }

    /// Gives each piece its new slot in `ends`, takes the pickups there, and marks that event.
    #[inline(always)]
    fn step(
        &self,
        list: &List,
        (batch, neighbours): (&mut Batch, &[Numbers]),
        ends: &mut [Numbers],
        direction: Move,
    ) -> Numbers {
        let (count, mut taken) = (ends.len(), Numbers::zero());
        let piece = |turn: usize| if direction.ascends() { count - 1 - turn } else { turn };
        for turn in 0..count {
            let (slot, all) =
                (batch.tokens[piece(turn)] >> list.colour_bits, neighbours[piece(turn)]);
            let next = match direction {
                Move::Up => all & ((1 << SLOT_BITS) - 1),
                Move::Down => all >> SLOT_BITS & ((1 << SLOT_BITS) - 1),
                Move::Left => slot - (all >> (2 * SLOT_BITS) & 1),
                Move::Right => slot + (all >> (2 * SLOT_BITS + 1)),
            };
            let mut is_held = Lanes::zero();
            for earlier in if direction.is_vertical() { 0 } else { turn.saturating_sub(1) }..turn {
                is_held |= (ends[piece(earlier)] ^ next).equals(0);
                crate::lanes::keep_loop();
            }
            ends[piece(turn)] = is_held.select(slot, next);
            for (pickups, spent) in self.pickups.iter().zip(&mut batch.spent) {
                let bit = list.lookup.of(pickups, ends[piece(turn)]);
                taken |= bit & !*spent;
                *spent |= bit;
            }
        }
        taken.nonzero() & u32::from(Mark::EVENT)
    }
}

impl List {
    #[inline(always)]
    pub(super) fn step_batches(
        &self,
        steps: &Steps,
        keys: &[u64],
        directions: &[Move],
        out: &mut Successors,
    ) {
        let (mut before, mut words) = self.blank();
        let (mut after, mut ends, mut neighbours) =
            (before.clone(), before.tokens.clone(), before.tokens.clone());
        let (width, count) = (words.len(), keys.len() / words.len());
        for (first, keys) in (0..).step_by(LANES).zip(keys.chunks(LANES * width)) {
            self.read(keys, &mut words, &mut before);
            steps.look_around(self, &before, &mut neighbours);
            for (at, &direction) in (first..).step_by(count).zip(directions) {
                after.tokens.copy_from_slice(&before.tokens);
                if !after.spent.is_empty() {
                    after.spent.copy_from_slice(&before.spent);
                }
                let mut marks = steps.step(self, (&mut after, &neighbours), &mut ends, direction);
                marks |= self.judge::<false>(&mut after, &ends);
                if direction.is_vertical() {
                    self.network.sort(&mut after.tokens);
                }
                self.put((&after, marks), &mut words, at..at + keys.len() / width, out);
            }
        }
    }
}
