//! A *walk* changes one whole board step by step, until it is wanted and has the par that it aims at.
//! A step solves just that board, so for a short par it takes far less than a climb, which solves all
//! starts of each layout. It also sees which mechanics act, as a climb does not.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::Generator;
use super::candidate::{Candidate, Fill};
use super::sieve::{Sieve, Verdict};
use super::trials::{EXTRA_POSITIONS, Solved, Trials};
use crate::mechanic::Mechanics;
use crate::retrograde::Solver;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::Stop;

/// In rough microseconds: the work of a walk that must make mechanics act, at the least effort.
pub(super) const WALK_WORK: u64 = 40_000;
/// Any other may take as long as solving so many layouts, and at least so long.
const LAYOUTS_PER_WALK: u64 = 4;
const LEAST_WORK: u64 = 4000;
/// The work of a step that the sieve turns down.
const SIEVE_WORK: u64 = 5;
/// What a board is set back by, in moves, for a mechanic that does not act and for a second solution.
const UNUSED_COST: f64 = 4.0;
const AMBIGUITY_COST: f64 = 1.5;
/// A step for the worse by so many moves is kept about one time in three.
const TEMPERATURE: f64 = 0.5;
/// The share of the steps that move a tile which does not act.
const MOVING_SHARE: f64 = 0.3;

/// The work that a walk may take before a climb has its turn. `None` where climbs are as quick, or
/// where any length will do, since they then give longer levels.
pub(super) fn work_before_a_climb(generator: &Generator) -> Option<u64> {
    let layout = u64::try_from(Solver::most_work(generator.template)).ok()?;
    let work = layout.saturating_mul(LAYOUTS_PER_WALK);
    let is_bounded = *generator.wanted.lengths.end() < usize::MAX;
    match generator.uses.is_empty() {
        true => (generator.curve || is_bounded && work >= LEAST_WORK).then(|| work.max(LEAST_WORK)),
        false => Some(WALK_WORK),
    }
}

pub(super) struct Walk<'a, 't> {
    trials: &'t mut Trials<'a>,
    rng: &'t mut ChaCha8Rng,
    aim: usize,
    sieve: Sieve<'a>,
    /// Of the wanted boards so far, the nearest to the aim.
    best: Option<Solved<'a>>,
}

type CheckTime<'c> = &'c dyn Fn() -> Result<(), Stop>;

impl<'a, 't> Walk<'a, 't> {
    pub(super) fn new(trials: &'t mut Trials<'a>, rng: &'t mut ChaCha8Rng, aim: usize) -> Self {
        // No walk gets further, and a cost must not lose its last digits.
        Walk {
            sieve: Sieve::new(trials.template),
            trials,
            rng,
            aim: aim.min(u32::MAX as usize),
            best: None,
        }
    }

    pub(super) fn into_best(self) -> Option<Level> {
        self.best.map(Solved::into_level)
    }

    /// Starts from the first random board that can be won, and ends when the trials' work is `most_work`.
    pub(super) fn start_anywhere(
        &mut self,
        fill: Fill,
        most_work: u64,
        check_time: CheckTime,
    ) -> Result<(), Stop> {
        while self.trials.work < most_work {
            check_time()?;
            let candidate = Candidate::new(self.trials.template, true, fill, self.rng);
            if let Some(solved) = self.solve(candidate, f64::MAX, EXTRA_POSITIONS)? {
                return self.go(solved, most_work, check_time);
            }
        }
        Ok(())
    }

    /// Starts from a level that the template and its kit made.
    pub(super) fn start_at(
        &mut self,
        level: &Level,
        most_work: u64,
        check_time: CheckTime,
    ) -> Result<(), Stop> {
        let solved = self.trials.solve(Candidate::of(self.trials.template, level), usize::MAX)?;
        solved.map_or(Ok(()), |solved| self.go(solved, most_work, check_time))
    }

    fn go(
        &mut self,
        mut here: Solved<'a>,
        most_work: u64,
        check_time: CheckTime,
    ) -> Result<(), Stop> {
        self.note(&here);
        while self.cost(&here) > 0.0 && self.trials.work < most_work {
            check_time()?;
            let mut candidate = here.candidate.clone();
            if !self.move_unused(&mut candidate, here.shortest.unused)
                && !candidate.change(self.rng)
            {
                break;
            }
            let slack = -TEMPERATURE * (1.0 - self.rng.random::<f64>()).ln();
            let next = self.solve(candidate, self.cost(&here) + slack, here.reach())?;
            let is_kept = |next: &Solved| {
                next.shortest.unused.len() <= here.shortest.unused.len()
                    && self.cost(next) <= self.cost(&here) + slack
            };
            if let Some(next) = next.filter(is_kept) {
                here = next;
                self.note(&here);
            }
        }
        Ok(())
    }

    /// Like [`Trials::solve`], but it may pass over a board that costs more than `most_cost`.
    fn solve(
        &mut self,
        candidate: Candidate<'a>,
        most_cost: f64,
        most_positions: usize,
    ) -> Result<Option<Solved<'a>>, Stop> {
        let is_hopeless =
            match self.sieve.solve(&candidate.assignment, *self.trials.wanted.lengths.end()) {
                Verdict::Shortest(moves) => moves.len().abs_diff(self.aim) as f64 > most_cost,
                Verdict::NoWin => true,
                Verdict::Open => false,
            };
        if is_hopeless {
            self.trials.work += SIEVE_WORK;
            return Ok(None);
        }
        self.trials.solve(candidate, most_positions)
    }

    /// Now and then, moves a tile that does not act to a random cell. False if it does not.
    fn move_unused(&mut self, candidate: &mut Candidate, unused: Mechanics) -> bool {
        if unused.is_empty() || !self.rng.random_bool(MOVING_SHARE) {
            return false;
        }
        let is_unused =
            |&place: &usize| !(Mechanics::of_tile(candidate.tile(place)) & unused).is_empty();
        let places = Vec::from_iter((0..candidate.assignment.len()).filter(is_unused));
        places.choose(self.rng).is_some_and(|&place| candidate.relocate(place, self.rng))
    }

    fn cost(&self, Solved { shortest, .. }: &Solved) -> f64 {
        let is_ambiguous = self.trials.wanted.unique && !shortest.is_unique;
        shortest.moves.len().abs_diff(self.aim) as f64
            + UNUSED_COST * shortest.unused.len() as f64
            + AMBIGUITY_COST * f64::from(is_ambiguous)
    }

    fn note(&mut self, board: &Solved<'a>) {
        let is_better = self.best.as_ref().is_none_or(|best| self.cost(board) < self.cost(best));
        if is_better && self.trials.is_wanted(&board.shortest) {
            self.best = Some(board.clone());
        }
    }
}
