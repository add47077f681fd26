//! One call of `solve` or `count`, as the engines see it.

use std::sync::OnceLock;

use rayon::ThreadPool;

use super::{Count, Outcome, Solution, Unfinished};
use crate::level::{Level, Move};
use crate::runtime::{Deadline, Options, Stop};

/// A search may take this much without asking. Finding the default budget takes longer than most
/// small searches.
const FREE_BYTES: u64 = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    Solve,
    Count,
}

/// How a search that ran to its end did so.
pub(super) enum Ending {
    Won(Vec<Move>),
    /// No position is left, within the limit when solving. These were the positions at each depth.
    Exhausted(Vec<u64>),
}

impl Ending {
    pub(super) fn into_outcome(self) -> Outcome {
        match self {
            Ending::Won(moves) => Outcome::Solved(Solution::shortest(moves)),
            Ending::Exhausted(_) => Outcome::Unsolvable,
        }
    }

    pub(super) fn into_count(self) -> Count {
        match self {
            Ending::Exhausted(by_depth) => Count { by_depth },
            Ending::Won(_) => unreachable!("counting does not stop at a win"),
        }
    }
}

pub(super) struct Task<'a> {
    pub(super) level: &'a Level,
    pub(super) options: &'a Options,
    pub(super) deadline: Deadline,
    pub(super) aim: Aim,
    pool: OnceLock<ThreadPool>,
    /// The positions at each depth that was finished when the search stopped.
    finished: OnceLock<Vec<u64>>,
}

impl<'a> Task<'a> {
    pub(super) fn new(level: &'a Level, options: &'a Options, aim: Aim) -> Self {
        let (pool, finished) = Default::default();
        Task { level, options, deadline: options.deadline(), aim, pool, finished }
    }

    /// Whether the limit forbids another move from a position at `depth`.
    pub(super) fn is_at_limit(&self, depth: usize) -> bool {
        self.aim == Aim::Solve && self.level.limit().is_some_and(|limit| depth >= limit)
    }

    /// What is proved if the search stops while the positions at `depth` are being moved.
    pub(super) fn unfinished(&self, cause: Stop, depth: usize) -> Unfinished {
        Unfinished { cause, lower_bound: depth + usize::from(self.aim == Aim::Solve) }
    }

    /// Like [`Task::unfinished`], and keeps what is counted. `by_depth` goes up to `depth`.
    pub(super) fn stopped(&self, cause: Stop, depth: usize, by_depth: &[u64]) -> Unfinished {
        if self.aim == Aim::Count {
            self.finished.get_or_init(|| by_depth[..=depth].to_vec());
        }
        self.unfinished(cause, depth)
    }

    pub(super) fn into_finished_depths(self) -> Vec<u64> {
        self.finished.into_inner().unwrap_or_else(|| vec![1])
    }

    /// The bytes that the search itself may hold.
    pub(super) fn memory(&self) -> u64 {
        self.options.working_memory().max(FREE_BYTES)
    }

    /// Whether the search may hold `bytes`. A trial ends instead of hearing no: what it did next
    /// could differ from what the real search does, and so could its moves.
    pub(super) fn affords(&self, bytes: u64) -> Result<bool, Stop> {
        let fits = bytes <= FREE_BYTES || bytes <= self.memory();
        if !fits && self.options.trial { Err(Stop::Memory) } else { Ok(fits) }
    }

    pub(super) fn pool(&self) -> &ThreadPool {
        self.pool.get_or_init(|| self.options.pool())
    }
}
