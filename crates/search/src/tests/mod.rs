//! Holds every engine to the reference search, and replays every solution.

mod signature;
mod thresholds;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::memory::{Halt, Search};
use super::strategy;
use super::task::{Aim, Task};
use super::{Accept, Engine, Outcome, answer, count, dense, disk, solve};
use tiltwise_core::level::{Level, Move, Status, Tile};
use tiltwise_core::model::Feature;
use tiltwise_core::runtime::{Context, Kernel, Options, Stop};
use tiltwise_core::testing::{random, reference};
use tiltwise_kernel::Mover;

/// Sliding with many twins, and stepping. Each is large enough for threads and for the disk.
pub(crate) const SLIDING: &str =
    "goal: cover\nR...##..\n..##....\n..#R#B#.\n.#..B..#\n.#.#...B\nB##.....\n..R.....\n..#....R";
pub(crate) const STEPPING: &str =
    "motion: step\ngoal: cover\nR..#...\n.#R....\n...#B.#\n.#...#.\nB...#R.";

/// The level with targets where a long random game ends.
pub(crate) fn with_far_goal(text: &str) -> Level {
    let (level, mut rng): (Level, _) = (text.parse().unwrap(), ChaCha8Rng::seed_from_u64(0));
    let play = |position, _| level.play(&position, Move::ALL[rng.random_range(0..4)]).0;
    let mut draft = level.draft().clone();
    for piece in (0..500).fold(level.start(), play).pieces {
        draft.tiles[piece.cell.index()] = Tile::Target(Some(piece.colour));
    }
    draft.finish().unwrap()
}

pub(crate) fn expanded(task: &Task) -> [u64; Engine::COUNT] {
    task.expanded.each_ref().map(|count| count.load(Ordering::Relaxed))
}

/// What `solve` makes of a task.
pub(crate) fn solved(task: &Task) -> Outcome {
    answer(task, Accept::Proof, strategy::solve)
}

/// The length of an answer that must be proved.
pub(crate) fn length(outcome: &Outcome) -> Option<usize> {
    assert!(!matches!(outcome, Outcome::Unknown(_)), "{outcome:?}");
    outcome.solution().inspect(|it| assert!(it.is_optimal())).map(|it| it.moves().len())
}

/// The answer of a task that an engine has settled.
pub(crate) fn settled_length(task: &Task) -> Option<usize> {
    length(&answer(task, Accept::Proof, |_| Ok(())))
}

/// Counts and solves each level with `engine`, which must move positions by `method` in at least
/// `fewest` of them. It tells whether it has searched to the end: an engine that declines a level is not tested by it.
pub(crate) fn hold_to_reference(
    cases: impl Iterator<Item = (u64, Level, reference::Reference)>,
    (method, fewest): (Engine, usize),
    engine: impl Fn(&Task, u64, usize) -> bool,
) {
    let (context, mut accepted) = (Context::new(&Options::new().threads(1)), 0);
    for (seed, level, expected) in cases {
        let task = Task::new(&level, &context, Aim::Count);
        if engine(&task, seed, expected.positions.len()) {
            accepted += usize::from(expanded(&task)[method as usize] > 0);
            assert_eq!(task.into_counts(), expected.by_depth, "seed {seed}");
        }
        let task = Task::new(&level, &context, Aim::Solve);
        if engine(&task, seed, expected.positions.len()) {
            assert_eq!(settled_length(&task), expected.shortest.map(|it| it.len()), "seed {seed}");
        }
    }
    assert!(accepted >= fewest, "{method:?} took only {accepted} levels");
}

/// Random levels that are not over at the start, with what the reference search finds.
pub(crate) fn cases(
    seeds: u64,
    sides: RangeInclusive<usize>,
    pieces: RangeInclusive<usize>,
) -> impl Iterator<Item = (u64, Level, reference::Reference)> {
    (0..seeds).filter_map(move |seed| {
        let level = random::level(seed, sides.clone(), pieces.clone());
        let expected = reference::explore(&level, 2000)?;
        (level.status(&level.start()) == Status::Playing).then_some((seed, level, expected))
    })
}

#[test]
fn dense_tables_agree_with_the_reference() {
    let engine = |task: &Task, _, _| dense::search(task).unwrap();
    hold_to_reference(cases(1800, 1..=9, 1..=3), (Engine::Dense, 500), engine);
}

#[test]
fn skipped_moves_and_twins_lose_nothing_on_any_kernel() {
    let kernels: Vec<_> = Kernel::available().collect();
    let cases = cases(1500, 2..=8, 0..=7).chain(cases(500, 8..=13, 1..=5));
    hold_to_reference(cases, (Engine::Table, 1000), |task, seed, _| {
        let mover = Mover::fastest(&task.model, kernels[seed as usize % kernels.len()]);
        let mut search = Search::new(task, &mover).unwrap();
        let halt = search.run(u64::MAX).unwrap();
        task.keep_counts(search.by_depth());
        halt == Halt::Ended
    });
}

#[test]
fn no_search_loses_anything_on_kinds_of_piece() {
    let cases = (0..2500).filter_map(|seed| {
        let level = random::with_kinds(seed, 2..=7, 2..=8);
        let expected = reference::explore(&level, 2000)?;
        (level.status(&level.start()) == Status::Playing).then_some((seed, level, expected))
    });
    hold_to_reference(cases, (Engine::Table, 1500), |task, _, _| {
        let search = if task.aim == Aim::Count { strategy::count } else { strategy::solve };
        search(task).is_ok()
    });
}

#[test]
fn solving_goes_no_further_once_a_colour_that_must_match_has_one_piece_left() {
    let context = Context::new(&Options::new().threads(1));
    // Any move makes two of the three red pieces match.
    let board = "RR#B...\n###..#.\nR..B...\n.#...B.";
    let moved = |goal: &str, board: &str, is_plain: bool| {
        let level: Level = format!("match: red\ngoal: {goal}\n{board}").parse().unwrap();
        let task = Task::new(&level, &context, Aim::Solve);
        let mover =
            if is_plain { Mover::plain } else { Mover::fastest }(&task.model, Kernel::best());
        Search::new(&task, &mover).unwrap().run(u64::MAX).unwrap();
        expanded(&task)[Engine::Table as usize]
    };
    for is_plain in [false, true] {
        assert_eq!(moved("clear red", board, is_plain), 1);
        assert!(moved("clear blue", board, is_plain) > 1);
        assert!(moved("clear red", &board.replace(".#...B.", ".#...BO"), is_plain) > 1);
    }
}

#[test]
fn the_disk_can_take_over_at_any_depth() {
    let cases = cases(150, 3..=8, 1..=6).chain(cases(100, 9..=12, 8..=20));
    hold_to_reference(cases, (Engine::Disk, 100), |task, seed, positions| {
        let mover = Mover::fastest(&task.model, Kernel::best());
        let mut search = Search::new(task, &mover).unwrap();
        match search.run(seed % 4 * positions as u64 / 4).unwrap() {
            Halt::Ended => task.keep_counts(search.by_depth()),
            _ => disk::resume(task, &mover, search.into_handover()).unwrap(),
        }
        true
    });
}

/// With a rule that nothing lists, every move of every position is made by the plain rules, and no
/// bound or proof of unreachability cuts the search short.
#[test]
fn a_rule_that_no_fast_path_lists_is_declined_by_all() {
    let (context, mut unsolvable) = (Context::new(&Options::new()).with_lower_thresholds(16), 0);
    for (seed, level, expected) in cases(400, 2..=7, 1..=5) {
        let mut task = Task::new(&level, &context, Aim::Solve);
        task.model.features = task.model.features.with(&[Feature::Unlisted]);
        let mover = Mover::affordable(&task.model, &context).unwrap();
        assert_eq!(mover.engine_name(), "plain");
        let mut expansion = super::expansion::Expansion::default();
        expansion.expand(&mover, &mover.pack(&level.start()), Default::default(), false);
        let is_whole = |tag: &super::expansion::Tag| tag.is(Default::default()) || tag.is_won();
        assert!(expansion.tags.iter().all(is_whole), "seed {seed}");

        let length = length(&solved(&task));
        assert_eq!(length, expected.shortest.map(|moves| moves.len()), "seed {seed}");
        let moved = expanded(&task)[Engine::Table as usize];
        assert_eq!(expanded(&task).iter().sum::<u64>(), moved, "seed {seed}");
        if length.is_none() {
            assert!(moved >= expected.positions.len() as u64, "seed {seed}");
            unsolvable += 1;
        }
    }
    assert!(unsolvable > 100, "{unsolvable}");
}

#[test]
#[should_panic = "fails the plain rules"]
fn a_false_solution_is_never_returned() {
    let (level, context) = (with_far_goal(SLIDING), Context::new(&Options::new()));
    let wrong = |task: &Task| {
        task.known.offer_shortest(vec![Move::Up]);
        Ok(())
    };
    let _ = answer(&Task::new(&level, &context, Aim::Solve), Accept::Proof, wrong);
}

#[test]
fn a_limit_hides_longer_solutions_only() {
    for (seed, level, expected) in cases(600, 3..=7, 1..=5) {
        let Some(length) = expected.shortest.map(|moves| moves.len()) else { continue };
        let within = |limit| solve(&level.clone().with_limit(Some(limit)), &Options::new());
        assert_eq!(
            within(length).solution().map(|solution| solution.moves().len()),
            Some(length),
            "seed {seed}"
        );
        assert_eq!(within(length - 1), Outcome::Unsolvable, "seed {seed}");
    }
}

#[test]
fn threads_and_kernels_change_nothing_in_memory_or_on_disk() {
    for text in [SLIDING, STEPPING] {
        let level = with_far_goal(text);
        let counted = count(&level, &Options::new().threads(1)).unwrap();
        assert!(counted.positions() > 90_000, "{}", counted.positions());
        let length =
            solve(&level, &Options::new()).solution().map(|solution| solution.moves().len());
        for memory in [1 << 30, 2 << 20] {
            let most_on_disk = Arc::new(AtomicU64::new(0));
            let observed = most_on_disk.clone();
            let options = Options::new().memory(memory).on_progress(move |progress| {
                observed.fetch_max(progress.disk(), Ordering::Relaxed);
            });
            let first = solve(&level, &options.clone().threads(1));
            let moves = first.solution().unwrap().moves();
            assert!(level.verify(moves).wins() && Some(moves.len()) == length);
            for (threads, kernel) in
                [2, 3, 8].into_iter().zip(Kernel::available().collect::<Vec<_>>().repeat(3))
            {
                let options = options.clone().threads(threads).kernel(kernel);
                assert_eq!(solve(&level, &options), first);
                assert_eq!(count(&level, &options).unwrap(), counted);
            }
            assert_eq!(most_on_disk.load(Ordering::Relaxed) > 0, memory < 1 << 30);
        }
    }
}

#[test]
fn a_spent_budget_gives_its_cause_and_a_true_bound() {
    let level = with_far_goal(STEPPING);
    let length = solve(&level, &Options::new()).solution().unwrap().moves().len();
    let small = Options::new().memory(1 << 20);
    for (options, cause) in [
        (small.clone().disk(0), Stop::Memory),
        (small.clone().disk(100_000), Stop::Disk),
        (small.scratch("no/such/folder"), Stop::Disk),
        (Options::new().timeout(Duration::ZERO), Stop::Timeout),
        (Options::new().cancel_on(Arc::new(AtomicBool::new(true))), Stop::Cancelled),
    ] {
        assert_eq!(count(&level, &options).unwrap_err().cause(), cause);
        match solve(&level, &options) {
            Outcome::Unknown(unfinished) => {
                assert!((1..=length).contains(&unfinished.lower_bound()))
            }
            outcome => assert_eq!(outcome.solution().unwrap().moves().len(), length),
        }
    }
}

#[test]
fn huge_boards_are_searched_with_and_without_tables() {
    let rows = format!("R{}\n", ".".repeat(199)) + &(".".repeat(200) + "\n").repeat(199);
    for (motion, positions) in [("slide", 4), ("step", 40_000)] {
        let level: Level = format!("motion: {motion}\ngoal: none\n{rows}").parse().unwrap();
        for memory in [1 << 30, 4 << 20] {
            assert_eq!(
                count(&level, &Options::new().memory(memory)).unwrap().positions(),
                positions
            );
        }
    }
}

#[test]
fn rotating_or_mirroring_keeps_the_length_and_the_counts() {
    let options = Options::new().threads(1);
    for seed in 0..150 {
        let level = random::level(seed, 2..=6, 1..=4);
        let Some(expected) = reference::explore(&level, 3000) else { continue };
        for symmetry in level.symmetries() {
            let image: Level = level.transformed(symmetry).to_string().parse().unwrap();
            let length = match solve(&image, &options) {
                Outcome::Solved(solution) => Some(solution.moves().len()),
                Outcome::Unsolvable => None,
                other => panic!("{other:?} for\n{image}"),
            };
            assert_eq!(length, expected.shortest.as_ref().map(Vec::len), "for\n{image}");
            assert_eq!(count(&image, &options).unwrap().by_depth(), expected.by_depth, "{image}");
        }
    }
}
