//! A *climb* is one run of simulated annealing on layouts, each scored by its longest start.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::Generator;
use super::candidate::{Candidate, Fill};
use super::plant::plant;
use super::walk;
use crate::retrograde::{Estimator, Filter, Histogram, Refinement, Solver};
use tiltwise_core::level::Motion;
use tiltwise_core::runtime::{Context, Stop};

/// The positions that a search from one board may visit, at the least effort.
const NEARBY_POSITIONS: u64 = 30_000;
/// The memory that is set aside for each of them.
const BYTES_PER_POSITION: u64 = 1024;
/// Roughly the microseconds that such a search takes.
const NEARBY_WORK: u64 = 500;
/// The moves that are planted in a board. The search from it must reach that far.
pub(super) const PLANTED_STEPS: usize = 9;
const PLANTED_SLIDES: usize = 60;
/// Progress is reported once for so many layouts.
const LAYOUTS_PER_NOTE: u64 = 16;

/// Scores layouts. Each thread has one, which keeps its memory from climb to climb.
pub(super) struct Scorer<'a> {
    generator: &'a Generator<'a>,
    pub(super) solver: Solver<'a>,
    refinement: Option<Refinement>,
    estimator: Option<Estimator>,
    uses_estimates: bool,
    /// Where a layout has too many starts to solve: the most memory for a search from one board.
    nearby_limit: Option<u64>,
    /// The work of the walk that comes before each climb, if there is one.
    pub(super) walk_work: Option<u64>,
    /// What [`Solver::work`] says, by the number of free cells.
    known_work: FxHashMap<usize, u64>,
}

impl<'a> Scorer<'a> {
    /// `context` is the whole call's, so that the number of threads changes no limit.
    pub(super) fn new(generator: &'a Generator<'a>, context: &Context) -> Self {
        let template = generator.template;
        let is_small = Solver::is_quick(template, 1);
        let has_no_filter =
            !generator.wanted.unique && *generator.wanted.lengths.end() == usize::MAX;
        Scorer {
            generator,
            estimator: Estimator::new(template).filter(|_| is_small && has_no_filter),
            uses_estimates: false,
            solver: Solver::new(template, context.kernel()),
            refinement: Refinement::new(template).filter(|_| is_small && !generator.wanted.unique),
            nearby_limit: (!is_small).then_some(context.memory()),
            walk_work: walk::work_before_a_climb(generator).filter(|_| is_small),
            known_work: FxHashMap::default(),
        }
    }

    /// The memory for a search from one board, in climb number `number`. `None` if whole layouts are
    /// solved.
    pub(super) fn reach(&self, number: u64, context: &Context) -> Result<Option<u64>, Stop> {
        let Some(limit) = self.nearby_limit else { return Ok(None) };
        let wanted = (NEARBY_POSITIONS * BYTES_PER_POSITION).saturating_mul(effort(number).pow(2));
        if wanted > limit {
            context.require_whole_budget()?;
        }
        Ok(Some(wanted.min(limit)))
    }

    /// Chooses between exact scores and estimates. False if there are no estimates to be had.
    pub(super) fn estimate(&mut self, uses_estimates: bool) -> bool {
        self.uses_estimates = uses_estimates && self.estimator.is_some();
        self.estimator.is_some()
    }

    /// Roughly the microseconds that scoring a layout with so many free cells takes.
    fn work(&mut self, free: usize) -> u64 {
        let template = self.generator.template;
        let solving = || Solver::work(template, free) as u64;
        let building = 10 + template.floor.len() as u64 / 10;
        match self.nearby_limit {
            Some(_) => building + NEARBY_WORK,
            None => building + *self.known_work.entry(free).or_insert_with(solving),
        }
    }

    /// The greatest length among the starts that meet the request, its least length aside.
    fn score(&mut self, assignment: &[u8], context: &Context) -> Result<Option<usize>, Stop> {
        let Filter { lengths, unique } = &self.generator.wanted;
        if self.generator.template.has_unmatched_doors(assignment) {
            return Ok(None);
        }
        if let Some(estimator) = self.estimator.as_mut().filter(|_| self.uses_estimates) {
            return Ok(Some(estimator.longest(assignment)).filter(|&longest| longest > 0));
        }
        if let Some(refinement) = &mut self.refinement {
            let longest = refinement.longest(&self.generator.template.layout(assignment).level);
            if longest <= *lengths.end() {
                return Ok((longest > 0).then_some(longest));
            }
        }
        let short_too = Filter { lengths: 0..=*lengths.end(), unique: *unique };
        Ok(self
            .solver
            .solve(assignment, context)?
            .lengths(&short_too)
            .next_back()
            .map(|found| found.0))
    }
}

pub(super) struct Climb<'a, 'g> {
    pub(super) scorer: &'g mut Scorer<'a>,
    pub(super) rng: ChaCha8Rng,
    candidate: Candidate<'a>,
    pub(super) score: Option<usize>,
    best: Option<usize>,
    pub(super) steps: u64,
    /// Roughly the microseconds that it has taken, by a count that is the same on every machine.
    pub(super) work: u64,
}

impl<'a, 'g> Climb<'a, 'g> {
    /// Starts climb number `number` from a random layout.
    pub(super) fn new(
        scorer: &'g mut Scorer<'a>,
        number: u64,
        fill: Fill,
        context: &Context,
    ) -> Result<Self, Stop> {
        let template = scorer.generator.template;
        let mut rng = scorer.generator.rng(number);
        let reach = scorer.reach(number, context)?;
        let mut candidate = Candidate::new(template, reach.is_some(), fill, &mut rng);
        let most_moves = *scorer.generator.wanted.lengths.end();
        if let Some(bytes) = reach {
            scorer.solver =
                Solver::nearby(template, (bytes / BYTES_PER_POSITION) as usize, most_moves);
        }
        let mut score = scorer.score(&candidate.assignment, context)?;
        if reach.is_some() && score.is_none() && !matches!(fill, Fill::Any) {
            let length =
                if template.steps() { PLANTED_STEPS.min(most_moves) } else { PLANTED_SLIDES };
            plant(template, &mut candidate, length, &mut rng);
            score = scorer.score(&candidate.assignment, context)?;
        }
        let work = scorer.work(candidate.bare_cells());
        let climb = Climb { scorer, rng, candidate, score, best: score, steps: 0, work };
        climb.note(1);
        Ok(climb)
    }

    fn note(&self, layouts: u64) {
        self.scorer
            .generator
            .note_layouts(layouts, self.best.filter(|_| !self.scorer.uses_estimates));
    }

    /// Tries one change, and says whether it kept it. `None` if there is nothing to change.
    /// It keeps fewer changes for the worse as `progress` goes from 0 to 1.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn step(&mut self, progress: f64, context: &Context) -> Result<Option<bool>, Stop> {
        // One wall changes the length by a share of it when pieces slide, but by a few moves when
        // they step. The temperatures were tuned by measurement.
        let (hot, cold) = match self.scorer.generator.template.level().rules().motion {
            Motion::Slide => (0.03 * height(self.best).max(20.0), 0.018 * height(self.best)),
            Motion::Step => (0.6, 0.2),
            _ => unreachable!(),
        };
        let slack = (hot + (cold - hot) * progress) * (1.0 - self.rng.random::<f64>()).ln();
        self.try_change(height(self.score) + slack, context)
    }

    /// Like [`Climb::step`], but it keeps any change that leaves a start of at least this length.
    pub(super) fn step_above(
        &mut self,
        length: usize,
        context: &Context,
    ) -> Result<Option<bool>, Stop> {
        self.try_change(height(Some(length)), context)
    }

    fn try_change(&mut self, least_height: f64, context: &Context) -> Result<Option<bool>, Stop> {
        context.check()?;
        if !self.candidate.change(&mut self.rng) {
            return Ok(None);
        }
        let score = self.scorer.score(&self.candidate.assignment, context)?;
        self.work += self.scorer.work(self.candidate.bare_cells());
        let is_kept = height(score) >= least_height;
        if is_kept {
            (self.score, self.best) = (score, self.best.max(score));
        } else {
            self.candidate.undo();
        }
        self.steps += 1;
        if self.steps.is_multiple_of(LAYOUTS_PER_NOTE) {
            self.note(LAYOUTS_PER_NOTE);
        }
        Ok(Some(is_kept))
    }

    /// Counts the work of a board that was searched beside the climb.
    pub(super) fn note_board(&mut self) {
        self.work += NEARBY_WORK;
        self.note(1);
    }

    /// Counts the work of listing the layout's starts, which takes longer than solving them.
    pub(super) fn note_listing(&mut self) {
        self.work += 3 * self.scorer.work(self.candidate.bare_cells());
    }

    /// Solves the climb's current layout exactly, so that the solver can list its levels.
    pub(super) fn histogram(&mut self, context: &Context) -> Result<Histogram, Stop> {
        self.scorer.solver.solve(&self.candidate.assignment, context).cloned()
    }
}

fn height(score: Option<usize>) -> f64 {
    score.map_or(0.0, |length| length as f64 + 1.0)
}

/// The relative length of a climb, by Luby's restart sequence: 1 1 2 1 1 2 4 1 ... Each length gets
/// an equal share of the time, since the best one is not known.
pub(super) fn effort(number: u64) -> u64 {
    let mut place = number + 1;
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}
