//! What is reported of each wrong program: the board, and the clues.

use super::super::{Board, IgnoredInput};
use super::marbles::Bug;
use super::*;

/// Each clue that points to a cause, and the bugs of which it is true. Those with a `?` may do
/// without it.
const CAUSES: &[(&str, &str)] = &[
    ("guess.needless-limit", "LimitOfTen"),
    ("guess.gives-up", "LimitOfFifty"),
    ("guess.limit-too-high", "ElevenTilts ElevenPresses LimitTestedAfterWin"),
    ("guess.limit-too-low", "NineTilts NinePresses"),
    ("guess.no-limit", "NoLimit"),
    ("guess.seen-one-piece", "SeenHoldsEachApart SeenHoldsRedOnly SeenHoldsFirstOnly"),
    ("guess.empty-queue", "TakesFromEmptyQueue"),
    ("guess.start-is-wall", "RollsOnDotsOnly BlueStartNotCleared StepsOnDotsOnly"),
    ("guess.both-drop-wins", "RedTestedFirst StepBackBeforeHoleTest?"),
    (
        "guess.overtakes",
        "StepBackWrongUpwards NearerStepsBack RedAlwaysStepsBack DistanceInRowsOnly?",
    ),
    ("guess.loses-meeting", "NoStepBack"),
    ("guess.negative-index", "NegativeIndexWraps"),
    ("guess.row-wraps", "RowWraps"),
    ("clue.prints-more", "DebugOutput PathAfterFailure"),
    ("clue.for-none", "DefaultsToZero"),
    ("guess.letters", "LettersSwapped"),
    ("clue.letters", "LastLetterMissing? PathKeepsSiblings"),
    ("guess.wall-holds-both", "WallStopsBoth"),
    ("guess.rolls-over-hole", "RollsOverHole?"),
    ("guess.loss-ends-search", "BlueOutEndsSearch BothOutEndsSearch BothFallingEndsSearch"),
    ("guess.break-when-blue-drops", "BlueOutBreaksLoop"),
    ("guess.break-when-both-fall", "BothFallingBreaksLoop"),
    ("guess.blue-out-goes-on", "BlueOutGoesOn?"),
    ("guess.both-fall-wins", "BothFallingWins"),
    ("guess.meeting-wins", "MeetingWins"),
    ("guess.one-coin-counts", "OnlyFirstMayFall"),
    ("guess.never-back", "NeverGoesBack?"),
    ("guess.counts-positions", "CountsQueuedPositions?"),
    ("guess.depth-first", "StackForQueue?"),
    ("guess.wrong-marble-first", "RedRollsFirst?"),
    ("guess.skips-when-one-stays", "SkipsIfRedStays SkipsIfEitherStays"),
    ("scope.oblong", "SidesSwapped BoundsSwapped"),
    ("scope.one-row", "OneCoinInEachRow"),
    (
        "scope.many-positions",
        "QueueTooSmall QueueDropsAfter400 QueueDropsAfter1000 QueueDropsAfter2000 RingOf128 RingOf1024 \
         CellHasSixBits? CodeOverlapsBits? CellTimesHundred? CellInAByte? CodeHasFourBits?",
    ),
    (
        "scope.large-boards",
        "SeenTooSmall BoardTooSmall RollsSixCellsAtMost? LastRowWraps? SeenJoinsDigits? CodeInBaseTen? \
         CellHasSixBits? CodeOverlapsBits? CellTimesHundred? CellInAByte? CodeHasFourBits?",
    ),
];

fn clues(found: &Diagnosis) -> Vec<&'static str> {
    let guessed = found.guess.iter().flat_map(|guess| &guess.clues);
    found.facts.iter().chain(guessed).map(|clue| clue.key).collect()
}

/// Whether the clues name every cause that they must, and no other.
fn are_true_of(bug: &str, clues: &[&str]) -> bool {
    let is_listed = |clue: &&str| CAUSES.iter().any(|cause| cause.0 == *clue);
    let fits = |&(clue, bugs): &(&str, &str)| {
        let mut bugs = bugs.split_whitespace();
        bugs.clone().any(|it| it.strip_suffix('?') == Some(bug))
            || bugs.any(|it| it == bug) == clues.contains(&clue)
    };
    CAUSES.iter().all(fits) && clues.iter().all(|it| !it.starts_with("guess") || is_listed(it))
}

#[test]
fn a_report_has_a_legal_failing_board_that_cannot_shrink_and_no_false_clue() {
    let mut wrong = Vec::new();
    for problem in Problem::ALL {
        let suite = Suite::new(problem.into(), 0, &[]);
        let faults = in_parallel(wrong_programs(problem.into(), order(0)), |(name, program)| {
            let (test, found) = diagnosed(&suite, &program, 1);
            let verdict = |board: Board| program.judged(&Case::new(problem.into(), board)).verdict;
            let (board, first) = (found.judged.case.board, suite.tests()[test].board);
            assert_legal(&found.judged.case);
            assert!(found.minimal && verdict(board) != Verdict::Accepted, "{name}");
            assert_eq!(verdict(board), verdict(first), "{name}");
            assert!(board.reductions().all(|less| verdict(less) != verdict(board)), "{name}");
            let clues = clues(&found);
            println!("{problem} {name} {:?}: {clues:?}", board.size());
            (!are_true_of(&name, &clues)).then(|| format!("{problem} {name}: {clues:?}"))
        });
        wrong.extend(faults.into_iter().flatten());
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_mistake_is_named_beside_one_in_the_limit_but_not_beside_any_other() {
    let pairs = [
        (Bug::SeenHoldsRedOnly, Bug::ElevenTilts, true),
        (Bug::SkipsIfRedStays, Bug::ElevenTilts, true),
        (Bug::RedTestedFirst, Bug::ElevenTilts, true),
        (Bug::SkipsIfRedStays, Bug::RollsOnDotsOnly, false),
        (Bug::BlueOutBreaksLoop, Bug::RollsOnDotsOnly, false),
    ];
    for problem in [Problem::MarbleEscape1, Problem::MarbleEscape2] {
        let suite = Suite::new(problem.into(), 0, &[]);
        let guesses = |bug, also| {
            let (limit, bug, order) = (problem.limit(), Some(bug), order(9));
            let program: Box<dyn Program> = Box::new(Marbles { problem, limit, bug, also, order });
            let guess = diagnosed(&suite, &program, 1).1.guess;
            Vec::from_iter(guess.into_iter().flat_map(|guess| guess.clues).map(|clue| clue.key))
        };
        in_parallel(pairs, |(one, other, are_named)| {
            let alone = [one, other].map(|bug| guesses(bug, None)).concat();
            assert_eq!(alone.len(), 2, "{one:?} {other:?}");
            let expected = if are_named { alone } else { Vec::new() };
            assert_eq!(guesses(one, Some(other)), expected, "{problem} {one:?} {other:?}");
        });
    }
}

/// Right, but slow enough to be brute force where there is no short solution.
struct Slow(Box<dyn Program>);

impl Entry for Slow {
    fn run(&self, input: &str, _: Duration, _: &dyn Fn() -> bool) -> io::Result<Option<Run>> {
        let output = self.0.output(input);
        let time = Duration::from_millis(if output.as_deref() == Some("1\n") { 20 } else { 6000 });
        Ok(Some(Run { time, ..run_of(output) }))
    }

    fn reads(&self, _: &str, _: &dyn Fn() -> bool) -> io::Result<bool> {
        Ok(true)
    }
}

#[test]
fn a_program_that_is_too_slow_for_the_core_is_not_accepted() {
    let suite = Suite::new(Problem::TwoCoins.into(), 0, &[]);
    let slow = Slow(right_program(suite.variant(), order(0)));
    let judged = |thorough| {
        judge(&suite, &slow, Plan { thorough, ..Plan::default() }, &Options::new(), &|_| {})
            .unwrap()
    };
    let hurried = judged(false);
    assert!(matches!(hurried.finding, Finding::Unknown(None)));
    assert!((suite.essential..suite.core).contains(&hurried.passed));
    assert!(matches!(judged(true).finding, Finding::Accepted));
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
        (Box::new(Prints("0")), Plan { marks: true, ..Plan::default() });
    let judgement = judge(&suite, &program, plan, &Options::new(), &|_| {}).unwrap();
    let unsolvable = suite.tests().iter().filter(|test| suite.case(test).solution.is_none());
    assert_eq!((judgement.passed, judgement.ran), (unsolvable.count(), suite.tests().len()));
    assert!(judgement.score.is_some_and(|score| score.is_exact() && score.passed() == 0));
    let (_, found) = diagnosed(&suite, &program, 2);
    assert_eq!((found.ignored_input, found.guess), (Some(IgnoredInput::SameOutput), None));
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let suite = Suite::new(Problem::MarbleEscape1.into(), 0, &[]);
    for (name, program) in wrong_programs(suite.variant(), order(3)).iter().step_by(4) {
        let [one, many] = [1, 5].map(|threads| {
            let (test, found) = diagnosed(&suite, program, threads);
            (test, found.judged.case.board, found.facts, found.guess)
        });
        assert_eq!(one, many, "{name}");
    }
}
