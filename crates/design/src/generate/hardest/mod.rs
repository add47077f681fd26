//! The longest levels: by enumerating every layout if there is time for that, or else by annealing.

mod top;

use std::ops::ControlFlow;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::candidate::Fill;
use super::climb::{Climb, Scorer, effort};
use super::selection::{Found, Selection};
use super::tighten::Tightener;
use super::trials::Trials;
use super::walk::Walk;
use super::{DEFAULT_TIME, Generator, restarts};
use crate::retrograde::{Filter, Solver};
use crate::template::Layouts;
use crate::{IdleEffort, analyze_in, jobs};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Instant, Stop};
use top::TopLevels;

/// The share of the time after which enumeration is given up if it is too slow.
const ENUMERATION_GRACE: f64 = 0.03;
/// It is too slow if, at its speed so far, it would take more than this share of the time.
const ENUMERATION_TIME: f64 = 0.85;
/// No processor solves more boards than this in a second.
const BOARDS_PER_SECOND: f64 = 1e11;
/// A climb cools over so many steps for each pair of floor cells, or in the time that is left.
const STEPS_PER_PAIR: f64 = 5.0;
const ESTIMATED_STEPS_PER_PAIR: f64 = 200.0;
/// Estimates may overlook some kinds of long level, so one climb in so many does without them.
const EXACT_EVERY: u64 = 4;
const EXACT_STEPS_PER_CELL: f64 = 50.0;
const RECHECK_STEPS_PER_CELL: u64 = 4;
/// The work of a walk that lengthens a level, at the least effort, in rough microseconds.
const LENGTHENING_WORK: u64 = 200_000;

/// Where levels must be tight, this share of the time is left for making them so.
const TIGHTENING_TIME: f64 = 0.3;
const TIGHTENING_EFFORT: u64 = 8;

/// Puts the longest levels into `selection`. Returns the budget that ran out, if one did, and
/// whether they are proved the longest.
pub(super) fn fill(
    selection: &mut Selection,
    generator: &Generator,
    context: &Context,
) -> (Option<Stop>, bool) {
    // The longer it searches, the longer are the levels.
    if let Err(stop) = context.require_whole_budget() {
        return (Some(stop), false);
    }
    let whole_time = context.options().timeout.unwrap_or(DEFAULT_TIME);
    let time = whole_time - whole_time.mul_f64(if generator.tight { TIGHTENING_TIME } else { 0.0 });
    let (generator, mut stop) = (&Generator { curve: false, ..generator.clone() }, None);
    let mut top = TopLevels::new(generator, generator.count);
    let mut is_proved = top.enumerate(time, context);
    let most = *generator.wanted.lengths.end();
    if !is_proved {
        top.seek_variety();
    }
    if !is_proved && most < usize::MAX && !generator.wanted.lengths.is_empty() {
        // None can be longer than the bound, so enough levels of that length are a proof too.
        let wanted = Filter { lengths: most..=most, ..generator.wanted };
        let halfway = Some(time / 2 + generator.started.elapsed() / 2);
        let mut bounded = Selection::new(generator.template, generator.count);
        restarts::fill(&mut bounded, &Generator { wanted, ..generator.clone() }, halfway, context);
        if bounded.len() == generator.count {
            *selection = bounded;
            return (None, true);
        }
        top.offer(bounded.finish().0.into_iter().map(|found| found.level).collect());
    }
    if !is_proved {
        // Annealing seeks length alone, so where mechanics must act, walks take its place.
        stop = Some(match generator.uses.is_empty() {
            true => top.anneal(time, context),
            false => top.walk(time, context),
        });
    }
    let mut levels = top.into_levels();
    if generator.tight {
        let lengths = |levels: &[Level]| Vec::from_iter(levels.iter().map(Level::par));
        let loose = lengths(&levels);
        levels = tightened(levels, generator, context);
        // No tight level is longer than the longest of all, so the proof holds if the lengths do.
        is_proved &= lengths(&levels) == loose;
    }
    for found in levels.into_iter().map(|level| Found { level, difficulty: None }) {
        if is_proved {
            selection.insist_on(found);
        } else if selection.len() < generator.count {
            selection.offer(vec![found], 0);
        }
    }
    if generator.tight && !is_proved && selection.len() < generator.count {
        stop = restarts::fill(selection, generator, Some(whole_time), context);
    }
    (stop, is_proved)
}

/// Makes as many of the levels tight as there is time for, at the least loss of length.
fn tightened(levels: Vec<Level>, generator: &Generator, context: &Context) -> Vec<Level> {
    let (wanted, rng) = (&generator.wanted, &mut ChaCha8Rng::seed_from_u64(generator.seed));
    let mut tighten = |level: &Level| {
        let length = level.par().unwrap_or(0);
        [length, length - length / 8, length / 2].into_iter().find_map(|least| {
            let lengths = least.max(*wanted.lengths.start())..=*wanted.lengths.end();
            let wanted = &Filter { lengths, ..*wanted };
            let trials = &mut Trials { wanted, ..Trials::new(generator, context) };
            Tightener { trials, rng }.tighten(level, TIGHTENING_EFFORT).ok().flatten()
        })
    };
    // Two levels may differ only in idle parts, and `TopLevels` drops such repeats.
    let top = TopLevels::new(generator, levels.len());
    top.offer(levels.iter().filter_map(&mut tighten).collect());
    top.into_levels()
}

/// The longest first. For a curve, each has its difficulty.
pub(super) fn ordered(
    mut found: Vec<Found>,
    generator: &Generator,
    context: &Context,
) -> Vec<Found> {
    found.sort_by_key(|found| std::cmp::Reverse(found.level.par()));
    let rating = context.for_checking();
    for found in found.iter_mut().filter(|_| generator.curve) {
        let analysis = analyze_in(&found.level, IdleEffort::Skipped, &rating);
        found.difficulty = analysis.ok().and_then(|analysis| analysis.difficulty());
    }
    found
}

impl TopLevels<'_> {
    /// Solves the layouts in order, while it seems that `time` is enough. True if that is a proof.
    fn enumerate(&self, time: Duration, context: &Context) -> bool {
        let template = self.generator.template;
        let most_boards = BOARDS_PER_SECOND * time.as_secs_f64();
        let layouts = Layouts::new(template).filter(|all| all.boards as f64 <= most_boards);
        let Some(layouts) = layouts.filter(|_| Solver::is_quick(template, 20)) else {
            return false;
        };
        let (started, step) = (Instant::now(), layouts.per_job());
        let job = |solver: &mut Solver, job: u64, context: &Context| {
            let (mut levels, mut boards) = (Vec::new(), 0);
            for number in (job * step..layouts.len()).take(step as usize) {
                let assignment = layouts.get(number);
                let weight = layouts.weight(&assignment);
                if weight > 0 {
                    context.check()?;
                    boards += weight * layouts.starts(number);
                    if template.has_unmatched_doors(&assignment) {
                        continue;
                    }
                    let histogram = solver.solve(&assignment, context)?.clone();
                    levels.extend(self.contenders(solver, &histogram, context)?);
                    let longest = histogram.lengths(&self.generator.wanted).next_back();
                    self.generator.note_layouts(weight, longest.map(|found| found.0));
                }
            }
            Ok((levels, boards))
        };
        let (mut done, mut is_proved) = (0, false);
        let take = |(levels, boards)| {
            self.offer(levels);
            done += boards;
            is_proved = done == layouts.boards || self.wanted().lengths.is_empty();
            let spent = started.elapsed().as_secs_f64() / time.as_secs_f64();
            let is_late =
                spent > ENUMERATION_GRACE + ENUMERATION_TIME * done as f64 / layouts.boards as f64;
            if is_proved || is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let solver = || Solver::new(template, context.kernel());
        // If a budget ends this, annealing finds that out for itself.
        let _ = jobs::run(context, 0..layouts.len().div_ceil(step), solver, job, take);
        is_proved
    }

    /// Goes on until `time` or another budget runs out, and says which.
    fn anneal(&self, time: Duration, context: &Context) -> Stop {
        let started = self.generator.started;
        let cells = self.generator.template.floor.len() as f64;
        // The levels of one climb are much alike, so a varied pack needs a climb for each, and some.
        let climbs = 1.5 * self.generator.count as f64 / context.threads() as f64;
        let is_shared = self.generator.count > 1 && climbs > 1.0;
        let most_time = if is_shared { time.div_f64(climbs) } else { time };
        let job = |scorer: &mut Scorer, number: u64, context: &Context| {
            let (begun, time) =
                (Instant::now(), most_time.min(time.saturating_sub(started.elapsed())));
            let uses_estimates = !number.is_multiple_of(EXACT_EVERY);
            let steps = match scorer.estimate(uses_estimates) {
                true if uses_estimates => ESTIMATED_STEPS_PER_PAIR * cells * cells,
                true => EXACT_STEPS_PER_CELL * cells,
                false => STEPS_PER_PAIR * cells * cells,
            };
            let mut climb = Climb::new(scorer, number, Fill::USUAL, context)?;
            let (mut moved, mut least, mut offered) = (Some(true), 0, (None, 0));
            while let Some(has_moved) = moved {
                // An estimate may stay too high, so an unchanged score is seldom checked again.
                let is_due = climb.score > offered.0
                    || climb.steps > offered.1 + cells as u64 * RECHECK_STEPS_PER_CELL;
                if has_moved && is_due && climb.score >= Some(least) {
                    let histogram = climb.histogram(context)?;
                    let levels = self.contenders(&climb.scorer.solver, &histogram, context)?;
                    self.offer_from(Some(number), levels);
                    (least, offered) = (*self.wanted().lengths.start(), (climb.score, climb.steps));
                }
                let time_used = begun.elapsed().div_duration_f64(time);
                let progress = (climb.steps as f64 / steps).max(time_used);
                moved = if progress < 1.0 { climb.step(progress, context)? } else { None };
            }
            Ok(())
        };
        self.repeat(time, context, job)
    }

    /// Like [`TopLevels::anneal`]. Each job makes a level that is wanted, and lengthens it.
    fn walk(&self, time: Duration, context: &Context) -> Stop {
        let generator = self.generator;
        let check_time =
            || if generator.started.elapsed() < time { Ok(()) } else { Err(Stop::Timeout) };
        self.repeat(time, context, |scorer, number, context| {
            let (levels, _) = restarts::picks(generator, scorer, number, &check_time, context)?;
            let Some(first) = levels.first() else { return Ok(()) };
            let (trials, rng) = (&mut Trials::new(generator, context), &mut generator.rng(!number));
            let mut walk = Walk::new(trials, rng, *generator.wanted.lengths.end());
            let ended = walk.start_at(first, LENGTHENING_WORK * effort(number), &check_time);
            self.offer_from(Some(number), vec![walk.into_best().unwrap_or_else(|| first.clone())]);
            ended
        })
    }

    fn repeat(
        &self,
        time: Duration,
        context: &Context,
        job: impl Fn(&mut Scorer, u64, &Context) -> Result<(), Stop> + Sync,
    ) -> Stop {
        let scorer = || Scorer::new(self.generator, context);
        let go_on = |()| match self.generator.started.elapsed() < time {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        jobs::run(context, 0..u64::MAX, scorer, job, go_on)
            .map_or_else(|stopped| stopped.cause, |()| Stop::Timeout)
    }
}
