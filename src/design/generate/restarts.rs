//! Levels that meet a request, by random restarts. Each numbered climb goes on until it reaches a
//! layout with such a start. Their levels are taken in the order of the numbers, so that the
//! threads change nothing.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::climb::{Climb, Scorer, effort};
use super::{DEFAULT_TIME, Generated, Generator, KeyedLevel};
use crate::design::jobs;
use crate::runtime::{Context, Stop};

const STEPS_PER_EFFORT: u64 = 400;
/// A climb gives one level, and one more for each so many that are asked for.
const LEVELS_PER_EXTRA: usize = 16;
/// After so many steps, a level is taken even if the layout has not changed.
const STEPS_PER_REPEAT: u64 = 50;

/// A level from one layout, and a second in case the first is a duplicate.
type Picks = Vec<KeyedLevel>;

/// Gives up once the whole call has taken `time`. With no `time`, it gives up when it has found no
/// new level for [`DEFAULT_TIME`].
pub(super) fn find(generator: &Generator, time: Option<Duration>, context: &Context) -> Generated {
    let last_find = AtomicU64::new(0);
    let now = || generator.started.elapsed();
    let check_time = || {
        let end = time.unwrap_or(Duration::from_millis(last_find.load(Relaxed)) + DEFAULT_TIME);
        if now() > end { Err(Stop::Timeout) } else { Ok(()) }
    };
    let (mut levels, mut keys) = (Vec::new(), HashSet::new());
    let mut take = |found: Vec<Picks>| {
        let before = levels.len();
        let first_new = |picks: Picks| picks.into_iter().find(|it| keys.insert(it.key.clone()));
        let new = found.into_iter().filter_map(first_new).take(generator.count - before);
        levels.extend(new.map(|keyed| keyed.level));
        if levels.len() > before {
            last_find.store(now().as_millis() as u64, Relaxed);
            generator.progress.levels.store(levels.len(), Relaxed);
        }
        if levels.len() < generator.count {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let job = |scorer: &mut Scorer, number, context: &Context| {
        climb(generator, scorer, number, &check_time, context)
    };
    let stopped =
        jobs::run(context, 0..u64::MAX, || Scorer::new(generator, context), job, &mut take).err();
    let stop = stopped.map(|stopped| {
        let _ = stopped.later.into_iter().try_for_each(take);
        stopped.cause
    });
    Generated { levels, stop, is_proved: false }
}

fn climb(
    generator: &Generator,
    scorer: &mut Scorer,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<Vec<Picks>, Stop> {
    check_time()?;
    // Sparse layouts come first. Later climbs also start from crowded ones, so that every board
    // that the kit makes can be found.
    let crowded = number / 4 > generator.count as u64 && number.is_multiple_of(3);
    let mut climb = Climb::new(scorer, number, crowded, context)?;
    let (least, steps) = (*generator.wanted.lengths.start(), STEPS_PER_EFFORT * effort(number));
    while climb.score < Some(least) {
        check_time()?;
        if climb.steps == steps || climb.step(climb.steps as f64 / steps as f64, context)?.is_none()
        {
            return Ok(Vec::new());
        }
    }
    // Good layouts lie close together, so it looks for more during as many steps as it took to
    // find the first.
    let mut found = vec![pick(generator, &mut climb, context)?];
    for step in 1..=climb.steps {
        if found.len() > generator.count / LEVELS_PER_EXTRA {
            break;
        }
        match climb.step_above(least, context) {
            Ok(kept) if kept == Some(true) || step.is_multiple_of(STEPS_PER_REPEAT) => {
                found.push(pick(generator, &mut climb, context)?);
            }
            Err(Stop::Timeout | Stop::Cancelled) => break,
            other => drop(other?),
        }
    }
    Ok(found)
}

/// With no bound on the length, the first pick is a longest start. Else each length is as likely.
fn pick(generator: &Generator, climb: &mut Climb, context: &Context) -> Result<Picks, Stop> {
    let lengths = Vec::from_iter(climb.histogram(context)?.lengths(&generator.wanted));
    let is_open = *generator.wanted.lengths.end() == usize::MAX;
    let mut draw = |lengths: &[(usize, u64)]| {
        let &(length, starts) = lengths.choose(&mut climb.rng).expect("some start is wanted");
        (length, climb.rng.random_range(0..starts))
    };
    let drawn = [draw(&lengths[if is_open { lengths.len() - 1 } else { 0 }..]), draw(&lengths)];
    let (mut met, mut order_met) = ([0; 2], Vec::new());
    let mut levels = climb.scorer.solver.levels(&generator.wanted, context, |length| {
        let turn = (0..2).find(|&turn| drawn[turn] == (length, met[turn]));
        (0..2).for_each(|turn| met[turn] += u64::from(drawn[turn].0 == length));
        order_met.extend(turn);
        turn.is_some()
    })?;
    if order_met[0] == 1 {
        levels.reverse();
    }
    Ok(levels.into_iter().map(KeyedLevel::new).collect())
}
