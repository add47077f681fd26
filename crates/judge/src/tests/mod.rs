//! Shows that the tests catch wrong programs and accept right ones.
//!
//! The programs here read and print text, and share no code with the simulator that chose the
//! tests. Many of their bugs are not among the simulator's mistakes.

mod coins;
mod guesses;
mod marbles;

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use super::reading::Reading;
use super::suite::Test;
use super::{
    Case, Diagnosis, Entry, Finding, JudgedRun, Plan, Run, Suite, Termination, Variant, Verdict,
    judge,
};
use coins::Coins;
use marbles::Marbles;
use tiltwise_contest::Problem;
use tiltwise_core::runtime::{Context, Options};

const SEEDS: u64 = 20;

/// A row and a column.
type Point = (i32, i32);
/// The order in which a program tries its moves.
type Order = [u8; 4];

fn shift((row, column): Point, letter: u8, cells: i32) -> Point {
    match letter {
        b'U' => (row - cells, column),
        b'D' => (row + cells, column),
        b'L' => (row, column - cells),
        _ => (row, column + cells),
    }
}

/// Each of the 24 orders in turn.
fn order(mut number: usize) -> Order {
    let mut left = b"UDLR".to_vec();
    [4, 3, 2, 1].map(|choices| {
        let letter = left.remove(number % choices);
        number /= choices;
        letter
    })
}

struct Grid<'a> {
    height: i32,
    width: i32,
    rows: Vec<&'a [u8]>,
}

impl Grid<'_> {
    fn read(input: &str) -> Grid<'_> {
        let mut words = input.split_whitespace();
        let mut side = || words.next().unwrap().parse().unwrap();
        Grid { height: side(), width: side(), rows: words.map(str::as_bytes).collect() }
    }

    /// A space, off the board.
    fn at(&self, (row, column): Point) -> u8 {
        *self.rows.get(row as usize).and_then(|row| row.get(column as usize)).unwrap_or(&b' ')
    }

    fn find(&self, wanted: u8) -> impl Iterator<Item = Point> {
        let points = (0..self.height).flat_map(|row| (0..self.width).map(move |at| (row, at)));
        points.filter(move |&point| self.at(point) == wanted)
    }
}

trait Program: Send + Sync {
    /// `None` is a crash.
    fn output(&self, input: &str) -> Option<String>;

    fn judged(&self, case: &Case) -> JudgedRun {
        Reading::default().judge(case.clone(), run_of(self.output(&case.input)))
    }
}

fn is_legal(input: &str) -> bool {
    let (sizes, rows) = input.split_once('\n').unwrap();
    let (height, width) = (rows.lines().count(), rows.find('\n').unwrap_or(0));
    let count = |wanted| rows.matches(wanted).count();
    sizes == format!("{height} {width}") && (count('o') == 2 || count('O') == 1 && count('R') == 1)
}

fn run_of(output: Option<String>) -> Run {
    let termination =
        if output.is_some() { Termination::Finished } else { Termination::Crashed(String::new()) };
    let (time, stdout) = (Duration::ZERO, output.unwrap_or_default().into());
    Run { termination, time, processor_time: time, stdout, stderr: Vec::new() }
}

impl Entry for Box<dyn Program> {
    fn run(&self, input: &str, _: Duration, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        // The programs here would panic at an input that was rewritten for an experiment.
        Ok(Some(run_of(is_legal(input).then(|| self.output(input)).flatten())))
    }

    fn reads(&self, _: &str, _: &dyn Fn() -> bool) -> io::Result<bool> {
        Ok(true)
    }
}

fn right_program(Variant { problem, limit }: Variant, order: Order) -> Box<dyn Program> {
    match problem {
        Problem::TwoCoins => Box::new(Coins { limit, bug: None, order }),
        _ => Box::new(Marbles { problem, limit, also: None, bug: None, order }),
    }
}

fn wrong_programs(
    Variant { problem, limit }: Variant,
    order: Order,
) -> Vec<(String, Box<dyn Program>)> {
    let coins = |bug| (format!("{bug:?}"), Box::new(Coins { limit, bug: Some(bug), order }) as _);
    let marbles = |bug| {
        (
            format!("{bug:?}"),
            Box::new(Marbles { problem, limit, also: None, bug: Some(bug), order }) as _,
        )
    };
    match problem {
        Problem::TwoCoins => coins::BUGS.map(coins).into(),
        _ => marbles::bugs(problem).into_iter().map(marbles).collect(),
    }
}

fn in_parallel<Job, T: Send>(
    jobs: impl IntoIterator<Item = Job, IntoIter: Send>,
    work: impl Fn(Job) -> T + Sync,
) -> Vec<T> {
    Context::new(&Options::new()).map(jobs, &mut Vec::new(), |(): &mut (), job| work(job))
}

/// The first test that fails, and the diagnosis.
fn diagnosed(suite: &Suite, program: &dyn Entry, threads: usize) -> (usize, Box<Diagnosis>) {
    let options = Options::new().threads(threads);
    match judge(suite, program, Plan::default(), &options, &|_| {}).unwrap().finding {
        Finding::Failed(test, found) => (test, found),
        _ => panic!("a wrong program passed"),
    }
}

#[test]
fn with_every_seed_each_wrong_program_is_caught_and_right_ones_pass() {
    let try_seed = |seed: u64| {
        let (mut places, mut boards) = (Vec::new(), None);
        for problem in Problem::ALL {
            // 15644 has the boards of 13460, which come just before. Another test holds it to that.
            let shared = boards.take().filter(|_| problem == Problem::MarbleEscape3);
            let problem = Variant::from(problem);
            let suite = boards.insert(shared.unwrap_or_else(|| Suite::new(problem, seed, &[])));
            let tests = suite.tests();
            let cases: Vec<Case> =
                tests.iter().map(|test| Case::new(problem, test.board)).collect();
            assert_complete(tests, &cases);
            let order = order(seed as usize + 5 * problem.problem as usize);
            let first_failure = |program: &dyn Program| {
                cases.iter().position(|case| program.judged(case).verdict != Verdict::Accepted)
            };
            assert_eq!(first_failure(&*right_program(problem, order)), None);
            for (name, program) in wrong_programs(problem, order) {
                let place = first_failure(&*program).filter(|&place| place < suite.core);
                let place =
                    place.unwrap_or_else(|| panic!("seed {seed} misses {name}, {problem:?}"));
                // Mistakes of size are meant to show late, and the boards of every size cost little.
                let costly = tests[..place].iter().filter(|test| test.family != "every-size");
                places.extend((tests[place].board.size().0 < 10).then_some(costly.count()));
            }
        }
        places
    };
    let mut places: Vec<usize> = in_parallel(0..SEEDS, try_seed).concat();
    places.sort_unstable();
    let [median, most] = [50, 95].map(|percent| places[places.len() * percent / 100] + 1);
    println!("of {} runs, half fail by test {median} and 95% by test {most}", places.len());
    assert!(median <= 6 && most <= 24, "the likeliest mistakes must show first");
}

fn assert_legal(Case { variant, input, .. }: &Case) {
    let problem = &variant.problem;
    let grid = Grid::read(input);
    let (sides, things) =
        if *problem == Problem::TwoCoins { (1..=20, "oo") } else { (3..=10, "BOR") };
    assert!(sides.contains(&grid.height) && sides.contains(&grid.width), "{input}");
    assert_eq!(input.lines().count(), grid.height as usize + 1, "{input}");
    assert!(grid.rows.iter().all(|row| row.len() == grid.width as usize), "{input}");
    let mut found = grid.rows.concat();
    found.retain(|cell| !b".#".contains(cell));
    found.sort_unstable();
    assert_eq!(found, things.as_bytes(), "{input}");
    let on_ring =
        |(row, column): &Point| row % (grid.height - 1) * (column % (grid.width - 1)) == 0;
    let mut open = b".BOR".iter().flat_map(|&cell| grid.find(cell));
    assert!(*problem == Problem::TwoCoins || !open.any(|point| on_ring(&point)), "{input}");
}

/// The cases are legal and all different, and no family is missing.
fn assert_complete(tests: &[Test], cases: &[Case]) {
    cases.iter().for_each(assert_legal);
    let inputs: BTreeSet<&String> = cases.iter().map(|case| &case.input).collect();
    assert_eq!(inputs.len(), cases.len());
    let members = |family: &str| -> Vec<&Case> {
        tests.iter().zip(cases).filter(|pair| pair.0.family == family).map(|pair| pair.1).collect()
    };
    let lengths = |family: &str| -> Vec<Option<usize>> {
        let length = |case: &Case| case.length_without_limit();
        members(family).into_iter().map(length).collect()
    };
    assert_eq!(cases.len(), 200);
    for (length, family) in (9..).zip(["one-to-spare", "just-enough", "one-too-many"]) {
        assert_eq!(lengths("staircase").iter().filter(|&&it| it == Some(length)).count(), 8);
        assert!(lengths(family).contains(&Some(length)), "{family}");
    }
    let mut families = vec!["nothing-moves", "both-out", "in-line", "rest-on-a-start"];
    families.extend([
        "few-positions",
        "most-positions",
        "late-win",
        "corner",
        "largest",
        "narrow",
        "long",
    ]);
    if cases[0].variant.problem == Problem::TwoCoins {
        families.extend(["coins-meet", "out-of-step", "single-line"]);
    } else {
        families.push("beside-the-hole");
        assert!(lengths("longest").iter().max() > Some(&Some(80)));
    }
    for family in families {
        assert!(!members(family).is_empty(), "{} has no {family}", cases[0].variant.problem);
    }
}

#[test]
fn every_size_comes_early_and_no_constant_output_passes_a_group() {
    let limits = [None, Some(1), Some(3), Some(10), Some(60)];
    let variants =
        Problem::ALL.into_iter().flat_map(|problem| limits.map(|limit| Variant { problem, limit }));
    in_parallel(variants.step_by(2), |variant| {
        let suite = Suite::new(variant, 3, &[]);
        let sizes =
            Vec::from_iter(suite.tests()[..suite.essential].iter().map(|it| it.board.size()));
        let sides = if variant.problem == Problem::TwoCoins { 1..=20 } else { 3..=10 };
        assert!(sizes.contains(&(*sides.end(), *sides.end())));
        for side in sides {
            assert!(sizes.iter().any(|it| it.0 == side) && sizes.iter().any(|it| it.1 == side));
        }
        let mut all = Vec::from_iter(suite.groups().iter().flat_map(|group| group.tests.clone()));
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..suite.tests().len()));
        for group in suite.groups() {
            let first_line = |&test: &usize| {
                suite.case(&suite.tests()[test]).expected.lines().next().unwrap().to_owned()
            };
            let answers = BTreeSet::from_iter(group.tests.iter().map(first_line));
            assert!(answers.len() > 1, "{variant:?} {}", group.name);
        }
    });
}

#[test]
fn a_seed_chooses_the_boards_and_15644_has_those_of_13460() {
    let tests = |problem: Problem, seed| Suite::new(problem.into(), seed, &[]).tests().to_vec();
    let first = tests(Problem::MarbleEscape2, 1);
    assert_eq!(tests(Problem::MarbleEscape3, 1), first);
    assert_ne!(tests(Problem::MarbleEscape2, 2), first);
}

#[test]
fn a_variant_passes_only_programs_with_its_own_limit() {
    use Problem::*;
    let variants = [
        (MarbleEscape1, Some(3)),
        (MarbleEscape2, None),
        (MarbleEscape3, Some(14)),
        (MarbleEscape4, Some(40)),
        (TwoCoins, Some(1)),
        (TwoCoins, Some(60)),
        (TwoCoins, None),
    ];
    in_parallel(variants, |(problem, limit)| {
        let suite = Suite::new(Variant { problem, limit }, 1, &[]);
        let cases = Vec::from_iter(suite.tests().iter().map(|test| suite.case(test)));
        cases.iter().for_each(assert_legal);
        let near = limit.into_iter().flat_map(|limit| [Some(limit - 1), Some(limit + 1)]);
        for own in near.chain([limit, None, Some(10)]) {
            let program = right_program(Variant { problem, limit: own }, order(7));
            let passes = cases.iter().all(|case| program.judged(case).verdict == Verdict::Accepted);
            assert_eq!(
                passes,
                own == limit,
                "{problem} with {limit:?}, and a program with {own:?}"
            );
        }
    });
}
