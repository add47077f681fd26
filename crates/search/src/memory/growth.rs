//! When the table grows and by how much, and when memory has run out.
//!
//! Nothing here depends on the threads or the kernel. So neither does the point at which a search
//! goes to disk, nor the moves that it finds.

use super::Search;
use crate::round::{MOST_SHARDS, spread};
use tiltwise_core::runtime::Stop;
use tiltwise_kernel::{GROWS_IN_PLACE, Probe, Table};

/// A table of this many slots is worth its own pages and all its shards.
const SHARDED_CAPACITY: usize = 1 << 17;
/// Below this size a table's memory does not matter, and its speed does.
const SMALL_BYTES: u64 = 1 << 21;
/// How full the table may be, in hundredths: when small, when large, and when it cannot grow.
const SMALL_LOAD: usize = 60;
const LOAD: usize = 85;
const LAST_LOAD: usize = 92;
/// Slots for each 100 positions. With the layers, that stays within 12 bytes a position.
const SLOTS_PER_100: u64 = 128;
/// The share of the budget that is set aside for the blocks of a round.
pub(super) const ROUND_SHARE: u64 = 16;

impl Search<'_> {
    /// The memory that is in use, or has been and may not have gone back to the system.
    pub(crate) fn bytes(&self) -> u64 {
        self.table.bytes_for(self.table.capacity()) + self.bytes_beside_table()
    }

    pub(super) fn bytes_beside_table(&self) -> u64 {
        self.mover.bytes() + self.most_listed + 8 * self.by_depth.capacity() as u64
    }

    fn affords(&self, bytes: u64) -> Result<bool, Stop> {
        // One block is needed in any case. It has up to two batches, with four successors of each
        // position, and holds those three times.
        let block =
            8 * 24 * (self.mover.words() * self.batch).min(self.current.successor_words()) as u64;
        self.task.affords(self.set_aside + bytes + (bytes / (ROUND_SHARE - 1)).max(block))
    }

    /// How many more keys the table can take at a load. No more than half of the free slots are
    /// offered: two shards then cannot overflow, and with all shards it would take a deviation of
    /// more than nine sigma.
    fn headroom(&self, load: usize) -> usize {
        let (capacity, used) = (self.table.capacity(), self.table.load());
        (capacity * load / 100).saturating_sub(used).min((capacity - used) / 2)
    }

    /// The number of successors that the next blocks may make, or `None` if memory has run out.
    pub(super) fn reserve(&mut self) -> Result<Option<usize>, Stop> {
        let waiting = self.current.successor_words() / self.mover.words();
        let least = waiting.min(self.most_successors_of_a_block());
        let wanted = waiting.min(least.max(self.table.capacity() / 32));
        let load = if self.is_small() { SMALL_LOAD } else { LOAD };
        let mut free = self.headroom(load);
        if free < wanted {
            free = if self.grow(wanted)? { self.headroom(LOAD) } else { self.headroom(LAST_LOAD) };
        }
        free = free.min(waiting);
        let listed_each = 8 * self.mover.words() as u64 + 3;
        let unlisted = self.bytes() - self.most_listed;
        while free >= least {
            if self.affords(
                unlisted + self.most_listed.max(self.listed() + free as u64 * listed_each),
            )? {
                return Ok(Some(free));
            }
            free = if free > least { least.max(free / 2) } else { 0 };
        }
        Ok(None)
    }

    fn is_small(&self) -> bool {
        self.table.bytes_for(self.table.capacity()) < SMALL_BYTES
    }

    /// Growing by doubling is fastest, and by small steps takes the least memory. So the table
    /// doubles while the layers promise that it will be filled, and grows by a fifth once they shrink.
    fn next_capacity(&self) -> usize {
        let capacity = self.table.capacity();
        if self.is_small() {
            return 4 * capacity;
        }
        let (before, last) = match self.by_depth[..] {
            [.., before, last, _] => (before as f64, last as f64),
            _ => (1.0, 1.0),
        };
        let ratio = (last / before).min(1.2);
        let forecast: f64 = (2..=5).map(|ahead| last * ratio.powi(ahead)).sum();
        let slots = (self.positions + forecast as u64) * SLOTS_PER_100 / 100;
        (slots as usize).clamp(capacity + capacity / 5, 2 * capacity)
    }

    /// Grows to take `wanted` more keys, or as far as the budget allows. Returns whether it did.
    fn grow(&mut self, wanted: usize) -> Result<bool, Stop> {
        let (old, used) = (self.table.capacity(), self.table.load());
        let mut capacity =
            self.next_capacity().max(used + 2 * wanted).max((used + wanted) * 100 / LOAD + 1);
        // The layers must be able to grow as well.
        let others = self.bytes_beside_table() + self.most_listed / 2;
        let copied = if GROWS_IN_PLACE { 0 } else { self.table.bytes_for(old) };
        while !self.affords(self.table.bytes_for(capacity) + copied + others)? {
            capacity -= capacity.div_ceil(32);
            if capacity < old + old / 16 {
                return Ok(false);
            }
        }
        let both = self.table.bytes_for(capacity) + self.table.bytes_for(old);
        let grown = if self.table.shard_count() < MOST_SHARDS
            && capacity >= self.task.context.threshold(SHARDED_CAPACITY)
            && self.affords(both + others)?
        {
            self.reshard(capacity)
        } else {
            self.table.grow(capacity)
        };
        if grown.is_ok() {
            let threads = if self.is_shared { usize::MAX } else { 1 };
            spread(&self.task.context.with_threads_at_most(threads), &mut self.table)?;
        }
        Ok(grown.is_ok())
    }

    fn reshard(&mut self, capacity: usize) -> Result<(), Stop> {
        let mut table = Table::new(self.mover.words(), MOST_SHARDS, capacity, self.mover.kernel())?;
        let mut probe = Probe::default();
        for mut shard in self.table.shards() {
            for keys in shard.drain(self.mover.words() * self.batch) {
                table.parts(1)[0].insert(&keys, &mut probe);
            }
        }
        self.table = table;
        Ok(())
    }
}
