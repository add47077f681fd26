//! Breadth-first search on disk, which takes over where memory ends.
//!
//! Duplicates are detected late, a layer at a time. First the layer is moved, and its successors
//! are written out by partition. Then each partition sorts its own, and strikes out the seen ones in
//! one pass over its sorted runs. So the disk is read and written in blocks, never key by key.

mod backtrack;
mod codec;
mod layer;
mod seen;
mod store;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Unfinished;
use super::expansion::{Expansion, Kind, Tag, batch_size};
use super::memory::{Remains, SHARDS};
use super::task::{Aim, Ending, Task};
use crate::kernel::{Mover, Table, scramble, unscramble};
use crate::runtime::{Progress, Stop};
use layer::{Page, Unpacked};
use seen::{Context, Seen};
use store::{Extent, Store};

const PARTITIONS: usize = SHARDS;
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
    context: Context<'a>,
    workers: usize,
    /// The words that each worker may sort or hold back.
    worker_words: usize,
}

/// Runs `workers` copies of `work`, which take their items from one queue.
fn share_out<I: Iterator + Send, T: Send>(
    workers: usize,
    items: I,
    work: impl Fn(&mut dyn Iterator<Item = I::Item>) -> Result<T, Stop> + Sync,
) -> Result<Vec<T>, Stop> {
    let queue = Mutex::new(items);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    (0..workers).into_par_iter().map(|_| work(&mut std::iter::from_fn(&next))).collect()
}

pub(super) fn resume(
    task: &Task,
    mover: &Mover,
    mut remains: Remains,
) -> Result<Ending, Unfinished> {
    let mut by_depth = std::mem::take(&mut remains.by_depth);
    let run = || {
        let (words, memory) = (mover.words(), task.memory().saturating_sub(remains.held_bytes));
        let worker_bytes = WORKER_BYTES.max(8 * 4 * (PARTITIONS * words) as u64);
        if task.options.disk == Some(0) || worker_bytes > memory.max(WORKER_BYTES) {
            return Err(Stop::Memory);
        }
        let store = Store::open(task.options, (memory / 8).max(WORKER_BYTES))?;
        let workers = task.options.thread_count().min((memory / 4 / worker_bytes) as usize).max(1);
        let worker_words = (memory.max(WORKER_BYTES) / 8 / 4) as usize / workers;
        let context = Context { store: &store, deadline: &task.deadline, words };
        let disk = Disk { task, mover, context, workers, worker_words };
        task.pool().install(|| disk.run(remains, &mut by_depth))
    };
    run().map_err(|cause| task.stopped(cause, by_depth.len() - 2, &by_depth))
}

impl Disk<'_> {
    /// `by_depth` ends with the count so far of the next depth.
    fn run(&self, remains: Remains, by_depth: &mut Vec<u64>) -> Result<Ending, Stop> {
        let mut layers = vec![layer::write_out(remains.current, self.context)?];
        let mut next = layer::write_out(remains.next, self.context)?;
        let mut seen = self.empty_table(remains.table)?;
        loop {
            let (depth, pages) = (by_depth.len() - 2, &layers[layers.len() - 1]);
            if pages.is_empty() || self.task.is_at_limit(depth) {
                by_depth.retain(|&count| count > 0);
                return Ok(Ending::Exhausted(std::mem::take(by_depth)));
            }
            let (positions, memory) = (by_depth.iter().sum(), self.task.memory());
            self.task.options.report(Progress {
                depth: depth + 1,
                positions,
                memory,
                disk: self.context.store.bytes(),
            });
            let Some(waiting) = self.expand(pages, depth == 0)? else {
                return self.backtrack(&layers, &remains.trail).map(Ending::Won);
            };
            let settle = |partitions: &mut dyn Iterator<Item = (&mut Seen, Vec<Extent>)>| {
                partitions
                    .map(|(seen, waiting)| self.settle(seen, waiting))
                    .collect::<Result<Vec<_>, _>>()
            };
            for (extents, count) in
                share_out(self.workers, seen.iter_mut().zip(waiting), settle)?.into_iter().flatten()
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
        let (words, shards) = (self.context.words, table.shard_count());
        let seen: Vec<Mutex<Seen>> = (0..PARTITIONS).map(|_| Mutex::default()).collect();
        let workers =
            if shards == PARTITIONS { self.workers.min(MOST_SHARDS_EMPTIED_AT_ONCE) } else { 1 };
        // A table of long keys may be large and still have only two shards.
        let piece = (table.capacity() * words / PARTITIONS).min(MOST_SORTED_WORDS);
        share_out(workers, table.shards().into_iter(), |queue| {
            for mut shard in queue {
                let first = shard.number();
                for scrambled in shard.drain(piece) {
                    for partition in (first..PARTITIONS).step_by(shards) {
                        self.context.deadline.check()?;
                        let mut keys = Vec::new();
                        for key in scrambled
                            .chunks_exact(words)
                            .filter(|key| key[0] as usize % PARTITIONS == partition)
                        {
                            keys.push(unscramble(key));
                            keys.extend(&key[1..]);
                        }
                        codec::sort_distinct(&mut keys, words, words);
                        seen[partition]
                            .lock()
                            .unwrap_or_else(PoisonError::into_inner)
                            .add(&keys, self.context)?;
                    }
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
        let Context { store, deadline, words } = self.context;
        let (most_held, is_won) =
            (MOST_HELD_WORDS.min(self.worker_words / PARTITIONS), AtomicBool::new(false));
        let written = share_out(self.workers, pages.iter(), |pages| {
            let (mut unpacked, mut expansion) = (Unpacked::default(), Expansion::default());
            let mut partitions: Vec<(Vec<u64>, Vec<Extent>)> =
                (0..PARTITIONS).map(|_| Default::default()).collect();
            let flush = |(held, extents): &mut (Vec<u64>, Vec<Extent>)| {
                codec::sort_distinct(held, words + 1, words);
                store.append(extents, held.drain(..).as_slice(), words + 1)
            };
            for page in pages.take_while(|_| !is_won.load(Ordering::Relaxed)) {
                unpacked.read(page, self.mover, self.context)?;
                if self.task.aim == Aim::Count {
                    store.release(&page.extent);
                }
                for (kind, keys) in Kind::ALL.into_iter().zip(&unpacked.keys) {
                    for keys in keys.chunks(batch_size(self.mover) * words) {
                        deadline.check()?;
                        expansion.expand(self.mover, keys, kind, is_start);
                        if self.task.aim == Aim::Solve && expansion.first_win().is_some() {
                            is_won.store(true, Ordering::Relaxed);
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
            }
            partitions.iter_mut().try_for_each(flush)?;
            Ok(partitions.into_iter().map(|(_, extents)| extents).collect::<Vec<_>>())
        })?;
        let mut waiting: Vec<Vec<Extent>> = (0..PARTITIONS).map(|_| Vec::new()).collect();
        for extents in written {
            waiting.iter_mut().zip(extents).for_each(|(all, some)| all.extend(some));
        }
        Ok((!is_won.into_inner()).then_some(waiting))
    }

    /// Finds the new ones among a partition's successors. Returns those to move, and the count of all.
    fn settle(&self, seen: &mut Seen, waiting: Vec<Extent>) -> Result<(Vec<Extent>, u64), Stop> {
        let Context { store, deadline, words } = self.context;
        let (mut extents, mut count, mut records) = (Vec::new(), 0, Vec::new());
        for (turn, extent) in waiting.iter().enumerate() {
            deadline.check()?;
            store.read(extent, words + 1, &mut records)?;
            store.release(extent);
            if records.len() < self.worker_words.min(MOST_SORTED_WORDS) && turn + 1 < waiting.len()
            {
                continue;
            }
            codec::sort_distinct(&mut records, words + 1, words);
            seen.remove_from(&mut records, self.context)?;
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
            seen.add(&keys, self.context)?;
            store.append(&mut extents, &records[..kept], words + 1)?;
            records.clear();
        }
        Ok((extents, count))
    }
}
