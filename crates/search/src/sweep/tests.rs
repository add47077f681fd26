//! Holds sweeping to the reference search, alone and in turns with breadth-first search.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::reduction::{self, Reduction};
use super::relaxation::{Limit, Row, proved_bound};
use super::{Sweep, applies};
use crate::task::{Aim, Task};
use crate::tests::{length, settled_length};
use crate::{Accept, answer, solve, solve_in, solve_quick, solve_quick_in};
use tiltwise_core::level::{Condition, Level, Move, Status, Tile};
use tiltwise_core::model::Feature;
use tiltwise_core::runtime::{Context, Kernel, Options, Stop, first_try};
use tiltwise_core::testing::{random, reference};

/// A random level with pickups on some of the floor that its pieces can pass. One in four keeps its
/// own goal besides.
fn with_pickups(seed: u64, pieces: RangeInclusive<usize>) -> Option<Level> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut draft = random::ordinary(seed, 3..=8, pieces).draft().clone();
    let goal = std::mem::replace(&mut draft.rules.goal, vec![Condition::Never]);
    draft.tiles.iter_mut().filter(|tile| **tile == Tile::Pickup).for_each(|it| *it = Tile::Floor);
    let (bare, mut passed) = (draft.clone().finish().ok()?, Vec::new());
    for position in reference::explore(&bare, 200)?.positions {
        for direction in Move::ALL {
            bare.travel(&position, direction, |way| passed.extend(bare.route(&way)));
        }
    }
    for _ in 0..rng.random_range(3..30) {
        let cell = passed.get(rng.random_range(0..=passed.len()))?.cell;
        if draft.tiles[cell.index()] == Tile::Floor && bare.start().colour_at(cell).is_none() {
            draft.tiles[cell.index()] = Tile::Pickup;
        }
    }
    draft.rules.goal = if rng.random_bool(0.25) { goal } else { Vec::new() };
    draft.rules.goal.retain(|part| !matches!(part, Condition::Collect | Condition::Never));
    draft.rules.goal.push(Condition::Collect);
    draft.finish().ok().filter(|level| level.status(&level.start()) == Status::Playing)
}

pub(crate) fn levels_with_pickups(
    seeds: u64,
    pieces: RangeInclusive<usize>,
) -> impl Iterator<Item = (u64, Level)> {
    (0..seeds).filter_map(move |seed| Some((seed, with_pickups(seed, pieces.clone())?)))
}

/// Levels, each with the length of its shortest solution.
fn cases(seeds: u64) -> impl Iterator<Item = (Level, Option<usize>)> {
    (0..seeds).filter_map(|seed| {
        let level = with_pickups(seed, 1..=1 + usize::from(seed.is_multiple_of(5)))
            .filter(|it| it.tiles().any(|it| it.1 == Tile::Pickup))?;
        let shortest = reference::explore(&level, 4000)?.shortest;
        Some((level, shortest.map(|moves| moves.len())))
    })
}

/// A square with random walls, and a pickup on every cell that a long random game passes.
fn field(seed: u64, side: usize) -> Level {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut tile =
        |index| if index == 0 { 'R' } else { ['#', '$', '$', '$'][rng.random_range(0..4)] };
    let rows =
        (0..side).map(|row| String::from_iter((0..side).map(|at| tile(row * side + at))) + "\n");
    let level: Level = format!("goal: collect\n{}", String::from_iter(rows)).parse().unwrap();
    let (mut position, mut draft) = (level.start(), level.draft().clone());
    for _ in 0..3000 {
        position = level.play(&position, Move::ALL[rng.random_range(0..4)]).0;
    }
    let missed =
        level.tiles().filter(|&(cell, tile)| tile == Tile::Pickup && !position.is_spent(cell));
    missed.for_each(|(cell, _)| draft.tiles[cell.index()] = Tile::Floor);
    draft.finish().unwrap()
}

/// The answer of sweeping alone, and whether it took a linear program.
fn sweep_alone(level: &Level) -> (Option<usize>, bool) {
    let context = Context::new(&Options::new());
    let task = Task::new(level, &context, Aim::Solve);
    assert!(applies(&task.model));
    let mut sweep = Sweep::new(&task).unwrap();
    sweep.iter_mut().for_each(|sweep| sweep.run(u64::MAX).unwrap());
    (settled_length(&task), sweep.and_then(|it| it.tree).is_some_and(|tree| tree.work > 0))
}

#[test]
fn sweeping_agrees_with_the_reference_with_and_without_a_limit() {
    let (mut solved, mut refuted) = (0, 0);
    for (level, shortest) in cases(900) {
        let (found, used_program) = sweep_alone(&level);
        assert_eq!(found, shortest, "{level}");
        *(if found.is_some() { &mut solved } else { &mut refuted }) += usize::from(used_program);
        if let Some(length) = shortest {
            let within = |limit| sweep_alone(&level.clone().with_limit(Some(limit))).0;
            assert_eq!((within(length), within(length - 1)), (shortest, None), "{level}");
        }
    }
    assert!(solved >= 300 && refuted >= 30, "{solved} solved, {refuted} refuted");
}

#[test]
fn taking_turns_keeps_the_answer_in_any_memory() {
    for (index, (level, shortest)) in cases(300).enumerate() {
        let context = Context::new(&Options::new().threads(1).timeout(Duration::from_secs(60)));
        let context = context.with_memory([1 << 26, 1 << 19, 1 << 15][index % 3]);
        let context = context.with_lower_thresholds(12 + index as u32 % 16);
        assert_eq!(length(&solve_in(&level, &context)), shortest, "{level}");
    }
}

#[test]
fn no_dual_values_prove_too_much() {
    let (context, rng) = (Context::new(&Options::new()), &mut ChaCha8Rng::seed_from_u64(0));
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1.0, 0.0, 0.5, 1.0];
    for (level, shortest) in cases(100) {
        let placings = reduction::reduce(&level, &context, 1000).unwrap();
        let (Reduction::Found { network, .. }, Some(length)) = (placings, shortest) else {
            continue;
        };
        let cuts = network.groups.iter().map(|group| Row::new(group.clone(), Limit::Cut));
        let loose = [Limit::AtMost(length + 1), Limit::AtLeast(0)].map(|it| Row::new(vec![0], it));
        let rows = Vec::from_iter(cuts.chain(loose));
        for first in (0..200).map(|turn| turn % odd.len()) {
            let duals =
                (0..network.nodes() + rows.len()).map(|_| odd[rng.random_range(first..odd.len())]);
            assert!(proved_bound(&network, &rows, &Vec::from_iter(duals)) <= length + 1, "{level}");
        }
    }
}

#[test]
fn a_level_beyond_search_has_the_same_moves_on_every_run() {
    let level = field(1, 18);
    assert!(level.tiles().filter(|&(_, tile)| tile == Tile::Pickup).count() > 120);
    let outcome = solve(&level, &Options::new().threads(1));
    assert_eq!(length(&outcome), sweep_alone(&level).0);
    assert_eq!(solve_quick(&level, &Options::new().timeout(Duration::from_secs(600))), outcome);
    for kernel in Kernel::available() {
        assert_eq!(solve(&level, &Options::new().threads(3).kernel(kernel)), outcome);
    }
    for (search, memory) in
        [solve_in, solve_quick_in].iter().flat_map(|it| [(it, 1 << 21), (it, 8 << 20)])
    {
        let work = |context: &Context| search(&level, context);
        let tried = first_try(&Options::new(), memory, Duration::from_secs(600), work);
        assert!(tried.is_none_or(|tried| tried == outcome));
    }
}

#[test]
fn a_sweep_that_is_stopped_has_a_true_bound_and_a_walk() {
    let (level, cancel) = (field(1, 18), Arc::new(AtomicBool::new(false)));
    let shortest = sweep_alone(&level).0.unwrap();
    let context = Context::new(&Options::new().cancel_on(cancel.clone()));
    let task = Task::new(&level, &context, Aim::Solve);
    let mut sweep = Sweep::new(&task).unwrap().unwrap();
    while task.known.lower_bound() == 0 || task.known.best_length().is_none() {
        sweep.run(sweep.work() + (1 << 14)).unwrap();
    }
    cancel.store(true, std::sync::atomic::Ordering::Relaxed);
    assert_eq!(sweep.run(u64::MAX), Err(Stop::Cancelled));
    let outcome = answer(&task, Accept::Best, |_| Err(Stop::Cancelled));
    let solution = outcome.solution().unwrap();
    level.confirm(solution.moves());
    assert!((shortest / 2..=shortest).contains(&solution.lower_bound()));
}

#[test]
fn an_unlisted_rule_is_declined() {
    let (level, context) = (field(1, 18), Context::new(&Options::new()));
    let mut task = Task::new(&level, &context, Aim::Solve);
    task.model.features = task.model.features.with(&[Feature::Unlisted]);
    assert!(!applies(&task.model));
}
