//! One call of `solve` or `count`, as the engines see it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::outcome::{Count, Outcome, Solution, Unfinished};
use tiltwise_core::level::{Level, Move};
use tiltwise_core::model::Model;
use tiltwise_core::runtime::{Context, Stop};
use tiltwise_kernel::Mover;

/// The ways in which a search moves positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Dense,
    Memory,
    /// In memory, on several threads.
    Parallel,
    Disk,
    Guided,
    Backward,
    TwoBit,
    /// It counts its units of work as positions.
    Sweep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Solve,
    Count,
}

/// How a search that ran to its end did so.
pub(crate) enum Ending {
    Won(Vec<Move>),
    /// No position is left, within the limit when solving. These were the positions at each depth.
    Exhausted(Vec<u64>),
}

impl Ending {
    pub(crate) fn into_outcome(self) -> Outcome {
        match self {
            Ending::Won(moves) => Outcome::Solved(Solution::shortest(moves)),
            Ending::Exhausted(_) => Outcome::Unsolvable,
        }
    }

    pub(crate) fn into_count(self) -> Count {
        match self {
            Ending::Exhausted(by_depth) => Count { by_depth },
            Ending::Won(_) => unreachable!("counting does not stop at a win"),
        }
    }
}

pub(crate) struct Task<'a> {
    pub(crate) level: &'a Level,
    pub(crate) model: Model<'a>,
    pub(crate) context: &'a Context,
    pub(crate) aim: Aim,
    /// The positions at each depth that was finished when the search stopped.
    finished: OnceLock<Vec<u64>>,
    /// By [`Method`], the positions that it has moved. Tests read it as the search's signature.
    pub(crate) expanded: [AtomicU64; 8],
    /// The engines that have taken the search over, in order.
    #[cfg(test)]
    pub(crate) leaders: std::sync::Mutex<Vec<Method>>,
}

impl<'a> Task<'a> {
    pub(crate) fn new(level: &'a Level, context: &'a Context, aim: Aim) -> Self {
        let (model, (finished, expanded)) = (Model::new(level), Default::default());
        Task {
            level,
            model,
            context,
            aim,
            finished,
            expanded,
            #[cfg(test)]
            leaders: Default::default(),
        }
    }

    pub(crate) fn note_leader(&self, _method: Method) {
        #[cfg(test)]
        self.leaders.lock().unwrap().push(_method);
    }

    pub(crate) fn note_expanded(&self, method: Method, positions: usize) {
        self.expanded[method as usize].fetch_add(positions as u64, Ordering::Relaxed);
    }

    /// How many positions to move at once: enough to fill vectors, and few enough to stay in the
    /// cache and to look at the clock often.
    pub(crate) fn batch_size(&self, mover: &Mover) -> usize {
        self.context.threshold((1024 / mover.words()).min((1 << 18) / mover.slowness()))
    }

    /// Whether the limit forbids another move from a position at `depth`.
    pub(crate) fn is_at_limit(&self, depth: usize) -> bool {
        self.aim == Aim::Solve && self.level.limit().is_some_and(|limit| depth >= limit)
    }

    /// What is proved if the search stops while the positions at `depth` are being moved.
    pub(crate) fn unfinished(&self, cause: Stop, depth: usize) -> Unfinished {
        Unfinished { cause, lower_bound: depth + usize::from(self.aim == Aim::Solve) }
    }

    /// Like [`Task::unfinished`], and keeps what is counted. `by_depth` goes up to `depth`.
    pub(crate) fn stopped(&self, cause: Stop, depth: usize, by_depth: &[u64]) -> Unfinished {
        if self.aim == Aim::Count {
            self.finished.get_or_init(|| by_depth[..=depth].to_vec());
        }
        self.unfinished(cause, depth)
    }

    pub(crate) fn into_finished_depths(self) -> Vec<u64> {
        self.finished.into_inner().unwrap_or_else(|| vec![1])
    }
}
