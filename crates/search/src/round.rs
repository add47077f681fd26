//! One round of a breadth-first search: several batches of keys go through the table at once.
//!
//! The thread that makes a batch sorts its keys by shard. Then each thread inserts the keys of all
//! batches into its own part of the table, and notes which were new. A part sees keys in the order of
//! the batches, so the first of equal keys is the new one on any number of threads.

use std::ops::Range;

use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{Mover, Probe, Shard, Table};

pub(crate) const MOST_SHARDS: usize = 64;
/// How many words of keys a worker gathers before it inserts them.
const GATHERED_WORDS: usize = 2048;

/// Runs `$work` with a key's width as a constant where it is small, compiled for the mover's kernel.
macro_rules! with_width {
    ($mover:expr, |$words:ident| $work:expr) => {
        with_width!($mover, |$words| $work, 1 2 3)
    };
    ($mover:expr, |$words:ident| $work:expr, $($width:literal)*) => {
        $mover.kernel().dispatch(
            #[inline(always)]
            || match $mover.words() {
                $($width => {
                    let $words = $width;
                    $work
                })*
                $words => $work,
            },
        )
    };
}
pub(crate) use with_width;

/// The first `length` items of a buffer that only grows, since growing again would write zeros.
#[inline(always)]
pub(crate) fn first<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

/// The scrambled keys of one batch, shard by shard.
#[derive(Default)]
pub(crate) struct ShardedKeys {
    keys: Vec<u64>,
    /// The number of each shard's first key, and the count of all.
    starts: Vec<u32>,
}

impl ShardedKeys {
    /// Keeps equal keys in their order, and tells `placed` each key's old number and its new one.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        mover: &Mover,
        (scrambled, shards): (&[u64], usize),
        buffer: &mut Vec<u64>,
        mut placed: impl FnMut(usize, u32),
    ) {
        let (mut next, sorted) = ([0u32; MOST_SHARDS], first(buffer, scrambled.len()));
        let shard = |key: &[u64]| key[0] as usize & (shards - 1) & (MOST_SHARDS - 1);
        self.starts.clear();
        with_width!(mover, |words| {
            scrambled.chunks_exact(words).for_each(|key| next[shard(key)] += 1);
            let total =
                next.iter_mut().fold(0, |total, next| total + std::mem::replace(next, total));
            self.starts.extend(next.iter().chain([&total]));
            for (number, key) in scrambled.chunks_exact(words).enumerate() {
                let next = &mut next[shard(key)];
                sorted[*next as usize * words..][..words].copy_from_slice(key);
                placed(number, *next);
                *next += 1;
            }
        });
        // Other cores have read `self.keys`. Taking it back is far faster in order than at random.
        self.keys.clear();
        self.keys.extend_from_slice(sorted);
    }

    pub(crate) fn all(&self) -> &[u64] {
        &self.keys
    }

    /// The numbers of the keys of some shards.
    pub(crate) fn numbers(&self, shards: Range<usize>) -> Range<usize> {
        self.starts[shards.start] as usize..self.starts[shards.end] as usize
    }
}

/// Inserts into one part of the table. Its alignment keeps its neighbours off its cache lines.
#[derive(Default)]
#[repr(align(128))]
struct ShardWorker {
    probe: Probe,
    gathered: Vec<u64>,
    /// Whether each key was new, batch after batch, and where each batch's flags begin.
    fresh: Vec<bool>,
    starts: Vec<usize>,
}

impl ShardWorker {
    fn insert(&mut self, part: &mut Shard, batches: &[&ShardedKeys], words: usize) {
        self.fresh.clear();
        self.starts.clear();
        self.starts.push(0);
        for (turn, batch) in batches.iter().enumerate() {
            let numbers = batch.numbers(part.numbers());
            self.gathered
                .extend_from_slice(&batch.keys[numbers.start * words..numbers.end * words]);
            self.starts.push(self.fresh.len() + self.gathered.len() / words);
            if self.gathered.len() >= GATHERED_WORDS || turn + 1 == batches.len() {
                part.insert(&self.gathered, &mut self.probe);
                self.fresh.extend_from_slice(&self.probe.fresh);
                self.gathered.clear();
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Round {
    workers: Vec<ShardWorker>,
}

impl Round {
    /// Inserts every key of the batches. The table must have space for them.
    pub(crate) fn insert(
        &mut self,
        context: &Context,
        table: &mut Table,
        batches: &[&ShardedKeys],
    ) {
        let (threads, words) =
            (if batches.len() > 1 { context.threads() } else { 1 }, table.words());
        // Where the parts cannot be shared out evenly, smaller ones make up for it.
        let parts =
            if threads.is_power_of_two() { threads } else { 4 * threads.next_power_of_two() };
        let parts = table.parts(parts.min(table.shard_count()));
        self.workers.resize_with(parts.len(), ShardWorker::default);
        let jobs = parts.into_iter().zip(&mut self.workers);
        context.map(jobs, &mut Vec::new(), |(), (mut part, worker)| {
            worker.insert(&mut part, batches, words);
        });
    }

    /// Whether each key of a batch of the last round was new, in the order of its [`ShardedKeys`].
    pub(crate) fn fresh(&self, batch: usize) -> impl Iterator<Item = &[bool]> {
        self.workers.iter().map(move |it| &it.fresh[it.starts[batch]..it.starts[batch + 1]])
    }
}

/// Spreads the keys of a table that has grown, looking at the clock between shards.
pub(crate) fn spread(context: &Context, table: &mut Table) -> Result<(), Stop> {
    let spread = |(): &mut (), mut shard: Shard| context.check().map(|()| shard.spread());
    context.try_map(table.shards(), &mut Vec::new(), spread).map(drop)
}
