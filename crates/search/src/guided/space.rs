//! The positions of one level as keys, and the moves between them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::task::Task;
use tiltwise_core::level::{Level, Move};
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::{ColumnCodec, Mover, Successors};

/// The keys that one job makes, where memory is plenty and moves are fast.
const MOST_JOB_KEYS: usize = 8192;
/// The jobs in one round.
pub(super) const ROUND: usize = 64;

pub(crate) struct Space<'a> {
    pub(super) mover: &'a Mover<'a>,
    pub(super) codec: ColumnCodec<'a>,
    pub(super) task: &'a Task<'a>,
    pub(super) context: &'a Context,
    pub(super) words: usize,
    /// About how many keys one job makes. It never depends on the threads, so neither do answers.
    pub(super) job_keys: usize,
    /// How many keys are moved or rated at a time.
    pub(super) batch: usize,
    /// The most that it may ever hold.
    pub(super) memory: u64,
    /// The level whose graph gives a bound. Made at the first need.
    pub(super) projection: OnceLock<Level>,
    work: AtomicU64,
}

impl<'a> Space<'a> {
    pub(crate) fn new(task: &'a Task<'a>, mover: &'a Mover<'a>, memory: u64) -> Self {
        let words = mover.words();
        let fitting = (memory / 32 / Self::buffer_bytes_for(1, words))
            .min(task.context.threshold(MOST_JOB_KEYS) as u64) as usize;
        let job_keys = fitting.min(32 * MOST_JOB_KEYS / mover.slowness()).max(4);
        let batch = (16384 / mover.level().pieces().len().max(1)).clamp(1, 256).min(job_keys);
        Space {
            mover,
            codec: ColumnCodec::new(mover),
            task,
            context: task.context,
            words,
            job_keys,
            batch,
            memory,
            projection: OnceLock::new(),
            work: AtomicU64::new(0),
        }
    }

    fn buffer_bytes_for(job_keys: usize, words: usize) -> u64 {
        (3 * ROUND * job_keys * words * 8) as u64
    }

    /// The memory that the keys of one round pass through.
    pub(super) fn buffer_bytes(&self) -> u64 {
        Self::buffer_bytes_for(self.job_keys, self.words)
    }

    pub(super) fn level(&self) -> &'a Level {
        self.mover.level()
    }

    /// The [work](Mover::key_work) done so far.
    pub(super) fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    pub(super) fn charge(&self, work: u64) {
        self.work.fetch_add(work, Ordering::Relaxed);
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
            if let Err(stop) = self.context.check() {
                return Some(Err(stop));
            }
            self.mover.expand(keys, &Move::ALL, moved);
            let mut results = moved.keys.chunks_exact(words).zip(&moved.marks);
            let number = results
                .position(|(key, mark)| key[0] == child[0] && key == child && !mark.is_lost())?;
            let count = keys.len() / words;
            Some(Ok((keys[number % count * words..][..words].to_vec(), Move::ALL[number / count])))
        };
        let found = self.context.find_first(keys.chunks(16 * self.batch * words), |moved, keys| {
            keys.chunks(self.batch * words).find_map(|keys| look(moved, keys))
        });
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
