//! The tests for a problem, made from a seed.
//!
//! A run of a learner's program costs as much as thousands of runs of the simulator. So boards are
//! drawn or searched for until each mistake is exposed, and those that expose the most go first.

mod annealed;
mod candidates;
mod climb;
mod drawn;
mod groups;
mod lengths;
pub(crate) mod random;
pub(crate) mod samples;
mod sizes;

use std::sync::OnceLock;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::board::Board;
use super::case::Case;
use super::simulator::Simulator;
use super::variant::Variant;
use candidates::CandidateSet;
pub(crate) use groups::Group;

/// How many tests a seed gives.
const ALL: usize = 200;
/// So many tests of logic come before the boards of every size, and so many follow them whatever
/// they cost.
const BEFORE_SIZES: usize = 8;
const AFTER_SIZES: usize = 4;
/// The family of the statement's samples.
pub const SAMPLE: &str = "sample";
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
    /// So many of the first tests are run however slow an entry is.
    pub(crate) essential: usize,
    /// So many of the first tests expose every known mistake, of logic or of size.
    pub(crate) core: usize,
    groups: OnceLock<Vec<Group>>,
}

impl Suite {
    /// The user's `own` boards come first.
    pub fn new(variant: Variant, seed: u64, own: &[Board]) -> Suite {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (cheap, costly) = (sizes::one_of_each(variant), sizes::boards(variant));
        let samples = samples::boards(variant);
        let mut set = CandidateSet::new(variant, ALL - cheap.len() - costly.len() - samples.len());
        set.exclude(&samples);
        drawn::fill(&mut set, variant, rng);
        climb::fill(&mut set, variant, rng);
        let (core, rest) = set.select();

        let mut simulator = Simulator::new(variant);
        let mut test =
            |(family, board)| Test::new(family, board, simulator.baseline(&board).length);
        let mut suite =
            Suite { variant, tests: Vec::new(), essential: 0, core: 0, groups: OnceLock::new() };
        suite.append(own.iter().map(|&board| test(("own", board))));
        // Large boards are slow to shrink, so most mistakes of logic should have shown before them.
        let mut core = core.into_iter();
        suite.append(core.by_ref().take(BEFORE_SIZES));
        suite.append(cheap.into_iter().map(|board| test(("every-size", board))));
        suite.essential = suite.append(core.by_ref().take(AFTER_SIZES));
        suite.append(core);
        suite.core = suite.append(costly.into_iter().map(&mut test));
        suite.append(samples.into_iter().map(|board| test((SAMPLE, board))));
        suite.append(rest);
        suite
    }

    /// Adds the tests whose boards are new, and gives the number of all tests.
    fn append(&mut self, tests: impl IntoIterator<Item = Test>) -> usize {
        for test in tests {
            if !self.has(&test.board) {
                self.tests.push(test);
            }
        }
        self.tests.len()
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    pub(crate) fn has(&self, board: &Board) -> bool {
        self.tests.iter().any(|test| test.board == *board)
    }

    /// All different, and ordered so that the likeliest mistakes show first.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn case(&self, test: &Test) -> Case {
        Case::new(self.variant, test.board)
    }
}
