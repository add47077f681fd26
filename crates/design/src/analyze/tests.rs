use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::graph::Explorer;
use crate::table::{Table, table};
use tiltwise_core::level::{Move, Position, Status, Tile};
use tiltwise_core::runtime::Stop;
use tiltwise_core::testing::{random, reference};

/// For each position from which a win follows: the fewest moves, and in how many ways.
fn reference_wins(level: &Level, positions: &[Position]) -> HashMap<Position, (usize, u64)> {
    let is_won = |position: &&Position| level.status(position) == Status::Won;
    let mut known: HashMap<_, _> =
        positions.iter().filter(is_won).map(|won| (won.clone(), (0, 1))).collect();
    for distance in 1.. {
        let ways = |position: &Position| {
            let moved = Move::ALL.map(|direction| level.play(position, direction));
            let safe = moved.iter().filter(|(_, status)| *status != Status::Lost);
            safe.filter_map(|(after, _)| known.get(after)).map(|found| found.1).sum()
        };
        let layer: Vec<_> = (positions.iter().filter(|position| !known.contains_key(position)))
            .map(|position| (position.clone(), (distance, ways(position))))
            .filter(|(_, (_, ways))| *ways > 0)
            .collect();
        if layer.is_empty() {
            break;
        }
        known.extend(layer);
    }
    known
}

/// The chances to win, to lose and to get stuck in so many random moves.
fn reference_random_play(
    level: &Level,
    is_alive: impl Fn(&Position) -> bool,
    moves: usize,
) -> [f64; 3] {
    let (mut ends, mut now) = ([0.0; 3], HashMap::from([(level.start(), 1.0)]));
    for turn in 0..=moves {
        for (position, chance) in std::mem::take(&mut now) {
            if !is_alive(&position) {
                ends[2] += chance;
            } else if level.status(&position) == Status::Won {
                ends[0] += chance;
            } else if turn < moves {
                let mut choices = Move::ALL.map(|way| level.play(&position, way)).to_vec();
                choices.retain(|(after, status)| *status == Status::Lost || *after != position);
                let share = chance / choices.len() as f64;
                for (after, status) in choices {
                    let is_lost = status == Status::Lost;
                    *if is_lost { &mut ends[1] } else { now.entry(after).or_default() } += share;
                }
            }
        }
    }
    ends
}

fn one_thread() -> Options {
    Options::new().threads(1).memory(1 << 28)
}

#[test]
fn agrees_with_the_plain_rules() {
    let (mut solvable, mut idle_parts) = (0, 0);
    for seed in 0..600 {
        let level = random::level(seed, 2..=5, 1..=4);
        let Some(expected) = reference::explore(&level, 400) else { continue };
        let wins = reference_wins(&level, &expected.positions);
        let analysis = analyze(&level, &one_thread()).unwrap();
        assert_eq!(analysis.by_depth(), expected.by_depth, "{level}");
        assert_eq!(analysis.solution(), expected.shortest.as_deref(), "{level}");
        let ways = wins.get(&level.start()).map_or(0, |found| found.1);
        assert_eq!(analysis.shortest_solutions(), Some(ways), "{level}");
        assert_eq!(analysis.dead_positions() as usize, expected.positions.len() - wins.len());
        let table = table(&level, &one_thread()).unwrap();
        assert_eq!((table.rows(), table.position(table.rows())), (expected.positions.len(), None));
        for (row, position) in expected.positions.iter().enumerate() {
            assert_eq!(table.position(row).as_ref(), Some(position), "{level}");
            let distance = |position: &Position| wins.get(position).map(|found| found.0);
            assert_eq!(table.distance(position), distance(position), "{level}");
            let mut best = Vec::new();
            for (direction, next) in Move::ALL.into_iter().zip(table.successors()[row]) {
                let (after, status) = level.play(position, direction);
                if level.status(position) == Status::Won {
                    assert_eq!(next, Table::NONE);
                } else if status == Status::Lost {
                    assert_eq!(next, Table::NONE);
                    assert!(table.row(&after).is_none() && table.best_moves(&after).is_empty());
                } else {
                    assert_eq!(expected.positions[next as usize], after, "{level}");
                    assert_eq!(table.row(&after), Some(next as usize), "{level}");
                    let is_best =
                        distance(&after).is_some_and(|it| Some(it + 1) == distance(position));
                    best.extend(is_best.then_some(direction));
                }
            }
            assert_eq!(table.best_moves(position), best, "{level}");
        }
        let first_dead = table.distances().iter().position(|&moves| moves == Table::NONE);
        let depth = first_dead.and_then(|row| table.depth(row));
        assert_eq!(analysis.first_dead_end().map(<[Move]>::len), depth);

        let Some(solution) = analysis.solution() else { continue };
        let RandomPlay { moves, wins: won, loses, gets_stuck, .. } = *analysis.random_play();
        let ends = reference_random_play(&level, |position| wins.contains_key(position), moves);
        for (fast, slow) in [won, loses, gets_stuck].into_iter().zip(ends) {
            assert!((fast - slow).abs() < 1e-9, "{fast} for {slow} in {level}");
        }
        let is_idle = |&part: &IdlePart| {
            let less = idle::without(&level, part);
            less.verify(solution).wins() && {
                let after = analyze(&less, &one_thread()).unwrap();
                after.length() == analysis.length() && (after.is_unique() || ways > 1)
            }
        };
        if seed % 4 == 0 {
            assert_eq!(analysis.idle.parts, Vec::from_iter(idle::parts(&level).filter(is_idle)));
            idle_parts += analysis.idle.parts.len();
        }
        solvable += 1;
    }
    assert!(solvable > 50 && idle_parts > 20, "{solvable} solvable, {idle_parts} idle");
}

#[test]
fn a_survey_says_of_a_tile_what_its_own_search_does() {
    let (context, mut verdicts) = (&Context::new(&one_thread()), HashMap::new());
    for level in (0..6000).map(|seed| random::level(seed, 2..=7, 1..=3)) {
        let Ok(shortest) = Shortest::find(&level, 99, 2000, Default::default(), context).unwrap()
        else {
            continue;
        };
        let (Shortest { moves, is_unique, .. }, mut explorer) =
            (shortest, Explorer::new(&level, [level.start()], context).unwrap());
        (0..moves.len()).for_each(|_| assert!(explorer.advance().unwrap()));
        let Some(survey) = survey::Survey::new(&level, &explorer, moves.len(), is_unique, context)
        else {
            continue;
        };
        let find =
            |survey| idle::find(&level, &moves, is_unique, survey, IdleEffort::Thorough, context);
        assert_eq!(find(Some(&survey)), find(None), "{level}");
        for (cell, tile) in level.tiles().filter(|it| it.1 != Tile::Floor) {
            *verdicts.entry((tile == Tile::Pickup, survey.is_idle(cell, tile))).or_insert(0) += 1;
        }
    }
    let kinds = [(true, Some(true)), (true, Some(false)), (false, Some(true))];
    assert!(kinds.iter().all(|kind| verdicts.get(kind) > Some(&20)), "{verdicts:?}");
}

/// One piece slides along a corridor that winds through a square, and takes a pickup from each cell.
fn snake(side: usize) -> Level {
    let row = |row: usize| match row % 4 {
        1 => "#".repeat(side - 1) + "$",
        3 => "$".to_owned() + &"#".repeat(side - 1),
        _ => "$".repeat(side),
    };
    let grid = Vec::from_iter((0..side).map(row)).join("\n");
    format!("goal: collect\nR{}", &grid[1..]).parse().unwrap()
}

#[test]
fn slow_moves_count_as_more_work() {
    let (level, context) = (snake(32), &Context::new(&one_thread()));
    let analysis = analyze(&level, &one_thread()).unwrap();
    assert!(analysis.idle_parts().len() > 900 && analysis.idle_untested() < 30);
    // Without the survey, each of those takes a search by the plain move.
    let moves = analysis.solution().unwrap();
    let (idle, _) = idle::find(&level, moves, true, None, IdleEffort::Bounded, context);
    assert!(idle.parts.len() < 20 && idle.untested > 900, "{idle:?}");
}

#[test]
fn the_par_from_solve_changes_no_analysis_and_outlasts_a_stop() {
    let mut from_solve = 0;
    for level in (0..300).map(|seed| random::level(seed, 3..=6, 2..=3)) {
        let Ok(whole) = analyze(&level, &one_thread().memory(11 << 20)) else { continue };
        let cancel = Arc::new(AtomicBool::new(false));
        let context = Context::new(&one_thread().cancel_on(cancel.clone()));
        let context = &context.with_lower_thresholds(22);
        let found = findings_in(&level, IdleEffort::Bounded, context, &|_| {});
        assert_eq!((found.analysis(), found.stop()), (Some(&whole), None), "{level}");
        let on_par = |_: &Outcome| cancel.store(true, Ordering::Relaxed);
        let found = findings_in(&level, IdleEffort::Bounded, context, &on_par);
        let length = found.par().solution().map(|solution| solution.moves().len());
        assert!(length == whole.length() && !matches!(found.par(), Outcome::Unknown(_)), "{level}");
        assert!(whole.by_depth().starts_with(found.by_depth()), "{level}");
        from_solve += usize::from(found.positions().is_none() && found.is_unique().is_none());
    }
    assert!(from_solve > 10, "{from_solve}");
}

#[test]
fn a_stop_in_the_test_for_idle_parts_keeps_the_rest() {
    // Only this test takes long: thousands of thin walls each get a search.
    let mut draft = open_square(100).draft().clone();
    for (row, column) in (1..99).flat_map(|row| (1..99).map(move |column| (row, column))) {
        draft.set_thin_wall(draft.cell(row, column), Move::Left, true);
    }
    let options = one_thread().timeout(std::time::Duration::from_secs(1));
    let (level, context) = (draft.finish().unwrap(), Context::new(&options));
    let found = findings_in(&level, IdleEffort::Thorough, &context, &|_| {});
    let analysis = found.analysis().unwrap();
    assert_eq!((found.stop(), analysis.length()), (Some(Stop::Timeout), Some(198)));
    assert!(analysis.idle_untested() > 0 && analysis.difficulty().is_some());
}

#[test]
fn a_table_has_no_row_for_a_position_of_another_level() {
    let mut strangers = 0;
    for seed in 0..300 {
        let level = random::level(seed, 2..=10, 1..=3);
        let Some(own) = reference::explore(&level, 400) else { continue };
        let table = table(&level, &one_thread()).unwrap();
        for other in (1..6).map(|step| random::level(seed + step, 2..=10, 0..=4)) {
            for position in reference::explore(&other, 60).into_iter().flat_map(|it| it.positions) {
                let row = own.positions.iter().position(|own| *own == position);
                assert_eq!(table.row(&position), row, "{level}\n{other}");
                strangers += usize::from(row.is_none());
            }
        }
    }
    assert!(strangers > 1000, "{strangers}");
}

#[test]
fn small_levels_give_the_same_analysis_when_their_layers_are_split_among_threads() {
    let parallel = Context::new(&one_thread().threads(3)).with_lower_thresholds(8);
    let mut split = 0;
    for level in (0..300).map(|seed| random::level(seed, 3..=6, 2..=4)) {
        let Ok(alone) = analyze(&level, &one_thread().memory(11 << 20)) else { continue };
        let shared = analyze_in(&level, IdleEffort::Bounded, &parallel).unwrap();
        assert_eq!(shared, alone, "{level}");
        let graph = Explorer::complete(&level, &parallel).unwrap().into_graph();
        let in_parts = parallel.clone().with_lower_thresholds(12);
        assert_eq!(graph.distances(&in_parts), graph.distances(&Context::new(&one_thread())));
        // A job is now at most 4 positions, and a stripe of the backward scan 64.
        split += usize::from(alone.length().is_some() && alone.positions() > 128);
    }
    assert!(split > 10, "{split}");
}

#[test]
fn thin_walls_that_are_left_out_of_the_idle_parts_change_no_move() {
    let mut left_out = 0;
    for level in (0..200).map(|seed| random::level(seed, 2..=4, 1..=2)) {
        let explore = |level: &Level| reference::explore(level, 400).map(|it| it.positions);
        let (listed, positions) = (Vec::from_iter(idle::parts(&level)), explore(&level));
        for (cell, side) in level.tiles().flat_map(|(cell, _)| Move::ALL.map(|side| (cell, side))) {
            let (draft, kind) = (level.draft(), PartKind::ThinWall);
            let part = IdlePart { kind, cell: level.row_column(cell), side: Some(side) };
            let is_on_edge =
                draft.has_thin_wall(cell, side) && draft.neighbour(cell, side).is_none();
            if is_on_edge && !listed.contains(&part) {
                assert_eq!(explore(&idle::without(&level, part)), positions, "{level}");
                left_out += 1;
            }
        }
    }
    assert!(left_out > 100, "{left_out}");
}

/// One piece steps across an open square, from corner to corner.
fn open_square(side: usize) -> Level {
    let mut rows = vec![".".repeat(side); side];
    rows[0].replace_range(..1, "R");
    rows[side - 1].replace_range(side - 1.., "r");
    format!("motion: step\ngoal: cover\n{}", rows.join("\n")).parse().unwrap()
}

#[test]
fn counts_solutions_past_128_bits() {
    let analysis = analyze(&open_square(101), &one_thread()).unwrap();
    let two_hundred_choose_100 = "90548514656103281165404177077484163874504589675413336841320";
    assert_eq!(analysis.shortest_solutions_decimal(), two_hundred_choose_100);
    assert_eq!(analysis.shortest_solutions(), None);
}

#[test]
fn finds_the_way_back_along_a_corridor_too_long_for_scans() {
    let level = format!("motion: step\ngoal: cover\nrR{}", ".".repeat(500)).parse().unwrap();
    let analysis = analyze(&level, &one_thread()).unwrap();
    assert_eq!((analysis.positions(), analysis.dead_positions()), (502, 0));
}

#[test]
fn threads_change_nothing() {
    let level =
        "motion: step\ngoal: cover\nR.#...\n.B..#.\n#..G..\n..#..#\n.Y..r.".parse().unwrap();
    let alone = analyze(&level, &one_thread()).unwrap();
    assert!(alone.positions() > 50_000 && alone.random_play().games.is_some(), "{alone:?}");
    assert_eq!(analyze(&level, &Options::new().threads(3)).unwrap(), alone);
    let starved = analyze(&level, &Options::new().memory(1 << 20));
    assert_eq!(starved.unwrap_err().cause(), Stop::Memory);
}

#[test]
fn random_play_has_the_chances_of_a_fair_walk() {
    let level = "motion: step\ngoal: cover, keep red\nOR..r".parse().unwrap();
    let RandomPlay { wins, loses, .. } =
        analyze(&level, &one_thread()).unwrap().random_play().to_owned();
    assert!((wins - 0.25).abs() < 1e-9 && (loses - 0.75).abs() < 1e-9, "{wins} {loses}");

    let level = "motion: step\ngoal: cover\nOR..r".parse().unwrap();
    let analysis = analyze(&level, &one_thread()).unwrap();
    assert!((analysis.random_play().gets_stuck - 0.75).abs() < 1e-9);
    assert_eq!((analysis.first_dead_end(), analysis.traps()), (Some(&[Move::Left][..]), &[1][..]));
}
