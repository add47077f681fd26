//! The tests for a problem, made from a seed.
//!
//! A run of a learner's program costs as much as thousands of runs of the simulator. So boards are
//! drawn or searched for until each mistake is exposed, and those that expose the most go first.

mod annealed;
mod candidates;
mod climb;
mod drawn;
mod lengths;
mod random;
mod sizes;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::board::Board;
use super::case::Case;
use super::simulator::Simulator;
use super::variant::Variant;
use candidates::CandidateSet;

/// How many tests a seed gives.
const ALL: usize = 200;
/// A search of more moves than this is slow by brute force.
const SHALLOW: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    /// What the board was made for, in a form that fits a file name.
    pub family: &'static str,
    pub(crate) board: Board,
    /// Whether it takes long by brute force: it has no short solution.
    pub(crate) is_deep: bool,
}

impl Test {
    /// `length` is that of the board's shortest solution.
    fn new(family: &'static str, board: Board, length: Option<usize>) -> Test {
        Test { family, board, is_deep: length.is_none_or(|length| length > SHALLOW) }
    }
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

pub struct Suite {
    variant: Variant,
    tests: Vec<Test>,
    own: usize,
    /// So many of the first tests expose every known mistake, of logic or of size.
    pub(crate) core: usize,
}

impl Suite {
    /// The user's `own` boards come first.
    pub fn new(variant: Variant, seed: u64, own: &[Board]) -> Suite {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let sizes = sizes::boards(variant);
        let mut set = CandidateSet::new(variant, ALL - sizes.len());
        drawn::fill(&mut set, variant, rng);
        climb::fill(&mut set, variant, rng);
        let (core, rest) = set.select();

        let mut simulator = Simulator::new(variant);
        let mut test =
            |(family, board)| Test::new(family, board, simulator.baseline(&board).length);
        let mut suite = Suite { variant, tests: Vec::new(), own: 0, core: 0 };
        suite.own = suite.append(own.iter().map(|&board| test(("own", board))));
        suite.append(core);
        // Large boards are slow to shrink, so a mistake of logic should have shown before them.
        suite.core = suite.append(sizes.into_iter().map(test));
        suite.append(rest);
        suite
    }

    /// Adds the tests whose boards are new, and gives the number of all tests.
    fn append(&mut self, tests: impl IntoIterator<Item = Test>) -> usize {
        for test in tests {
            if self.tests.iter().all(|known| known.board != test.board) {
                self.tests.push(test);
            }
        }
        self.tests.len()
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// How many of the first tests are the user's.
    pub fn own(&self) -> usize {
        self.own
    }

    /// All different, and ordered so that the likeliest mistakes show first.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn case(&self, test: &Test) -> Case {
        Case::new(self.variant, test.board)
    }
}
