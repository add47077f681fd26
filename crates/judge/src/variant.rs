//! A problem as it is set: with its own limit on the moves, or a teacher's.

use tiltwise_contest::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// Gives the game, and the form of the answer.
    pub problem: Problem,
    /// The most moves that a solution may take. It is not 0.
    pub limit: Option<usize>,
}

impl From<Problem> for Variant {
    fn from(problem: Problem) -> Variant {
        Variant { problem, limit: problem.limit() }
    }
}

impl Variant {
    /// Whether it is the problem with its own limit.
    pub fn is_original(self) -> bool {
        self.limit == self.problem.limit()
    }

    pub fn allows(self, length: usize) -> bool {
        self.limit.is_none_or(|limit| length <= limit)
    }

    /// The number to print, where the shortest solution has this length.
    pub(crate) fn answer(self, length: Option<usize>) -> i64 {
        match (self.problem, length.filter(|&length| self.allows(length))) {
            (Problem::MarbleEscape1, length) => length.is_some().into(),
            (_, length) => length.map_or(-1, |length| length as i64),
        }
    }

    /// Whether some length of solution, or the lack of one, has this number for its answer.
    pub(crate) fn has_answer(self, number: i64) -> bool {
        let length = usize::try_from(number).ok().filter(|&length| length > 0);
        self.answer(length) == number
    }

    /// The length around which mistakes in the limit show. Without a limit that is 10, since
    /// programs are often adapted from a problem that has one.
    pub(crate) fn critical_length(self) -> usize {
        self.limit.unwrap_or(10)
    }
}
