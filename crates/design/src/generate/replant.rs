//! Where many pieces step, a small change seldom leaves a board that can be won, and a climb sees only
//! about ten moves ahead. So if its first board will not do, new ones are planted and solved.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::candidate::{Candidate, Fill};
use super::climb::{Climb, PLANTED_STEPS, effort};
use super::plant::plant;
use super::{DEFAULT_TIME, Generator};
use crate::proof;
use tiltwise_core::level::Level;
use tiltwise_core::runtime::{Context, Stop};

/// The boards in which a climb plants a solution of a wanted length, at the least effort. One that is
/// far too short counts as several, since annealing then does better.
const PLANTINGS_PER_EFFORT: u64 = 128;
const PLANTINGS_PER_FAR_MISS: u64 = 16;
/// A planted solution is seldom quite the shortest, so it gets up to so many more moves than are needed.
const SPARE_MOVES: usize = 3;
/// No search could prove a longer one the shortest, on a board that needs planting.
const MOST_PLANTED: usize = 100;

/// The levels that take the place of the climb's own. `None` if annealing should have its turn, which
/// it does not get where even `solve` cannot see far enough.
pub(super) fn replanted(
    generator: &Generator,
    climb: &mut Climb,
    number: u64,
    check_time: &impl Fn() -> Result<(), Stop>,
    context: &Context,
) -> Result<Option<Vec<Level>>, Stop> {
    let Generator { template, wanted, .. } = generator;
    let (least, most) = wanted.lengths.clone().into_inner();
    let applies = template.steps() && climb.score < Some(least) && least <= most.min(MOST_PLANTED);
    let Some(bytes) = climb.scorer.reach(number, context)?.filter(|_| applies) else {
        return Ok(None);
    };
    // The same memory on any number of threads gives up on the same boards.
    context.require(bytes)?;
    let context = &context.with_memory(bytes).with_threads_at_most(1);
    let mut plantings = 0;
    while plantings < PLANTINGS_PER_EFFORT * effort(number) {
        check_time()?;
        let length = most.min(least.max(PLANTED_STEPS) + climb.rng.random_range(0..=SPARE_MOVES));
        climb.note_board();
        let context = &context.with_default_timeout(DEFAULT_TIME);
        plantings += match plant_once(generator, length, &mut climb.rng, context) {
            Ok(Planting::Wanted(level)) => return Ok(Some(vec![*level])),
            Ok(Planting::NearMiss) => 1,
            Ok(Planting::FarMiss) => PLANTINGS_PER_FAR_MISS,
            Err(Stop::Memory) => return Ok(Some(Vec::new())),
            Err(stop) => return Err(stop),
        };
    }
    Ok(None)
}

enum Planting {
    Wanted(Box<Level>),
    NearMiss,
    FarMiss,
}

fn plant_once(
    Generator { template, wanted, .. }: &Generator,
    length: usize,
    rng: &mut ChaCha8Rng,
    context: &Context,
) -> Result<Planting, Stop> {
    let mut candidate = Candidate::new(template, true, Fill::USUAL, rng);
    if !plant(template, &mut candidate, length, rng) {
        return Ok(Planting::FarMiss);
    }
    let level = template.layout(&candidate.assignment).level;
    let moves = proof::shortest(&level.clone().with_limit(Some(length)), context)?;
    let moves = moves.expect("the planted moves win");
    if moves.len() + SPARE_MOVES < *wanted.lengths.start() {
        return Ok(Planting::FarMiss);
    }
    if !wanted.lengths.contains(&moves.len())
        || wanted.unique && !proof::is_unique(&level, &moves, context)?
    {
        return Ok(Planting::NearMiss);
    }
    Ok(Planting::Wanted(Box::new(level.with_par(moves.len()))))
}
