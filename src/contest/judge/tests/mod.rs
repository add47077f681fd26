//! Shows that the tests catch wrong programs and accept right ones.
//!
//! The programs here read and print text, and share no code with the simulator that chose the
//! tests. Many of their bugs are not among the simulator's mistakes.

mod coins;
mod marbles;

use std::collections::BTreeSet;
use std::io;

use super::board::Board;
use super::suite::{CORE, Test};
use super::{
    Case, Counterexample, Entry, Finding, JudgedRun, Run, Suite, Termination, Verdict, judge,
};
use crate::contest::Problem;
use crate::runtime::{Context, Options};
use coins::Coins;
use marbles::Marbles;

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
        JudgedRun::new(case.clone(), run_of(self.output(&case.input)))
    }
}

fn run_of(output: Option<String>) -> Run {
    let termination =
        if output.is_some() { Termination::Finished } else { Termination::Crashed(String::new()) };
    Run { stdout: output.unwrap_or_default().into(), ..Run::silent(termination) }
}

impl Entry for Box<dyn Program> {
    fn run(&self, input: &str, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        Ok(Some(run_of(self.output(input))))
    }
}

fn right_program(problem: Problem, order: Order) -> Box<dyn Program> {
    match problem {
        Problem::TwoCoins => Box::new(Coins { bug: None, order }),
        _ => Box::new(Marbles { problem, bug: None, order }),
    }
}

fn wrong_programs(problem: Problem, order: Order) -> Vec<(String, Box<dyn Program>)> {
    let coins = |bug| (format!("{bug:?}"), Box::new(Coins { bug: Some(bug), order }) as _);
    let marbles =
        |bug| (format!("{bug:?}"), Box::new(Marbles { problem, bug: Some(bug), order }) as _);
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

fn counterexample(suite: &Suite, program: &dyn Entry, threads: usize) -> Box<Counterexample> {
    let options = Options::new().threads(threads);
    match judge(suite, program, false, &options, &|_| {}).unwrap().finding {
        Finding::Failed(found) => found,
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
            let tests = boards.insert(shared.unwrap_or_else(|| Suite::new(problem, seed))).tests();
            let cases: Vec<Case> =
                tests.iter().map(|test| Case::new(problem, test.board)).collect();
            assert_complete(tests, &cases);
            let order = order(seed as usize + 5 * problem as usize);
            let first_failure = |program: &dyn Program| {
                cases.iter().position(|case| program.judged(case).verdict != Verdict::Accepted)
            };
            assert_eq!(first_failure(&*right_program(problem, order)), None);
            for (name, program) in wrong_programs(problem, order) {
                let place = first_failure(&*program).filter(|&place| place < CORE);
                places
                    .push(place.unwrap_or_else(|| panic!("seed {seed} misses {name}, {problem}")));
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

fn assert_legal(Case { problem, input, .. }: &Case) {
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
        let length = |case: &Case| case.solution_without_limit().map(|moves| moves.len());
        members(family).into_iter().map(length).collect()
    };
    for length in 9..=11 {
        assert_eq!(lengths(&format!("staircase-{length}")), [Some(length); 8]);
        let exact = lengths(&format!("exactly-{length}"));
        assert!(!exact.is_empty() && exact.iter().all(|&found| found == Some(length)));
    }
    let mut families = vec!["nothing-moves", "both-out", "in-line", "rest-on-a-start"];
    families.extend(["few-positions", "many-positions", "largest", "narrow", "long"]);
    if cases[0].problem == Problem::TwoCoins {
        families.extend(["coins-meet", "out-of-step", "single-line"]);
    } else {
        families.push("beside-the-hole");
        assert!(lengths("longest").iter().max() > Some(&Some(80)));
    }
    for family in families {
        assert!(!members(family).is_empty(), "{} has no {family}", cases[0].problem);
    }
}

#[test]
fn a_seed_chooses_the_boards_and_15644_has_those_of_13460() {
    let suite = Suite::new(Problem::MarbleEscape2, 1);
    assert_eq!(Suite::new(Problem::MarbleEscape3, 1).tests(), suite.tests());
    assert_ne!(Suite::new(Problem::MarbleEscape2, 2).tests(), suite.tests());
}

/// Bugs, and words that the guess must have. `None` is for bugs that the judge does not know.
const GUESSES: &[(&str, Option<&str>)] = &[
    ("LimitOfTen", Some("after 10 tilts, but 15653")),
    ("LimitOfFifty", Some("give up")),
    ("ElevenTilts", Some("an 11th move")),
    ("NinePresses", Some("exactly 10")),
    ("SeenHoldsEachApart", Some("both pieces together")),
    ("TakesFromEmptyQueue", Some("runs out of positions")),
    ("RollsOnDotsOnly", Some("where a piece started")),
    ("RedTestedFirst", Some("blue drops in the same tilt")),
    ("StepBackWrongUpwards", Some("only in the direction U")),
    ("NegativeIndexWraps", Some("index of -1")),
    ("DebugOutput", Some("debugging output")),
    ("DefaultsToZero", Some("print 0")),
    ("LettersSwapped", Some("wrong directions")),
    ("WallStopsBoth", Some("hold the other too")),
    ("SidesSwapped", None),
    ("SeenTooSmall", None),
    ("QueueTooSmall", None),
    ("DistanceInRowsOnly", None),
    ("LastLetterMissing", None),
    ("PathKeepsSiblings", None),
    ("OneCoinInEachRow", None),
    ("BoardTooSmall", None),
];

#[test]
fn a_report_has_a_legal_failing_board_that_cannot_shrink_and_no_false_guess() {
    for problem in [Problem::MarbleEscape3, Problem::MarbleEscape4, Problem::TwoCoins] {
        let suite = Suite::new(problem, 0);
        in_parallel(wrong_programs(problem, order(0)), |(name, program)| {
            let found = counterexample(&suite, &program, 1);
            let verdict = |board: Board| program.judged(&Case::new(problem, board)).verdict;
            let (board, first) = (found.judged.case.board, suite.tests()[found.test].board);
            assert_legal(&found.judged.case);
            assert!(found.minimal && verdict(board) != Verdict::Accepted, "{name}");
            assert_eq!(verdict(board), verdict(first), "{name}");
            assert!(board.reductions().all(|less| verdict(less) != verdict(board)), "{name}");
            println!("{problem} {name}: {:?}", found.guess);
            match (GUESSES.iter().find(|known| known.0 == name), &found.guess) {
                (None, _) | (Some((_, None)), None) => {}
                (Some((_, Some(words))), Some(guess)) if guess.contains(words) => {}
                (_, guess) => panic!("{problem} {name}: {guess:?}"),
            }
        });
    }
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let suite = Suite::new(Problem::MarbleEscape1, 0);
    for (name, program) in wrong_programs(suite.problem(), order(3)).iter().step_by(4) {
        let [one, many] = [1, 5].map(|threads| counterexample(&suite, program, threads));
        assert_eq!(
            (one.test, one.judged.case.board),
            (many.test, many.judged.case.board),
            "{name}"
        );
        assert_eq!(one.guess, many.guess, "{name}");
    }
}
