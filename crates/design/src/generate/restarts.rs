//! Levels that meet a request, by random restarts. Each numbered climb goes on until it reaches a
//! layout with such a start, and gives at most one level. They are taken in the order of the
//! numbers, so that the threads change nothing.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::climb::{Climb, Scorer, effort};
use super::replant::replanted;
use super::selection::{Found, Selection};
use super::tighten::Tightener;
use super::{DEFAULT_TIME, Generator};
use crate::{IdleEffort, analyze_in, jobs};
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};

const STEPS_PER_EFFORT: u64 = 400;
/// The starts that a climb offers to choose from, without a curve and with one.
const CHOICES: [usize; 2] = [2, 5];
/// A curve is picked from a surplus of levels: a quarter as many again at least, and at most so many
/// times as many. One that is shorter than `SHORT_CURVE` may have the surplus of one so long.
const MOST_SURPLUS: usize = 3;
const SHORT_CURVE: usize = 20;
/// The work that a surplus is worth for each level of the curve, in rough microseconds.
const CURVE_WORK: u64 = 120_000;
/// The work that one climb may spend on a longer level than it must find, for a curve.
const AIMING_WORK: u64 = 50_000;
/// With no greatest length, a curve aims at lengths up to this, or twice the least if that is more.
const LONGEST_AIM: usize = 40;

/// Adds levels to `selection` until it has enough, or a budget runs out.
///
/// Gives up once the whole call has taken `time`. With no `time`, it gives up when it has found no
/// new level for [`DEFAULT_TIME`].
pub(super) fn fill(
    selection: &mut Selection,
    generator: &Generator,
    time: Option<Duration>,
    context: &Context,
) -> Option<Stop> {
    let last_find = AtomicU64::new(0);
    let now = || generator.started.elapsed();
    let check_time = || {
        context.check()?;
        let end = time.unwrap_or(Duration::from_millis(last_find.load(Relaxed)) + DEFAULT_TIME);
        if now() > end { Err(Stop::Timeout) } else { Ok(()) }
    };
    let (count, mut work_done) = (generator.count, 0);
    let share = count.max(SHORT_CURVE);
    let mut take = |(choices, work): (Vec<Found>, u64)| {
        if selection.offer(choices, work) {
            last_find.store(now().as_millis() as u64, Relaxed);
        }
        generator.progress.levels.store(selection.len().min(count), Relaxed);
        work_done += work;
        let surplus = selection.len().saturating_sub(count);
        let is_worth_it = surplus / MOST_SURPLUS < share && work_done / CURVE_WORK < share as u64;
        let wants_surplus =
            generator.curve && !selection.is_exhausted() && (is_worth_it || surplus < count / 4);
        match selection.len() < count || wants_surplus {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    };
    let job = |scorer: &mut Scorer, number, context: &Context| {
        climb(generator, scorer, number, &check_time, context)
    };
    let stopped =
        jobs::run(context, 0..u64::MAX, || Scorer::new(generator, context), job, &mut take)
            .err()?;
    let _ = stopped.later.into_iter().try_for_each(take);
    Some(stopped.cause)
}

/// Some levels on one layout, and the work that they took in rough microseconds.
fn climb(
    generator: &Generator,
    scorer: &mut Scorer,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<(Vec<Found>, u64), Stop> {
    check_time()?;
    // Sparse layouts come first. Later climbs also start from crowded ones, so that every board
    // that the kit makes can be found.
    let crowded = number / 4 > generator.count as u64 && number.is_multiple_of(3);
    let mut climb = Climb::new(scorer, number, crowded, context)?;
    let picks = match replanted(generator, &mut climb, number, check_time, context)? {
        Some(picks) => picks,
        None => annealed(generator, &mut climb, number, check_time, context)?,
    };
    let (mut choices, mut work) = (Vec::new(), climb.work);
    let Generator { template, wanted, .. } = generator;
    for mut level in picks {
        check_time()?;
        let (context, rng) = (&context.with_default_timeout(DEFAULT_TIME), &mut climb.rng);
        if generator.tight {
            let mut tightener = Tightener { template, wanted, rng, context, work: &mut work };
            let Some(tight) = tightener.tighten(&level, effort(number))? else { continue };
            level = tight;
        }
        let rate = || analyze_in(&level, IdleEffort::Skipped, &context.silent());
        let analysis = generator.curve.then(rate).transpose().map_err(|end| end.cause)?;
        work += analysis.as_ref().map_or(0, |it| it.positions().min(20_000));
        choices.push(Found { level, difficulty: analysis.and_then(|it| it.difficulty()) });
    }
    Ok((choices, work))
}

/// Goes on with a climb until its layout has a wanted start, and picks some, unless it gives up.
fn annealed(
    generator: &Generator,
    climb: &mut Climb,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<Vec<Level>, Stop> {
    let (least, most) = generator.wanted.lengths.clone().into_inner();
    let steps = STEPS_PER_EFFORT * effort(number);
    while climb.score < Some(least) {
        check_time()?;
        if climb.steps == steps || climb.step(climb.steps as f64 / steps as f64, context)?.is_none()
        {
            return Ok(Vec::new());
        }
    }
    if generator.curve {
        let aim = climb.rng.random_range(least..=most.min(LONGEST_AIM.max(2 * least)));
        let (last_step, most_work) = (climb.steps + STEPS_PER_EFFORT, climb.work + AIMING_WORK);
        while let Some(length) = climb.score.filter(|&length| length < aim)
            && climb.steps < last_step
            && climb.work < most_work
            && climb.step_above(length, context)?.is_some()
        {
            check_time()?;
        }
    }
    pick(generator, climb, context)
}

/// A few starts of the climb's layout, with each length as likely. For a curve, or with no bound on
/// the length, the first is a longest. For a curve, the next two are easy: among the shorter,
/// and early in the solver's order, which has the starts with few pieces first.
fn pick(generator: &Generator, climb: &mut Climb, context: &Context) -> Result<Vec<Level>, Stop> {
    let lengths = Vec::from_iter(climb.histogram(context)?.lengths(&generator.wanted));
    let begins_longest = generator.curve || *generator.wanted.lengths.end() == usize::MAX;
    let draw = |turn: usize| {
        let among = match turn {
            0 if begins_longest => &lengths[lengths.len() - 1..],
            1 | 2 if generator.curve => &lengths[..(turn * lengths.len()).div_ceil(3)],
            _ => &lengths[..],
        };
        let &(length, starts) = among.choose(&mut climb.rng).expect("some start is wanted");
        let is_easy = generator.curve && matches!(turn, 1 | 2);
        let halvings = if is_easy { climb.rng.random_range(4..16) } else { 0 };
        (length, climb.rng.random_range(0..(starts >> halvings).max(1)))
    };
    let drawn = Vec::from_iter((0..CHOICES[usize::from(generator.curve)]).map(draw));
    let (mut met, mut turns) = (vec![0; lengths[lengths.len() - 1].0 + 1], Vec::new());
    let levels = climb.scorer.solver.levels(&generator.wanted, context, |length| {
        let turn = drawn.iter().position(|&start| start == (length, met[length]));
        met[length] += 1;
        turns.extend(turn);
        turn.is_some()
    })?;
    climb.note_listing();
    let mut picks = Vec::from_iter(turns.into_iter().zip(levels));
    picks.sort_by_key(|pick| pick.0);
    Ok(picks.into_iter().map(|pick| pick.1).collect())
}
