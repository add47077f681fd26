//! One to three pieces: a bit for every way to place them, in memory that each thread keeps.

use std::cell::RefCell;

use super::log::Engine;
use super::task::{Aim, Task};
use tiltwise_core::level::Move;
use tiltwise_core::model::{Feature, Features};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::Tracks;

/// The rules of `Tracks::move_few`. A placing is the whole position only if nothing can be used up.
/// With no pit, door or gate, every ring is like a path.
const COVERS: Features = {
    use Feature::*;
    Features::CLASSIC
        .without(&[Pit, Pickup])
        .with(&[Wrap, Outside, Portal, OneWay, Spike, ShutGate, Button])
};
const MOST_INDEX_BITS: u32 = 24;
/// With several pieces and more positions than this, batches on all cores are faster.
const MOST_POSITIONS: usize = 1 << 17;
/// A power of two.
const POSITIONS_BETWEEN_CHECKS: usize = 1 << 12;
/// More than this is given back after a search.
const KEPT_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Node {
    /// The slots of the pieces, side by side.
    index: u32,
    /// The parent's place in the queue, times 4, plus the move.
    origin: u32,
}

#[derive(Default)]
struct Dense {
    tracks: Tracks,
    /// All zeros between searches.
    seen: Vec<u64>,
    queue: Vec<Node>,
    expanded: usize,
}

thread_local! {
    static DENSE: RefCell<Dense> = RefCell::default();
}

/// Whether it has searched to the end, as it does if the level is for this engine. The start must not be won.
pub(crate) fn search(task: &Task) -> Result<bool, Stop> {
    let (level, pieces) = (task.level, task.level.pieces().len() as u32);
    if !(1..=3).contains(&pieces) || !COVERS.covers(task.model.features) {
        return Ok(false);
    }
    let slots = level.tiles().filter(|&(_, tile)| tile.is_ground()).count();
    let slot_bits = slots.ilog2() + 1;
    // The heads of rings may double the ranks, which have as many bits.
    if (pieces * slot_bits).max(slot_bits + u32::from(level.has_jumps())) > MOST_INDEX_BITS {
        return Ok(false);
    }
    let words = (1usize << (pieces * slot_bits)).div_ceil(64);
    let table_bytes = Tracks::bytes(level) + 8 * words as u64;
    if !task.context.affords(table_bytes)? {
        return Ok(false);
    }
    DENSE.with_borrow_mut(|dense| {
        task.turn(Engine::Dense, || dense.tracks.set(&task.model));
        if dense.seen.len() < words {
            dense.seen = vec![0; words];
        }
        let is_over = task.turn(Engine::Dense, || match pieces {
            1 => dense.run::<1>(task, slot_bits, table_bytes),
            2 => dense.run::<2>(task, slot_bits, table_bytes),
            _ => dense.run::<3>(task, slot_bits, table_bytes),
        });
        task.note_expanded(Engine::Dense, dense.expanded);
        if table_bytes + dense.queue_bytes() > KEPT_BYTES {
            *dense = Dense::default();
        }
        dense.queue.drain(..).for_each(|node| dense.seen[node.index as usize / 64] = 0);
        is_over
    })
}

impl Dense {
    /// With what the queue may gain before the next check.
    fn queue_bytes(&self) -> u64 {
        (size_of::<Node>() * (self.queue.len() + 4 * POSITIONS_BETWEEN_CHECKS)) as u64
    }

    fn visit<const N: usize>(&mut self, slots: [u32; N], slot_bits: u32, origin: usize) {
        let index = slots.iter().rev().fold(0, |index, slot| index << slot_bits | slot);
        let (word, bit) = (&mut self.seen[index as usize / 64], 1 << (index % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.queue.push(Node { index, origin: origin as u32 });
        }
    }

    fn run<const N: usize>(
        &mut self,
        task: &Task,
        slot_bits: u32,
        table_bytes: u64,
    ) -> Result<bool, Stop> {
        let (colour_ids, start) = self.tracks.few::<N>(task.level);
        self.visit(start, slot_bits, 0);
        self.expanded = 0;
        let between_checks = task.context.threshold(POSITIONS_BETWEEN_CHECKS);
        let (mut by_depth, mut depth, mut layer) = (Vec::new(), 0, 0..1);
        while task.goes_on(depth, layer.len() as u64) {
            if task.aim == Aim::Count {
                by_depth.push(layer.len() as u64);
            }
            for place in layer.clone() {
                self.expanded = place + 1;
                if self.expanded & (between_checks - 1) == 0 {
                    let stopped = |_: &Stop| task.keep_counts(&by_depth);
                    task.context.check().inspect_err(stopped)?;
                    let fits = task
                        .context
                        .affords(table_bytes + self.queue_bytes())
                        .inspect_err(stopped)?;
                    if !fits || (N > 1 && self.queue.len() > task.context.threshold(MOST_POSITIONS))
                    {
                        return Ok(false);
                    }
                }
                let index = self.queue[place].index;
                let slots = std::array::from_fn(|piece| {
                    index >> (piece as u32 * slot_bits) & ((1 << slot_bits) - 1)
                });
                if task.aim == Aim::Count && self.tracks.few_have_won(colour_ids, slots) {
                    continue;
                }
                for direction in Move::ALL {
                    let Some(after) = self.tracks.move_few(colour_ids, slots, direction) else {
                        continue;
                    };
                    let origin = place * 4 + direction.index();
                    if task.aim == Aim::Solve && self.tracks.few_have_won(colour_ids, after) {
                        task.known.offer_shortest(self.path(origin, depth + 1));
                        return Ok(true);
                    }
                    self.visit(after, slot_bits, origin);
                }
            }
            (depth, layer) = (depth + 1, layer.end..self.queue.len());
        }
        task.keep_counts(&by_depth);
        Ok(true)
    }

    fn path(&self, mut origin: usize, length: usize) -> Vec<Move> {
        let mut moves = vec![Move::Up; length];
        for direction in moves.iter_mut().rev() {
            *direction = Move::ALL[origin % 4];
            origin = self.queue[origin / 4].origin as usize;
        }
        moves
    }
}
