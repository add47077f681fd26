//! Holds every bound and every search to the reference search.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::Guided;
use super::backward::Perimeter;
use super::bounds::{Bounds, Rater};
use super::rating::{Source, Term, Wanted, Weights};
use super::space::Space;
use crate::memory::Halt;
use crate::sweep::levels_with_pickups;
use crate::task::{Aim, Task};
use crate::tests::settled_length;
use tiltwise_core::level::{Condition, Level, Motion, Move, Position, Status, Tile};
use tiltwise_core::model::{Feature, Model};
use tiltwise_core::runtime::{Context, Kernel, Options};
use tiltwise_core::testing::random;
use tiltwise_core::testing::reference::explore;
use tiltwise_kernel::Mover;

fn is_out_of_reach(level: &Level) -> bool {
    super::is_out_of_reach(&Model::new(level), &Context::new(&Options::new())).unwrap()
}

/// Guided search alone, with ever more work, until it has an answer or has filled the memory.
fn search_alone(task: &Task, memory: u64) -> Halt {
    let mover = Mover::new(task.level, Kernel::best());
    let space = Space::new(task, &mover, memory);
    let mut guided = Guided::new(&space);
    task.known.raise(1);
    let halts = (10..60).map(|power| guided.run(1 << power, memory).unwrap());
    halts.into_iter().find(|&halt| halt != Halt::Paused).unwrap()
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

/// Small stepping levels with many doors, buttons and keys, and targets that can be reached.
fn levels_with_doors(count: u64) -> impl Iterator<Item = (u64, Level)> {
    (0..count).map(|seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut cells = Vec::from_iter(
            "RRB DDdEEkK## ..........".replace(' ', "").chars().skip(seed as usize % 2).take(20),
        );
        cells.shuffle(rng);
        let rows = Vec::from_iter(cells.chunks(5).map(String::from_iter)).join("\n");
        let (edge, collision) = (
            ["wall", "wrap"].choose(rng).unwrap(),
            ["block", "block", "crash"].choose(rng).unwrap(),
        );
        let legend = "D = door\nd = button\nK = key\nE = door two\nk = key two";
        let text = format!(
            "motion: step\nedge: {edge}\ncollision: {collision}\ngoal: none\n{legend}\n{rows}"
        );
        (seed, with_targets(&text.parse().unwrap(), seed).0)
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
    let (mut exact, mut dead, mut projected) = (0, 0, [0; 2]);
    for (seed, level) in levels(cases())
        .chain(levels_with_pickups(cases(), 1..=3))
        .filter(|(_, level)| !level.pieces().is_empty())
    {
        let Some((positions, distances)) = distances(&level) else { continue };
        let mover = Mover::new(&level, Kernel::best());
        let task = Task::new(&level, &context, Aim::Solve);
        let space = Space::new(&task, &mover, 1 << 30);
        let keys: Vec<_> = positions.iter().flat_map(|position| mover.pack(position)).collect();
        let mut bounds = Bounds::new(&space);
        while bounds.strengthen(3_000_000, 1 << 30).unwrap() {
            let rated = bounds.rate(&keys, Wanted::Survey, &mut rater).bounds();
            for ((bound, &distance), position) in rated.zip(&distances).zip(&positions) {
                assert!(
                    bound <= distance,
                    "seed {seed}: {bound} > {distance} at {position:?}\n{level}"
                );
                exact += usize::from(bound == distance && (4..usize::MAX).contains(&bound));
                dead += usize::from(bound == usize::MAX);
            }
        }
        // Where the tables have all the pickups, they lose nothing.
        let rated = bounds.rate(&keys, Wanted::Bounds(&[Source::Projection]), &mut rater).bounds();
        let is_exact =
            rated.eq(distances.iter().copied()) && (4..usize::MAX).contains(&distances[0]);
        projected[usize::from(task.model.goal.collect)] += usize::from(is_exact);
    }
    assert!(exact > 2000 && dead > 2000, "the bounds are too weak: {exact} exact, {dead} dead");
    assert!(projected[0] >= 2 && projected[1] >= 50, "projections were exact on {projected:?}");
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
        while bounds.strengthen(3_000_000, 1 << 30).unwrap() {
            let rated = bounds.rate(&keys, Wanted::Survey, &mut rater).bounds();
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
    let (context, mut tested, mut opened) = (Context::new(&Options::new()), 0, 0);
    for (seed, level) in levels(2 * cases())
        .chain(levels_with_doors(cases()))
        .filter(|(_, level)| !level.pieces().is_empty())
    {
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
        let is_key = |cell: &_| matches!(level.tile(*cell), Tile::Key(_));
        opened += usize::from(positions.iter().any(|it| it.spent.iter().any(is_key)));
    }
    assert!(tested > 100 && opened > 100, "{tested} levels, {opened} with a key taken");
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
        assert_eq!(bounds.strengthen(u64::MAX, 1 << 30), Ok(false), "seed {seed}");
        let (start, mut rater) = (mover.pack(&level.start()), Rater::default());
        assert!(bounds.rate(&start, Wanted::Survey, &mut rater).bounds().eq([0]), "seed {seed}");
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

#[test]
fn it_finds_the_shortest_length_within_any_limit_and_from_any_known_solution() {
    let (context, mut answered) = (Context::new(&Options::new().threads(1)), [0; 2]);
    let all = levels(cases())
        .chain(levels_with_pickups(cases(), 1..=3))
        .chain(levels_with_doors(cases() / 2));
    for (seed, level) in all.filter(|(_, level)| is_open(level)) {
        let Some(found) = explore(&level, 3000) else { continue };
        let shortest = found.shortest.as_ref().map(Vec::len);
        let limits = [None, shortest, shortest.and_then(|length| length.checked_sub(1))];
        let limit = limits[seed as usize / 2 % 3];
        let (level, expected) =
            (level.with_limit(limit), shortest.filter(|&it| limit.is_none_or(|limit| it <= limit)));
        let task = Task::new(&level, &context, Aim::Solve);
        found
            .shortest
            .filter(|_| seed.is_multiple_of(5))
            .into_iter()
            .for_each(|it| task.known.offer(it));
        if !task.known.is_settled() {
            assert_eq!(search_alone(&task, 1 << 28), Halt::Ended, "seed {seed}\n{level}");
        }
        assert_eq!(settled_length(&task), expected, "seed {seed}\n{level}");
        answered[usize::from(expected.is_some())] += 1;
    }
    assert!(answered.iter().all(|&count| count > 100), "{answered:?}");
}

/// These have enough positions for the search to deepen, and to choose among its bounds.
#[test]
fn it_agrees_with_breadth_first_search_on_larger_levels() {
    let (context, mut compared) = (Context::new(&Options::new().threads(1)), 0);
    for seed in 0..cases() / 2 {
        let level = with_targets(&random::level(seed, 6..=8, 4..=6), seed).0;
        let (task, mover) =
            (Task::new(&level, &context, Aim::Solve), Mover::new(&level, Kernel::best()));
        if !is_open(&level)
            || crate::breadth_first::Search::new(&task, &mover).run(300_000) != Ok(Halt::Ended)
        {
            continue;
        }
        let guided = Task::new(&level, &context, Aim::Solve);
        assert_eq!(search_alone(&guided, 1 << 28), Halt::Ended, "seed {seed}\n{level}");
        let expected = settled_length(&task);
        assert_eq!(settled_length(&guided), expected, "seed {seed}\n{level}");
        compared += usize::from(expected.is_some_and(|length| length >= 10));
    }
    assert!(compared >= 20, "{compared}");
}

#[test]
fn short_of_memory_every_claim_is_still_true() {
    let (context, mut finished, mut full) = (Context::new(&Options::new().threads(1)), 0, 0);
    for seed in 0..cases() / 2 {
        let level = with_targets(&random::level(seed, 5..=6, 4..=5), seed).0;
        let Some(found) = explore(&level, 5000).filter(|_| is_open(&level)) else { continue };
        let (task, shortest) =
            (Task::new(&level, &context, Aim::Solve), found.shortest.map(|it| it.len()));
        if search_alone(&task, 14_000 + 2000 * (seed % 8)) == Halt::Ended {
            assert_eq!(settled_length(&task), shortest, "seed {seed}\n{level}");
            finished += 1;
        } else {
            assert!(
                shortest.is_none_or(|it| task.known.lower_bound() <= it),
                "seed {seed}\n{level}"
            );
            task.known.take_best().inspect(|moves| level.confirm(moves));
            full += 1;
        }
    }
    assert!(finished > 10 && full > 3, "{finished} finished, {full} ran out of memory");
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
        Bounds::new(&space)
            .rate(&mover.pack(&level.start()), Wanted::Scores(weights), &mut rater)
            .scores[0]
    };
    assert_eq!(score("..xx..\n......\noo...."), 0.0);
    assert_eq!(score("..xx..\n......\no....o"), 0.0);
    assert_eq!(score("..xx..\n......\no..o.."), 2.0);
}
