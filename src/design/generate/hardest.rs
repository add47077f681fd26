//! The longest levels: by enumerating every layout if there is time for that, or else by annealing.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::climb::{Climb, Scorer};
use super::{DEFAULT_TIME, Generated, Generator, KeyedLevel, restarts};
use crate::design::jobs;
use crate::design::retrograde::{Filter, Histogram, Solver};
use crate::design::template::Layouts;
use crate::level::Level;
use crate::runtime::{Context, Instant, Stop};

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

/// The longest levels so far, the longest first. Of two as long, the earlier stays.
struct TopLevels<'a> {
    generator: &'a Generator<'a>,
    held: Mutex<(Vec<KeyedLevel>, HashSet<String>)>,
}

pub(super) fn find(generator: &Generator, context: &Context) -> Generated {
    let time = context.options().timeout.unwrap_or(DEFAULT_TIME);
    let top = TopLevels { generator, held: Mutex::default() };
    let mut stop = None;
    let is_proved = top.enumerate(time, context);
    let most = *generator.wanted.lengths.end();
    if !is_proved && most < usize::MAX && !generator.wanted.lengths.is_empty() {
        // None can be longer than the bound, so enough levels of that length are a proof too.
        let wanted = Filter { lengths: most..=most, ..generator.wanted };
        let halfway = Some(time / 2 + generator.started.elapsed() / 2);
        let levels =
            restarts::find(&Generator { wanted, ..generator.clone() }, halfway, context).levels;
        if levels.len() == generator.count {
            return Generated { levels, stop, is_proved: true };
        }
        top.offer(levels);
    }
    if !is_proved {
        stop = top.anneal(time, context).err();
    }
    let kept = std::mem::take(&mut top.lock().0);
    Generated { levels: kept.into_iter().map(|it| it.level).collect(), stop, is_proved }
}

impl TopLevels<'_> {
    fn lock(&self) -> MutexGuard<'_, (Vec<KeyedLevel>, HashSet<String>)> {
        self.held.lock().expect("no thread has panicked")
    }

    /// The starts that are long enough to be kept.
    fn wanted(&self) -> Filter {
        let Filter { lengths, unique } = &self.generator.wanted;
        let last = self.lock().0.get(self.generator.count - 1).and_then(|it| it.level.par());
        let least = last.map_or(*lengths.start(), |length| length + 1);
        Filter { lengths: least..=*lengths.end(), unique: *unique }
    }

    fn offer(&self, levels: Vec<Level>) {
        if levels.is_empty() {
            return;
        }
        let new = Vec::from_iter(levels.into_iter().map(KeyedLevel::new));
        let (kept, keys) = &mut *self.lock();
        kept.extend(new.into_iter().filter(|it| keys.insert(it.key.clone())));
        kept.sort_by_key(|it| std::cmp::Reverse(it.level.par()));
        for dropped in kept.split_off(self.generator.count.min(kept.len())) {
            keys.remove(&dropped.key);
        }
        self.generator.progress.levels.store(kept.len(), Relaxed);
        self.generator.note_layouts(0, kept[0].level.par());
    }

    /// The longest starts of the solver's layout that might be kept.
    fn contenders(
        &self,
        solver: &Solver,
        histogram: &Histogram,
        context: &Context,
    ) -> Result<Vec<Level>, Stop> {
        let wanted = self.wanted();
        let Some((longest, _)) = histogram.lengths(&wanted).next_back() else {
            return Ok(Vec::new());
        };
        // Up to eight starts may be images of one another.
        let mut capacity = (self.generator.count as u64).saturating_mul(8);
        let mut quotas = vec![0; longest + 1];
        for (length, starts) in histogram.lengths(&wanted).rev() {
            quotas[length] = starts.min(capacity);
            capacity -= quotas[length];
        }
        solver.levels(&wanted, context, |length| {
            let left = quotas[length];
            quotas[length] = left.saturating_sub(1);
            left > 0
        })
    }

    /// Solves the layouts in order, while it seems that `time` is enough. True if that is a proof.
    fn enumerate(&self, time: Duration, context: &Context) -> bool {
        let template = self.generator.template;
        let most_boards = BOARDS_PER_SECOND * time.as_secs_f64();
        let layouts = Layouts::new(template).filter(|all| all.boards() as f64 <= most_boards);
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
            is_proved = done == layouts.boards() || self.wanted().lengths.is_empty();
            let spent = started.elapsed().as_secs_f64() / time.as_secs_f64();
            let is_late = spent
                > ENUMERATION_GRACE + ENUMERATION_TIME * done as f64 / layouts.boards() as f64;
            if is_proved || is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let solver = || Solver::new(template, context.kernel());
        // If a budget ends this, annealing finds that out for itself.
        let _ = jobs::run(context, 0..layouts.len().div_ceil(step), solver, job, take);
        is_proved
    }

    fn anneal(&self, time: Duration, context: &Context) -> Result<(), Stop> {
        let started = self.generator.started;
        let cells = self.generator.template.floor().len() as f64;
        let job = |scorer: &mut Scorer, number: u64, context: &Context| {
            let (begun, time) = (Instant::now(), time.saturating_sub(started.elapsed()));
            let uses_estimates = !number.is_multiple_of(EXACT_EVERY);
            let steps = match scorer.estimate(uses_estimates) {
                true if uses_estimates => ESTIMATED_STEPS_PER_PAIR * cells * cells,
                true => EXACT_STEPS_PER_CELL * cells,
                false => STEPS_PER_PAIR * cells * cells,
            };
            let mut climb = Climb::new(scorer, number, false, context)?;
            let (mut moved, mut least, mut offered) = (Some(true), 0, (None, 0));
            while let Some(has_moved) = moved {
                // An estimate may stay too high, so an unchanged score is seldom checked again.
                let is_due = climb.score > offered.0
                    || climb.steps > offered.1 + cells as u64 * RECHECK_STEPS_PER_CELL;
                if has_moved && is_due && climb.score >= Some(least) {
                    let histogram = climb.histogram(context)?;
                    self.offer(self.contenders(&climb.scorer.solver, &histogram, context)?);
                    (least, offered) = (*self.wanted().lengths.start(), (climb.score, climb.steps));
                }
                let time_used = begun.elapsed().div_duration_f64(time);
                let progress = (climb.steps as f64 / steps).max(time_used);
                moved = if progress < 1.0 { climb.step(progress, context)? } else { None };
            }
            Ok(())
        };
        let scorer = || Scorer::new(self.generator, context);
        jobs::run(context, 0..u64::MAX, scorer, job, ControlFlow::Continue)
            .map_err(|stopped| stopped.cause)
    }
}
