//! Holds every bound and every search to the reference search.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::backward::Perimeter;
use super::bounds::{Bounds, Rater};
use super::rating::{Term, Weights};
use super::space::Space;
use super::{Reached, Trial};
use crate::Outcome;
use crate::task::{Aim, Task};
use tiltwise_core::level::{Condition, Level, Motion, Move, Position, Status, Tile};
use tiltwise_core::model::{Feature, Model};
use tiltwise_core::runtime::{Context, Kernel, Options, Stop};
use tiltwise_core::testing::random;
use tiltwise_core::testing::reference::explore;
use tiltwise_kernel::Mover;

fn is_out_of_reach(level: &Level) -> bool {
    super::is_out_of_reach(&Model::new(level), &Context::new(&Options::new())).unwrap()
}

fn run<T>(
    level: &Level,
    options: &Options,
    memory: u64,
    search: impl Fn(&Task, &Mover, usize, u64) -> T,
) -> T {
    search(
        &Task::new(level, &Context::new(options), Aim::Solve),
        &Mover::new(level, options.chosen_kernel()),
        1,
        memory,
    )
}

fn is_open(level: &Level) -> bool {
    !level.pieces().is_empty() && level.status(&level.start()) == Status::Playing
}

/// The level with targets under some or all pieces of a position that random moves reach, and those moves.
fn with_targets(level: &Level, seed: u64) -> (Level, Vec<Move>) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut draft = level.draft().clone();
    draft.rules.goal.retain(|part| matches!(part, Condition::Keep(_)));
    draft.rules.goal.push(Condition::Cover);
    let drops_pickups = rng.random_bool(0.8);
    for tile in &mut draft.tiles {
        if matches!(tile, Tile::Target(_)) || drops_pickups && *tile == Tile::Pickup {
            *tile = Tile::Floor;
        }
    }
    if rng.random_bool(0.6) {
        draft.rules.motion = Motion::Step;
    }
    let (bare, may_shrink) = (draft.clone().finish().unwrap(), rng.random_bool(0.3));
    let (mut position, mut moves) = (bare.start(), Vec::new());
    for _ in 0..40 {
        let direction = *Move::ALL.choose(rng).unwrap();
        let (after, status) = bare.play(&position, direction);
        if status != Status::Lost && (may_shrink || after.pieces.len() == position.pieces.len()) {
            position = after;
            moves.push(direction);
        }
    }
    let share = *[1.0, 1.0, 0.7].choose(rng).unwrap();
    for piece in position.pieces {
        if draft.tiles[piece.cell.index()] == Tile::Floor && rng.random_bool(share) {
            draft.tiles[piece.cell.index()] =
                Tile::Target(rng.random_bool(0.8).then_some(piece.colour));
        }
    }
    if rng.random_bool(0.15) {
        let cells = draft.tiles.len();
        let [one, other] = [(); 2].map(|()| rng.random_range(0..cells));
        if [one, other].iter().all(|&cell| draft.tiles[cell].holds_a_piece()) {
            draft.tiles.swap(one, other);
        }
    }
    (draft.finish().unwrap(), moves)
}

/// Small levels of every rule, half of them with targets that are likely to be reachable.
fn levels(count: u64) -> impl Iterator<Item = (u64, Level)> {
    (0..count).map(|seed| {
        let level = match seed % 16 {
            0 | 1 => random::level(seed, 8..=10, 1..=3),
            _ => random::level(seed, 2..=5, 1..=6),
        };
        (seed, if seed % 2 == 0 { level } else { with_targets(&level, seed).0 })
    })
}

/// Larger levels of every rule, again half of them with such targets.
pub(crate) fn levels_with_targets(
    count: u64,
    sides: RangeInclusive<usize>,
    pieces: RangeInclusive<usize>,
) -> impl Iterator<Item = (u64, Level)> {
    (0..count).map(move |seed| {
        let level = random::level(seed, sides.clone(), pieces.clone());
        (seed, if seed % 2 == 0 { level } else { with_targets(&level, seed).0 })
    })
}

/// Every reachable position with the fewest moves that win from it, or `usize::MAX`.
fn distances(level: &Level) -> Option<(Vec<Position>, Vec<usize>)> {
    let positions = explore(level, 3000)?.positions;
    let numbers: HashMap<_, _> = positions.iter().zip(0..).collect();
    let (mut parents, mut layer) = (vec![Vec::new(); positions.len()], Vec::new());
    for (number, position) in positions.iter().enumerate() {
        if level.status(position) == Status::Won {
            layer.push(number);
            continue;
        }
        for (after, status) in Move::ALL.map(|direction| level.play(position, direction)) {
            if status != Status::Lost {
                parents[numbers[&after] as usize].push(number);
            }
        }
    }
    let (mut distances, mut distance) = (vec![usize::MAX; positions.len()], 0);
    while !layer.is_empty() {
        layer.retain(|&at| {
            distances[at] == usize::MAX && std::mem::replace(&mut distances[at], distance) > 0
        });
        layer = layer.iter().flat_map(|&at| parents[at].iter().copied()).collect();
        distance += 1;
    }
    Some((positions, distances))
}

fn cases() -> u64 {
    std::env::var("TILTWISE_TEST_LEVELS").map_or(500, |count| count.parse().unwrap())
}

#[test]
fn no_bound_exceeds_the_true_distance_of_any_position() {
    let (context, mut rater) = (Context::new(&Options::new()), Rater::default());
    let (mut exact, mut dead) = (0, 0);
    for (seed, level) in levels(cases()).filter(|(_, level)| !level.pieces().is_empty()) {
        let Some((positions, distances)) = distances(&level) else { continue };
        let mover = Mover::new(&level, Kernel::best());
        let task = Task::new(&level, &context, Aim::Solve);
        let space = Space::new(&task, &mover, 1 << 30);
        let keys: Vec<_> = positions.iter().flat_map(|position| mover.pack(position)).collect();
        let mut bounds = Bounds::new(&space);
        while bounds.strengthen(3_000_000, 1 << 30).unwrap().is_some() {
            let rated = bounds.rate(&keys, Weights::default(), &mut rater).bounds();
            for ((bound, &distance), position) in rated.zip(&distances).zip(&positions) {
                assert!(
                    bound <= distance,
                    "seed {seed}: {bound} > {distance} at {position:?}\n{level}"
                );
                exact += usize::from(bound == distance && (4..usize::MAX).contains(&bound));
                dead += usize::from(bound == usize::MAX);
            }
        }
    }
    assert!(exact > 2000 && dead > 2000, "the bounds are too weak: {exact} exact, {dead} dead");
}

/// These levels have too many positions to find true distances, but a game that wins gives each of its
/// positions a distance that no bound may exceed.
#[test]
fn no_bound_exceeds_the_rest_of_a_winning_game_on_a_large_level() {
    let (context, mut rater) = (Context::new(&Options::new()), Rater::default());
    let (mut games, mut close) = (0, 0);
    for (seed, level) in (0..cases() / 4).map(|seed| (seed, random::level(seed, 9..=14, 4..=9))) {
        let (level, moves) = with_targets(&level, seed);
        if !is_open(&level) || !level.verify(&moves).wins() {
            continue;
        }
        let mover = Mover::new(&level, Kernel::best());
        let task = Task::new(&level, &context, Aim::Solve);
        let mut game = vec![level.start()];
        moves
            .iter()
            .for_each(|&direction| game.push(level.play(&game[game.len() - 1], direction).0));
        let keys = Vec::from_iter(game.iter().flat_map(|position| mover.pack(position)));
        let space = Space::new(&task, &mover, 1 << 30);
        let mut bounds = Bounds::new(&space);
        while bounds.strengthen(3_000_000, 1 << 30).unwrap().is_some() {
            let rated = bounds.rate(&keys, Weights::default(), &mut rater).bounds();
            for (bound, rest) in rated.zip((0..=moves.len()).rev()) {
                assert!(bound <= rest, "seed {seed}: {bound} > {rest}\n{level}");
                close += usize::from(bound >= 3 && bound + 2 >= rest);
            }
        }
        games += 1;
    }
    assert!(games >= 30 && close >= 100, "{games} games, and {close} bounds near their limit");
}

#[test]
fn the_perimeter_holds_exactly_the_positions_within_its_radius() {
    let (context, mut tested) = (Context::new(&Options::new()), 0);
    for (seed, level) in levels(2 * cases()).filter(|(_, level)| !level.pieces().is_empty()) {
        let mover = Mover::new(&level, Kernel::best());
        let task = Task::new(&level, &context, Aim::Solve);
        let space = Space::new(&task, &mover, 1 << 30);
        let bounds = Bounds::new(&space);
        let Some(mut perimeter) = Perimeter::new(&space, bounds.demands(), 1000) else { continue };
        let Some((positions, distances)) = distances(&level) else { continue };
        (0..1 + seed % 7).for_each(|_| perimeter.grow(1 << 30).unwrap());
        for (position, distance) in positions.iter().zip(distances) {
            let key = perimeter.first_within(&mover.pack(position)).unwrap();
            let length = key.map(|key| perimeter.path_from(key).unwrap().len());
            assert_eq!(
                length,
                (distance <= perimeter.radius()).then_some(distance),
                "seed {seed}\n{level}"
            );
        }
        tested += 1;
    }
    assert!(tested > 100);
}

#[test]
fn no_bound_is_claimed_under_a_rule_that_it_does_not_list() {
    let context = Context::new(&Options::new());
    for (seed, level) in levels(100).filter(|(_, level)| is_open(level)) {
        let mut task = Task::new(&level, &context, Aim::Solve);
        task.model.features = task.model.features.with(&[Feature::Unlisted]);
        let mover = Mover::fastest(&task.model, Kernel::best());
        let space = Space::new(&task, &mover, 1 << 30);
        let mut bounds = Bounds::new(&space);
        assert_eq!(bounds.strengthen(u64::MAX, 1 << 30), Ok(None), "seed {seed}");
        let (start, mut rater) = (mover.pack(&level.start()), Rater::default());
        assert!(
            bounds.rate(&start, Weights::default(), &mut rater).bounds().eq([0]),
            "seed {seed}"
        );
        assert!(Perimeter::new(&space, bounds.demands(), 1000).is_none(), "seed {seed}");
        assert_eq!(super::is_out_of_reach(&task.model, &context), Ok(false), "seed {seed}");
    }
}

#[test]
fn what_is_out_of_reach_is_unsolvable() {
    let (mut proved, mut unsolvable) = (0, 0);
    for (seed, level) in levels(4 * cases()) {
        let Some(found) = explore(&level, 500) else { continue };
        assert!(!is_out_of_reach(&level) || found.shortest.is_none(), "seed {seed}\n{level}");
        proved += usize::from(is_out_of_reach(&level));
        unsolvable += usize::from(found.shortest.is_none());
    }
    assert!(2 * proved > unsolvable, "only {proved} of {unsolvable}");
}

#[test]
fn each_argument_of_reach_proves_its_sketch() {
    let sketches = [
        ("goal: cover", "RR.#R..\n.r.#.rr"),
        ("goal: cover", "R..\n.r.\n..."),
        ("goal: cover, left 1", "Rr.rR"),
        ("goal: collect", "R....\n.....\n..$..\n.....\n....."),
        ("goal: clear red", "R....\n.....\n..O..\n.....\n....."),
        ("goal: clear red", "RRR.UU"),
        ("goal: clear red, keep red", "R.O"),
        ("rules: gather", "o.o#o"),
        ("goal: left 1\ncollision: merge", "R.B"),
    ];
    for (rules, grid) in sketches {
        let level: Level = format!("{rules}\n{grid}").parse().unwrap();
        assert!(is_out_of_reach(&level), "{level}");
        assert_eq!(explore(&level, 10_000).unwrap().shortest, None, "{level}");
    }
}

fn length(level: &Level, outcome: &Outcome) -> Option<usize> {
    assert!(!matches!(outcome, Outcome::Unknown(_)), "{outcome:?}\n{level}");
    let solution = outcome.solution()?;
    assert!(level.verify(solution.moves()).wins() && solution.is_optimal(), "{solution}\n{level}");
    Some(solution.moves().len())
}

#[test]
fn both_searches_find_the_shortest_length_within_any_limit() {
    let (options, memory, mut answered) = (Options::new().threads(1), 1 << 28, [0; 3]);
    for (seed, level) in levels(cases()).filter(|(_, level)| is_open(level)) {
        let Some(found) = explore(&level, 3000) else { continue };
        let shortest = found.shortest.as_ref().map(Vec::len);
        let limits = [None, shortest, shortest.and_then(|length| length.checked_sub(1))];
        let limit = limits[seed as usize / 2 % 3];
        let (level, expected) =
            (level.with_limit(limit), shortest.filter(|&it| limit.is_none_or(|limit| it <= limit)));
        let kind = seed as usize / 6 % 3;
        let outcome = match kind {
            0 => {
                let best = found.shortest.filter(|_| expected.is_some() && seed.is_multiple_of(5));
                run(&level, &options, memory, |task, mover, bound, memory| {
                    super::solve(task, mover, bound, memory, best.clone())
                })
                .unwrap()
            }
            1 => run(&level, &options, memory, super::quick),
            _ => {
                let reached = Reached { lower_bound: expected.unwrap_or(99), positions: 20_000 };
                match run(&level, &options, memory, |task, mover, _, memory| {
                    super::try_out(task, mover, reached, memory)
                }) {
                    Trial::Answered(outcome) => outcome,
                    Trial::Futile(bound) if expected.is_some_and(|length| bound > length) => {
                        panic!("seed {seed}")
                    }
                    _ => continue,
                }
            }
        };
        assert_eq!(length(&level, &outcome), expected, "seed {seed}\n{level}");
        answered[kind] += 1;
    }
    assert!(answered.iter().all(|&count| count > 20), "{answered:?}");
}

#[test]
fn short_of_memory_every_claim_is_still_true() {
    let (mut finished, mut handed_back) = (0, 0);
    for seed in 0..cases() / 4 {
        let level = with_targets(&random::level(seed, 5..=6, 4..=5), seed).0;
        let Some(found) = explore(&level, 5000).filter(|_| is_open(&level)) else { continue };
        let shortest = found.shortest.map(|moves| moves.len());
        let options = Options::new().threads(1);
        let memory = 14_000 + 2000 * (seed % 8);
        match run(&level, &options, memory, |task, mover, bound, memory| {
            super::solve(task, mover, bound, memory, None)
        }) {
            Ok(outcome) => {
                assert_eq!(length(&level, &outcome), shortest, "seed {seed}\n{level}");
                finished += 1;
            }
            Err(bound) => {
                assert!(shortest.is_none_or(|length| bound <= length), "seed {seed}\n{level}");
                handed_back += 1;
            }
        }
        match run(&level, &options, memory, super::quick) {
            Outcome::Solved(solution) => {
                assert!(level.verify(solution.moves()).wins(), "seed {seed}\n{level}");
                assert!(Some(solution.lower_bound()) <= shortest, "seed {seed}\n{level}");
            }
            Outcome::Unsolvable => assert_eq!(shortest, None, "seed {seed}\n{level}"),
            Outcome::Unknown(unfinished) => assert_eq!(unfinished.cause(), Stop::Memory),
        }
    }
    assert!(finished > 10 && handed_back > 3, "{finished} finished, {handed_back} handed back");
}

#[test]
fn on_a_wrapping_board_the_formation_of_the_targets_scores_best_wherever_it_stands() {
    let score = |rows: &str| {
        let level: Level =
            format!("motion: step\nedge: wrap\ngoal: cover\n{rows}").parse().unwrap();
        let mover = Mover::new(&level, Kernel::best());
        let context = Context::new(&Options::new());
        let task = Task::new(&level, &context, Aim::Solve);
        let space = Space::new(&task, &mover, 1 << 30);
        let (mut weights, mut rater) = (Weights::default(), Rater::default());
        weights.0[Term::Matching as usize] = 1.0;
        Bounds::new(&space).rate(&mover.pack(&level.start()), weights, &mut rater).scores[0]
    };
    assert_eq!(score("..xx..\n......\noo...."), 0.0);
    assert_eq!(score("..xx..\n......\no....o"), 0.0);
    assert_eq!(score("..xx..\n......\no..o.."), 2.0);
}
