//! One call of `solve` or `count`, as the engines see it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::known::Known;
use super::log::{Engine, Turn};
use super::projection;
use tiltwise_core::level::Level;
use tiltwise_core::model::{Feature, Model};
use tiltwise_core::runtime::{Context, Instant, Progress, Stop};
use tiltwise_kernel::Mover;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Solve,
    Count,
}

pub(crate) struct Task<'a> {
    pub(crate) level: &'a Level,
    pub(crate) model: Model<'a>,
    pub(crate) context: &'a Context,
    pub(crate) aim: Aim,
    /// What solving has found out.
    pub(crate) known: Known,
    /// What counting has found out: the positions at each depth that it has finished.
    by_depth: OnceLock<Vec<u64>>,
    colourless: OnceLock<Box<Level>>,
    /// The memory that the other engines keep while breadth-first search has its turn.
    held: AtomicU64,
    most_reported: AtomicU64,
    /// By [`Engine`], the positions that it has moved, or its units of work if it moves none. Tests
    /// read it as the search's signature.
    pub(crate) expanded: [AtomicU64; Engine::COUNT],
    #[cfg(test)]
    pub(crate) shared_rounds: AtomicU64,
    /// Kept only on request, since reading the clock would slow tiny searches down.
    pub(crate) turns: Option<Mutex<Vec<Turn>>>,
}

impl<'a> Task<'a> {
    pub(crate) fn new(level: &'a Level, context: &'a Context, aim: Aim) -> Self {
        let (by_depth, colourless, held, most_reported, expanded, turns) = Default::default();
        let (model, known) = (Model::new(level), Known::new(level));
        let model = Model { wants_only_wins: aim == Aim::Solve, ..model };
        Task {
            level,
            model,
            context,
            aim,
            known,
            by_depth,
            colourless,
            held,
            most_reported,
            expanded,
            #[cfg(test)]
            shared_rounds: 0.into(),
            turns,
        }
    }

    pub(crate) fn logged(self) -> Self {
        Task { turns: Some(Mutex::default()), ..self }
    }

    /// Does some work of an engine, and logs it.
    pub(crate) fn turn<T>(&self, engine: Engine, work: impl FnOnce() -> T) -> T {
        let Some(turns) = &self.turns else { return work() };
        let state = || (self.known.lower_bound(), self.known.best_length());
        let (began, before, result, (lower, best)) = (Instant::now(), state(), work(), state());
        let (proved, found) =
            ((lower > before.0).then_some(lower), best.filter(|_| best != before.1));
        let turn = Turn { engine, time: began.elapsed(), proved, found };
        let mut turns = turns.lock().unwrap_or_else(PoisonError::into_inner);
        match turns.last_mut().filter(|last| last.engine == engine) {
            Some(last) => last.add(turn),
            None => turns.push(turn),
        }
        result
    }

    pub(crate) fn into_turns(self) -> Vec<Turn> {
        self.turns.and_then(|turns| turns.into_inner().ok()).unwrap_or_default()
    }

    pub(crate) fn note_expanded(&self, engine: Engine, positions: usize) {
        self.expanded[engine as usize].fetch_add(positions as u64, Relaxed);
    }

    /// The level [without its colours](projection::without_colours).
    pub(crate) fn colourless(&self) -> &Level {
        self.colourless.get_or_init(|| Box::new(projection::without_colours(self.level)))
    }

    /// How many positions to move at once: enough to fill vectors, and few enough to stay in the
    /// cache and to look at the clock often.
    pub(crate) fn batch_size(&self, mover: &Mover) -> usize {
        self.context.threshold((1024 / mover.words()).min((1 << 18) / mover.slowness()))
    }

    pub(crate) fn is_sliding(&self) -> bool {
        self.model.features.has(Feature::Slide)
    }

    pub(crate) fn hold(&self, bytes: u64) {
        self.held.store(bytes, Relaxed);
    }

    /// Whether breadth-first search may hold `bytes`.
    pub(crate) fn affords(&self, bytes: u64) -> Result<bool, Stop> {
        self.context.affords(bytes.saturating_add(self.held.load(Relaxed)))
    }

    /// Reports one engine's progress, but never less than another's.
    pub(crate) fn report(&self, Progress { depth, positions, memory, disk }: Progress) {
        self.context.report(Progress {
            depth: if self.known.is_settled() {
                depth
            } else {
                depth.max(self.known.lower_bound())
            },
            positions: positions.max(self.most_reported.fetch_max(positions, Relaxed)),
            memory: memory + self.held.load(Relaxed),
            disk,
        });
    }

    /// Breadth-first search calls it with the `width` positions of each depth, before it moves them.
    /// It tells whether that can be of any use.
    pub(crate) fn goes_on(&self, depth: usize, width: u64) -> bool {
        if self.aim == Aim::Count {
            return width > 0;
        }
        self.known.raise(if width > 0 { depth + 1 } else { usize::MAX });
        !self.known.is_settled()
    }

    /// Keeps the finished depths of a search that is over, or has been stopped.
    pub(crate) fn keep_counts(&self, by_depth: &[u64]) {
        if self.aim == Aim::Count {
            self.by_depth.get_or_init(|| by_depth.iter().copied().filter(|&it| it > 0).collect());
        }
    }

    pub(crate) fn into_counts(self) -> Vec<u64> {
        self.by_depth.into_inner().unwrap_or_else(|| vec![1])
    }
}
