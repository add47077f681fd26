//! The positions of one level as keys, and the moves between them.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::kernel::{Lister, Mover, Successors};
use crate::level::{Level, Move};
use crate::runtime::{Deadline, Stop};

/// The keys that one task makes, where memory is plenty and moves are fast.
const LARGEST_TASK: usize = 8192;
/// The tasks between two meetings of the threads.
pub(super) const ROUND: usize = 64;

pub(super) struct Space<'a> {
    pub(super) mover: &'a Mover<'a>,
    pub(super) lister: Lister<'a>,
    pub(super) deadline: &'a Deadline,
    pub(super) words: usize,
    /// About how many keys one task makes. It never depends on the threads, so neither do answers.
    pub(super) task: usize,
    /// How many keys are moved or rated at a time.
    pub(super) batch: usize,
    work: AtomicU64,
}

impl<'a> Space<'a> {
    pub(super) fn new(mover: &'a Mover<'a>, deadline: &'a Deadline, memory: u64) -> Self {
        let words = mover.words();
        let fitting =
            (memory / 32 / Self::buffer_bytes_for(1, words)).min(LARGEST_TASK as u64) as usize;
        let task = fitting.min(32 * LARGEST_TASK / mover.slowness()).max(4);
        let batch = (16384 / mover.level().pieces().len().max(1)).clamp(1, 256).min(task);
        Space {
            mover,
            lister: Lister::new(mover),
            deadline,
            words,
            task,
            batch,
            work: AtomicU64::new(0),
        }
    }

    fn buffer_bytes_for(task: usize, words: usize) -> u64 {
        (3 * ROUND * task * words * 8) as u64
    }

    /// The memory that the keys of one round pass through.
    pub(super) fn buffer_bytes(&self) -> u64 {
        Self::buffer_bytes_for(self.task, self.words)
    }

    pub(super) fn level(&self) -> &'a Level {
        self.mover.level()
    }

    /// The *work* done so far: an estimate in nanoseconds of one core, made from counts alone. It shares
    /// out the time, and unlike a clock it reads the same in every run.
    pub(super) fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    pub(super) fn charge(&self, work: u64) {
        self.work.fetch_add(work, Ordering::Relaxed);
    }

    /// The work of making one key and looking it up.
    pub(super) fn key_work(&self) -> u64 {
        (8 + 6 * self.words + 4 * self.mover.slowness()) as u64
    }

    /// Appends the positions that follow `keys` by a move that changes something and does not lose. It
    /// stops at one that is won, and returns it.
    pub(super) fn successors(
        &self,
        keys: &[u64],
        moved: &mut Successors,
        out: &mut Vec<u64>,
    ) -> Option<Vec<u64>> {
        for keys in keys.chunks(self.batch * self.words) {
            self.mover.expand(keys, &Move::ALL, moved);
            if moved.marks.iter().fold(false, |any, mark| any | mark.is_won()) {
                let number = moved.marks.iter().position(|mark| mark.is_won())?;
                return Some(moved.keys[number * self.words..][..self.words].to_vec());
            }
            match self.words {
                1 => keep_changed(keys, moved, 1, out),
                2 => keep_changed(keys, moved, 2, out),
                words => keep_changed(keys, moved, words, out),
            }
        }
        None
    }

    /// The first of `keys` from which one move leads to `child`, and that move.
    pub(super) fn parent(&self, keys: &[u64], child: &[u64]) -> Result<(Vec<u64>, Move), Stop> {
        let words = self.words;
        let look = |moved: &mut Successors, keys: &[u64]| {
            if let Err(stop) = self.deadline.check() {
                return Some(Err(stop));
            }
            self.mover.expand(keys, &Move::ALL, moved);
            let mut results = moved.keys.chunks_exact(words).zip(&moved.marks);
            let number = results
                .position(|(key, mark)| key[0] == child[0] && key == child && !mark.is_lost())?;
            let count = keys.len() / words;
            Some(Ok((keys[number % count * words..][..words].to_vec(), Move::ALL[number / count])))
        };
        let batches = keys.par_chunks(self.batch * words).with_min_len(16);
        let found = batches.map_init(Successors::default, look).find_map_first(|found| found);
        found.expect("each position of a layer follows from the layer before")
    }
}

#[inline(always)]
fn keep_changed(keys: &[u64], moved: &Successors, words: usize, out: &mut Vec<u64>) {
    let mut end = out.len();
    out.resize(end + moved.keys.len(), 0);
    for (after, marks) in moved.keys.chunks(keys.len()).zip(moved.marks.chunks(keys.len() / words))
    {
        for ((after, before), mark) in
            after.chunks_exact(words).zip(keys.chunks_exact(words)).zip(marks)
        {
            out[end..][..words].copy_from_slice(after);
            end += words * usize::from(!mark.is_lost() & (after != before));
        }
    }
    out.truncate(end);
}
