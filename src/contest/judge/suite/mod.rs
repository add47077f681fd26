//! The tests for a problem, made from a seed.
//!
//! A run of a learner's program costs as much as thousands of runs of the simulator. So boards are
//! drawn or searched for until each mistake is exposed, and those that expose the most go first.

mod candidates;
mod climb;
mod drawn;
mod random;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::board::Board;
use super::case::Case;
use crate::contest::Problem;
pub(super) use candidates::CORE;
use candidates::CandidateSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Test {
    /// What the board was made for, in a form that fits a file name.
    pub(crate) family: &'static str,
    pub(crate) board: Board,
    /// Whether it takes long by brute force: it has no short solution.
    pub(super) is_deep: bool,
}

/// Where in the suite a candidate must go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// First of all, in the order given. These boards are so small that a program which always
    /// fails needs no shrinking.
    Opening,
    /// Among the first [`CORE`] tests.
    Core,
    Anywhere,
    /// Only if it exposes enough mistakes.
    Optional,
}

pub(crate) struct Suite {
    problem: Problem,
    tests: Vec<Test>,
}

impl Suite {
    pub(crate) fn new(problem: Problem, seed: u64) -> Suite {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut set = CandidateSet::new(problem);
        drawn::fill(&mut set, problem, rng);
        climb::fill(&mut set, problem, rng);
        Suite { problem, tests: set.select() }
    }

    pub(crate) fn problem(&self) -> Problem {
        self.problem
    }

    /// All different, and ordered so that the likeliest mistakes show first.
    pub(crate) fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub(crate) fn case(&self, test: &Test) -> Case {
        Case::new(self.problem, test.board)
    }
}
