//! What is reported of each wrong program: the board, and the guess.

use super::super::{Board, IgnoredInput};
use super::marbles::Bug;
use super::*;

/// Bugs, and the guess for each. `None` is for bugs that the judge does not know.
const GUESSES: &[(&str, Option<&str>)] = &[
    ("LimitOfTen", Some("guess.needless-limit")),
    ("LimitOfFifty", Some("guess.gives-up")),
    ("ElevenTilts", Some("guess.limit-too-high")),
    ("LimitTestedAfterWin", Some("guess.limit-too-high")),
    ("NinePresses", Some("guess.limit-too-low")),
    ("SeenHoldsEachApart", Some("guess.seen-one-piece")),
    ("TakesFromEmptyQueue", Some("guess.empty-queue")),
    ("RollsOnDotsOnly", Some("guess.start-is-wall")),
    ("RedTestedFirst", Some("guess.both-drop-wins")),
    ("StepBackWrongUpwards", Some("guess.overtakes")),
    ("NegativeIndexWraps", Some("guess.negative-index")),
    ("RowWraps", Some("guess.row-wraps")),
    ("DebugOutput", Some("guess.extra-words")),
    ("DefaultsToZero", Some("guess.no-solution-value")),
    ("LettersSwapped", Some("guess.letters")),
    ("WallStopsBoth", Some("guess.wall-holds-both")),
    ("QueueTooSmall", Some("guess.many-positions")),
    ("QueueDropsAfter1000", Some("guess.many-positions")),
    ("RingOf1024", Some("guess.many-positions")),
    ("SeenTooSmall", Some("guess.large-boards")),
    ("BoardTooSmall", Some("guess.large-boards")),
    ("SidesSwapped", None),
    ("LastLetterMissing", None),
    ("PathKeepsSiblings", None),
    ("OneCoinInEachRow", None),
];

#[test]
fn a_report_has_a_legal_failing_board_that_cannot_shrink_and_no_false_guess() {
    for problem in [Problem::MarbleEscape3, Problem::MarbleEscape4, Problem::TwoCoins] {
        let suite = Suite::new(problem.into(), 0, &[]);
        let faults = in_parallel(wrong_programs(problem.into(), order(0)), |(name, program)| {
            let found = counterexample(&suite, &program, 1);
            let verdict = |board: Board| program.judged(&Case::new(problem.into(), board)).verdict;
            let (board, first) = (found.judged.case.board, suite.tests()[found.test].board);
            assert_legal(&found.judged.case);
            assert!(found.minimal && verdict(board) != Verdict::Accepted, "{name}");
            assert_eq!(verdict(board), verdict(first), "{name}");
            assert!(board.reductions().all(|less| verdict(less) != verdict(board)), "{name}");
            println!("{problem} {name} {:?}: {:?}", board.size(), found.guess);
            let guess = found.guess.map(|guess| guess.message);
            let known = GUESSES.iter().find(|known| known.0 == name);
            known.filter(|known| known.1 != guess).map(|_| format!("{problem} {name}: {guess:?}"))
        });
        assert_eq!(Vec::from_iter(faults.into_iter().flatten()), [""; 0]);
    }
}

#[test]
fn one_of_two_mistakes_is_named_with_the_share_that_it_explains() {
    let pairs = [
        (Bug::SeenHoldsRedOnly, Bug::ElevenTilts),
        (Bug::SkipsIfRedStays, Bug::ElevenTilts),
        (Bug::BlueOutBreaksLoop, Bug::LimitTestedAfterWin),
        (Bug::RedTestedFirst, Bug::ElevenTilts),
        (Bug::BlueOutEndsSearch, Bug::TakesFromEmptyQueue),
    ];
    for problem in [Problem::MarbleEscape1, Problem::MarbleEscape2] {
        let suite = Suite::new(problem.into(), 0, &[]);
        let guess = |bug, also| {
            let (limit, bug, order) = (problem.limit(), Some(bug), order(9));
            let program: Box<dyn Program> = Box::new(Marbles { problem, limit, bug, also, order });
            counterexample(&suite, &program, 1).guess.unwrap_or_else(|| panic!("{bug:?} {also:?}"))
        };
        in_parallel(pairs, |(one, other)| {
            let both = guess(one, Some(other));
            let alone = [one, other].map(|bug| guess(bug, None).message);
            assert!(alone.contains(&both.message) && both.explained < both.failed, "{both:?}");
        });
    }
}

struct Prints(&'static str);

impl Program for Prints {
    fn output(&self, _: &str) -> Option<String> {
        Some(self.0.to_owned())
    }
}

#[test]
fn marks_count_every_test_and_a_constant_output_gets_no_guess() {
    let suite = Suite::new(Problem::MarbleEscape1.into(), 0, &[]);
    let (program, plan): (Box<dyn Program>, _) =
        (Box::new(Prints("0")), Plan { marks: true, thorough: false });
    let judgement = judge(&suite, &program, plan, &Options::new(), &|_| {}).unwrap();
    let unsolvable = suite.tests().iter().filter(|test| suite.case(test).solution.is_none());
    assert_eq!((judgement.passed, judgement.ran), (unsolvable.count(), suite.tests().len()));
    let found = counterexample(&suite, &program, 2);
    assert_eq!((found.ignored_input, found.guess), (Some(IgnoredInput::SameOutput), None));
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let suite = Suite::new(Problem::MarbleEscape1.into(), 0, &[]);
    for (name, program) in wrong_programs(suite.variant(), order(3)).iter().step_by(4) {
        let [one, many] = [1, 5].map(|threads| counterexample(&suite, program, threads));
        assert_eq!(
            (one.test, one.judged.case.board),
            (many.test, many.judged.case.board),
            "{name}"
        );
        assert_eq!(one.guess, many.guess, "{name}");
    }
}
