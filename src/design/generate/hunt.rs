//! Levels that meet a request. Numbered climbs each go on until they reach such a layout, and
//! their finds are taken in the order of the numbers.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::climb::{Climb, Gear, effort};
use super::{Find, Generated, Order, PATIENCE};
use crate::design::crew::Crew;
use crate::runtime::{Options, Stop};

const STEPS_PER_EFFORT: u64 = 400;
/// A climb gives one level, and one more for each so many that are asked for.
const LEVELS_PER_EXTRA: usize = 16;
/// A layout gives another level after so many steps have found no way on from it.
const STEPS_PER_REPEAT: u64 = 50;

/// A start of one layout, and a spare in case that is known already.
type Picks = Vec<Find>;

pub(super) fn find(order: &Order, options: &Options) -> Generated {
    let (crew, started) = (Crew::new(options), Instant::now());
    let last_find = AtomicU64::new(0);
    let now = || started.elapsed().as_millis() as u64;
    let keep_on = || {
        let is_stuck = now() > last_find.load(Relaxed) + PATIENCE.as_millis() as u64;
        if is_stuck && options.timeout.is_none() { Err(Stop::Timeout) } else { Ok(()) }
    };
    let (mut levels, mut keys) = (Vec::new(), HashSet::new());
    let mut take = |catch: Vec<Picks>| {
        let before = levels.len();
        let first_new = |picks: Picks| picks.into_iter().find(|it| keys.insert(it.key.clone()));
        let new = catch.into_iter().filter_map(first_new).take(order.count - before);
        levels.extend(new.map(|find| find.level));
        if levels.len() > before {
            last_find.store(now(), Relaxed);
            order.progress.levels.store(levels.len(), Relaxed);
        }
        if levels.len() < order.count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let job = |gear: &mut Gear, number, crew: &Crew| climb(order, gear, number, &keep_on, crew);
    let cut = crew.in_order(0..u64::MAX, || Gear::new(order, &crew), job, &mut take).err();
    let stop = cut.map(|cut| {
        let _ = cut.waiting.into_iter().try_for_each(take);
        cut.cause
    });
    Generated { levels, stop, is_proved: false }
}

fn climb(
    order: &Order,
    gear: &mut Gear,
    number: u64,
    keep_on: &impl Fn() -> Result<(), Stop>,
    crew: &Crew,
) -> Result<Vec<Picks>, Stop> {
    keep_on()?;
    // Once the roomy layouts have had their turn, every board that the kit makes gets a chance.
    let crowded = number / 4 > order.count as u64 && number.is_multiple_of(3);
    let mut climb = Climb::new(gear, number, crowded, crew)?;
    let (least, steps) = (*order.wanted.lengths.start(), STEPS_PER_EFFORT * effort(number));
    while climb.score < Some(least) {
        keep_on()?;
        if climb.steps == steps || climb.step(climb.steps as f64 / steps as f64, crew)?.is_none() {
            return Ok(Vec::new());
        }
    }
    // Good layouts lie close together, so it spends as long up here as it took to get here.
    let mut catch = vec![pick(order, &mut climb, crew)?];
    for step in 1..=climb.steps {
        if catch.len() > order.count / LEVELS_PER_EXTRA {
            break;
        }
        match climb.roam(least, crew) {
            Ok(kept) if kept == Some(true) || step.is_multiple_of(STEPS_PER_REPEAT) => {
                catch.push(pick(order, &mut climb, crew)?);
            }
            Err(Stop::Timeout | Stop::Cancelled) => break,
            other => drop(other?),
        }
    }
    Ok(catch)
}

/// With no bound on the length, the first pick is a longest start. Else each length is as likely.
fn pick(order: &Order, climb: &mut Climb, crew: &Crew) -> Result<Picks, Stop> {
    let lengths = Vec::from_iter(climb.tally(crew)?.lengths(&order.wanted));
    let is_open = *order.wanted.lengths.end() == usize::MAX;
    let mut draw = |lengths: &[(usize, u64)]| {
        let &(length, starts) = lengths.choose(&mut climb.rng).expect("some start is wanted");
        (length, climb.rng.random_range(0..starts))
    };
    let drawn = [draw(&lengths[if is_open { lengths.len() - 1 } else { 0 }..]), draw(&lengths)];
    let (mut met, mut order_met) = ([0; 2], Vec::new());
    let mut levels = climb.gear.survey.levels(&order.wanted, crew, |length| {
        let turn = (0..2).find(|&turn| drawn[turn] == (length, met[turn]));
        (0..2).for_each(|turn| met[turn] += u64::from(drawn[turn].0 == length));
        order_met.extend(turn);
        turn.is_some()
    })?;
    if order_met[0] == 1 {
        levels.reverse();
    }
    Ok(levels.into_iter().map(Find::new).collect())
}
