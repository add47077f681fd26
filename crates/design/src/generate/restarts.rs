//! Levels that meet a request, by random restarts. Each numbered restart is a walk, or a climb that
//! goes on until it reaches a layout with such a start, and gives at most one level. They are taken in
//! the order of the numbers, so that the threads change nothing.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::candidate::Fill;
use super::climb::{Climb, Scorer, effort};
use super::replant::replanted;
use super::selection::{Found, Selection};
use super::tighten::Tightener;
use super::trials::Trials;
use super::walk::{WALK_WORK, Walk};
use super::{DEFAULT_TIME, Generator, Patience};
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
/// Walks draw from the streams of random numbers after this, and climbs from those before it.
const WALK_STREAMS: u64 = 1 << 62;
/// A climb reaches a longer aim sooner than a walk does.
const WALKING_AIM: usize = 16;
/// A level aims at lengths up to this, or twice the least if that is more.
const LONGEST_AIM: usize = 40;

/// Adds levels to `selection` until it has enough, or a budget runs out.
/// It gives up as [`Patience`] says.
pub(super) fn fill(
    selection: &mut Selection,
    generator: &Generator,
    time: Option<Duration>,
    context: &Context,
) -> Option<Stop> {
    let patience = Patience::new(generator, time);
    let check_time = || context.check().and_then(|()| patience.check());
    let (count, mut work_done) = (generator.count, 0);
    let share = count.max(SHORT_CURVE);
    let mut take = |(choices, work): (Vec<Found>, u64)| {
        if selection.offer(choices, work) {
            patience.renew();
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
        restart(generator, scorer, number, &check_time, context)
    };
    let stopped =
        jobs::run(context, 0..u64::MAX, || Scorer::new(generator, context), job, &mut take)
            .err()?;
    let _ = stopped.later.into_iter().try_for_each(take);
    Some(stopped.cause)
}

/// Some levels to choose from, and the work that they took in rough microseconds.
fn restart(
    generator: &Generator,
    scorer: &mut Scorer,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<(Vec<Found>, u64), Stop> {
    let (picks, mut work) = picks(generator, scorer, number, check_time, context)?;
    let (mut choices, rng) = (Vec::new(), &mut generator.rng(!number));
    for mut level in picks {
        check_time()?;
        let context = &context.with_default_timeout(DEFAULT_TIME);
        if generator.tight {
            let trials = &mut Trials::new(generator, context);
            let tight = Tightener { trials, rng }.tighten(&level, effort(number))?;
            work += trials.work;
            let Some(tight) = tight else { continue };
            level = tight;
        }
        let rate = || analyze_in(&level, IdleEffort::Skipped, &context.silent());
        let analysis = generator.curve.then(rate).transpose().map_err(|end| end.cause)?;
        work += analysis.as_ref().map_or(0, |it| it.positions().min(20_000));
        choices.push(Found { level, difficulty: analysis.and_then(|it| it.difficulty()) });
    }
    Ok((choices, work))
}

/// The levels of restart number `number` that are wanted, tightness aside, and their work.
pub(super) fn picks(
    generator: &Generator,
    scorer: &mut Scorer,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<(Vec<Level>, u64), Stop> {
    check_time()?;
    // Sparse layouts come first. Later climbs also start from crowded ones, so that every board
    // that the kit makes can be found.
    let is_crowded = number / 4 > generator.count as u64 && number.is_multiple_of(3);
    let fill = if is_crowded { Fill::Any } else { Fill::USUAL };
    let (mut walked, mut work) = (None, 0);
    let rng = &mut generator.rng(WALK_STREAMS + number);
    // Difficulty rises fastest among the short levels, so a curve needs more of those.
    let share = rng.random::<f64>();
    let share = if generator.curve { share * share.sqrt() } else { share };
    let aim = aim(generator, share);
    if let Some(most_work) =
        scorer.walk_work.filter(|_| aim <= WALKING_AIM || !generator.uses.is_empty())
    {
        let trials = &mut Trials::new(generator, context);
        let fill = if generator.curve && !is_crowded { Fill::Share(share) } else { fill };
        let mut walk = Walk::new(trials, rng, aim);
        let effort = if generator.uses.is_empty() { 1 } else { effort(number) };
        walk.start_anywhere(fill, most_work * effort, check_time)?;
        (walked, work) = (walk.into_best(), trials.work);
        let par = walked.as_ref().and_then(Level::par);
        generator.note_layouts(1, par);
        // A curve needs the length that was aimed at, so a climb tries too. But that ignores mechanics.
        if !generator.uses.is_empty() || par.is_some_and(|par| !generator.curve || par == aim) {
            return Ok((Vec::from_iter(walked), work));
        }
    }
    let mut climb = Climb::new(scorer, number, fill, context)?;
    let climbed = match replanted(generator, &mut climb, number, check_time, context)? {
        Some(picks) => picks,
        None => annealed(generator, &mut climb, number, check_time, context)?,
    };
    let (mut picks, context) = (Vec::new(), &context.with_default_timeout(DEFAULT_TIME));
    let trials = &mut Trials::new(generator, context);
    for level in climbed {
        if trials.allows(&level)? {
            picks.push(level);
        } else if !generator.uses.is_empty() {
            let most_work = trials.work + WALK_WORK * effort(number);
            let mut walk = Walk::new(trials, rng, level.par().unwrap_or(0));
            walk.start_at(&level, most_work, check_time)?;
            picks.extend(walk.into_best());
        }
    }
    picks.extend(walked);
    Ok((picks, work + climb.work + trials.work))
}

/// The length that lies a `share` of the way, from 0 to 1, through those that a level may aim at.
fn aim(generator: &Generator, share: f64) -> usize {
    let (least, most) = generator.wanted.lengths.clone().into_inner();
    let most = most.min(LONGEST_AIM.max(least.saturating_mul(2))).max(least);
    least.saturating_add((share * ((most - least) as f64 + 1.0)) as usize)
}

/// Goes on with a climb until its layout has a wanted start, and picks some, unless it gives up.
fn annealed(
    generator: &Generator,
    climb: &mut Climb,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<Vec<Level>, Stop> {
    let least = *generator.wanted.lengths.start();
    let steps = STEPS_PER_EFFORT * effort(number);
    while climb.score < Some(least) {
        check_time()?;
        if climb.steps == steps || climb.step(climb.steps as f64 / steps as f64, context)?.is_none()
        {
            return Ok(Vec::new());
        }
    }
    if generator.curve {
        let aim = aim(generator, climb.rng.random());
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
