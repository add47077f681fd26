//! Simulated annealing on layouts, each scored by its longest start.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Order;
use super::sketch::Sketch;
use crate::design::crew::Crew;
use crate::design::survey::{Nearby, Rough, Survey, Tally, Twins, Wanted};
use crate::level::Motion;
use crate::runtime::Stop;

/// The positions that a search from one board may visit, at the least effort.
const NEARBY_POSITIONS: u64 = 30_000;
const LAYOUTS_PER_NOTE: u64 = 16;

/// What one thread keeps from climb to climb.
pub(super) struct Gear<'a> {
    order: &'a Order<'a>,
    pub(super) survey: Survey<'a>,
    twins: Option<Twins>,
    rough: Option<Rough>,
    is_rough: bool,
    /// Where a layout has too many starts to solve: the most positions to search from one board.
    nearby_limit: Option<u64>,
}

impl<'a> Gear<'a> {
    /// `crew` is the whole call's, so that the number of threads changes no limit.
    pub(super) fn new(order: &'a Order<'a>, crew: &Crew) -> Self {
        let template = order.template;
        let is_small = Survey::is_quick(template, 1);
        let is_free = !order.wanted.unique && *order.wanted.lengths.end() == usize::MAX;
        Gear {
            order,
            rough: Rough::new(template).filter(|_| is_small && is_free),
            is_rough: false,
            survey: Survey::new(template, crew.kernel),
            twins: Twins::new(template).filter(|_| is_small && !order.wanted.unique),
            nearby_limit: (!is_small).then_some(crew.memory() / 1024),
        }
    }

    /// Chooses between exact scores and estimates. False if there are no estimates to be had.
    pub(super) fn estimate(&mut self, is_rough: bool) -> bool {
        self.is_rough = is_rough && self.rough.is_some();
        self.rough.is_some()
    }

    /// The greatest length of a start that is wanted, or only too short for that.
    fn score(&mut self, marks: &[u8], crew: &Crew) -> Result<Option<usize>, Stop> {
        let Wanted { lengths, unique } = &self.order.wanted;
        if let Some(rough) = self.rough.as_mut().filter(|_| self.is_rough) {
            return Ok(Some(rough.longest(marks)).filter(|&longest| longest > 0));
        }
        if let Some(twins) = &mut self.twins {
            let longest = twins.longest(&self.order.template.ground(marks).level);
            if longest <= *lengths.end() {
                return Ok((longest > 0).then_some(longest));
            }
        }
        let short_too = Wanted { lengths: 0..=*lengths.end(), unique: *unique };
        Ok(self.survey.solve(marks, crew)?.lengths(&short_too).next_back().map(|found| found.0))
    }
}

pub(super) struct Climb<'a, 'g> {
    pub(super) gear: &'g mut Gear<'a>,
    pub(super) rng: ChaCha8Rng,
    sketch: Sketch<'a>,
    pub(super) score: Option<usize>,
    best: Option<usize>,
    pub(super) steps: u64,
}

impl<'a, 'g> Climb<'a, 'g> {
    /// Starts climb number `number` from a random layout.
    pub(super) fn new(
        gear: &'g mut Gear<'a>,
        number: u64,
        crowded: bool,
        crew: &Crew,
    ) -> Result<Self, Stop> {
        let template = gear.order.template;
        let mut rng = ChaCha8Rng::seed_from_u64(gear.order.seed);
        rng.set_stream(number);
        if let Some(limit) = gear.nearby_limit {
            let positions = NEARBY_POSITIONS.saturating_mul(effort(number).pow(2)).min(limit);
            gear.survey = Survey::nearby(template, Nearby::new(template, positions as usize));
        }
        let sketch = Sketch::new(template, gear.nearby_limit.is_some(), crowded, &mut rng);
        let score = gear.score(&sketch.marks, crew)?;
        let climb = Climb { gear, rng, sketch, score, best: score, steps: 0 };
        climb.note(1);
        Ok(climb)
    }

    fn note(&self, layouts: u64) {
        self.gear.order.note_layouts(layouts, self.best.filter(|_| !self.gear.is_rough));
    }

    /// Tries one change, and says whether it kept it. `None` if there is nothing to change.
    /// It keeps fewer changes for the worse as `progress` goes from 0 to 1.
    pub(super) fn step(&mut self, progress: f64, crew: &Crew) -> Result<Option<bool>, Stop> {
        // Measured: a changed wall alters a slide's length by a share of it, but a walk's by a few.
        let (hot, cold) = match self.gear.order.template.level().rules().motion {
            Motion::Slide => (0.03 * height(self.best).max(20.0), 0.018 * height(self.best)),
            Motion::Step => (0.6, 0.2),
        };
        let slack = (hot + (cold - hot) * progress) * (1.0 - self.rng.random::<f64>()).ln();
        self.try_change(height(self.score) + slack, crew)
    }

    /// Like [`Climb::step`], but it keeps any change that leaves a start of at least this length.
    pub(super) fn roam(&mut self, length: usize, crew: &Crew) -> Result<Option<bool>, Stop> {
        self.try_change(height(Some(length)), crew)
    }

    fn try_change(&mut self, least_height: f64, crew: &Crew) -> Result<Option<bool>, Stop> {
        crew.check()?;
        if !self.sketch.change(&mut self.rng) {
            return Ok(None);
        }
        let score = self.gear.score(&self.sketch.marks, crew)?;
        let is_kept = height(score) >= least_height;
        if is_kept {
            (self.score, self.best) = (score, self.best.max(score));
        } else {
            self.sketch.undo();
        }
        self.steps += 1;
        if self.steps.is_multiple_of(LAYOUTS_PER_NOTE) {
            self.note(LAYOUTS_PER_NOTE);
        }
        Ok(Some(is_kept))
    }

    /// Makes the survey hold the layout at which the climb stands.
    pub(super) fn tally(&mut self, crew: &Crew) -> Result<Tally, Stop> {
        self.gear.survey.solve(&self.sketch.marks, crew).cloned()
    }
}

fn height(score: Option<usize>) -> f64 {
    score.map_or(0.0, |length| length as f64 + 1.0)
}

/// Luby's sequence, 1 1 2 1 1 2 4 1 ..., from number 0. Whatever effort a climb needs, climbs of
/// that effort get their share of the time.
pub(super) fn effort(number: u64) -> u64 {
    let mut place = number + 1;
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}
