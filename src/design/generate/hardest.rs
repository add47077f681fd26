//! The longest levels: by solving every layout if there is time for that, or else by annealing.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::climb::{Climb, Gear};
use super::{Find, Generated, Order, PATIENCE, hunt};
use crate::design::crew::Crew;
use crate::design::survey::{Survey, Tally, Wanted};
use crate::design::template::Layouts;
use crate::level::Level;
use crate::runtime::{Options, Stop};

/// Shares of the time: after the first, a sweep is judged by its pace, and must end by the second.
const SWEEP_TRIAL: f64 = 0.03;
const SWEEP_TIME: f64 = 0.85;
/// No processor solves more boards than this in a second.
const BOARDS_PER_SECOND: f64 = 1e11;
/// A climb cools over so many steps for each pair of floor cells, or in the time that is left.
const STEPS_PER_PAIR: f64 = 5.0;
const ROUGH_STEPS_PER_PAIR: f64 = 200.0;
/// Estimates may overlook some kinds of long level, so one climb in so many does without them.
const EXACT_EVERY: u64 = 4;
const EXACT_STEPS_PER_CELL: f64 = 50.0;
const RECHECK_STEPS_PER_CELL: u64 = 4;

/// The longest finds so far, the longest first. Of two as long, the earlier stays.
struct Podium<'a> {
    order: &'a Order<'a>,
    held: Mutex<(Vec<Find>, HashSet<String>)>,
}

pub(super) fn find(order: &Order, options: &Options) -> Generated {
    let (started, time) = (Instant::now(), options.timeout.unwrap_or(PATIENCE));
    let left = |share: u32| options.clone().timeout(time.saturating_sub(started.elapsed()) / share);
    let podium = Podium { order, held: Mutex::default() };
    let mut stop = None;
    let is_proved = podium.sweep(&left(1), time);
    let most = *order.wanted.lengths.end();
    if !is_proved && most < usize::MAX && !order.wanted.lengths.is_empty() {
        // None can be longer than the bound, so enough levels of that length are a proof too.
        let wanted = Wanted { lengths: most..=most, ..order.wanted };
        let levels = hunt::find(&Order { wanted, ..order.clone() }, &left(2)).levels;
        if levels.len() == order.count {
            return Generated { levels, stop, is_proved: true };
        }
        podium.offer(levels);
    }
    if !is_proved {
        stop = podium.anneal(&left(1)).err();
    }
    let finds = std::mem::take(&mut podium.lock().0);
    Generated { levels: finds.into_iter().map(|find| find.level).collect(), stop, is_proved }
}

impl Podium<'_> {
    fn lock(&self) -> MutexGuard<'_, (Vec<Find>, HashSet<String>)> {
        self.held.lock().expect("no thread has panicked")
    }

    /// The starts that would get a place.
    fn wanted(&self) -> Wanted {
        let Wanted { lengths, unique } = &self.order.wanted;
        let last = self.lock().0.get(self.order.count - 1).and_then(|find| find.level.par());
        let least = last.map_or(*lengths.start(), |length| length + 1);
        Wanted { lengths: least..=*lengths.end(), unique: *unique }
    }

    fn offer(&self, levels: Vec<Level>) {
        if levels.is_empty() {
            return;
        }
        let new = Vec::from_iter(levels.into_iter().map(Find::new));
        let (finds, keys) = &mut *self.lock();
        finds.extend(new.into_iter().filter(|find| keys.insert(find.key.clone())));
        finds.sort_by_key(|find| std::cmp::Reverse(find.level.par()));
        for dropped in finds.split_off(self.order.count.min(finds.len())) {
            keys.remove(&dropped.key);
        }
        self.order.progress.levels.store(finds.len(), Relaxed);
        self.order.note_layouts(0, finds[0].level.par());
    }

    /// The longest starts of the survey's layout that might get a place.
    fn contenders(&self, survey: &Survey, tally: &Tally, crew: &Crew) -> Result<Vec<Level>, Stop> {
        let wanted = self.wanted();
        let Some((longest, _)) = tally.lengths(&wanted).next_back() else { return Ok(Vec::new()) };
        // Up to eight starts may be images of one another.
        let mut room = (self.order.count as u64).saturating_mul(8);
        let mut quotas = vec![0; longest + 1];
        for (length, starts) in tally.lengths(&wanted).rev() {
            quotas[length] = starts.min(room);
            room -= quotas[length];
        }
        survey.levels(&wanted, crew, |length| {
            let left = quotas[length];
            quotas[length] = left.saturating_sub(1);
            left > 0
        })
    }

    /// Solves the layouts in order, while it seems that `time` is enough. True if that is a proof.
    fn sweep(&self, options: &Options, time: Duration) -> bool {
        let template = self.order.template;
        let most_boards = BOARDS_PER_SECOND * time.as_secs_f64();
        let layouts = Layouts::new(template).filter(|all| all.boards() as f64 <= most_boards);
        let Some(layouts) = layouts.filter(|_| Survey::is_quick(template, 20)) else {
            return false;
        };
        let (crew, started, step) = (Crew::new(options), Instant::now(), layouts.per_job());
        let job = |survey: &mut Survey, job: u64, crew: &Crew| {
            let (mut levels, mut boards) = (Vec::new(), 0);
            for number in (job * step..layouts.len()).take(step as usize) {
                let marks = layouts.get(number);
                let weight = layouts.weight(&marks);
                if weight > 0 {
                    crew.check()?;
                    boards += weight * layouts.starts(number);
                    let tally = survey.solve(&marks, crew)?.clone();
                    levels.extend(self.contenders(survey, &tally, crew)?);
                    let longest = tally.lengths(&self.order.wanted).next_back();
                    self.order.note_layouts(weight, longest.map(|found| found.0));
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
            let is_late = spent > SWEEP_TRIAL + SWEEP_TIME * done as f64 / layouts.boards() as f64;
            if is_proved || is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let survey = || Survey::new(template, crew.kernel);
        // If a budget ends the sweep, annealing finds that out for itself.
        let _ = crew.in_order(0..layouts.len().div_ceil(step), survey, job, take);
        is_proved
    }

    fn anneal(&self, options: &Options) -> Result<(), Stop> {
        let (crew, started) = (Crew::new(options), Instant::now());
        let time = options.timeout.unwrap_or(PATIENCE);
        let cells = self.order.template.floor().len() as f64;
        let job = |gear: &mut Gear, number: u64, crew: &Crew| {
            let (begun, time) = (Instant::now(), time.saturating_sub(started.elapsed()));
            let is_rough = !number.is_multiple_of(EXACT_EVERY);
            let steps = match gear.estimate(is_rough) {
                true if is_rough => ROUGH_STEPS_PER_PAIR * cells * cells,
                true => EXACT_STEPS_PER_CELL * cells,
                false => STEPS_PER_PAIR * cells * cells,
            };
            let mut climb = Climb::new(gear, number, false, crew)?;
            let (mut moved, mut least, mut offered) = (Some(true), 0, (None, 0));
            while let Some(has_moved) = moved {
                // An estimate may be too high for good, so the same score is checked only seldom.
                let is_due = climb.score > offered.0
                    || climb.steps > offered.1 + cells as u64 * RECHECK_STEPS_PER_CELL;
                if has_moved && is_due && climb.score >= Some(least) {
                    let tally = climb.tally(crew)?;
                    self.offer(self.contenders(&climb.gear.survey, &tally, crew)?);
                    (least, offered) = (*self.wanted().lengths.start(), (climb.score, climb.steps));
                }
                let hurry = begun.elapsed().div_duration_f64(time);
                let progress = (climb.steps as f64 / steps).max(hurry);
                moved = if progress < 1.0 { climb.step(progress, crew)? } else { None };
            }
            Ok(())
        };
        let gear = || Gear::new(self.order, &crew);
        crew.in_order(0..u64::MAX, gear, job, ControlFlow::Continue).map_err(|cut| cut.cause)
    }
}
