//! The planner and each of its parts against the plain rules.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rand::{RngExt, SeedableRng};

use super::instance::Rng;
use super::pair_table::{NEVER, PairTable};
use super::spot_set::Spot;
use super::*;
use tiltwise_core::level::{Ahead, Cell, Colour, Condition, Edge, Motion, Piece, Position, Tile};
use tiltwise_core::runtime::Kernel;
use tiltwise_core::testing::random;

/// A random maze with any rules that the planner covers, in which no particle may leave the board.
/// Every other one is full of particles, and one in three keeps all its holes, pits and spikes.
fn random_maze(seed: u64, sides: RangeInclusive<usize>) -> Option<Level> {
    let most = if seed.is_multiple_of(2) { 0 } else { 5 };
    let mut draft = random::level(seed, sides, 0..=most).draft().clone();
    draft.rules.goal = vec![Condition::Never];
    let is_tame = !seed.is_multiple_of(3);
    if is_tame && draft.rules.edge == Edge::Fall {
        draft.rules.edge = Edge::Wall;
    }
    for tile in &mut draft.tiles {
        *tile = match *tile {
            Tile::Spike(point) if is_tame => Tile::OneWay(point),
            Tile::Hole(_) | Tile::Pit(_) if is_tame => Tile::Wall,
            Tile::Gate | Tile::Door(_) => Tile::Stop,
            other => other,
        };
    }
    Some(swarm(&draft.finish().unwrap())).filter(|level| !level.pieces().is_empty())
}

/// A room with a few particles, among walls and some hazards of every kind.
fn hazardous_room(seed: u64) -> Level {
    let rng = &mut Rng::seed_from_u64(seed);
    let cell = |_| match rng.random_range(0..300) {
        0..60 => '#',
        60..72 => 'o',
        72..75 => ['O', 'U', 'w'][rng.random_range(0..3)],
        _ => '.',
    };
    let cells = Vec::from_iter((0..20 * 20).map(cell));
    let rows = String::from_iter(cells.chunks(20).flat_map(|row| row.iter().chain(&['\n'])));
    let rule = ["", "edge: wrap", "motion: slide", "edge: fall"][seed as usize % 4];
    let text = format!("rules: gather\ngoal: left 1, keep plain\nw = spike up\n{rule}\n{rows}");
    tiltwise_core::format::largest_swarm(&text.parse().unwrap())
}

/// Where a move takes a lone particle, unless that leaves the board.
fn lone(level: &Level, cell: Cell, way: Move) -> Option<Cell> {
    level.play(&position([cell]), way).0.pieces.first().map(|piece| piece.cell)
}

fn has_hazards(level: &Level) -> bool {
    let is_risky = |&cell: &Cell| Move::ALL.iter().any(|&way| lone(level, cell, way).is_none());
    level.cells_where(Tile::is_safe).iter().any(is_risky)
}

/// Sorts mazes six ways: by their motion, and as not plain, plain or with hazards.
fn kind(level: &Level) -> usize {
    let is_plain = maze::PLAIN_GRID.covers(level.features());
    let ground = if has_hazards(level) { 2 } else { usize::from(is_plain) };
    2 * ground + usize::from(level.rules().motion == Motion::Slide)
}

fn position(cells: impl IntoIterator<Item = Cell>) -> Position {
    let mut pieces: Vec<_> =
        cells.into_iter().map(|cell| Piece { cell, colour: Colour::PLAIN }).collect();
    pieces.sort_unstable();
    Position::new(pieces, Vec::new())
}

fn spots(level: &Level, maze: &Maze, position: &Position) -> Vec<Spot> {
    let mut spots: Vec<_> =
        position.pieces.iter().map(|piece| maze.grid.spot(level.row_column(piece.cell))).collect();
    spots.sort_unstable();
    spots
}

/// A goal by the plain rules: the cells to end in, or none for any one cell.
struct Reference<'a>(&'a Level, Option<HashSet<Cell>>);

impl<'a> Reference<'a> {
    /// A random goal, and the request for it.
    fn random(level: &'a Level, seed: u64) -> (Self, Request) {
        let (rng, free) = (&mut Rng::seed_from_u64(seed), level.cells_where(Tile::is_safe));
        if rng.random_bool(0.5) {
            return (Reference(level, None), Request::new());
        }
        let (centre, radius) = (free[rng.random_range(0..free.len())], rng.random_range(0..3));
        let mut region = HashSet::from([centre]);
        for _ in 0..radius {
            let enters = |cell, way| matches!(level.ahead(cell, way), Ahead::Cell(next) if region.contains(&next));
            let near = free.iter().filter(|&&cell| Move::ALL.iter().any(|&way| enters(cell, way)));
            let near = Vec::from_iter(near.copied());
            region.extend(near);
        }
        let (row, column) = level.row_column(centre);
        (Reference(level, Some(region)), Request::new().at(row, column).radius(radius))
    }

    fn holds(&self, position: &Position) -> bool {
        let inside =
            |region: &HashSet<_>| position.pieces.iter().all(|piece| region.contains(&piece.cell));
        self.0.loss(position).is_none()
            && self.1.as_ref().map_or(position.pieces.len() == 1, inside)
    }

    fn shortest(&self, start: Position) -> Option<usize> {
        let (mut seen, mut layer) = (HashSet::from([start.clone()]), vec![start]);
        for depth in 0.. {
            if layer.is_empty() || layer.iter().any(|position| self.holds(position)) {
                return (!layer.is_empty()).then_some(depth);
            }
            let next = layer.iter().flat_map(|at| Move::ALL.map(|way| self.0.play(at, way).0));
            layer =
                next.filter(|it| self.0.loss(it).is_none() && seen.insert(it.clone())).collect();
        }
        unreachable!()
    }

    /// Whether the last move, and none before it, meets the goal.
    fn accepts(&self, moves: &[Move]) -> bool {
        let play = |at: Position, &way| (!self.holds(&at)).then(|| self.0.play(&at, way).0);
        moves.iter().try_fold(self.0.start(), play).is_some_and(|end| self.holds(&end))
    }

    fn with_instance<T>(&self, work: impl FnOnce(Instance) -> T) -> T {
        let (level, context) = (self.0, Context::new(&one_thread()));
        let (maze, context) = Maze::new(level, &context).unwrap();
        let set = |cells: &HashSet<_>| maze.set_of(&spots(level, &maze, &position(cells.clone())));
        let objective =
            self.1.as_ref().map_or(Objective::Together, |region| Objective::Within(set(region)));
        let start = spots(level, &maze, &level.start());
        work(Instance { maze: &maze, start: &start, objective: &objective, context: &context })
    }
}

fn one_thread() -> Options {
    Options::new().threads(1).memory(1 << 30)
}

#[test]
fn bit_sets_move_as_the_plain_rules_do_on_every_kernel() {
    let mut compared = [0; 6];
    for (seed, level) in (0..240).filter_map(|seed| Some((seed, random_maze(seed, 1..=50)?))) {
        let rng = &mut Rng::seed_from_u64(seed);
        let free = level.cells_where(Tile::is_safe);
        let before = position(free.into_iter().filter(|_| rng.random_bool(0.4)));
        for maze in Kernel::available()
            .map(|kernel| Maze::new(&level, &Context::new(&one_thread().kernel(kernel))).unwrap().0)
        {
            let (set, mut result) =
                (maze.set_of(&spots(&level, &maze, &before)), maze.set_of(&maze.spots));
            for way in Move::ALL {
                maze.image(&set, way, &mut result);
                let ends = before.pieces.iter().map(|piece| lone(&level, piece.cell, way));
                let spot = |cell| maze.grid.spot(level.row_column(cell));
                let ends = Vec::from_iter(ends.map(|end| end.map_or(maze.lost, spot)));
                assert_eq!(result, maze.set_of(&ends), "{level}");
                // The particles move together as each does alone, unless one leaves.
                let after = level.play(&before, way).0;
                assert!(
                    level.loss(&after).is_some() || result.to_vec() == spots(&level, &maze, &after),
                    "{level}"
                );
                maze.preimage(&set, way, &mut result);
                let mut sources = maze.spots.to_vec();
                sources.retain(|&spot| set.contains(maze.next(spot, way)));
                assert_eq!(result, maze.set_of(&sources), "{level}");
            }
            compared[kind(&level)] += 1;
        }
    }
    assert!(compared.iter().all(|&count| count >= 10), "{compared:?}");
}

#[test]
fn small_mazes_get_the_answer_of_plain_search() {
    let (mut solved, mut blamed) = ([0; 6], [0; 6]);
    for (seed, level) in (0..4000).filter_map(|seed| Some((seed, random_maze(seed, 1..=5)?))) {
        // Rings shuffle a swarm into nearly any set of cells, which is too much for plain search.
        if kind(&level) / 2 != 1 && level.pieces().len() > 12 {
            continue;
        }
        let (reference, request) = Reference::random(&level, seed);
        let shortest = reference.shortest(level.start());
        let found = gather(&level, &request.clone().effort(0), &one_thread()).unwrap();
        let context = format!("{request:?} {found:?}\n{level}");
        if let Some(plan) = found.outcome().solution() {
            assert_eq!(Some(plan.moves().len()), shortest, "{context}");
            assert!(plan.is_optimal() && reference.accepts(plan.moves()), "{context}");
            assert!(reference.with_instance(bound::lower_bound) <= plan.moves().len(), "{context}");
            solved[kind(&level)] += 1;
            continue;
        }
        assert_eq!((found.outcome(), shortest), (&Outcome::Unsolvable, None), "{context}");
        let obstacle = found.obstacle().unwrap();
        let count = if matches!(obstacle.0, Cause::NeverArrives(_)) { 1 } else { 2 };
        if let Some(places) = obstacle.cells() {
            let culprits =
                position(places[..count].iter().map(|&(row, column)| level.cell(row, column)));
            assert!(
                culprits.pieces.iter().all(|piece| level.pieces().contains(piece)),
                "{context}"
            );
            assert_eq!(reference.shortest(culprits), None, "{context}");
            blamed[kind(&level)] += 1;
        } else {
            let is_full = level.pieces().len() == level.cells_where(Tile::is_safe).len();
            let is_simple = is_full && request.radius == 0 && !has_hazards(&level);
            assert!(!is_simple, "pairs decide a full maze: {context}");
        }
    }
    assert!(solved.iter().chain(&blamed).all(|&count| count > 50), "{solved:?} {blamed:?}");
}

#[test]
fn a_chase_round_a_ring_gives_way_to_a_search() {
    let torus = |first_row: &str| {
        let rows = format!("{}\n", ".".repeat(12)).repeat(11);
        let text = format!("rules: gather\nedge: wrap\n{first_row}\n{rows}");
        let level = swarm(&text.parse().unwrap());
        let (mut plan, reference) = (Vec::new(), Reference(&level, None));
        let end = reference.with_instance(|it| greedy::Greedy::new(it).greedy_plan(&mut plan));
        assert_eq!(end.is_ok(), reference.accepts(&plan));
        end
    };
    assert_eq!(torus("....#......."), Ok(()));
    assert!(matches!(torus("............"), Err(greedy::Stuck::Apart(..))));
}

#[test]
fn the_table_of_pairs_is_exact() {
    let mut compared = 0;
    for (seed, level) in (0..80).filter_map(|seed| Some((seed, random_maze(seed, 2..=5)?))) {
        let (reference, _) = Reference::random(&level, seed);
        reference.with_instance(|instance| {
            let table = PairTable::new(instance).unwrap();
            for pair in level.pieces().windows(2).map(|pair| position([pair[0].cell, pair[1].cell]))
            {
                let entry = table.worst(&spots(&level, instance.maze, &pair));
                assert_eq!(
                    (entry != NEVER).then_some(entry.into()),
                    reference.shortest(pair),
                    "{level}"
                );
                compared += 1;
            }
        });
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn every_plan_on_the_way_is_valid_and_shorter_than_the_last() {
    let mut improved = [0; 6];
    let mazes = (0..300).filter_map(|seed| Some((seed, random_maze(seed, 12..=22)?)));
    for (seed, level) in mazes.chain((0..120).map(|seed| (seed, hazardous_room(seed)))) {
        let (reference, request) = Reference::random(&level, seed);
        let heard = Arc::new(Mutex::new(Vec::new()));
        let log = heard.clone();
        let request =
            request.effort(25).on_plan(move |plan| log.lock().unwrap().push(plan.clone()));
        // Too little memory for the exact search, which would leave the attempts nothing to do.
        let found = gather(&level, &request, &one_thread().memory(400 << 10)).unwrap();
        let plans = heard.lock().unwrap();
        assert!(plans.iter().all(|plan| reference.accepts(plan.moves())), "{request:?}\n{level}");
        assert!(plans.is_sorted_by(|a, b| a.moves().len() > b.moves().len()));
        let best = found.outcome().solution();
        assert_eq!(
            best.map(|plan| plan.moves().len()),
            plans.last().map(|plan| plan.moves().len())
        );
        assert!(best.is_none_or(
            |plan| reference.accepts(plan.moves()) && plan.lower_bound() <= plan.moves().len()
        ));
        improved[kind(&level)] += usize::from(plans.len() > 1);
    }
    assert!(improved.iter().all(|&count| count >= 3), "{improved:?}");
}

#[test]
fn a_rule_that_the_planner_does_not_cover_is_refused_by_name() {
    let level = "rules: gather\n% = gate\n.%.".parse().unwrap();
    let refusal = gather(&level, &Request::new(), &one_thread()).unwrap_err().to_string();
    assert!(refusal.contains("a maze with gates"), "{refusal}");
}

#[test]
fn a_large_swarm_that_hazards_hem_in_is_proved_unsolvable() {
    // Two neighbours alone could meet in the pocket below, but the swarm can shift only a little.
    let bare = format!("{}\n", ".".repeat(36)).repeat(3);
    let full = format!("...{}...\n", "o".repeat(30)).repeat(30);
    let pocket = ["....#", "....#", "#####"].map(|end| "O".repeat(31) + end).join("\n");
    let text = format!("rules: gather\nedge: fall\n{bare}{full}{bare}{pocket}");
    let found = gather(&text.parse().unwrap(), &Request::new().effort(0), &one_thread()).unwrap();
    assert_eq!(found.obstacle(), Some(&Obstacle(Cause::Exhausted)));
}

fn network() -> Level {
    include_str!("../../../levels/mazes/network.tilt").parse().unwrap()
}

#[test]
fn a_fixed_effort_gives_one_plan_whatever_the_threads_and_the_kernel() {
    let (level, request) = (network(), Request::new().effort(20));
    let first = gather(&level, &request, &one_thread()).unwrap();
    let greedy = gather(&level, &Request::new().effort(0), &one_thread()).unwrap();
    let [plan, greedy] = [&first, &greedy].map(|found| found.outcome().solution().unwrap().moves());
    assert!(level.verify(plan).wins() && level.verify(greedy).wins());
    assert!(2 * plan.len() < greedy.len(), "{} against {}", plan.len(), greedy.len());
    for (threads, kernel) in (3..).zip(Kernel::available()) {
        let options = one_thread().threads(threads).kernel(kernel);
        assert_eq!(gather(&level, &request, &options).unwrap(), first);
    }
}

#[test]
fn cancelling_keeps_the_best_plan_so_far() {
    let (level, flag) = (network(), Arc::new(AtomicBool::new(false)));
    let options = one_thread().cancel_on(flag.clone());
    let request =
        Request::new().effort(usize::MAX).on_plan(move |_| flag.store(true, Ordering::Relaxed));
    let found = gather(&level, &request, &options).unwrap();
    assert!(level.verify(found.outcome().solution().unwrap().moves()).wins());
    let again = gather(&level, &request, &options).unwrap();
    assert!(matches!(again.outcome(), Outcome::Unknown(left) if left.cause() == Stop::Cancelled));
}

#[test]
fn counting_directions_proves_an_open_floor() {
    let floor: Level =
        format!("rules: gather\n{}", format!("{}\n", ".".repeat(90)).repeat(70)).parse().unwrap();
    let found = gather(&floor, &Request::new().effort(50), &one_thread()).unwrap();
    let plan = found.outcome().solution().unwrap();
    assert_eq!((plan.moves().len(), plan.lower_bound()), (89 + 69, 89 + 69));
}
