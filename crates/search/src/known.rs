//! What is known of a level's shortest solution. Every engine reads it, and improves it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tiltwise_core::level::{Level, Move};

/// The engines take turns, so no two change it at once. It has atomics only to be shared by reference.
pub(crate) struct Known {
    lower: AtomicUsize,
    upper: AtomicUsize,
    best: Mutex<Option<Vec<Move>>>,
}

impl Known {
    pub(crate) fn new(level: &Level) -> Self {
        let beyond_limit = level.limit().map_or(usize::MAX, |limit| limit.saturating_add(1));
        Known { lower: 0.into(), upper: beyond_limit.into(), best: Mutex::default() }
    }

    /// No solution has fewer moves.
    pub(crate) fn lower_bound(&self) -> usize {
        self.lower.load(Relaxed).min(self.upper_bound())
    }

    /// Only solutions of fewer moves are of use: this is the length of the best, or beyond the limit.
    pub(crate) fn upper_bound(&self) -> usize {
        self.upper.load(Relaxed)
    }

    /// Whether the best solution is proved shortest or, if there is none, the level unsolvable.
    pub(crate) fn is_settled(&self) -> bool {
        self.lower_bound() == self.upper_bound()
    }

    /// Records a proof that no solution of use has fewer moves.
    pub(crate) fn raise(&self, lower_bound: usize) {
        self.lower.store(lower_bound.max(self.lower.load(Relaxed)), Relaxed);
    }

    /// Records a proof that no solution is of use.
    pub(crate) fn settle(&self) {
        self.raise(usize::MAX);
    }

    /// Keeps a solution if it is the shortest so far.
    pub(crate) fn offer(&self, moves: Vec<Move>) {
        if moves.len() < self.upper_bound() {
            self.upper.store(moves.len(), Relaxed);
            *self.best.lock().unwrap_or_else(PoisonError::into_inner) = Some(moves);
        }
    }

    /// Keeps a solution that is proved shortest.
    pub(crate) fn offer_shortest(&self, moves: Vec<Move>) {
        self.offer(moves);
        self.settle();
    }

    pub(crate) fn best_length(&self) -> Option<usize> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(Vec::len)
    }

    pub(crate) fn take_best(&self) -> Option<Vec<Move>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
