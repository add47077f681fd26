//! Breadth-first search on disk, which takes over where memory ends.
//!
//! Duplicates are detected late, a layer at a time. First the layer is moved, and its successors
//! are written out by partition. Then each partition sorts its own, and removes the seen ones in
//! one pass over its sorted runs. So the disk is read and written in blocks, never key by key.

mod backtrack;
mod codec;
mod layer;
mod seen;
mod store;

use std::sync::{Mutex, PoisonError};

use super::expansion::{Expansion, MoveSet, Tag};
use super::log::Engine;
use super::memory::Handover;
use super::round::MOST_SHARDS;
use super::task::{Aim, Task};
use layer::{Page, Unpacked};
use seen::{Seen, Storage};
use store::{Extent, Store};
use tiltwise_core::runtime::{Progress, Stop};
use tiltwise_kernel::{Mover, Shard, Table, scramble, unscramble};

const PARTITIONS: usize = MOST_SHARDS;
/// The most words to sort at once, so that the clock is looked at often enough.
const MOST_SORTED_WORDS: usize = 1 << 23;
/// The most words that a worker holds back for a partition. More would only leave the cache.
const MOST_HELD_WORDS: usize = 1 << 13;
/// What a worker needs, beside what it sorts and holds back.
const WORKER_BYTES: u64 = 1 << 20;
/// Emptying a piece of the table takes two more copies of it, while the table still fills the budget.
const MOST_SHARDS_EMPTIED_AT_ONCE: usize = 2;

struct Disk<'a> {
    task: &'a Task<'a>,
    mover: &'a Mover<'a>,
    storage: Storage<'a>,
    /// The words that each worker may sort or hold back.
    worker_words: usize,
}

/// What one thread keeps while it moves a layer.
#[derive(Default)]
struct Expander {
    unpacked: Unpacked,
    expansion: Expansion,
    /// For each partition: the successors that are held back, and those that are written.
    partitions: Vec<(Vec<u64>, Vec<Extent>)>,
}

pub(crate) fn resume(task: &Task, mover: &Mover, mut handover: Handover) -> Result<(), Stop> {
    let mut by_depth = std::mem::take(&mut handover.by_depth);
    let run = || {
        let (words, memory) =
            (mover.words(), task.context.memory().saturating_sub(handover.held_bytes));
        let options = task.context.options();
        let worker_bytes =
            task.context.threshold(WORKER_BYTES as usize).max(8 * 4 * PARTITIONS * words) as u64;
        if options.disk == Some(0) || worker_bytes > memory.max(WORKER_BYTES) {
            return Err(Stop::Memory);
        }
        let store = Store::open(options, (memory / 8).max(WORKER_BYTES))?;
        let context = &task.context.with_threads_at_most((memory / 4 / worker_bytes) as usize);
        let worker_words = (memory.max(WORKER_BYTES) / 8 / 4) as usize / context.threads();
        let disk =
            Disk { task, mover, storage: Storage { store: &store, context, words }, worker_words };
        context.on_pool(|| disk.run(handover, &mut by_depth))
    };
    let result = task.turn(Engine::Disk, run);
    task.keep_counts(&by_depth[..by_depth.len() - 1]);
    result
}

impl Disk<'_> {
    /// `by_depth` ends with the count so far of the next depth.
    fn run(&self, handover: Handover, by_depth: &mut Vec<u64>) -> Result<(), Stop> {
        let mut layers = vec![layer::write_out(handover.current, self.storage)?];
        let mut next = layer::write_out(handover.next, self.storage)?;
        let mut seen = self.empty_table(handover.table)?;
        loop {
            let (depth, pages) = (by_depth.len() - 2, &layers[layers.len() - 1]);
            if !self.task.goes_on(depth, pages.len() as u64) {
                return Ok(());
            }
            let (positions, memory) = (by_depth.iter().sum(), self.task.context.memory());
            self.task.report(Progress {
                depth: depth + 1,
                positions,
                memory,
                disk: self.storage.store.bytes(),
            });
            let Some(waiting) = self.expand(pages, depth == 0)? else {
                self.task.known.offer_shortest(self.backtrack(&layers, &handover.parents)?);
                return Ok(());
            };
            let settle = |(): &mut (), (seen, waiting)| self.settle(seen, waiting);
            let partitions = seen.iter_mut().zip(waiting);
            for (extents, count) in
                self.storage.context.try_map(partitions, &mut Vec::new(), settle)?
            {
                next.extend(extents.into_iter().map(|extent| Page { extent, link: None }));
                by_depth[depth + 1] += count;
            }
            if self.task.aim == Aim::Count {
                layers.clear();
            }
            layers.push(std::mem::take(&mut next));
            by_depth.push(0);
        }
    }

    fn empty_table(&self, mut table: Table) -> Result<Vec<Seen>, Stop> {
        let (words, shards) = (self.storage.words, table.shard_count());
        let seen: Vec<Mutex<Seen>> = (0..PARTITIONS).map(|_| Mutex::default()).collect();
        let workers = if shards == PARTITIONS { MOST_SHARDS_EMPTIED_AT_ONCE } else { 1 };
        let context = self.storage.context.with_threads_at_most(workers);
        // A table of long keys may be large and still have only two shards.
        let piece = (table.capacity() * words / PARTITIONS).min(MOST_SORTED_WORDS);
        context.try_map(table.shards(), &mut Vec::new(), |(), mut shard: Shard| {
            let first = shard.numbers().start;
            for scrambled in shard.drain(piece) {
                for partition in (first..PARTITIONS).step_by(shards) {
                    context.check()?;
                    let (mut keys, all) = (Vec::new(), scrambled.chunks_exact(words));
                    for key in all.filter(|key| key[0] as usize % PARTITIONS == partition) {
                        keys.push(unscramble(key));
                        keys.extend(&key[1..]);
                    }
                    codec::sort_distinct(&mut keys, words, words);
                    let mut seen = seen[partition].lock().unwrap_or_else(PoisonError::into_inner);
                    seen.add(&keys, self.storage)?;
                }
            }
            Ok(())
        })?;
        Ok(seen
            .into_iter()
            .map(|seen| seen.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect())
    }

    /// Writes out the successors of a layer, by partition. `None` if solving has found a win.
    fn expand(&self, pages: &[Page], is_start: bool) -> Result<Option<Vec<Vec<Extent>>>, Stop> {
        let Storage { store, context, words } = self.storage;
        let most_held = MOST_HELD_WORDS.min(self.worker_words / PARTITIONS);
        let flush = |(held, extents): &mut (Vec<u64>, Vec<Extent>)| {
            codec::sort_distinct(held, words + 1, words);
            store.append(extents, held.drain(..).as_slice(), words + 1)
        };
        // An error of `None` is a win, which ends the map as any error does.
        let expand_page = |expander: &mut Expander, page: &Page| -> Result<(), Option<Stop>> {
            let Expander { unpacked, expansion, partitions } = expander;
            partitions.resize_with(PARTITIONS, Default::default);
            unpacked.read(page, self.mover, self.storage)?;
            if self.task.aim == Aim::Count {
                store.release(&page.extent);
            }
            for (move_set, keys) in MoveSet::ALL.into_iter().zip(&unpacked.keys) {
                for keys in keys.chunks(self.task.batch_size(self.mover) * words) {
                    context.check()?;
                    expansion.expand(self.mover, keys, move_set, is_start);
                    self.task.note_expanded(Engine::Disk, keys.len() / words);
                    if self.task.aim == Aim::Solve && expansion.first_win().is_some() {
                        return Err(None);
                    }
                    let successors =
                        expansion.successors.keys.chunks_exact(words).zip(&expansion.tags);
                    for (key, tag) in successors.filter(|(_, tag)| tag.is_candidate()) {
                        let partition = &mut partitions[scramble(key) as usize % PARTITIONS];
                        partition.0.extend(key.iter().chain([&tag.0.into()]));
                        if partition.0.len() + words >= most_held {
                            flush(partition)?;
                        }
                    }
                }
            }
            Ok(())
        };
        let mut expanders = Vec::new();
        if let Err(end) = context.try_map(pages, &mut expanders, expand_page) {
            return end.map_or(Ok(None), Err);
        }
        context.try_map(&mut expanders, &mut Vec::new(), |(), expander| {
            expander.partitions.iter_mut().try_for_each(flush)
        })?;
        let mut waiting: Vec<Vec<Extent>> = (0..PARTITIONS).map(|_| Vec::new()).collect();
        for expander in expanders {
            waiting.iter_mut().zip(expander.partitions).for_each(|(all, some)| all.extend(some.1));
        }
        Ok(Some(waiting))
    }

    /// Finds the new ones among a partition's successors. Returns those to move, and the count of all.
    fn settle(&self, seen: &mut Seen, waiting: Vec<Extent>) -> Result<(Vec<Extent>, u64), Stop> {
        let Storage { store, context, words } = self.storage;
        let (mut extents, mut count, mut records) = (Vec::new(), 0, Vec::new());
        for (turn, extent) in waiting.iter().enumerate() {
            context.check()?;
            store.read(extent, words + 1, &mut records)?;
            store.release(extent);
            if records.len() < self.worker_words.min(MOST_SORTED_WORDS) && turn + 1 < waiting.len()
            {
                continue;
            }
            codec::sort_distinct(&mut records, words + 1, words);
            seen.remove_from(&mut records, self.storage)?;
            let (mut keys, mut kept) = (Vec::with_capacity(records.len() / (words + 1) * words), 0);
            for at in (0..records.len()).step_by(words + 1) {
                let tag = Tag(records[at + words] as u8);
                keys.extend(&records[at..at + words]);
                count += 1 + u64::from(tag.has_twin());
                if kept < at {
                    records.copy_within(at..=at + words, kept);
                }
                kept += if tag.is_won() { 0 } else { words + 1 };
            }
            seen.add(&keys, self.storage)?;
            store.append(&mut extents, &records[..kept], words + 1)?;
            records.clear();
        }
        Ok((extents, count))
    }
}
