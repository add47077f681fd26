//! Takes the levels of the input in batches, so that small ones are worked on side by side while
//! the next are read, and large ones one at a time.

use std::collections::VecDeque;

use super::input::{Entries, RawEntry};
use tiltwise_core::runtime::{Context, Options};

const BATCH_LEVELS: usize = 1024;
/// Tiny levels are shared out a few at a time, since each job takes a lock.
const JOB_BYTES: usize = 1 << 9;
const BATCH_BYTES: usize = 1 << 17;

pub(crate) enum Item<T> {
    Done(T),
    /// Too large to be parsed beside others, so that is left to the caller.
    Large(RawEntry),
}

pub(crate) struct Batches<T> {
    entries: Entries,
    context: Context,
    pub(crate) is_pack: bool,
    current: VecDeque<Item<T>>,
    /// Empty only at the end of the input.
    next: Vec<RawEntry>,
}

fn is_large(entry: &RawEntry) -> bool {
    entry.bytes() > BATCH_BYTES || !entry.is_true_to_size()
}

/// Takes at least `fewest` levels, and more until their text reaches `most_bytes`.
fn read(
    entries: &mut impl Iterator<Item = RawEntry>,
    fewest: usize,
    most_bytes: usize,
) -> Vec<RawEntry> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while batch.len() < fewest || (batch.len() < BATCH_LEVELS && bytes < most_bytes) {
        let Some(entry) = entries.next() else { break };
        bytes += entry.bytes();
        batch.push(entry);
    }
    batch
}

impl<T: Send> Batches<T> {
    pub(crate) fn new(mut entries: Entries, options: &Options) -> Self {
        let next = read(&mut entries, 2, BATCH_BYTES);
        let is_pack = next.len() > 1;
        let context =
            Context::new(options).with_threads_at_most(if is_pack { usize::MAX } else { 1 });
        Batches { entries, context, is_pack, current: VecDeque::new(), next }
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.context.threads() > 1
    }

    /// Whether the next item may have to be waited for.
    pub(crate) fn is_between(&self) -> bool {
        self.current.is_empty()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.current.is_empty() && self.next.is_empty()
    }

    /// The memory of the large levels that wait their turn. It is the same with any number of
    /// threads, so that the budget of a search is too.
    pub(crate) fn held(&self) -> usize {
        let waiting = self.current.iter().rev().take(2).filter_map(|item| match item {
            Item::Large(entry) => Some(entry),
            Item::Done(_) => None,
        });
        let sizes = waiting.chain(self.next.last()).map(RawEntry::bytes);
        sizes.filter(|&bytes| bytes > BATCH_BYTES).sum()
    }

    /// The next level in order, after `work` if it is small.
    pub(crate) fn next(&mut self, work: impl Fn(RawEntry) -> T + Sync) -> Option<Item<T>> {
        if self.current.is_empty() && !self.next.is_empty() {
            let mut batch = std::mem::take(&mut self.next).into_iter();
            let jobs = std::iter::from_fn(|| {
                Some(read(&mut batch, 1, JOB_BYTES)).filter(|job| !job.is_empty())
            });
            let jobs = Vec::from_iter(jobs);
            let item =
                |entry| if is_large(&entry) { Item::Large(entry) } else { Item::Done(work(entry)) };
            let run = |(): &mut (), job: Vec<RawEntry>| Vec::from_iter(job.into_iter().map(item));
            let (done, next) = self.context.join(
                || self.context.map(jobs, &mut Vec::new(), run),
                || read(&mut self.entries, 1, BATCH_BYTES),
            );
            (self.current, self.next) = (done.into_iter().flatten().collect(), next);
        }
        self.current.pop_front()
    }
}
