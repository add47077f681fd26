//! Shares the work among three methods that help each other.
//!
//! Tables of distances guide the beams, and give the exact search the bounds that it prunes by. The
//! exact search's perimeter is a wider goal for the beams. A solution from a beam lets the exact
//! search prune more.

use super::backward::Perimeter;
use super::beam::Beam;
use super::bounds::{Bounds, Rater};
use super::exact::{Exact, Step};
use super::rating::Weights;
use super::space::Space;
use tiltwise_core::level::Move;
use tiltwise_core::runtime::{Progress, Stop};

/// The weights of groups, objectives, matching, bare targets, outstanding, nearest and spread. No one
/// set suits every level, so they take turns.
const WEIGHTS: [Weights; 5] = [
    Weights([1.0, 0.25, 0.25, 0.0, 2.0, 0.25, 0.02]),
    Weights([1.0, 1.0, 1.0, 0.1, 1000.0, 4.0, 0.01]),
    Weights([1.0, 0.05, 0.05, 0.0, 0.3, 0.0, 0.0]),
    Weights([0.3, 1.0, 0.05, 0.3, 8.0, 1.0, 0.3]),
    Weights([0.3, 0.1, 1.0, 0.0, 1.0, 1.0, 1.0]),
];
const FIRST_WIDTH: usize = 8;
const MOST_WON_POSITIONS: u64 = 1 << 20;

/// How the work and the memory are shared, in sixteenths.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    /// The beams' work for each 16 of the exact search.
    pub(super) beams: u64,
    /// The tables' work for each 16 of the other two.
    pub(super) tables: u64,
    /// The memory that the exact search may take.
    pub(super) memory: u64,
    /// Work that beams and tables may each do ahead of their share.
    pub(super) head_start: u64,
}

#[derive(Default)]
struct Spent {
    beams: u64,
    tables: u64,
    exact: u64,
}

pub(super) struct Portfolio<'a> {
    space: &'a Space<'a>,
    memory: u64,
    shares: Shares,
    spent: Spent,
    bounds: Bounds<'a>,
    exact: Exact<'a>,
    is_stuck: bool,
    /// The beams that have run, the width of the next, and which weights last found a solution.
    beams: usize,
    width: usize,
    best_weights: usize,
    /// How many beams have run since one ran out of memory.
    beams_since_full: Option<usize>,
    best: Option<Vec<Move>>,
    /// No solution has fewer moves.
    lower_bound: usize,
}

impl<'a> Portfolio<'a> {
    /// The start is neither won nor lost, and no solution has fewer than `floor` moves.
    pub(super) fn new(
        space: &'a Space<'a>,
        memory: u64,
        shares: Shares,
        lower_bound: usize,
    ) -> Result<Self, Stop> {
        let memory =
            memory.checked_sub(space.buffer_bytes() + space.mover.bytes()).ok_or(Stop::Memory)?;
        let bounds = Bounds::new(space);
        let each = 4 * space.codec.colours().len() as u64 + 24 * space.words as u64;
        let most = MOST_WON_POSITIONS.min(memory / 8 / each).min(shares.head_start / 256).max(1);
        let exact = Exact::new(space, Perimeter::new(space, bounds.demands(), most as usize))?;
        Ok(Portfolio {
            space,
            memory,
            shares,
            spent: Spent::default(),
            bounds,
            exact,
            is_stuck: false,
            beams: 0,
            width: FIRST_WIDTH,
            best_weights: 0,
            beams_since_full: None,
            best: None,
            lower_bound,
        })
    }

    /// Takes over a solution that an earlier portfolio has found.
    pub(super) fn start_from(&mut self, best: Option<Vec<Move>>) {
        self.best = best;
    }

    /// Only solutions of fewer moves than this are of use.
    fn upper_bound(&self) -> usize {
        let beyond_limit =
            self.space.level().limit().map_or(usize::MAX, |limit| limit.saturating_add(1));
        self.best.as_ref().map_or(beyond_limit, Vec::len)
    }

    /// No solution has fewer moves.
    pub(super) fn lower_bound(&self) -> usize {
        self.lower_bound.max(self.exact.lower_bound()).min(self.upper_bound())
    }

    /// Whether `best` is proved shortest or, if there is none, the level unsolvable.
    pub(super) fn is_over(&self) -> bool {
        self.lower_bound() == self.upper_bound()
    }

    /// Whether memory stops the exact search, unless a shorter solution turns up.
    pub(super) fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// The work of the exact search, after its next step.
    pub(super) fn exact_work(&self) -> u64 {
        self.spent.exact + self.exact.next_work()
    }

    fn free_memory(&self) -> u64 {
        self.memory.saturating_sub(self.bounds.bytes() + self.exact.bytes())
    }

    pub(super) fn exact(&self) -> &Exact<'a> {
        &self.exact
    }

    pub(super) fn into_best(self) -> Option<Vec<Move>> {
        self.best
    }

    /// Whether there is any sign that the bounds drop positions of less than this depth.
    pub(super) fn may_drop_before(&self, depth: usize) -> bool {
        self.exact.greatest_bound().saturating_add(depth) >= self.upper_bound()
    }

    fn beam_allowance(&self) -> u64 {
        self.spent.exact / 16 * self.shares.beams + self.shares.head_start
    }

    /// Whether the beams have had their share. Even their head start waits while exact search is cheap.
    pub(super) fn is_exacts_turn(&self) -> bool {
        let is_exhausted = self.beams_since_full.is_some_and(|count| count >= 4 * WEIGHTS.len());
        let is_ahead = self.spent.beams >= self.beam_allowance().min(16 * self.exact_work());
        is_exhausted || is_ahead && (!self.is_stuck || self.shares.beams == 0)
    }

    /// Takes one turn. `Stop::Memory` means that nothing is left to try.
    pub(super) fn advance(&mut self) -> Result<(), Stop> {
        self.space.context.check()?;
        let before = self.space.work();
        let earned = (self.spent.beams + self.spent.exact) / 16 * self.shares.tables
            + self.shares.head_start;
        let budget = self.free_memory().min(self.memory / 3);
        if let Some(work) =
            self.bounds.strengthen(earned.saturating_sub(self.spent.tables), budget)?
        {
            self.spent.tables += work;
            let start = self.space.mover.pack(&self.space.level().start());
            let bound =
                self.bounds.rate(&start, Weights::default(), &mut Rater::default()).bounds().max();
            self.lower_bound = self.lower_bound.max(bound.unwrap_or(0));
        } else if !self.is_exacts_turn() {
            let extra = if self.shares.beams == 0 { 0 } else { 4 * self.spent.beams };
            self.run_beam(before + self.beam_allowance().saturating_sub(self.spent.beams) + extra)?;
            self.spent.beams += self.space.work() - before;
        } else if self.is_stuck {
            return Err(Stop::Memory);
        } else {
            let budget =
                (self.memory / 16 * self.shares.memory).saturating_sub(self.bounds.bytes());
            match self.exact.step(&self.bounds, self.upper_bound(), budget)? {
                Step::Advanced => {}
                Step::Shortest(moves) => (self.lower_bound, self.best) = (moves.len(), Some(moves)),
                Step::Stuck => self.is_stuck = true,
            }
            self.spent.exact += self.space.work() - before;
        }
        if !self.is_over() {
            let memory = self.memory - self.free_memory();
            let (depth, positions) = (self.lower_bound().saturating_sub(1), self.exact.positions());
            self.space.context.report(Progress { depth, positions, memory, disk: 0 });
        }
        Ok(())
    }

    fn run_beam(&mut self, last_work: u64) -> Result<(), Stop> {
        let level = self.space.level();
        let weights = if self.beams.is_multiple_of(2) || self.best.is_none() {
            self.beams % WEIGHTS.len()
        } else {
            self.best_weights
        };
        let beam = Beam {
            space: self.space,
            bounds: &self.bounds,
            perimeter: self.exact.perimeter(),
            width: self.width,
            weights: WEIGHTS[weights],
            patience: 2 * (level.width() + level.height()) + 8 * self.beams,
            last_work,
        };
        let found = beam.run(self.upper_bound(), self.free_memory());
        self.beams += 1;
        match (&mut self.beams_since_full, &found) {
            (since_full, Err(Stop::Memory)) => {
                *since_full = Some(since_full.map_or(0, |count| count + 1));
                self.width = self.width.div_ceil(2);
                return Ok(());
            }
            // Another width breaks ties in another way.
            (Some(count), _) => (*count, self.width) = (*count + 1, self.width + 1),
            (None, _) => self.width += self.width / 2,
        }
        if let Some(moves) = found? {
            (self.best, self.best_weights, self.is_stuck) = (Some(moves), weights, false);
        }
        Ok(())
    }
}
