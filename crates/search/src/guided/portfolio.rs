//! Shares the work among three methods that help each other.
//!
//! Tables of distances guide the beams, and give the exact search the bounds that it prunes by. The
//! exact search's perimeter is a wider goal for the beams. A solution from a beam lets the exact
//! search prune more.

use super::backward::Perimeter;
use super::beam::Beam;
use super::bounds::Bounds;
use super::exact::Exact;
use super::rating::Weights;
use super::space::Space;
use crate::log::Engine;
use crate::memory::Halt;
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
/// About two seconds' work.
const LONG_WORK: u64 = 1 << 31;
/// With bounds no further apart, a proof is in sight.
const NEAR: usize = 3;
/// The work that guided search must have been given, for each won position that it starts back from.
const WORK_PER_WON_POSITION: u64 = 256;

#[derive(Default)]
struct Spent {
    beams: u64,
    tables: u64,
    exact: u64,
}

/// How the beams have fared.
#[derive(Default)]
struct Beams {
    count: usize,
    /// The width of the next, and the work of the last.
    width: usize,
    last_work: u64,
    /// The weights that last found a solution.
    best_weights: Option<usize>,
    /// How many have run since one ran out of memory.
    since_full: Option<usize>,
}

pub(crate) struct Guided<'a> {
    space: &'a Space<'a>,
    spent: Spent,
    bounds: Bounds<'a>,
    exact: Exact<'a>,
    beams: Beams,
    /// The level has more won positions than this, or no perimeter.
    won_positions_tried: u64,
    /// The upper bound and the memory with which the exact search could not go on.
    stuck: Option<(usize, u64)>,
}

impl<'a> Guided<'a> {
    pub(crate) fn new(space: &'a Space<'a>) -> Self {
        Guided {
            space,
            spent: Spent::default(),
            bounds: Bounds::new(space),
            exact: Exact::new(space),
            beams: Beams { width: FIRST_WIDTH, ..Beams::default() },
            won_positions_tried: 0,
            stuck: None,
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.space.work()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.space.buffer_bytes() + self.bounds.bytes() + self.exact.bytes()
    }

    pub(crate) fn goes_backward(&self) -> bool {
        self.exact.perimeter().is_some()
    }

    /// Goes on within `memory` bytes, and pauses before its work in all would be much more than `work`.
    pub(crate) fn run(&mut self, work: u64, memory: u64) -> Result<Halt, Stop> {
        let Space { task, mover, context, .. } = *self.space;
        let memory = memory.saturating_sub(self.space.buffer_bytes() + mover.bytes());
        context.on_pool(|| {
            while !task.known.is_settled() {
                context.check()?;
                match self.advance(work, memory) {
                    Ok(None) => {}
                    Ok(Some(halt)) => return Ok(halt),
                    // The system grants less than the budget.
                    Err(Stop::Memory) => return Ok(Halt::Full),
                    Err(stop) => return Err(stop),
                }
                task.report(Progress {
                    depth: 0,
                    positions: self.exact.positions(),
                    memory: self.bytes(),
                    disk: 0,
                });
            }
            Ok(Halt::Ended)
        })
    }

    /// Takes one turn, unless it must halt.
    fn advance(&mut self, work: u64, memory: u64) -> Result<Option<Halt>, Stop> {
        let (space, before) = (self.space, self.space.work());
        let (task, upper_bound) = (space.task, space.task.known.upper_bound());
        let free = memory.saturating_sub(self.bounds.bytes() + self.exact.bytes());
        self.stuck =
            self.stuck.filter(|&(bound, had)| bound == upper_bound && memory < 2 * had.max(1));
        self.seek_perimeter(work, free);
        let table_work = (work / 5 * 2).saturating_sub(self.spent.tables);
        if task.turn(Engine::Bounds, || self.bounds.strengthen(table_work, free.min(memory / 3)))? {
            self.spent.tables += space.work() - before;
        } else if let Some(beam_work) = self.beam_work(work) {
            task.turn(Engine::Beam, || self.run_beam(beam_work, free))?;
            self.beams.last_work = space.work() - before;
            self.spent.beams += self.beams.last_work;
        } else if self.stuck.is_some() {
            let is_over = self.are_beams_spent() || work / 4 > self.spent.exact + self.spent.tables;
            return Ok(Some(if is_over { Halt::Full } else { Halt::Paused }));
        } else if before.saturating_add(self.exact.next_work()) > work {
            return Ok(Some(Halt::Paused));
        } else {
            let budget = (memory / 16 * 15).saturating_sub(self.bounds.bytes());
            if !self.exact.step(&self.bounds, budget)? {
                self.stuck = Some((upper_bound, memory));
            }
            self.spent.exact += space.work() - before;
        }
        Ok(None)
    }

    /// Searching back from many won positions pays only once the search has grown as large.
    fn seek_perimeter(&mut self, work: u64, free: u64) {
        let each = 4 * self.space.codec.colours().len() as u64 + 24 * self.space.words as u64;
        let most = (work / WORK_PER_WON_POSITION).min(free / 8 / each).clamp(1, 1 << 24);
        if !self.goes_backward() && most > 4 * self.won_positions_tried {
            self.won_positions_tried = most;
            let perimeter = Perimeter::new(self.space, self.bounds.demands(), most as usize);
            self.exact.set_perimeter(perimeter);
        }
    }

    fn are_beams_spent(&self) -> bool {
        self.beams.since_full.is_some_and(|count| count >= 4 * WEIGHTS.len())
    }

    /// The work that is left of the beams' share, if it is enough for the next. Proofs gain little from
    /// them, but a search that takes long may have to end without one.
    fn beam_work(&self, work: u64) -> Option<u64> {
        let (known, others) = (&self.space.task.known, self.spent.exact + self.spent.tables);
        let gap = known.upper_bound() - known.lower_bound();
        let share = match self.stuck {
            Some(_) => work / 2,
            None if gap > known.lower_bound() / 2 && others > LONG_WORK / 2 => others / 3 * 2,
            None if gap > NEAR && others > LONG_WORK => others / 3,
            None => (others / 8).max(work / 32),
        };
        let left = share.checked_sub(self.spent.beams)?;
        (left > self.beams.last_work && !self.are_beams_spent()).then_some(left)
    }

    fn run_beam(&mut self, work: u64, memory: u64) -> Result<(), Stop> {
        let (space, beams) = (self.space, &mut self.beams);
        let (known, before) = (&space.task.known, space.work());
        let weights = match beams.best_weights {
            Some(best) if beams.count % 2 == 1 => best,
            _ => beams.count % WEIGHTS.len(),
        };
        let beam = Beam {
            space,
            bounds: &self.bounds,
            perimeter: self.exact.perimeter(),
            width: beams.width,
            weights: WEIGHTS[weights],
            patience: 2 * (space.level().width() + space.level().height()) + 8 * beams.count,
            last_work: before.saturating_add(work).saturating_add(2 * self.spent.beams),
        };
        let found = beam.run(known.upper_bound(), memory);
        beams.count += 1;
        match (&mut beams.since_full, &found) {
            (since_full, Err(Stop::Memory)) => {
                *since_full = Some(since_full.map_or(0, |count| count + 1));
                beams.width = beams.width.div_ceil(2);
                return Ok(());
            }
            // Another width breaks ties in another way.
            (Some(count), _) => (*count, beams.width) = (*count + 1, beams.width + 1),
            // One that was cut short needs more time, and not more width.
            (None, _) if space.work() > beam.last_work => {}
            (None, _) => beams.width += beams.width / 2,
        }
        if let Some(moves) = found? {
            known.offer(moves);
            beams.best_weights = Some(weights);
        }
        Ok(())
    }
}
