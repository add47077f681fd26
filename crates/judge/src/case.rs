//! One board with its right answer, and the verdict on what an entry did with it.

use std::cmp::Ordering;
use std::time::Duration;

use super::board::Board;
use super::variant::Variant;
use tiltwise_contest::Problem;
use tiltwise_core::format::contest_text;
use tiltwise_core::level::{AfterError, Level, Move};
use tiltwise_core::runtime::Options;
use tiltwise_search::{Outcome, count, solve};

#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) variant: Variant,
    pub(crate) board: Board,
    pub input: String,
    /// A shortest solution within the limit.
    pub solution: Option<Vec<Move>>,
    pub expected: String,
}

fn shortest(level: &Level) -> Option<Vec<Move>> {
    match solve(level, &Options::new().threads(1)) {
        Outcome::Solved(solution) => Some(solution.moves().to_vec()),
        Outcome::Unsolvable => None,
        Outcome::Unknown(unfinished) => panic!("two pieces need no budget, but {unfinished}"),
    }
}

/// The words of an output, between ASCII white space.
pub(crate) fn tokens(output: &[u8]) -> Vec<&[u8]> {
    output.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect()
}

pub(crate) fn number(word: &[u8]) -> Option<i64> {
    str::from_utf8(word).ok()?.parse().ok()
}

pub(crate) fn read_moves(word: &[u8]) -> Option<Vec<Move>> {
    let read = |&byte| Move::ALL.into_iter().find(|found| found.letter() == char::from(byte));
    word.iter().map(read).collect()
}

impl Case {
    pub fn new(variant: Variant, board: Board) -> Case {
        let level = board.level(variant);
        let solution = shortest(&level);
        let mut expected = String::new();
        variant.problem.write_answer(solution.as_deref(), &mut expected);
        let input = contest_text(&level).expect("a board is a contest input");
        Case { variant, board, input, solution, expected }
    }

    pub fn level(&self) -> Level {
        self.board.level(self.variant)
    }

    /// A shortest solution, however long.
    pub fn solution_without_limit(&self) -> Option<Vec<Move>> {
        self.solution.clone().or_else(|| shortest(&self.level().with_limit(None)))
    }

    pub(crate) fn length_without_limit(&self) -> Option<usize> {
        self.solution_without_limit().map(|moves| moves.len())
    }

    /// The number that a right program prints.
    pub(crate) fn answer(&self) -> i64 {
        self.variant.answer(self.solution.as_ref().map(Vec::len))
    }

    /// The most moves that it takes to reach a position.
    pub(crate) fn depth(&self) -> usize {
        let count = count(&self.level().with_limit(None), &Options::new().threads(1));
        count.expect("two pieces need no budget").depth()
    }

    pub(crate) fn accepts(&self, got: &[&[u8]]) -> bool {
        got == tokens(self.expected.as_bytes()) || self.replay(got) == Some(Ok(()))
    }

    /// For an output of 15644 with the right length and one more word: whether that word is a
    /// shortest solution, or why not.
    fn replay(&self, got: &[&[u8]]) -> Option<Result<(), WrongMoves>> {
        let length = self.solution.as_ref()?.len();
        let (Problem::MarbleEscape3, &[number, word]) = (self.variant.problem, got) else {
            return None;
        };
        if number != length.to_string().as_bytes() {
            return None;
        }
        Some(match read_moves(word) {
            None => Err(WrongMoves::NotLetters),
            Some(moves) if moves.len() != length => Err(WrongMoves::Letters(moves.len())),
            Some(moves) if self.level().verify(&moves).wins() => Ok(()),
            Some(moves) => Err(match self.level().after(&moves) {
                Err(AfterError::Lost { played, .. }) => WrongMoves::BlueDrops(played),
                _ => WrongMoves::RedStays,
            }),
        })
    }
}

/// Why the tilts that an entry for 15644 printed are wrong, where their count is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WrongMoves {
    NotLetters,
    /// There are so many letters, which is not the count.
    Letters(usize),
    /// In this tilt, from 1.
    BlueDrops(usize),
    RedStays,
}

/// How a run of an entry ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Termination {
    Finished,
    /// With what the system said, such as `exit status: 1`.
    Crashed(String),
    OutOfTime,
    OutOfMemory,
    TooMuchOutput,
}

impl Termination {
    /// A crash counts as a lack of memory if the runtime says that it gave up for that reason.
    pub fn in_view_of(self, stderr: &[u8]) -> Termination {
        const SIGNS: [&str; 4] =
            ["MemoryError", "std::bad_alloc", "heap out of memory", "memory allocation of"];
        let says = |words: &&str| String::from_utf8_lossy(stderr).contains(words);
        let gave_up = matches!(self, Termination::Crashed(_)) && SIGNS.iter().any(says);
        if gave_up { Termination::OutOfMemory } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub termination: Termination,
    /// The time that counts towards the limit.
    pub time: Duration,
    /// The part of that time in which it was computing.
    pub processor_time: Duration,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

/// The key of a verdict's name for people.
pub fn verdict_key(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "verdict.accepted",
        Verdict::WrongAnswer => "verdict.wrong-answer",
        Verdict::RuntimeError => "verdict.runtime-error",
        Verdict::TimeLimit => "verdict.time-limit",
        Verdict::MemoryLimit => "verdict.memory-limit",
        Verdict::OutputLimit => "verdict.output-limit",
    }
}

/// A run on a case, with its verdict.
#[derive(Clone, Debug)]
pub struct JudgedRun {
    pub case: Case,
    pub run: Run,
    /// The output, or the answer that was picked out of it. The verdict is on this.
    pub(crate) answer: String,
    pub verdict: Verdict,
}

impl JudgedRun {
    pub fn new(case: Case, run: Run, answer: String) -> JudgedRun {
        let verdict = match run.termination {
            Termination::Finished if case.accepts(&tokens(answer.as_bytes())) => Verdict::Accepted,
            Termination::Finished => Verdict::WrongAnswer,
            Termination::Crashed(_) => Verdict::RuntimeError,
            Termination::OutOfTime => Verdict::TimeLimit,
            Termination::OutOfMemory => Verdict::MemoryLimit,
            Termination::TooMuchOutput => Verdict::OutputLimit,
        };
        JudgedRun { case, run, answer, verdict }
    }

    pub(crate) fn is_failure(&self) -> bool {
        self.verdict != Verdict::Accepted
    }

    /// Whether it went on until the judge ended it, which makes such runs costly.
    pub(crate) fn exceeds_a_limit(&self) -> bool {
        !matches!(self.run.termination, Termination::Finished | Termination::Crashed(_))
    }

    /// Whether it printed a right answer, however it then ended.
    pub(crate) fn has_right_output(&self) -> bool {
        self.case.accepts(&tokens(&self.run.stdout))
    }

    pub(crate) fn wrong_moves(&self) -> Option<WrongMoves> {
        self.case.replay(&tokens(self.answer.as_bytes()))?.err()
    }

    /// For 15644: the tilts that it printed, and the number of the one in which blue drops, if that
    /// is what is wrong with them.
    pub fn losing_tilt(&self) -> Option<(Vec<Move>, usize)> {
        let WrongMoves::BlueDrops(tilt) = self.wrong_moves()? else { return None };
        Some((read_moves(tokens(self.answer.as_bytes())[1])?, tilt))
    }

    /// The number that it answered, if it finished and its answer has the right form.
    pub(crate) fn number(&self) -> Option<i64> {
        let words = tokens(self.answer.as_bytes());
        let most = if self.case.variant.problem == Problem::MarbleEscape3 { 2 } else { 1 };
        let is_answer = self.run.termination == Termination::Finished && words.len() <= most;
        words.first().filter(|_| is_answer).and_then(|word| number(word))
    }

    /// The length of solution that it claims, or the greatest number if it claims there is none.
    pub(crate) fn claim(&self) -> Option<usize> {
        self.length_of(self.number()?)
    }

    fn length_of(&self, number: i64) -> Option<usize> {
        let is_none = number == self.case.variant.answer(None);
        if is_none { Some(usize::MAX) } else { number.try_into().ok() }
    }

    /// `Less` if it claims a quicker win than there is, and `Greater` if it overlooks one.
    pub(crate) fn error(&self) -> Option<Ordering> {
        Some(self.claim()?.cmp(&self.length_of(self.case.answer())?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(problem: Problem, drawing: &str, output: &[u8]) -> bool {
        Case::new(problem.into(), Board::drawn(drawing)).accepts(&tokens(output))
    }

    #[test]
    fn outputs_are_compared_by_tokens() {
        for right in [&b"1"[..], b"1\n", b" 1 \r\n\r\n", b"\n1\t"] {
            assert!(accepts(Problem::TwoCoins, "oo", right), "{right:?}");
        }
        for wrong in [&b""[..], b"01", b"1.0", b"+1", b"1 1", b"1\xff", b"1\0", b"1\nL"] {
            assert!(!accepts(Problem::TwoCoins, "oo", wrong), "{wrong:?}");
        }
    }

    #[test]
    fn any_shortest_sequence_is_accepted_and_nothing_else() {
        let two_ways = "###### #R.#B# #.O### ######";
        for right in ["2\nRD\n", "2\nDR\n", "2 DR"] {
            assert!(accepts(Problem::MarbleEscape3, two_ways, right.as_bytes()), "{right}");
        }
        for wrong in ["2", "2 RR", "2 R D", "2 rd", "2 LRD", "3 LRD", "2 RD RD", "02 RD", "-1"] {
            assert!(!accepts(Problem::MarbleEscape3, two_ways, wrong.as_bytes()), "{wrong}");
        }
        assert!(!accepts(Problem::MarbleEscape3, "##### #ORB# #####", b"1 L"));
    }
}
