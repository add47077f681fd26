//! Shares the work among tables, beams and exact search, so that each helps the others: tables guide
//! the beams and sift the exact search, whose perimeter is a wider goal for the beams, whose solutions
//! lower the ceiling under which the exact search sifts.

use super::backward::Perimeter;
use super::beam::Beam;
use super::bounds::{Bounds, Rater};
use super::exact::{Exact, Step};
use super::rating::Style;
use super::space::Space;
use crate::level::Move;
use crate::runtime::{Options, Progress, Stop};

/// The weights of groups, errands, matching, bare targets, outstanding, nearest and spread. No one
/// style suits every level, so they take turns.
const STYLES: [Style; 5] = [
    Style([1.0, 0.25, 0.25, 0.0, 2.0, 0.25, 0.02]),
    Style([1.0, 1.0, 1.0, 0.1, 1000.0, 4.0, 0.01]),
    Style([1.0, 0.05, 0.05, 0.0, 0.3, 0.0, 0.0]),
    Style([0.3, 1.0, 0.05, 0.3, 8.0, 1.0, 0.3]),
    Style([0.3, 0.1, 1.0, 0.0, 1.0, 1.0, 1.0]),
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

pub(super) struct Hunt<'a> {
    space: &'a Space<'a>,
    options: &'a Options,
    memory: u64,
    shares: Shares,
    spent: Spent,
    bounds: Bounds<'a>,
    exact: Exact<'a>,
    is_stuck: bool,
    /// The beams that have run, the width of the next, and the style that last found a solution.
    beams: usize,
    width: usize,
    champion: usize,
    /// How many beams have run since one ran out of memory.
    cramped_beams: Option<usize>,
    best: Option<Vec<Move>>,
    /// No solution has fewer moves.
    floor: usize,
}

impl<'a> Hunt<'a> {
    /// The start is neither won nor lost, and no solution has fewer than `floor` moves.
    pub(super) fn new(
        space: &'a Space<'a>,
        options: &'a Options,
        memory: u64,
        shares: Shares,
        floor: usize,
    ) -> Result<Self, Stop> {
        let memory =
            memory.checked_sub(space.buffer_bytes() + space.mover.bytes()).ok_or(Stop::Memory)?;
        let bounds = Bounds::new(space);
        let each = 4 * space.lister.colours().len() as u64 + 24 * space.words as u64;
        let most = MOST_WON_POSITIONS.min(memory / 8 / each).min(shares.head_start / 256).max(1);
        let exact = Exact::new(space, Perimeter::new(space, bounds.demands(), most as usize))?;
        Ok(Hunt {
            space,
            options,
            memory,
            shares,
            spent: Spent::default(),
            bounds,
            exact,
            is_stuck: false,
            beams: 0,
            width: FIRST_WIDTH,
            champion: 0,
            cramped_beams: None,
            best: None,
            floor,
        })
    }

    /// Only solutions of fewer moves than this are of use.
    fn ceiling(&self) -> usize {
        let beyond_limit =
            self.space.level().limit().map_or(usize::MAX, |limit| limit.saturating_add(1));
        self.best.as_ref().map_or(beyond_limit, Vec::len)
    }

    /// No solution has fewer moves.
    pub(super) fn floor(&self) -> usize {
        self.floor.max(self.exact.floor()).min(self.ceiling())
    }

    /// Whether `best` is proved shortest or, if there is none, the level unsolvable.
    pub(super) fn is_over(&self) -> bool {
        self.floor() == self.ceiling()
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
        self.exact.greatest_bound().saturating_add(depth) >= self.ceiling()
    }

    fn beam_allowance(&self) -> u64 {
        self.spent.exact / 16 * self.shares.beams + self.shares.head_start
    }

    /// Whether the beams have had their share. Even their head start waits while exact search is cheap.
    pub(super) fn is_exacts_turn(&self) -> bool {
        let is_exhausted = self.cramped_beams.is_some_and(|count| count >= 4 * STYLES.len());
        let is_ahead = self.spent.beams >= self.beam_allowance().min(16 * self.exact_work());
        is_exhausted || is_ahead && (!self.is_stuck || self.shares.beams == 0)
    }

    /// Takes one turn. `Stop::Memory` means that nothing is left to try.
    pub(super) fn advance(&mut self) -> Result<(), Stop> {
        self.space.deadline.check()?;
        let before = self.space.work();
        let earned = (self.spent.beams + self.spent.exact) / 16 * self.shares.tables
            + self.shares.head_start;
        let room = self.free_memory().min(self.memory / 3);
        if let Some(work) = self.bounds.sharpen(earned.saturating_sub(self.spent.tables), room)? {
            self.spent.tables += work;
            let start = self.space.mover.pack(&self.space.level().start());
            let bound =
                self.bounds.rate(&start, Style::default(), &mut Rater::default()).bounds().max();
            self.floor = self.floor.max(bound.unwrap_or(0));
        } else if !self.is_exacts_turn() {
            let overdraft = if self.shares.beams == 0 { 0 } else { 4 * self.spent.beams };
            self.run_beam(
                before + self.beam_allowance().saturating_sub(self.spent.beams) + overdraft,
            )?;
            self.spent.beams += self.space.work() - before;
        } else if self.is_stuck {
            return Err(Stop::Memory);
        } else {
            let room = (self.memory / 16 * self.shares.memory).saturating_sub(self.bounds.bytes());
            match self.exact.step(&self.bounds, self.ceiling(), room)? {
                Step::Advanced => {}
                Step::Shortest(moves) => (self.floor, self.best) = (moves.len(), Some(moves)),
                Step::Stuck => self.is_stuck = true,
            }
            self.spent.exact += self.space.work() - before;
        }
        if !self.is_over() {
            let memory = self.memory - self.free_memory();
            let (depth, positions) = (self.floor().saturating_sub(1), self.exact.positions());
            self.options.report(Progress { depth, positions, memory, disk: 0 });
        }
        Ok(())
    }

    fn run_beam(&mut self, last_work: u64) -> Result<(), Stop> {
        let level = self.space.level();
        let style = if self.beams.is_multiple_of(2) || self.best.is_none() {
            self.beams % STYLES.len()
        } else {
            self.champion
        };
        let beam = Beam {
            space: self.space,
            bounds: &self.bounds,
            perimeter: self.exact.perimeter(),
            width: self.width,
            style: STYLES[style],
            patience: 2 * (level.width() + level.height()) + 8 * self.beams,
            last_work,
        };
        let found = beam.run(self.ceiling(), self.free_memory());
        self.beams += 1;
        match (&mut self.cramped_beams, &found) {
            (cramped, Err(Stop::Memory)) => {
                *cramped = Some(cramped.map_or(0, |count| count + 1));
                self.width = self.width.div_ceil(2);
                return Ok(());
            }
            // Another width breaks ties in another way.
            (Some(count), _) => (*count, self.width) = (*count + 1, self.width + 1),
            (None, _) => self.width += self.width / 2,
        }
        if let Some(moves) = found? {
            (self.best, self.champion, self.is_stuck) = (Some(moves), style, false);
        }
        Ok(())
    }
}
